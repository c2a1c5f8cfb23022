import { compareProblems, type Problem } from "../../compile/problem.js";
import { isJava } from "../../files/exclusions.js";
import { changedSince } from "../../files/revisions.js";
import type { Draft } from "../../session/draft.js";
import { Uncompilable } from "../../session/staging.js";

/**
 * The errors that the base revision does not have. Its sources are written to the mirror and compiled; the next sync
 * restores the mirror.
 */
export async function errorsSince(draft: Draft, base: string | undefined, errors: Problem[]): Promise<Problem[]> {
  const contents = new Map<string, Buffer | null>();
  for (const { path, before } of await changedSince(draft.root, base))
    if (isJava(path) && draft.project.sourceRootOf(path) !== undefined) contents.set(path, (await before()) ?? null);
  try {
    await draft.stage(contents);
  } catch (error) {
    if (!(error instanceof Uncompilable)) throw error;
    draft.warn("not_compiled", "The base could not be compiled, so every error counts as new.");
    return errors;
  }
  return compareProblems((await draft.compileResult()).problems, errors).added;
}
