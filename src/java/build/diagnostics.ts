import { join } from "node:path";
import { warningsOf } from "../../build/project/faults.js";
import { compareProblems, type Problem, type Severity } from "../../compile/problem.js";
import { isJava, isProcessorOutput } from "../../files/exclusions.js";
import { isUnder } from "../../files/source-roots.js";
import { statOrNothing } from "../../files/stamp.js";
import type { ErrorsView } from "../../session/view.js";

export interface DiagnosticsQuery {
  /** A file or folder as the caller gave it. */
  file: string | undefined;
  /** The mildest severity to include. */
  severity: Severity;
  onlyNew: boolean;
}

export interface Diagnosis {
  /** What was looked at, relative to the root. Empty for all of it. */
  scope: string;
  problems: Problem[];
  /** How many files were compiled, and by what, such as "javac 17". */
  files: number;
  judges: string[];
  /** Under `onlyNew`: how many of the first build's problems are gone, and how many remain. */
  since?: { fixed: number; old: number; at: Date };
}

const gravity: Severity[] = ["error", "warning", "info"];

/** A caller's file or folder, relative to the root. Empty for all of it. */
export function scopeOf(view: ErrorsView, file: string | undefined): string {
  const scope = file === undefined ? "" : view.existingPath(file);
  const isFile = statOrNothing(join(view.root, scope))?.isDirectory() !== true;
  if (isFile && isJava(scope)) view.requireCovered(view.document(scope));
  return scope;
}

export async function diagnose(view: ErrorsView, { file, severity, onlyNew }: DiagnosticsQuery): Promise<Diagnosis> {
  const scope = scopeOf(view, file);
  // Nobody can act on a warning in generated code, so it is listed only for a caller who names such a place.
  const isGenerated = (path: string): boolean => view.files.get(path)?.generated ?? isProcessorOutput(path);
  const withGenerated =
    scope !== "" && ![...view.files].some(([path, file]) => !file.generated && isUnder(scope, path));
  const isWanted = (problem: Problem): boolean =>
    gravity.indexOf(problem.severity) <= gravity.indexOf(severity) &&
    (problem.severity === "error" || withGenerated || !isGenerated(problem.path)) &&
    (scope === "" || `${problem.path}/`.startsWith(`${scope}/`));
  const withWarnings = severity !== "error";
  const { problems: all, caveats, jdks, languages, unchecked, ...result } = await view.compileResult({ withWarnings });
  if (!withWarnings) keepCompileWarnings(view);
  for (const caveat of caveats) view.warn("not_compiled", caveat);
  const byEclipse = view.sources.filter((path) => view.project.moduleOf(path)?.kind === "eclipse").length;
  const files = result.files + byEclipse;
  const judges = [
    ...jdks.map((major) => `javac ${major}`),
    ...languages.map((language) => `${language}'s compiler`),
    ...(byEclipse + unchecked.size > 0 ? ["Eclipse's compiler"] : []),
  ];
  if (files === 0)
    view.warn(
      "not_compiled",
      "No Java source lies in a source root, so nothing was compiled. java_status lists the roots.",
    );
  const problems = all.filter(isWanted);
  if (!onlyNew) return { scope, problems, files, judges };
  const baseline = await view.baseline({ withWarnings });
  const { added, fixed } = compareProblems(baseline.problems, all);
  const fresh = added.filter(isWanted);
  const since = { fixed: fixed.filter(isWanted).length, old: problems.length - fresh.length, at: baseline.at };
  return { scope, problems: fresh, files, judges, since };
}

/**
 * Keeps only the project's warnings that matter to the compile result. Any warning makes `check` say that it could not
 * tell, so those that only affect jdtls are dropped.
 */
export function keepCompileWarnings({ project, call }: ErrorsView): void {
  for (const warning of project.problems) call.warnings.delete(warning);
  call.warnings.addAll(warningsOf(project.faults.filter(({ affectsOnlyJdtls }) => !affectsOnlyJdtls)));
}

/** A message that is the same for all problems with one cause. */
export function causeOf({ cause, code, message }: Problem): string {
  if (cause !== undefined) return cause;
  if (code.startsWith("compiler.err.cant.resolve"))
    return message.replace(/; location: .*/s, "").replace(/\(.*\)$/, "(…)");
  if (code.startsWith("compiler.err.cant.apply")) return message.replace(/(; found: |\(.*\); ).*/s, "");
  return code === "compiler.err.does.not.override.abstract"
    ? message.replace(/^.*?(?= is not abstract)/, "A class")
    : message;
}
