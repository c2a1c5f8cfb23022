import { count, some } from "../../../base/words.js";
import { compareProblems, type Problem } from "../../../compile/problem.js";
import type { Draft } from "../../../session/draft.js";
import { beginUpgradeReview, type UpgradeEffects } from "../../dependencies/review.js";
import { wordPattern } from "../../symbols/identifiers.js";
import type { Mention } from "../../uses/mentions.js";
import { buildErrorsOf, processorWarningsOf } from "../engine/errors.js";
import { Rewrite } from "../engine/rewrite.js";
import { mapperHazards, mapperStatements } from "../review/mappers.js";
import { otherLanguageHazards } from "../review/other-languages.js";
import { outerNameHazards } from "../review/outer-names.js";
import { warnOfApiChanges } from "../review/public-api.js";
import { resourceHazards } from "../review/resources.js";
import { sidesOf } from "../review/sides.js";
import { tidied } from "./tidied.js";
import { takeStep, type Refactoring } from "./step.js";

export interface Trial {
  title: string;
  rewrite: Rewrite;
  /** The old and new names of what it renames or moves. */
  names: string[];
  /** False for a change that jdtls could only compile after a new import of the project. */
  isCompiled: boolean;
  newErrors: Problem[];
  fixedErrors: number;
  hazards: string[];
  mentions: Mention[];
  /** For a change that sets the versions of libraries. */
  upgrade?: UpgradeEffects | undefined;
}

/**
 * Computes a change and compiles it, all in the mirror. New errors are those that javac did not report before the
 * change.
 */
export async function tryOut(draft: Draft, refactoring: Refactoring): Promise<Trial> {
  const errorsBefore = await buildErrorsOf(draft);
  const [warningsBefore, mappersBefore] = [await processorWarningsOf(draft), await mapperStatements(draft)];
  const othersBefore = await draft.otherCode();
  const rewrite = new Rewrite(draft, errorsBefore.length > 0);
  const {
    title,
    names = [],
    mentions,
    isStaged,
    upgrades = [],
    ...step
  } = await takeStep(rewrite, tidied(refactoring));
  const sides = sidesOf(draft, rewrite.fileEdits);
  const hazards = [
    ...step.hazards,
    ...outerNameHazards(sides, step.settled),
    ...resourceHazards(sides, (folder) => draft.filesBelow(folder)),
    ...(await otherLanguageHazards(draft, sides, othersBefore, isStaged)),
  ];
  warnOfApiChanges(sides);
  if (!isStaged)
    return { title, rewrite, names, isCompiled: false, newErrors: [], fixedErrors: 0, hazards, mentions: [] };
  const moved = (problems: Problem[]): Problem[] =>
    problems.map((problem) => ({ ...problem, path: rewrite.pathNow(problem.path) ?? problem.path }));
  const effectsOf = upgrades.length > 0 ? await beginUpgradeReview(draft, upgrades) : undefined;
  const after = await buildErrorsOf(draft);
  const { added, fixed } = compareProblems(moved(errorsBefore), after, signsWithout(names));
  const upgrade = await effectsOf?.(added);
  hazards.push(...(upgrade?.hazards ?? []));
  const edited = new Set(rewrite.fileEdits.map(({ to }) => to));
  const old = after.filter((problem) => edited.has(problem.path) && !added.includes(problem));
  if (old.length > 0) {
    const files = some([...new Set(old.map(({ path }) => path))], 3);
    draft.warn(
      "code_has_errors",
      `${count(old.length, "error")} from before will remain in ${files}. Old errors can hide new ones.`,
    );
  }
  // A warning that names one more property is a new one, so the line alone does not identify it.
  const warnings = compareProblems(
    moved(warningsBefore),
    await processorWarningsOf(draft),
    signsWithout(names).slice(0, 2),
  );
  hazards.push(
    ...mapperHazards(mappersBefore, await mapperStatements(draft), names, sides.after),
    ...warnings.added.map(
      ({ path, range, message }) => `An annotation processor would warn at ${path}:${range.start.line + 1}: ${message}`,
    ),
  );
  return {
    title,
    rewrite,
    names,
    isCompiled: true,
    newErrors: added,
    fixedErrors: fixed.length,
    hazards,
    mentions: mentions?.() ?? [],
    upgrade,
  };
}

/**
 * The keys by which an error after the change is matched with one before it. They may differ in a renamed name, and
 * also in either the message or the line's text.
 */
function signsWithout(names: string[]): ((problem: Problem) => string)[] {
  const pattern = wordPattern(names);
  const blind = (text: string): string => (names.length > 0 ? text.replace(pattern, "") : text).replace(/\s/g, "");
  return [
    ({ path, code, message, lineText }) => [path, code, blind(message), blind(lineText)].join("\0"),
    ({ path, code, message }) => [path, code, blind(message)].join("\0"),
    ({ path, code, lineText }) => [path, code, blind(lineText)].join("\0"),
  ];
}
