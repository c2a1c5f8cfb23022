import { Failure } from "../../../base/errors.js";
import { count, some } from "../../../base/words.js";
import { Uncompilable, type Draft } from "../../../workspace/draft.js";
import { compareProblems, type Problem } from "../../../workspace/problems.js";
import type { Mention } from "../../uses/mentions.js";
import { wordPattern } from "./names.js";
import { Rewrite } from "./rewrite.js";

/** What a refactoring says of the edits that it put into a `Rewrite`. */
export interface Proposal {
  /** Such as "Rename com.acme.Order#total() to sum". */
  title: string;
  /** The reason to give if there are no edits. */
  ifEmpty?: string;
  /** The old and new names, which the messages of old errors may hold. */
  names?: string[];
  /** Ways in which the code would mean something else. It is asked once the change is staged and compiles. */
  hazards?: () => Promise<string[]> | string[];
  /** Asked once the change is staged. */
  mentions?: () => Mention[];
}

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

export type Refactoring = (rewrite: Rewrite) => Promise<Proposal>;

/** What jdtls cannot resolve, and so cannot refactor. */
export async function errorsOf(draft: Draft): Promise<Problem[]> {
  return (await draft.problems()).filter(isError);
}

/** What the project's own build would fail on. */
export async function buildErrorsOf(draft: Draft): Promise<Problem[]> {
  const { problems, caveats } = await draft.verdict();
  for (const caveat of caveats) draft.warn(caveat);
  return problems.filter(isError);
}

function isError({ severity }: Problem): boolean {
  return severity === "error";
}

/** The compiler's id for a method that would override another, were the two in one package. */
const overrideOutOfReach = "67109274";

/** Works a change out and compiles it, all in the mirror. */
export async function tryOut(draft: Draft, refactoring: Refactoring): Promise<Trial> {
  draft.awaitJavac();
  const [errorsBefore, before] = [await buildErrorsOf(draft), await draft.problems()];
  const rewrite = new Rewrite(draft);
  const { title, ifEmpty, names = [], hazards, mentions } = await refactoring(rewrite);
  if (rewrite.fileEdits.length === 0) {
    throw new Failure("refused", ifEmpty ?? `${title}: jdtls found nothing to edit.`, { totalEdits: 0 });
  }
  try {
    await rewrite.stage();
  } catch (error) {
    if (!(error instanceof Uncompilable)) throw error;
    return { title, rewrite, isCompiled: false, newErrors: [], fixedErrors: 0, hazards: [error.message], mentions: [] };
  }
  const moved = (problems: Problem[]): Problem[] =>
    problems.map((problem) => ({ ...problem, path: rewrite.pathNow(problem.path) ?? problem.path }));
  const [after, all] = await Promise.all([buildErrorsOf(draft), draft.problems()]);
  const signs = signsWithout(names);
  const { added, fixed } = compareProblems(moved(errorsBefore), after, signs);
  const isOutOfReach = ({ code }: Problem): boolean => code === overrideOutOfReach;
  const outOfReach = compareProblems(moved(before.filter(isOutOfReach)), all.filter(isOutOfReach), signs).added;
  const edited = new Set(rewrite.fileEdits.map(({ to }) => to));
  const old = after.filter((problem) => edited.has(problem.path) && !added.includes(problem));
  if (old.length > 0) {
    const files = some([...new Set(old.map(({ path }) => path))], 3);
    draft.warn(`${count(old.length, "error")} from before will remain in ${files}. Old errors can hide new ones.`);
  }
  return {
    title,
    rewrite,
    isCompiled: true,
    newErrors: added,
    fixedErrors: fixed.length,
    hazards:
      added.length > 0
        ? []
        : [...new Set([...outOfReach.map(({ message }) => message), ...((await hazards?.()) ?? [])])],
    mentions: mentions?.() ?? [],
  };
}

/** An old error is still the old one when only a renamed name, or else only its message or its line, differs. */
function signsWithout(names: string[]): ((problem: Problem) => string)[] {
  const pattern = wordPattern(names);
  const blind = (text: string): string => (names.length > 0 ? text.replace(pattern, "") : text).replace(/\s/g, "");
  return [
    ({ path, code, message, lineText }) => [path, code, blind(message), blind(lineText)].join("\0"),
    ({ path, code, message }) => [path, code, blind(message)].join("\0"),
    ({ path, code, lineText }) => [path, code, blind(lineText)].join("\0"),
  ];
}
