// What other files can see of a source: its tokens without comments, without the code of its methods and initializers, and
// without the imports that only this code uses. Private members count, since they can hide others. So do the values of
// constants, and all annotations, from which Lombok derives members.
import { hashOf } from "../../base/hash.js";
import type { FileIndex } from "../../session/text-view.js";
import { isType, lineage, type Declaration, type Outline } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { identifierPattern, isIdentifier, primitives, tokenize } from "../syntax/tokens.js";

export interface Api {
  /** Empty for a source with syntax errors, in which we cannot tell what the compiler finds. */
  hash: string;
  packageName: string;
  /** Its top-level types. A nested type is reached only through one of these. */
  types: string[];
  /** The identifiers in it. */
  words: string[];
}

/** Its entries are kept on disk, so `storedAs` must change whenever `derive` does. */
export const apiIndex: FileIndex = {
  storedAs: "api",
  derive: (text) => {
    const { hash, packageName, types, words } = apiOf(text);
    return [hash, packageName, types.join(" "), words.join(" ")].join("\n");
  },
};

export function apiFrom(entry: string): Api {
  const [hash = "", packageName = "", types = "", words = ""] = entry.split("\n");
  return { hash, packageName, types: types.split(" ").filter(Boolean), words: words.split(" ") };
}

const identifiers = new RegExp(identifierPattern, "gu");

/** Every word that could name a type, in comments too, since Javadoc links are bound. */
export function wordsIn(text: string): string[] {
  return withParts(unescaped(text).match(identifiers) ?? []);
}

/** `Outer$Inner` may name a nested type. */
function withParts(words: string[]): string[] {
  return [...new Set([...new Set(words)].flatMap((word) => (word.includes("$") ? [word, ...word.split("$")] : word)))];
}

/** The compiler replaces Unicode escapes before all else, so one may stand for a quote, a brace or the end of a comment. */
function unescaped(text: string): string {
  if (!text.includes("\\u")) return text;
  return text.replace(/\\\\|\\u+([\da-fA-F]{4})/g, (all, code?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : all,
  );
}

export function apiOf(written: string): Api {
  const text = unescaped(written);
  const outline = parseOutline(text, "");
  const { texts, starts } = tokenize(text);
  const { packageName, imports } = outline;
  if (outline.damaged || texts.some(isOpenLiteral)) {
    const types = [...text.matchAll(/\b(?:class|interface|enum|record)\s+(\S+?)[\s<({]/g)].map(([, name]) => name!);
    return { hash: "", packageName, types: [...types, ...outline.types.map(({ name }) => name)], words: [] };
  }
  const hidden = [...imports.map(({ start, end }) => [start, end] as const), ...codeOf(outline, text)];
  const seen: string[] = [];
  let next = 0;
  for (const [index, token] of texts.entries()) {
    const start = starts[index]!;
    while (next < hidden.length && hidden[next]![1] <= start) next++;
    if (next < hidden.length && hidden[next]![0] <= start) continue;
    // Operators and numbers such as `>>` and `1.5` are several tokens, so it matters which ones touch.
    const touches = index > 0 && starts[index - 1]! + texts[index - 1]!.length === start;
    seen.push(touches && isOperator(token) && isOperator(texts[index - 1]!) ? ` ${token}` : token);
  }
  const names = new Set(seen.filter(isIdentifier));
  const used = imports
    .map(({ start, end, name }) => ({ name, line: tokenize(text.slice(start, end)).texts }))
    .filter(({ name, line }) => name.endsWith("*") || line[1] === "module" || names.has(name.replace(/.*\./, "")))
    .flatMap(({ line }) => line);
  const deprecated = outline.all.filter(({ docStart, start }) => text.slice(docStart, start).includes("@deprecated"));
  return {
    hash: hashOf(JSON.stringify([used, seen, deprecated.map(({ name }) => name)])),
    packageName,
    types: outline.types.map(({ name }) => name).filter(Boolean),
    words: withParts([...names, ...used.filter(isIdentifier)]),
  };
}

function isOperator(token: string): boolean {
  return "+-<>&|".includes(token);
}

function isOpenLiteral(token: string): boolean {
  return (token[0] === '"' || token[0] === "'") && (token.length < 2 || token.at(-1) !== token[0]);
}

/** The ranges of code that no other file depends on, in order. Braces and `=` stay, since it matters that there is code. */
function codeOf({ all }: Outline, text: string): (readonly [number, number])[] {
  return all
    .filter(({ parent }) => lineage(parent).every(isType))
    .flatMap((member) => {
      const { kind, headerEnd, end } = member;
      const isValue = kind === "field" && !mayBeConstant(member);
      const isBlock = (kind === "method" || kind === "constructor" || kind === "initializer") && text[end - 1] === "}";
      if (!isValue && !isBlock) return [];
      const opening = /(?:\s|\/\/.*|\/\*[^]*?\*\/)*[={]?/y;
      opening.lastIndex = headerEnd;
      opening.test(text);
      return opening.lastIndex < end - 1 ? [[opening.lastIndex, end - 1] as const] : [];
    });
}

/** Lombok can make a field final, so the modifiers are not asked. */
function mayBeConstant({ type = "" }: Declaration): boolean {
  return primitives.has(type) || /(^|\.)String$/.test(type);
}
