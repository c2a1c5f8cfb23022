import type { Range } from "vscode-languageserver-protocol";
import { compareText } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import { Document, type Span } from "../../files/document.js";
import { libraryInfo } from "../../files/documents.js";
import type { NameFact } from "../../jdtls/facts.js";
import { enclosing, type Kind } from "../syntax/declaration.js";
import type { Target } from "./locate.js";
import { annotationsOf, shortName, signatureOf, symbolOf } from "./naming.js";
import { isInImport, outlineOf } from "./source.js";

/** A place as plain data, which keeps no document alive. The range is zero-based. */
export interface FileRange {
  path: string;
  uri: string;
  /** The jar or JDK module. */
  library?: string | undefined;
  range: Range;
}

export interface SymbolSummary extends FileRange {
  symbol: string;
  kind: Kind | "variable" | "lambda";
  signature: string;
  /** As written, with their values. */
  annotations?: string[] | undefined;
  /** Zero-based and inclusive, without its Javadoc. */
  lines: [number, number];
  generated: boolean;
}

export interface Use extends FileRange, Partial<Pick<NameFact, "kind" | "reads" | "writes" | "receiver">> {
  /** The symbol of the member around it. */
  enclosing: string | undefined;
  /** That member's short name, or `import`. */
  member: string;
  code: string;
  /** The overridden or overriding method that the call names, if it is not the target itself. */
  via?: string | undefined;
  /** In another language: only the name matches. */
  isPossible?: boolean | undefined;
}

export function fileRangeOf({ document, start, end }: Span): FileRange {
  const { path, publicUri: uri, library } = document;
  return { path, uri, library, range: document.rangeOf(start, end) };
}

/** The trimmed line of a place, cut around it to the limit. */
export function codeAt({ document, start }: Span): string {
  return document.excerptAt(document.positionAt(start));
}

export function summaryOf({ place, declared, label }: Target): SymbolSummary {
  const { document } = place;
  const { start, end } = declared?.declaration ?? place;
  return {
    ...fileRangeOf(place),
    symbol: label,
    kind: declared?.declaration.kind ?? "variable",
    signature: declared ? clip(signatureOf(declared), 400) : codeAt(place),
    annotations: declared && annotationsOf(declared),
    lines: [document.positionAt(start).line, document.positionAt(end).line],
    generated: document.generated,
  };
}

/** For a library's symbol whose text is not worth opening: decompiling one class takes a good part of a second. */
export function summaryInLibrary(uri: string, symbol: string, kind: Kind, range?: Range): SymbolSummary {
  const spot = fileRangeOf({ document: new Document(libraryInfo(uri), ""), start: 0, end: 0 });
  const lines: [number, number] = [range?.start.line ?? 0, range?.end.line ?? 0];
  return { ...spot, range: range ?? spot.range, symbol, kind, signature: symbol, lines, generated: false };
}

export function useOf(place: Span): Use {
  const { document } = place;
  const declaration = enclosing(outlineOf(document), place.start);
  return {
    ...fileRangeOf(place),
    enclosing: declaration && symbolOf({ document, declaration }),
    member: declaration ? shortName(declaration) : isInImport(place) ? "import" : "file",
    code: codeAt(place),
  };
}

/** The workspace before libraries, then by path and position. */
export function compareRanges(a: FileRange, b: FileRange): number {
  return (
    Number(a.library !== undefined) - Number(b.library !== undefined) ||
    compareText(a.path, b.path) ||
    a.range.start.line - b.range.start.line ||
    a.range.start.character - b.range.start.character
  );
}

export function rangeKey({ path, range: { start } }: FileRange): string {
  return `${path}:${start.line}:${start.character}`;
}
