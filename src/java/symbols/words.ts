import { remembered } from "../../base/collections.js";
import type { Document, Span } from "../../files/document.js";
import type { Sources } from "../../session/sources.js";
import type { FileIndex } from "../../session/text-view.js";
import { identifierPattern, isIdentifier, tokenize } from "../syntax/tokens.js";
import { outlineOf } from "./source.js";

// Where a name stands in code, whatever it means there. This is cheap, and narrows down what to ask jdtls.

function identifiersIn(text: string): string {
  return ["", ...new Set(tokenize(text).texts.filter(isIdentifier)), ""].join("\n");
}

export function mentions(view: Sources, path: string, name: string): boolean {
  return view.perFile(path, identifiersIn).includes(`\n${name}\n`);
}

export function filesMentioning(view: Sources, name: string): string[] {
  return view.sources.filter((path) => mentions(view, path, name));
}

const words = new RegExp(identifierPattern, "gu");

export const wordIndex: FileIndex = {
  storedAs: "words",
  derive: (text) => ["", ...new Set(text.match(words)), ""].join("\n"),
};

/** Like `filesMentioning`, with comments too, since Javadoc links count as uses. */
export function filesWithWord(view: Sources, word: string): string[] {
  const clue = /^\w+$/.test(word) ? new RegExp(`\\b${word}\\b`) : undefined;
  return view.sourcesWhere(wordIndex, clue, (entry) => entry.includes(`\n${word}\n`));
}

/** The files that have any of the words. */
export function filesWithWords(view: Sources, wanted: string[]): string[] {
  if (wanted.length === 0) return [];
  const all = new Set(wanted);
  return view.sourcesWhere(wordIndex, undefined, (entry) =>
    wanted.length < 10
      ? wanted.some((word) => entry.includes(`\n${word}\n`))
      : entry.split("\n").some((word) => all.has(word)),
  );
}

export interface WordOccurrence extends Span {
  /** Whether it is followed by `(` or stands after `::`. */
  isCall: boolean;
}

const indexes = new WeakMap<Document, Map<string, number[]>>();

/** Each identifier with this name, other than the names of declared types and members. */
export function mentionsIn(document: Document, name: string): WordOccurrence[] {
  const index = remembered(indexes, document, () => indexOf(document));
  return (index.get(name) ?? []).map((code) => {
    const start = code >> 1;
    return { document, start, end: start + name.length, isCall: code % 2 === 1 };
  });
}

/** Offsets by name, each doubled, plus one for a call. */
function indexOf(document: Document): Map<string, number[]> {
  const declared = new Set(outlineOf(document).all.flatMap(({ name, nameStart }) => (name ? [nameStart] : [])));
  const { texts, starts } = tokenize(document.text);
  const index = new Map<string, number[]>();
  texts.forEach((text, at) => {
    if (!isIdentifier(text) || declared.has(starts[at]!)) return;
    const isCall = texts[at + 1] === "(" || (texts[at - 1] === ":" && texts[at - 2] === ":");
    remembered(index, text, () => []).push(starts[at]! * 2 + Number(isCall));
  });
  return index;
}
