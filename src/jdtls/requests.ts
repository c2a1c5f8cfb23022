import type * as lsp from "vscode-languageserver-protocol";
import type { InterfaceStatus, Member, RefactorAnswer, SignatureInfo } from "./shapes.js";

interface Request<Params, Result> {
  method: string;
  /** It searches the workspace, or keeps state in jdtls between requests, so such requests take turns. */
  isSearch: boolean;
  /** Never set: it carries the types. */
  types?: [Params, Result];
}

const plain = <Params, Result>(method: string): Request<Params, Result> => ({ method, isSearch: false });
const search = <Params, Result>(method: string): Request<Params, Result> => ({ method, isSearch: true });

type At = lsp.TextDocumentPositionParams;
type Selection = lsp.CodeActionParams;
type Locations = lsp.Location[] | lsp.Location | null;
type Relatives = lsp.TypeHierarchyItem[] | null;
type Edit = lsp.WorkspaceEdit | null;
type Generation = { context: Selection };

/** All that the rest of the program can ask of jdtls, apart from our bundle's facts. */
export const requests = {
  definition: plain<At, Locations>("textDocument/definition"),
  typeDefinition: plain<At, Locations>("textDocument/typeDefinition"),
  hover: plain<At, lsp.Hover | null>("textDocument/hover"),
  documentSymbols: plain<lsp.DocumentSymbolParams, lsp.DocumentSymbol[]>("textDocument/documentSymbol"),
  classText: plain<{ uri: string }, string>("java/classFileContents"),
  implementations: search<At, lsp.Location[] | null>("textDocument/implementation"),
  types: search<{ query: string; sourceOnly: boolean }, lsp.SymbolInformation[]>("java/searchSymbols"),
  callItem: search<At, lsp.CallHierarchyItem[] | null>("textDocument/prepareCallHierarchy"),
  callees: search<{ item: lsp.CallHierarchyItem }, lsp.CallHierarchyOutgoingCall[] | null>(
    "callHierarchy/outgoingCalls",
  ),
  typeItem: search<At, Relatives>("textDocument/prepareTypeHierarchy"),
  supertypes: search<{ item: lsp.TypeHierarchyItem }, Relatives>("typeHierarchy/supertypes"),
  subtypes: search<{ item: lsp.TypeHierarchyItem }, Relatives>("typeHierarchy/subtypes"),

  rename: plain<lsp.RenameParams, Edit>("textDocument/rename"),
  format: plain<lsp.DocumentFormattingParams, lsp.TextEdit[] | null>("textDocument/formatting"),
  proposals: plain<Selection, lsp.CodeAction[] | null>("textDocument/codeAction"),
  proposalEdit: plain<lsp.CodeAction, lsp.CodeAction>("codeAction/resolve"),
  organizeImports: plain<Selection, Edit>("java/organizeImports"),
  cleanUp: plain<{ uri: string }, Edit>("java/cleanup"),
  move: plain<{ moveKind: string }, RefactorAnswer | null>("java/move"),
  refactorEdit: plain<{ command: string; context: Selection }, RefactorAnswer | null>("java/getRefactorEdit"),
  signatureInfo: plain<Selection, SignatureInfo | null>("java/getChangeSignatureInfo"),
  interfaceStatus: plain<Selection, InterfaceStatus | null>("java/checkExtractInterfaceStatus"),

  missingAccessors: plain<Selection, { fieldName: string; isStatic: boolean }[]>("java/resolveUnimplementedAccessors"),
  constructorsStatus: plain<Selection, { constructors: Member[]; fields: Member[] }>("java/checkConstructorsStatus"),
  toStringStatus: plain<Selection, { fields: Member[]; exists: boolean }>("java/checkToStringStatus"),
  equalsStatus: plain<Selection, { fields?: Member[]; existingMethods?: string[] }>("java/checkHashCodeEqualsStatus"),
  overridableMethods: plain<Selection, { methods: Member[] }>("java/listOverridableMethods"),
  delegatesStatus: plain<Selection, { delegateFields?: { field: Member; delegateMethods: Member[] }[] }>(
    "java/checkDelegateMethodsStatus",
  ),
  generateAccessors: plain<Generation, Edit>("java/generateAccessors"),
  generateConstructors: plain<Generation, Edit>("java/generateConstructors"),
  generateToString: plain<Generation, Edit>("java/generateToString"),
  generateEquals: plain<Generation, Edit>("java/generateHashCodeEquals"),
  generateOverrides: plain<Generation, Edit>("java/addOverridableMethods"),
  generateDelegates: plain<Generation, Edit>("java/generateDelegateMethods"),

  command: plain<{ command: string; arguments: unknown[] }, unknown>("workspace/executeCommand"),
};

export type RequestName = keyof typeof requests;
export type ParamsOf<Name extends RequestName> = NonNullable<(typeof requests)[Name]["types"]>[0];
export type ResultOf<Name extends RequestName> = NonNullable<(typeof requests)[Name]["types"]>[1];
