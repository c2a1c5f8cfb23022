import type { DocumentSymbol } from "vscode-languageserver-protocol";
import type { Span } from "../../files/document.js";
import { withIndex, type Resolver } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { isCallable, isType, lineage, type Declaration, type Kind } from "../syntax/declaration.js";
import { declarationSpans } from "./lsp.js";
import { isInComment, type Declared } from "./source.js";

/** A member that Lombok generates. Its declaration lies on the field or annotation that causes it. */
export interface Generated extends Declared {
  signature: string;
  members: Generated[];
}

const kinds: Record<number, Kind> = { 5: "class", 6: "method", 8: "field", 9: "constructor", 10: "enum", 14: "field" };

/** What Lombok adds to a type of the workspace. Only the compiler knows, so jdtls is asked. */
export async function generatedMembers(view: TextView, type: Declared): Promise<Generated[]> {
  const { document, declaration } = type;
  if (!view.files.get(document.path)?.usesLombok || !view.covers(document)) return [];
  const params = { textDocument: { uri: document.uri } };
  const ask = (): Promise<DocumentSymbol[]> => withIndex(view).request("documentSymbols", params);
  let symbols = await view.cached(`lombok ${document.uri}`, ask);
  for (const { name } of lineage(declaration).reverse()) {
    symbols = symbols.find((symbol) => symbol.kind !== 9 && nameOf(symbol) === name && symbol.children)?.children ?? [];
  }
  const isWritten = (symbol: DocumentSymbol): boolean =>
    declaration.children.some(
      ({ name, nameStart }) => name === nameOf(symbol) && nameStart === document.offsetAt(symbol.selectionRange.start),
    );
  return symbols.filter((symbol) => symbol.kind in kinds && !isWritten(symbol)).map((symbol) => memberOf(type, symbol));
}

function nameOf({ name }: DocumentSymbol): string {
  return /^[^<(]*/.exec(name)![0];
}

function memberOf({ document, declaration: parent }: Declared, symbol: DocumentSymbol): Generated {
  const [start, end] = [document.offsetAt(symbol.selectionRange.start), document.offsetAt(symbol.selectionRange.end)];
  const cause = parent.children.find(({ nameStart }) => nameStart === start);
  const [name, kind] = [nameOf(symbol), kinds[symbol.kind]!];
  let erased = /\((.*)\)/.exec(symbol.name)?.[1] ?? "";
  while (/<[^<>]*>/.test(erased)) erased = erased.replace(/<[^<>]*>/g, "");
  const result = symbol.detail?.replace(/^\s*:\s*/, "") ?? "";
  const declaration: Declaration = {
    ...(cause ?? { docStart: start, start, headerEnd: end, end }),
    kind,
    name,
    nameStart: start,
    nameEnd: end,
    parent,
    type: result.replace(/<.*>/, "") || undefined,
    modifiers: [],
    annotations: [],
    typeParameters: [],
    supertypes: [],
    children: [],
    parameters: isCallable({ kind }) ? (erased.match(/[^,\s]+/g) ?? []).map((type) => ({ type, name: "" })) : undefined,
    typeName: isType({ kind }) ? `${parent.typeName}.${name}` : undefined,
  };
  const members = (symbol.children ?? [])
    .filter((child) => child.kind in kinds)
    .map((child) => memberOf({ document, declaration }, child));
  return { document, declaration, members, signature: `${isType({ kind }) ? kind : result} ${symbol.name}`.trim() };
}

/**
 * A generated member has no name in the source to point jdtls at, so one of its uses is needed. Null if there is none.
 */
export async function firstUseOf(view: Resolver, { document, declaration }: Declared): Promise<Span | null> {
  const { name, nameStart, kind } = declaration;
  const word = `${name.replaceAll("$", "\\$")}(?![\\p{L}\\w$])`;
  const forms = { constructor: `(?<=\\bnew\\s+[\\w.]*)${word}`, method: `(?<=::\\s*)${word}|${word}(?=\\s*\\()` };
  const pattern = new RegExp(`(?<![\\p{L}\\w$])(?:${isCallable(declaration) ? forms[kind as "method"] : word})`, "gu");
  const owner = lineage(declaration).at(-1)!.name;
  const holders = view.sources.filter((path) => view.text(path).includes(name));
  const likely = holders.filter((path) => view.text(path).includes(owner));
  for (const path of new Set([...likely, ...holders])) {
    const user = view.document(path);
    for (const { index } of user.text.matchAll(pattern)) {
      const place = { document: user, start: index, end: index + name.length };
      if (isInComment(place)) continue;
      const found = await declarationSpans(view, "definition", place);
      if (found.some((at) => at.document.path === document.path && at.start === nameStart)) return place;
    }
  }
  return null;
}
