import type { Project } from "../build/project/project.js";
import type { CompileResult } from "./pass.js";
import { inOrder, type Problem } from "./problem.js";
import { problemAt } from "./problems.js";

/** Whether jdtls must be asked too: for an Eclipse project, whose compiler it has, or for what javac could not judge. */
export function needsEclipse(project: Project, { unjudged }: CompileResult): boolean {
  return unjudged.size > 0 || project.modules.some(({ kind }) => kind === "eclipse");
}

/** What the build tool itself fails on, before any compiler runs. */
export function buildErrors(project: Project): Problem[] {
  return project.faults.flatMap(({ errors = [] }) =>
    errors.map(({ path, message, line }) => problemAt(path, message, line)),
  );
}

/** Each file's errors from the compiler that judges it, and the warnings of both. */
export function mergeDiagnostics(project: Project, verdict: CompileResult, eclipse: Problem[]): Problem[] {
  const isEclipses = (path: string): boolean =>
    verdict.unjudged.has(path) || project.moduleOf(path)?.kind === "eclipse";
  const lineOf = ({ path, range }: Problem): string => `${range.start.line} ${path}`;
  const kept = eclipse.filter(
    ({ path, severity }) => isEclipses(path) || (severity !== "error" && path.endsWith(".java")),
  );
  if (kept.length === 0) return verdict.problems;
  const told = new Set(kept.map(lineOf));
  return inOrder([
    ...verdict.problems.filter((problem) => problem.severity === "error" || !told.has(lineOf(problem))),
    ...kept,
  ]);
}
