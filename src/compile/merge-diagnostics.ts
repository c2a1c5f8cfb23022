import type { Project } from "../build/project/project.js";
import type { CompileResult } from "./pass.js";
import { inOrder, type Problem } from "./problem.js";
import { problemAt } from "./problems.js";

/**
 * Whether jdtls must be asked too: for an Eclipse project, which its compiler builds, or for files that javac failed to
 * check.
 */
export function needsEclipse(project: Project, { unchecked }: CompileResult): boolean {
  return unchecked.size > 0 || project.modules.some(({ kind }) => kind === "eclipse");
}

/** What the build tool itself fails on, before any compiler runs. */
export function buildErrors(project: Project): Problem[] {
  return project.faults.flatMap(({ errors = [] }) =>
    errors.map(({ path, message, line }) => problemAt(path, message, line)),
  );
}

/** Each file's errors from the compiler that is responsible for it, and the warnings of both compilers. */
export function mergeDiagnostics(project: Project, result: CompileResult, eclipse: Problem[]): Problem[] {
  const isEclipses = (path: string): boolean =>
    result.unchecked.has(path) || project.moduleOf(path)?.kind === "eclipse";
  const lineOf = ({ path, range }: Problem): string => `${range.start.line} ${path}`;
  const kept = eclipse.filter(
    ({ path, severity }) => isEclipses(path) || (severity !== "error" && path.endsWith(".java")),
  );
  if (kept.length === 0) return result.problems;
  const told = new Set(kept.map(lineOf));
  return inOrder([
    ...result.problems.filter((problem) => problem.severity === "error" || !told.has(lineOf(problem))),
    ...kept,
  ]);
}
