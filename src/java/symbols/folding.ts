import type { Position } from "vscode-languageserver-protocol";
import { floorIndex } from "../../base/collections.js";
import type { Document } from "../../files/document.js";
import { tokenize } from "../syntax/tokens.js";

/** A comment or a run of imports of at least this many lines is folded. */
const foldedLines = 3;

/**
 * What to show in place of some lines, by zero-based number, so that a class takes less room. A long comment keeps the start
 * of its first sentence, and imports are counted. The other lines of both, and blank lines, have null.
 */
export function foldsOf(document: Document): Map<number, string | null> {
  const { text } = document;
  const folds = new Map<number, string | null>();
  const fold = (start: number, end: number, summary: (lines: number) => string): void => {
    const [first, last] = [start, end].map((offset) => document.positionAt(offset)) as [Position, Position];
    const indent = document.line(first.line).slice(0, first.character);
    const isAlone = !indent.trim() && !document.line(last.line).slice(last.character).trim();
    if (!isAlone || last.line - first.line + 1 < foldedLines) return;
    for (let line = first.line + 1; line <= last.line; line++) folds.set(line, null);
    folds.set(first.line, indent + summary(last.line - first.line + 1));
  };
  const { comments, texts, starts } = tokenize(text);
  for (let index = 0; index < comments.length; index += 2) {
    const start = comments[index]!;
    // Line comments that follow one another count as one.
    const goesOn = (): boolean =>
      text.startsWith("//", start) &&
      /^\r?\n[ \t]*\/\/$/.test(text.slice(comments[index + 1], (comments[index + 2] ?? NaN) + 2));
    while (goesOn()) index += 2;
    const prose = text.slice(start, comments[index + 1]).replace(/^\s*(\/\*+|\/\/+|\*(?!\/))|\*\/$/gm, "");
    const sentence = /^.{0,80}?\.(?= |$)|^.{0,60}(?= |$)/.exec(prose.replace(/\s+/g, " ").trim())?.[0] ?? "";
    const isHeader = start < (starts[0] ?? 0) && texts[0] === "package";
    fold(start, comments[index + 1]!, () => `/* ${isHeader ? "header" : sentence} … */`);
  }
  const [first, last] = [texts.indexOf("import"), texts.indexOf(";", texts.lastIndexOf("import"))];
  if (first >= 0 && last > first) fold(starts[first]!, starts[last]! + 1, (lines) => `import … (${lines} lines)`);
  // A blank line in a text block is a part of its value.
  const isInTextBlock = (offset: number): boolean => {
    const index = floorIndex(starts, offset);
    return offset < (starts[index] ?? 0) + (texts[index]?.length ?? 0);
  };
  for (let line = 0; line < document.lineCount; line++)
    if (!document.line(line).trim() && !isInTextBlock(document.offsetAt({ line, character: 0 }))) folds.set(line, null);
  return folds;
}
