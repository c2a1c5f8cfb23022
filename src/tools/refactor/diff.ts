import { diffArrays, structuredPatch } from "diff";
import { clip } from "../../base/words.js";
import type { FileEdit } from "../../java/refactor/engine/rewrite.js";

/**
 * The time of a diff grows with the square of its edits. With more than this many, a file is shown as replaced whole.
 */
const maxEditLength = 3000;

export interface FileSummary {
  path: string;
  edits: number;
  fate?: "new" | "deleted" | "moved" | undefined;
}

export interface Diff {
  /** Unified, in git's dialect, with one line of context. */
  lines: string[];
  /** The number of places where the text differs. */
  edits: number;
  files: FileSummary[];
}

export function diffOf(fileEdits: readonly FileEdit[]): Diff {
  const diff: Diff = { lines: [], edits: 0, files: [] };
  for (const { from, to, oldText, text } of fileEdits) {
    const [hunks, editsSoFar] = [hunksOf(oldText, to ? text : ""), diff.edits];
    if (from && to && from !== to)
      diff.lines.push(`diff --git a/${from} b/${to}`, `rename from ${from}`, `rename to ${to}`);
    if (hunks.length > 0)
      diff.lines.push(`--- ${from ? `a/${from}` : "/dev/null"}`, `+++ ${to ? `b/${to}` : "/dev/null"}`);
    for (const { oldStart, oldLines, newStart, newLines, lines } of hunks) {
      const span = (start: number, length: number): string => `${length > 0 ? start : start - 1},${length}`;
      diff.lines = diff.lines.concat(`@@ -${span(oldStart, oldLines)} +${span(newStart, newLines)} @@`, lines);
      diff.edits += editsIn(lines);
    }
    if (hunks.length === 0) diff.edits++;
    const fate = !from ? "new" : !to ? "deleted" : from === to ? undefined : "moved";
    diff.files.push({ path: (to ?? from)!, edits: diff.edits - editsSoFar, fate });
  }
  return diff;
}

function hunksOf(before: string, after: string): ReturnType<typeof structuredPatch>["hunks"] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 1, maxEditLength });
  if (patch) return patch.hunks;
  const marked = (mark: string, text: string): string[] =>
    text
      ? text
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => mark + line)
      : [];
  const [gone, come] = [marked("-", before), marked("+", after)];
  return [{ oldStart: 1, oldLines: gone.length, newStart: 1, newLines: come.length, lines: [...gone, ...come] }];
}

function editsIn(lines: string[]): number {
  const words = (left: string): string[] =>
    lines.flatMap((line) =>
      line[0] === left ? [] : (`${line.slice(1)}\n`.match(/\d+(?:\.\w[\w-]*)+|[\p{L}\p{N}_$]+|\s+|./gu) ?? []),
    );
  const parts = diffArrays(words("+"), words("-"), { maxEditLength: 300 });
  // With too many differences to compare by words, each changed line counts as one edit.
  if (!parts) return Math.max(...["-", "+"].map((mark) => lines.filter((line) => line[0] === mark).length));
  const starts = parts.filter(({ added, removed }, index) => removed || (added && !parts[index - 1]?.removed));
  return Math.max(1, starts.length);
}

/** The lines from `offset` that fit into `room` bytes. */
export function diffPage(lines: string[], offset: number, room: number): { diff: string; nextOffset?: number } {
  let [diff, left] = ["", room];
  for (let index = offset; index < lines.length; index++) {
    const line = `${clip(lines[index]!, room / 4)}\n`;
    left -= Buffer.byteLength(line);
    if (left < 0 && diff) return { diff, nextOffset: index };
    diff += line;
  }
  return { diff };
}
