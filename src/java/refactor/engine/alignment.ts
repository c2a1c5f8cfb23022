import { diffArrays } from "diff";
import { floorIndex } from "../../../base/collections.js";
import type { Document } from "../../../workspace/mirror/document.js";
import { outlineOf } from "../../symbols/source.js";
import { tokensOf } from "./names.js";

/** The work grows with the square of this. Past it, only the tokens before and after all edits are paired. */
const maxEditLength = 4000;

/** Pairs the tokens that two versions of a file share, as offsets from old to new. A renamed word is the same word. */
export function align(before: Document, after: Document, renamed: ReadonlyMap<string, string>): Map<number, number> {
  const [old, now] = [bodyOf(before), bodyOf(after)];
  const blind = (texts: string[]): string[] => texts.map((text) => renamed.get(text) ?? text);
  const [a, b] = [blind(old.texts), blind(now.texts)];
  const pairs = new Map<number, number>();
  let [from, to] = [0, 0];
  for (const { added, removed, count } of diffArrays(a, b, { maxEditLength }) ?? endsOf(a, b)) {
    if (!added && !removed) for (let n = 0; n < count; n++) pairs.set(old.starts[from + n]!, now.starts[to + n]!);
    if (!added) from += count;
    if (!removed) to += count;
  }
  return pairs;
}

/** A new import would be paired with a use of its name further down. */
function bodyOf(document: Document): { texts: string[]; starts: number[] } {
  const { texts, starts } = tokensOf(document);
  const first = floorIndex(starts, (outlineOf(document).imports.at(-1)?.end ?? 0) - 1) + 1;
  const skipped = texts[first] === "package" ? texts.indexOf(";") + 1 : first;
  return { texts: texts.slice(skipped), starts: starts.slice(skipped) };
}

function endsOf(a: string[], b: string[]): { added?: boolean; removed?: boolean; count: number }[] {
  const shortest = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shortest && a[head] === b[head]) head++;
  while (head + tail < shortest && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const [gone, come] = [a.length - head - tail, b.length - head - tail];
  return [{ count: head }, { removed: true, count: gone }, { added: true, count: come }, { count: tail }];
}
