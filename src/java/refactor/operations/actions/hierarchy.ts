import { groupBy } from "../../../../base/collections.js";
import { Failure } from "../../../../base/errors.js";
import { count, some } from "../../../../base/words.js";
import { declaredIn } from "../../../symbols/declared-names.js";
import { symbolOf } from "../../../symbols/naming.js";
import type { Declared } from "../../../symbols/source.js";
import { lastSegment } from "../../../symbols/symbol-name.js";
import { filesMentioning } from "../../../symbols/words.js";
import { isType } from "../../../syntax/declaration.js";
import { tokenize } from "../../../syntax/tokens.js";
import type { Rewrite } from "../../engine/rewrite.js";
import { chosenMembers } from "../../engine/choice.js";
import type { Action } from "./action.js";
import { pullUp, pushDown } from "./hierarchy-edits.js";
import type { Restructured } from "../../engine/restructure.js";

const moves = [
  { name: "pull_up", action: "pullUp" },
  { name: "push_down", action: "pushDown" },
] as const;

/** `pointed` is a member, or a type whose `members` are then required. */
export function hierarchyMoves(pointed: Declared): Action[] {
  const { declaration } = pointed;
  const type = isType(declaration) ? declaration : declaration.parent!;
  return moves.map(({ name, action }) => ({
    name,
    group: "Move in the hierarchy (members picks several, to a supertype)",
    run: async (rewrite, { members, to }) => {
      const moved = chosenMembers(pointed, members);
      const stuck = moved.find((each) => isType(each.declaration) || each.declaration.modifiers.includes("static"));
      if (stuck && action === "pushDown")
        throw new Failure(
          "refused",
          `${symbolOf(stuck)} belongs to no object. Use java_move to give it to a subclass.`,
        );
      const hasHeirs = filesMentioning(rewrite.draft, type.name)
        .flatMap((path) => declaredIn(rewrite.draft, path))
        .some((each) => each.declaration.supertypes.map(lastSegment).includes(type.name));
      const calls = superCallsLost(rewrite);
      const result = await (action === "pullUp" ? pullUp(rewrite, moved, to) : pushDown(rewrite, moved, hasHeirs));
      const lost = superCallsLost(rewrite) - calls;
      const bound = lost > 0 ? [`${count(lost, "call")} through super will be plain, and so reach overrides.`] : [];
      const labels = (kind: "along" | "merged"): string => some(result.factsOf(kind).map(({ label }) => label));
      if (labels("along"))
        rewrite.draft.warn("side_effect", `Pulled up too, since the moved code needs it: ${labels("along")}.`);
      if (labels("merged")) rewrite.draft.warn("side_effect", `Replaced by what is pulled up: ${labels("merged")}.`);
      const verb = action === "pullUp" ? "Pull up" : "Push down";
      return {
        title: `${verb} ${some(moved.map(symbolOf), 3)} to ${result.destination}`,
        hazards: () => [...result.hazards, ...bound, ...hazardsOf(result, action === "pullUp")],
      };
    },
  }));
}

/**
 * How many `super.` calls the change has removed so far. JDT drops `super.` before a member that arrives in the same
 * class, which makes the call a virtual one.
 */
function superCallsLost(rewrite: Rewrite): number {
  const callsIn = (text: string): number =>
    tokenize(text)
      .texts.join(" ")
      .match(/\bsuper \. \S+ \(/g)?.length ?? 0;
  return rewrite.fileEdits.reduce((sum, { oldText, text }) => sum + callsIn(oldText) - callsIn(text), 0);
}

function hazardsOf({ factsOf }: Restructured, isUp: boolean): string[] {
  const moved = factsOf("moved").flatMap(({ label, usesSuper, locksClass, isComputed }) => [
    usesSuper && `${label} uses super, which will mean another class.`,
    locksClass && `${label} is static and synchronized, so it will lock another class.`,
    isComputed &&
      `The first value of ${label} will be worked out ${isUp ? "earlier" : "later"}, and for other objects.`,
  ]);
  const isShared = (name?: string): boolean => factsOf("moved").some((fact) => fact.name === name && fact.isShared);
  const merged = factsOf("merged").flatMap(({ label, name, isCopy }) => [
    !isCopy && `${label} is declared differently from the field that replaces it.`,
    isShared(name) && `${label} is a variable of its own today, and will be shared.`,
  ]);
  const redirected = [...groupBy(factsOf("redirected"), ({ label }) => label)].map(([label, facts]) => {
    const [types, inherited] = [some(facts.flatMap(({ names = [] }) => names)), `the one of ${facts[0]!.text}`];
    return `Objects of ${types} will run ${isUp ? `${label} in place of ${inherited}` : `${inherited} in place of ${label}`}.`;
  });
  return [...moved, ...merged, ...redirected].filter((hazard) => typeof hazard === "string");
}
