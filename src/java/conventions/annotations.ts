import type { Document } from "../../files/document.js";
import { tokenIndex, tokensOf } from "../symbols/identifiers.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment, qualifierOf } from "../symbols/symbol-name.js";
import { isIdentifier } from "../syntax/tokens.js";

/** An annotation as it is written. Numbers are offsets. */
export interface Annotation {
  /** Its simple name. */
  name: string;
  /** Its package, or with star imports all that it may come from. */
  packages: string[];
  start: number;
  nameEnd: number;
  end: number;
  /** The tokens of each element's value. An element without a name is `value`. */
  values: Map<string, string[]>;
}

export interface AnnotatedParameter {
  name: string;
  start: number;
  /** The identifiers in its type. */
  typeWords: string[];
  annotations: Annotation[];
}

/** The tokens between the commas of the list that the bracket at `open` starts, as ranges of token indexes. */
export function listAt(texts: string[], open: number, hasTypes = false): { items: [number, number][]; close: number } {
  const [opening, closing] = hasTypes ? ["([{<", ")]}>"] : ["([{", ")]}"];
  const items: [number, number][] = [];
  let [from, at] = [open + 1, open + 1];
  for (let depth = 0; at < texts.length; at++) {
    const text = texts[at]!;
    if (opening.includes(text)) depth++;
    else if (closing.includes(text) && depth-- === 0) break;
    else if (text === "," && depth === 0) {
      items.push([from, at]);
      from = at + 1;
    }
  }
  return { items: from < at ? [...items, [from, at]] : items, close: Math.min(at, texts.length - 1) };
}

/** The annotations among a range of tokens, and the tokens that belong to none. */
function readAnnotations(document: Document, from: number, to: number): { annotations: Annotation[]; rest: string[] } {
  const { texts, starts } = tokensOf(document);
  const endOf = (index: number): number => starts[index]! + texts[index]!.length;
  const [annotations, rest]: [Annotation[], string[]] = [[], []];
  for (let at = from; at < to; at++) {
    if (texts[at] !== "@" || !isIdentifier(texts[at + 1])) {
      rest.push(texts[at]!);
      continue;
    }
    const first = at++;
    while (texts[at + 1] === "." && isIdentifier(texts[at + 2])) at += 2;
    const [written, nameEnd] = [texts.slice(first + 1, at + 1).join(""), endOf(at)];
    const { items, close } = texts[at + 1] === "(" ? listAt(texts, at + 1) : { items: [], close: at };
    const values = items.map(([start, end]): [string, string[]] =>
      texts[start + 1] === "=" ? [texts[start]!, texts.slice(start + 2, end)] : ["value", texts.slice(start, end)],
    );
    at = close;
    const place = { start: starts[first]!, nameEnd, end: endOf(at) };
    annotations.push({
      name: lastSegment(written),
      packages: packagesOf(document, written),
      ...place,
      values: new Map(values),
    });
  }
  return { annotations, rest };
}

function packagesOf(document: Document, written: string): string[] {
  if (written.includes(".")) return [qualifierOf(written)];
  const { imports, packageName } = outlineOf(document);
  const from = (last: string): string[] =>
    imports.filter(({ name }) => lastSegment(name) === last).map(({ name }) => qualifierOf(name));
  return from(written).length > 0 ? from(written) : [...from("*"), packageName];
}

function headOf({ document, declaration: { start, nameStart, parent } }: Declared): ReturnType<typeof readAnnotations> {
  // In `int a = 1, b;` the annotations and the type of `b` stand before `a`.
  const end = parent?.children.find((each) => each.start === start)?.nameStart ?? nameStart;
  const indexAt = (offset: number): number => tokenIndex({ document, start: offset, end: offset });
  return readAnnotations(document, indexAt(start), indexAt(end));
}

export function annotationsOn(declared: Declared): Annotation[] {
  return declared.declaration.annotations.length > 0 ? headOf(declared).annotations : [];
}

/** The identifiers in a field's type or a method's result, with those of its type arguments. */
export function typeWordsOf(declared: Declared): string[] {
  return headOf(declared).rest.filter(isIdentifier);
}

export function parametersOf({ document, declaration }: Declared): AnnotatedParameter[] {
  const { texts, starts } = tokensOf(document);
  const open = tokenIndex({ document, start: declaration.nameStart, end: declaration.nameEnd }) + 1;
  if (!declaration.parameters?.length || texts[open] !== "(") return [];
  return listAt(texts, open, true).items.map(([from, to]) => {
    const { annotations, rest } = readAnnotations(document, from, to);
    const typeWords = rest.filter(isIdentifier);
    return { name: typeWords.pop() ?? "", start: starts[from]!, typeWords, annotations };
  });
}

/** The first annotation that has one of the names, which are separated by spaces, and comes from a fitting package. */
export function annotationAmong(all: Annotation[], names: string, from = /^/): Annotation | undefined {
  const wanted = names.split(" ");
  return all.find(({ name, packages }) => wanted.includes(name) && packages.some((each) => from.test(each)));
}

/** The text of the first of the elements that is set. A value that is no plain literal stays as it is written. */
export function valueOf(annotation: Annotation | undefined, ...elements: string[]): string | undefined {
  const values = elements.map((element) => annotation?.values.get(element)?.join("") ?? "");
  return values.map((value) => value.replace(/^\{?"([^"]*)"\}?$/, "$1")).find(Boolean);
}

export function isString(token: string | undefined): token is string {
  return token?.startsWith('"') ?? false;
}
