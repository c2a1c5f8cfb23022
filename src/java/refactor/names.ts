import { Failure } from "../../base/errors.js";
import type { Document, Place } from "../../workspace/document.js";
import type { View } from "../../workspace/view.js";
import type { Target } from "../locate.js";
import { identifierPattern, keywords, tokenize, type Tokens } from "../syntax/tokens.js";

const identifier = new RegExp(`^${identifierPattern}$`, "u");

export function isName(text: string): boolean {
  return identifier.test(text) && !keywords.has(text) && text !== "_";
}

export function requireName(argument: string, text: string): void {
  if (isName(text)) return;
  const cause = keywords.has(text) || text === "_" ? "a reserved word" : "not a Java identifier";
  throw new Failure("invalid_arguments", `${argument}: ${JSON.stringify(text)} is ${cause}.`);
}

export function requirePackageName(argument: string, text: string): void {
  if (text.split(".").every(isName)) return;
  throw new Failure("invalid_arguments", `${argument}: ${JSON.stringify(text)} is not a package name.`);
}

export function requireEditable({ place: { document }, label }: Target): void {
  if (document.library !== undefined) {
    throw new Failure("refused", `${label} is declared in ${document.library}, not in this project.`);
  }
  if (document.generated) throw new Failure("refused", `${label} is declared in ${document.path}, which is generated.`);
}

/** Matches any of the names where it is not part of a longer word. */
export function wordPattern(names: readonly string[]): RegExp {
  const spelled = names.toSorted((a, b) => b.length - a.length).map((name) => name.replace(/[.$]/g, "\\$&"));
  return new RegExp(`(?<![\\p{L}\\p{N}_])(?:${spelled.join("|")})(?![\\p{L}\\p{N}_])`, "gu");
}

const tokenized = new WeakMap<Document, Tokens>();

export function tokensOf(document: Document): Tokens {
  if (!tokenized.has(document)) tokenized.set(document, tokenize(document.text));
  return tokenized.get(document)!;
}

/** Where a word stands in a document's code, whatever it means there. */
export function occurrences(document: Document, word: string): Place[] {
  const { texts, starts } = tokensOf(document);
  return starts.flatMap((start, index) => (texts[index] === word ? { document, start, end: start + word.length } : []));
}

export function sourcesHolding(view: View, text: string): Document[] {
  return view.sources.filter((path) => view.text(path).includes(text)).map((path) => view.document(path));
}

/** `src/a/B.java:12`. */
export function placeText({ document, start }: Place): string {
  return `${document.path}:${document.positionAt(start).line + 1}`;
}
