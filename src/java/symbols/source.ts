import { posix } from "node:path";
import { floorIndex, remembered } from "../../base/collections.js";
import type { Document, Span } from "../../files/document.js";
import { languageOf } from "../../files/languages.js";
import type { Declaration, Outline } from "../syntax/declaration.js";
import { otherOutline } from "../syntax/other-outline.js";
import { parseOutline } from "../syntax/parser.js";

/** A declaration together with the text that it stands in. */
export interface Declared {
  document: Document;
  declaration: Declaration;
  /** For a member that Lombok generates, which has no name in the source: a call of it, or null if there is none. */
  use?: Span | null;
  /** The signature of a member that Lombok generates. */
  signature?: string;
}

const outlines = new WeakMap<Document, Outline>();

export function outlineOf(document: Document): Outline {
  return remembered(outlines, document, () =>
    languageOf(document.path)
      ? otherOutline(document, [])
      : parseOutline(document.text, posix.basename(document.path, ".java")),
  );
}

/** For a source in another language, whose outline comes from its classes. */
export function setOutline(document: Document, outline: Outline): void {
  outlines.set(document, outline);
}

export function nameSpan({ document, declaration }: Declared): Span {
  return { document, start: declaration.nameStart, end: declaration.nameEnd };
}

export function textOf({ document, start, end }: Span): string {
  return document.text.slice(start, end);
}

/** The declaration whose name starts at this place. */
export function declaredAt({ document, start }: Span): Declared | undefined {
  const declaration = outlineOf(document).all.find(({ name, nameStart }) => nameStart === start && name !== "");
  return declaration && { document, declaration };
}

/** The declarations whose names lie within a range that jdtls gave, outer ones first. */
export function namedWithin({ document, start, end }: Span): Declaration[] {
  return outlineOf(document).all.filter(({ nameStart, nameEnd }) => start <= nameStart && nameEnd <= end);
}

export function isInComment({ document, start }: Span): boolean {
  return floorIndex(outlineOf(document).comments, start) % 2 === 0;
}

export function isInImport({ document, start }: Span): boolean {
  return outlineOf(document).imports.some((line) => line.start <= start && start < line.end);
}
