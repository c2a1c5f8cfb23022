import type { Position, Range } from "vscode-languageserver-protocol";
import { floorIndex } from "../base/collections.js";
import { limits } from "../base/limits.js";
import { clip } from "../base/words.js";

export interface DocumentInfo {
  /** What jdtls calls it. Never shown. */
  uri: string;
  /** Relative to the root; for a library class, `<jar or module>/<package folders>/<Type>.java`. */
  path: string;
  /** The `file:` URI in the user's tree, or a `java-source:` URI for a library class. */
  publicUri: string;
  /** The jar or JDK module of a library class. */
  library?: string;
  /** Written by a build or an annotation processor. */
  generated?: boolean;
}

/** One version of a source text. Positions are zero-based, as in LSP; offsets count UTF-16 units after any BOM. */
export class Document {
  readonly uri: string;
  readonly path: string;
  readonly publicUri: string;
  readonly library: string | undefined;
  readonly generated: boolean;
  private starts: number[] | undefined;

  constructor(
    info: DocumentInfo,
    readonly text: string,
  ) {
    this.uri = info.uri;
    this.path = info.path;
    this.publicUri = info.publicUri;
    this.library = info.library;
    this.generated = info.generated ?? false;
  }

  get lineCount(): number {
    return this.lineStarts.length;
  }

  /** Without its line end. */
  line(line: number): string {
    const start = this.lineStarts[line] ?? this.text.length;
    return this.text.slice(start, this.lineStarts[line + 1]).replace(/\r?\n?$/, "");
  }

  /** The trimmed line of a position, cut around it to the limit. */
  excerptAt({ line, character }: Position): string {
    const text = this.line(line);
    return clip(text.trim(), limits.codeLineLength, character - (text.length - text.trimStart().length));
  }

  /** A character past the end of its line runs on into the next, which is how jdtls gives some ranges. */
  offsetAt({ line, character }: Position): number {
    return Math.min((this.lineStarts[line] ?? this.text.length) + character, this.text.length);
  }

  positionAt(offset: number): Position {
    const line = floorIndex(this.lineStarts, offset);
    return { line, character: offset - this.lineStarts[line]! };
  }

  rangeOf(start: number, end: number): Range {
    return { start: this.positionAt(start), end: this.positionAt(end) };
  }

  private get lineStarts(): number[] {
    if (!this.starts) {
      this.starts = [0];
      const lineEnd = /\r\n?|\n/g;
      while (lineEnd.test(this.text)) this.starts.push(lineEnd.lastIndex);
    }
    return this.starts;
  }
}

/** A range of a document, by offsets. */
export interface Span {
  document: Document;
  start: number;
  end: number;
}
