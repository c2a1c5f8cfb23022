/** Tells two kinds of change that a reader of a review need not study: a moved declaration, and a gained annotation. */
import { diffArrays } from "diff";
import { groupBy } from "../../base/collections.js";
import { memberName } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";
import type { MemberChange } from "./changes.js";

/** A move may add qualifiers and modifiers, so this share of its tokens has to stay. */
const keptShare = 0.7;

function tokensOf({ document }: Declared, start: number, end: number): string[] {
  return tokenize(document.text.slice(start, end)).texts;
}

/** Pairs each removed declaration with the added one that has its name, its parameters and most of its code. */
export function movesAmong(members: MemberChange[]): Map<MemberChange, MemberChange> {
  const keyOf = ({ declaration }: Declared): string => `${declaration.kind} ${memberName(declaration)}`;
  const added = groupBy(
    members.filter(({ before }) => !before),
    ({ after }) => keyOf(after!),
  );
  const isAlike = (...sides: [Declared, Declared]): boolean => {
    const [old, now] = sides.map((each) => tokensOf(each, each.declaration.nameStart, each.declaration.end));
    const most = Math.max(old!.length, now!.length);
    const parts = diffArrays(old!, now!, { maxEditLength: 1000 }) ?? [];
    return parts.reduce((kept, part) => kept + (part.added || part.removed ? 0 : part.count), 0) >= most * keptShare;
  };
  const moves = new Map<MemberChange, MemberChange>();
  for (const removed of members.filter(({ after }) => !after)) {
    const candidates = added.get(keyOf(removed.before!)) ?? [];
    const index = candidates.findIndex(({ after }) => isAlike(removed.before!, after!));
    if (index >= 0) moves.set(removed, candidates.splice(index, 1)[0]!);
  }
  return moves;
}

/** The annotations that a declaration gained, if nothing else of it changed. */
export function onlyGained({ before, after }: MemberChange): string[] | undefined {
  if (!before || !after) return undefined;
  const gained = after.declaration.annotations.filter((name) => !before.declaration.annotations.includes(name));
  const [old, now] = [before, after].map((each) => {
    const { start, headerEnd, end } = each.declaration;
    const tokens = tokensOf(each, start, isType(each.declaration) ? headerEnd : end);
    return withoutAnnotations(tokens, gained).join(" ");
  });
  return gained.length > 0 && old === now ? gained : undefined;
}

function withoutAnnotations(tokens: string[], names: string[]): string[] {
  const kept: string[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const name = names
      .map((each) => each.split(/(\.)/))
      .find((parts) => ["@", ...parts].every((part, at) => tokens[index + at] === part));
    if (!name) kept.push(tokens[index]!);
    else index += name.length;
    for (let depth = 0; name && (depth > 0 || tokens[index + 1] === "(") && index < tokens.length;)
      depth += Number(tokens[++index] === "(") - Number(tokens[index] === ")");
  }
  return kept;
}
