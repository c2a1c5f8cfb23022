// Finds subtypes and implementations. In the workspace, our parser picks the files whose `extends` and `implements`
// clauses may lead to the type, and for a functional interface those with lambdas. The compiler binds these files and
// decides. For a library's type, jdtls's index adds the implementations inside libraries.
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { Span } from "../../files/document.js";
import type { Binding } from "../../jdtls/facts.js";
import { withIndex, type Binder, type Resolver } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import { bindFiles, declaredOf, fitsDeclared } from "../symbols/bindings.js";
import {
  codeAt,
  compareRanges,
  rangeKey,
  summaryInLibrary,
  summaryOf,
  useOf,
  type SymbolSummary,
} from "../symbols/findings.js";
import { targetAt, targetOf, type Target } from "../symbols/locate.js";
import { at, libraryTypeName } from "../symbols/lsp.js";
import { binaryNameOf, Classes, isOtherClass } from "../symbols/other-code.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { filesWithWord } from "../symbols/words.js";
import { isType, lineage, type Declaration } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { implementersInOtherLanguages } from "./other-languages.js";

const functionMark = /->|::/;

/**
 * The subtypes of a type, or the implementations of a method, including anonymous classes, lambdas and method
 * references.
 */
export function implementations(view: Binder, { place, declared, label }: Target): Promise<SymbolSummary[]> {
  return view.cached(`implementations ${place.document.uri} ${place.start}`, async () => {
    if (!declared || !(isType(declared.declaration) || declared.declaration.kind === "method")) {
      throw new Failure("invalid_arguments", `${label} is neither a type nor a method, so nothing implements it.`);
    }
    refuseObject(label);
    const isOfObject = label.startsWith("java.lang.Object#");
    if (isOfObject)
      view.warn("partial_answer", "Overrides of java.lang.Object's methods are listed for the workspace only.");
    const needsSearch = !isOfObject && place.document.library !== undefined;
    const found = [
      ...(await inWorkspace(view, declared)),
      ...(needsSearch ? await inLibraries(withIndex(view), place, declared) : []),
    ];
    // jdtls counts a method with a body as its own implementation.
    const self = [label, label.replace(/\(.*/, "")];
    return uniqueBy(
      found.filter(({ symbol, kind }) => kind === "lambda" || !self.includes(symbol)),
      rangeKey,
    ).sort(compareRanges);
  });
}

/** jdtls would take minutes over every class of the JDK and the dependencies. */
export function refuseObject(symbol: string): void {
  if (symbol !== "java.lang.Object") return;
  throw new Failure(
    "limit_exceeded",
    "Every type extends java.lang.Object. To list types, use java_workspace_symbols.",
  );
}

/** The workspace's classes that extend or implement a type themselves. */
export function directSubtypes(view: Binder, type: Declared): Promise<SymbolSummary[]> {
  return inWorkspace(view, type, true);
}

async function inWorkspace(view: Binder, declared: Declared, isDirect = false): Promise<SymbolSummary[]> {
  const { declaration, document } = declared;
  const type = lineage(declaration).find(isType)!;
  const method = type === declaration ? undefined : declaration.name;
  const mayBeFunction =
    !isDirect &&
    type.kind === "interface" &&
    type.children.filter((each) => isAbstract(document.text, each)).length <= 1;
  const classes = await Classes.of(view);
  const holders = new Set(
    document.library === undefined || isDirect
      ? filesBelow(view, type.name, isDirect)
      : method
        ? filesWithWord(view, method)
        : [],
  );
  // A Java class may reach the type through one in another language.
  for (const path of classes?.filesBelow(binaryNameOf(declared)) ?? []) holders.add(path);
  // A class may reach a library's type through other library types, whose names we do not know.
  const isCandidate = (path: string): boolean => {
    const { extended, hasFunctions } = view.perFile(path, typeLinksIn);
    return (
      holders.has(path) ||
      (mayBeFunction && hasFunctions) ||
      (document.library !== undefined && !isDirect && extended.length > 0)
    );
  };
  const isRelevant = (body: string, { children }: Declaration): boolean =>
    children.length > 0 || (mayBeFunction && functionMark.test(body));
  const fields = {
    type: lastSegment(type.typeName!.replaceAll("$", document.library ? "." : "$")).replace(/^.*\$\d+/, ""),
    method,
  };
  const { facts } = await bindFiles(view, "implementers", fields, view.sources.filter(isCandidate), isRelevant);
  const found: SymbolSummary[] = [];
  const isTarget = new Map<Binding, boolean>();
  for (const fact of facts) {
    if (!isTarget.has(fact.binding)) isTarget.set(fact.binding, fitsDeclared(view, fact.binding, declared));
    if (!isTarget.get(fact.binding) || (isDirect && !fact.isDirect)) continue;
    const own = fact.method === undefined ? undefined : await declaredOf(view, fact.table[fact.method]!);
    found.push(own ? summaryOf(targetOf(own)) : fact.kind === "lambda" ? functionAt(fact) : declarationAt(fact));
  }
  for (const each of classes ? implementersInOtherLanguages(view, classes, declared, isDirect) : [])
    found.push("declaration" in each ? summaryOf(targetOf(each)) : functionAt(each));
  return found;
}

function isAbstract(text: string, { kind, end, name }: Declaration): boolean {
  return kind === "method" && text[end - 1] !== "}" && !["equals", "hashCode", "toString"].includes(name);
}

function typeLinksIn(text: string): { extended: [string, string[]][]; hasFunctions: boolean } {
  const types = parseOutline(text).all.filter(isType);
  // An enum, a record and a constant's body have a supertype without writing it.
  const supertypesOf = ({ kind, name, supertypes, parent }: Declaration): string[] => [
    ...supertypes.map(lastSegment),
    ...(name === "" ? [parent?.parent?.name ?? ""] : kind === "class" || kind === "interface" ? [] : [kind]),
  ];
  const extended = types
    .map((each): [string, string[]] => [each.name, supertypesOf(each)])
    .filter(([, names]) => names.length > 0);
  return structuredClone({ extended, hasFunctions: functionMark.test(text) });
}

/** Whether any source extends or implements a type of this simple name. */
export function mayHaveSubtypes(view: Sources, name: string): boolean {
  return filesBelow(view, name, true).length > 0;
}

/**
 * The files with a type that extends or implements one of this simple name. Unless `isDirect`, also through other
 * types.
 */
function filesBelow(view: Sources, name: string, isDirect: boolean): string[] {
  const names = new Set([name]);
  const files = new Set<string>();
  for (const each of names) {
    for (const path of view.sources) {
      for (const [subtype, supertypes] of view.perFile(path, typeLinksIn).extended) {
        if (!supertypes.includes(each)) continue;
        files.add(path);
        if (subtype && !isDirect) names.add(subtype);
      }
    }
  }
  return [...files];
}

/** Only jdtls's index knows the implementations inside libraries. */
async function inLibraries(view: Resolver, place: Span, { declaration }: Declared): Promise<SymbolSummary[]> {
  const found: SymbolSummary[] = [];
  for (const { uri, range } of (await view.request("implementations", at(place))) ?? []) {
    if (view.pathOf(uri) !== undefined || isOtherClass(uri)) continue;
    if (isType(declaration)) found.push(summaryInLibrary(uri, libraryTypeName(uri), "class", range));
    else found.push(summaryInLibrary(uri, `${libraryTypeName(uri)}#${declaration.name}`, "method", range));
  }
  return found;
}

function declarationAt(place: Span): SymbolSummary {
  const { document, start, end } = place;
  const named = outlineOf(document).all.filter(({ nameStart, nameEnd }) => start <= nameStart && nameEnd <= end);
  const declaration = named.find(isType) ?? named[0];
  return declaration ? summaryOf(targetOf({ document, declaration })) : functionAt(place);
}

function functionAt({ document, start, end }: Span): SymbolSummary {
  const place = { document, start, end };
  const symbol = useOf(place).enclosing ?? document.path;
  return {
    ...summaryOf({ ...targetAt(place), place, declared: undefined }),
    kind: "lambda",
    symbol,
    signature: codeAt(place),
  };
}
