import { uniqueBy } from "../../../base/collections.js";
import { clip, count } from "../../../base/words.js";
import { Uncompilable } from "../../../session/staging.js";
import { rangeKey } from "../../symbols/findings.js";
import type { Mark, Rewrite } from "../engine/rewrite.js";
import { checked, takeStep, type Proposal, type Refactoring, type Step } from "./step.js";
import { tidied } from "./tidied.js";

/**
 * Runs several refactorings as one change. Each is checked against the result of the one before, and only the final
 * result has to compile.
 */
export async function inSequence(
  rewrite: Rewrite,
  steps: { refactoring: Refactoring; blame: (error: unknown) => unknown }[],
): Promise<Proposal> {
  const [taken, start]: [Step[], Mark] = [[], rewrite.mark()];
  for (const { refactoring, blame } of steps) {
    rewrite.draft.call.progress(`change ${taken.length + 1} of ${steps.length}`);
    try {
      const step = await takeStep(rewrite, tidied(refactoring), false);
      if (!step.isStaged && taken.length < steps.length - 1) throw new Uncompilable();
      taken.push(step);
    } catch (error) {
      throw blame(error);
    }
  }
  // Code that a later step rewrites on purpose has nothing to be compared with.
  const isRewritten = (index: number): boolean => taken.slice(index + 1).some(({ keeps }) => keeps === "nothing");
  const mayHavePassed = taken.length > 1 && taken.some(({ compared }) => compared.hazards.length > 0);
  const onlyCodeOf = taken.flatMap(({ compared }) => compared.suspects);
  const hasPassed = mayHavePassed && (await checked(rewrite, start, { onlyCodeOf }, true)).hazards.length === 0;
  const hazards = taken.flatMap((step, index) =>
    step.hazards
      .filter((each) => !hasPassed || !step.compared.hazards.includes(each))
      .filter((each) => each !== step.compared.unchecked || !isRewritten(index))
      .map((each) => `Change ${index + 1}: ${each}`),
  );
  return {
    title: `${count(taken.length, "change")} (${clip(taken.map(({ title }) => title).join("; "), 300)})`,
    ifEmpty: "Together these changes leave every file as it is.",
    names: taken.flatMap(({ names = [] }) => names),
    settled: taken.flatMap(({ settled = [] }) => settled),
    upgrades: taken.flatMap(({ upgrades = [] }) => upgrades),
    keeps: "nothing",
    hazards: () => hazards,
    mentions: () =>
      uniqueBy(
        taken.flatMap(({ mentions }) => mentions?.() ?? []),
        rangeKey,
      ),
  };
}
