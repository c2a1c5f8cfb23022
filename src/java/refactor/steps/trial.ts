import { count, some } from "../../../base/words.js";
import { compareProblems, type Problem } from "../../../compile/problem.js";
import type { Draft } from "../../../session/draft.js";
import { wordPattern } from "../../symbols/identifiers.js";
import type { Mention } from "../../uses/mentions.js";
import { buildErrorsOf } from "../engine/errors.js";
import { Rewrite } from "../engine/rewrite.js";
import { takeStep, type Refactoring } from "./step.js";

export interface Trial {
  title: string;
  rewrite: Rewrite;
  /** False for a change that jdtls could only compile after a new import of the project. */
  isCompiled: boolean;
  newErrors: Problem[];
  fixedErrors: number;
  hazards: string[];
  mentions: Mention[];
}

/**
 * Computes a change and compiles it, all in the mirror. New errors are those that javac did not report before the
 * change.
 */
export async function tryOut(draft: Draft, refactoring: Refactoring): Promise<Trial> {
  const errorsBefore = await buildErrorsOf(draft);
  const rewrite = new Rewrite(draft, errorsBefore.length > 0);
  const { title, names = [], hazards, mentions, isStaged } = await takeStep(rewrite, refactoring);
  if (!isStaged) return { title, rewrite, isCompiled: false, newErrors: [], fixedErrors: 0, hazards, mentions: [] };
  const moved = (problems: Problem[]): Problem[] =>
    problems.map((problem) => ({ ...problem, path: rewrite.pathNow(problem.path) ?? problem.path }));
  const after = await buildErrorsOf(draft);
  const { added, fixed } = compareProblems(moved(errorsBefore), after, signsWithout(names));
  const edited = new Set(rewrite.fileEdits.map(({ to }) => to));
  const old = after.filter((problem) => edited.has(problem.path) && !added.includes(problem));
  if (old.length > 0) {
    const files = some([...new Set(old.map(({ path }) => path))], 3);
    draft.warn(
      "code_has_errors",
      `${count(old.length, "error")} from before will remain in ${files}. Old errors can hide new ones.`,
    );
  }
  return {
    title,
    rewrite,
    isCompiled: true,
    newErrors: added,
    fixedErrors: fixed.length,
    hazards: added.length > 0 ? [] : hazards,
    mentions: mentions?.() ?? [],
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
