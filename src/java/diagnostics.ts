import { join } from "node:path";
import { statOrNothing } from "../workspace/stamp.js";
import { isJava } from "../workspace/exclusions.js";
import { compareProblems, type Problem, type Severity } from "../workspace/problems.js";
import type { View } from "../workspace/view.js";

export interface Question {
  /** A file or folder as the caller gave it. */
  file: string | undefined;
  /** This one and all graver ones. */
  severity: Severity;
  onlyNew: boolean;
}

export interface Diagnosis {
  /** What was looked at, relative to the root. Empty for all of it. */
  scope: string;
  problems: Problem[];
  /** Under `onlyNew`: how many of the first build's problems are gone, and how many remain. */
  since?: { fixed: number; old: number; at: Date };
}

const gravity: Severity[] = ["error", "warning", "info"];

export async function diagnose(view: View, { file, severity, onlyNew }: Question): Promise<Diagnosis> {
  const scope = file === undefined ? "" : view.existingPath(file);
  const isFile = statOrNothing(join(view.root, scope))?.isDirectory() !== true;
  if (isFile && isJava(scope)) view.requireCovered(view.document(scope));
  const isWanted = (problem: Problem): boolean =>
    gravity.indexOf(problem.severity) <= gravity.indexOf(severity) &&
    (scope === "" || `${problem.path}/`.startsWith(`${scope}/`));
  const all = await view.problems();
  const problems = all.filter(isWanted);
  if (!onlyNew) return { scope, problems };
  const baseline = await view.baseline();
  const { added, fixed } = compareProblems(baseline.problems, all);
  const fresh = added.filter(isWanted);
  const since = { fixed: fixed.filter(isWanted).length, old: problems.length - fresh.length, at: baseline.at };
  return { scope, problems: fresh, since };
}

const unresolvedName =
  /^(?:The import )?(?:\S+\.)?(\S+) cannot be resolved(?: to a type| to a variable| or is not a field)?$/;

/** A message that is the same for all problems with one cause. */
export function causeOf({ cause, message }: Problem): string {
  const name = unresolvedName.exec(message)?.[1];
  if (cause ?? name) return cause ?? `${name} cannot be resolved`;
  return message
    .replace(/( is not applicable for the arguments) \(.*\)$/s, "$1 given")
    .replace(/^(The method \S+?)\(.*\)( is undefined for the type )/s, "$1(…)$2")
    .replace(/^(The constructor \S+?)\(.*\)( is undefined)$/s, "$1(…)$2")
    .replace(/^The type .* (must implement the inherited abstract method )/s, "A type $1")
    .replace(/^(The method .*) of type .* (must override or implement)/s, "$1 $2");
}
