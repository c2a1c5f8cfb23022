import type { Problem } from "../../../compile/problem.js";
import type { Draft } from "../../../session/draft.js";

/** The errors that jdtls sees. It cannot refactor code that it cannot resolve. */
export async function errorsOf(draft: Draft): Promise<Problem[]> {
  return (await draft.problems()).filter(isError);
}

/** The errors that the project's own build would report. */
export async function buildErrorsOf(draft: Draft): Promise<Problem[]> {
  const { problems, caveats } = await draft.compileResult();
  for (const caveat of caveats) draft.warn("not_compiled", caveat);
  return problems.filter(isError);
}

export async function processorWarningsOf(draft: Draft): Promise<Problem[]> {
  const { problems } = await draft.compileResult();
  return problems.filter((problem) => !isError(problem) && problem.code === "compiler.warn.proc.messager");
}

function isError({ severity }: Problem): boolean {
  return severity === "error";
}
