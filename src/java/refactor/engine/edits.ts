import type { TextEdit } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { Document } from "../../../files/document.js";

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

/** The line ending of a text. Undefined if the text has no line ending, or mixes several kinds. */
export function lineEndOf(text: string): string | undefined {
  const [end, other] = new Set(text.match(/\r\n?|\n/g));
  return other ? undefined : end;
}

/** All offsets are in the given text. Insertions at one offset keep their order. New lines end as `model`'s do. */
export function applyEdits(text: string, edits: readonly Edit[], model = text): string {
  const lineEnd = lineEndOf(model);
  const distinct = uniqueBy(edits, (edit) => (edit.start < edit.end ? JSON.stringify(edit) : edit));
  let [result, done] = ["", 0];
  for (const edit of distinct.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < done) throw new Failure("refused", "The edits for this change overlap, so none was made.");
    result += text.slice(done, edit.start) + (lineEnd ? edit.text.replace(/\r\n?|\n/g, lineEnd) : edit.text);
    done = edit.end;
  }
  return result + text.slice(done);
}
