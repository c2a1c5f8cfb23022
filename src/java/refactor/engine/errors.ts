import type { Problem } from "../../../compile/problem.js";
import type { Draft } from "../../../session/draft.js";

/** What jdtls cannot resolve, and so cannot refactor. */
export async function errorsOf(draft: Draft): Promise<Problem[]> {
  return (await draft.problems()).filter(isError);
}

/** What the project's own build would fail on. */
export async function buildErrorsOf(draft: Draft): Promise<Problem[]> {
  const { problems, caveats } = await draft.verdict();
  for (const caveat of caveats) draft.warn("not_compiled", caveat);
  return problems.filter(isError);
}

function isError({ severity }: Problem): boolean {
  return severity === "error";
}
