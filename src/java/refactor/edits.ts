import type { TextEdit } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { Document } from "../../workspace/document.js";

/** Replaces the text between two offsets. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A text that is in no file yet, for its lines and its outline. */
export function looseDocument(path: string, text: string): Document {
  return new Document({ path, uri: "", publicUri: "" }, text);
}

export function fromTextEdits(text: string, edits: readonly TextEdit[]): Edit[] {
  const document = looseDocument("", text);
  return edits.map(({ range, newText }) => {
    return { start: document.offsetAt(range.start), end: document.offsetAt(range.end), text: newText };
  });
}

/** All offsets are in the given text. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly Edit[]): string {
  const distinct = uniqueBy(edits, (edit) => (edit.start < edit.end ? JSON.stringify(edit) : edit));
  let [result, done] = ["", 0];
  for (const edit of distinct.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) throw new Failure("refused", "The edits for this change overlap, so none was made.");
    result += text.slice(done, edit.start) + edit.text;
    done = edit.end;
  }
  return result + text.slice(done);
}

/** Deletes a stretch, with its lines and their closing comment if nothing else stands on them. */
export function removal(text: string, start: number, end: number): Edit {
  let from = start;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  const rest = /[ \t]*(?:\/\/.*)?(?:\r\n?|\n|$)/y;
  rest.lastIndex = end;
  const endsLine = rest.test(text);
  const startsLine = from === 0 || /[\r\n]/.test(text[from - 1]!);
  if (startsLine && endsLine) return { start: from, end: rest.lastIndex, text: "" };
  return startsLine ? { start, end: end + Number(text[end] === " "), text: "" } : { start: from, end, text: "" };
}

/** Like `removal`, and leaves no two blank lines in a row, nor one next to a brace. */
export function paragraphRemoval(text: string, start: number, end: number): Edit {
  const edit = removal(text, start, end);
  const [above, below] = [text.slice(Math.max(0, edit.start - 200), edit.start), text.slice(edit.end, edit.end + 200)];
  if (!above.endsWith("\n")) return edit;
  const blankAbove = /(?<=\n)[ \t]*\r?\n$/.exec(above)?.[0].length ?? 0;
  const blankBelow = /^[ \t]*\r?\n/.exec(below)?.[0].length ?? 0;
  if (blankBelow && (blankAbove || /\{\s*$/.test(above))) return { ...edit, end: edit.end + blankBelow };
  return /^[ \t]*\}|^$/.test(below) ? { ...edit, start: edit.start - blankAbove } : edit;
}
