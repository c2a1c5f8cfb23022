import { floorIndex } from "../../../../base/collections.js";
import { tokensOf } from "../../../symbols/identifiers.js";
import type { Match } from "../../../uses/search.js";

/** Where a match's comments go if they are not inside a hole that the replacement keeps. */
export interface Comments {
  /** The comments right before or after a hole, by the hole's name. They move with the hole. */
  before: Map<string, string>;
  after: Map<string, string>;
  /** The comments that go in front of the replacement. */
  inline: string[];
  /** The comments that go on lines of their own. */
  above: string[];
}

export function strayComments({ document, start, end }: Match, kept: Match["holes"]): Comments {
  const { text } = document;
  const { comments } = tokensOf(document);
  const stray: Comments = { before: new Map(), after: new Map(), inline: [], above: [] };
  const touch = (from: number, to: number): boolean => from <= to && /^[ \t]*$/.test(text.slice(from, to));
  for (let index = (floorIndex(comments, start) + 1) & ~1; (comments[index] ?? end) < end; index += 2) {
    const [from, to] = [comments[index]!, comments[index + 1]!];
    if (kept.some((hole) => hole.start <= from && to <= hole.end)) continue;
    const comment = text.slice(from, to);
    const next = kept.find((hole) => touch(to, hole.start));
    const last = kept.find((hole) => hole.start < hole.end && touch(hole.end, from));
    if (/^\/\/|[\r\n]/.test(comment)) stray.above.push(comment);
    else if (next) stray.before.set(next.name, text.slice(from, next.start));
    else if (last) stray.after.set(last.name, text.slice(last.end, to));
    else stray.inline.push(comment);
  }
  return stray;
}
