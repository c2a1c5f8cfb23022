import { posix } from "node:path";
import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { Launch } from "../../build/launch.js";
import type { Problem } from "../../compile/problem.js";
import { isUnder } from "../../files/source-roots.js";
import type { Built } from "../../run/context/built.js";
import type { ClassesView } from "../../session/view.js";
import { keepCompileWarnings } from "../build/diagnostics.js";

/** The code that a run needs has errors. */
export class Broken extends Error {
  constructor(readonly problems: Problem[]) {
    super("it does not compile");
  }
}

/**
 * Throws unless javac has compiled all the code that these launches run. Errors in other modules do not count. The
 * build tool compiles the launches in `byTool` itself, so only errors that it is sure to find too stop those.
 */
export async function requireRunnable(view: ClassesView, launches: Launch[], byTool: Launch[] = []): Promise<void> {
  const [{ problems, caveats }, built] = [await view.compileResult(), await view.built()];
  keepCompileWarnings(view);
  const errorsIn = (wanted: Launch[]): Problem[] =>
    errorsOf(
      view,
      built,
      problems,
      wanted.flatMap(({ sets }) => sets),
    );
  // A step that we do not know, such as another language's compiler, may make the missing code.
  const isSure = ({ code, cause }: Problem): boolean =>
    cause === undefined &&
    (!/cant\.resolve|doesnt\.exist/.test(code) || byTool.every(({ differences }) => differences.length === 0));
  const ofTool = errorsIn(byTool);
  const errors = [...new Set([...errorsIn(launches), ...(ofTool.every(isSure) ? ofTool : [])])];
  if (errors.length > 0) throw new Broken(errors);
  const lacking = [...new Set(launches.flatMap(({ sets }) => sets))].filter((id) => !built.isCompiled([id]));
  if (lacking.length > 0)
    throw new Failure("does_not_compile", `javac made no classes for ${some(lacking)}. ${caveats.join(" ")}`.trim());
  const failed = launches.find((launch) => launch.failure);
  if (failed)
    throw new Failure("run_failed", `${failed.id} cannot be run directly: ${view.translate(failed.failure!)}`);
}

export function warnOfDifferences(view: ClassesView, differences: string[], lead: string): void {
  if (differences.length === 0) return;
  view.warn(
    "differs_from_build",
    `${lead} without ${view.translate(some([...new Set(differences)], 4))}, so it may differ from the build.`,
  );
}

function errorsOf(view: ClassesView, built: Built, problems: Problem[], ids: string[]): Problem[] {
  const sets = built.sets(ids);
  const isNeeded = ({ path }: Problem): boolean => {
    const around = view.project.setsAround(path);
    if (around.length > 0) return around.some(({ id }) => ids.includes(id));
    return sets.some(
      ({ folder, generatedSources }) => isUnder(posix.dirname(path), folder) || isUnder(generatedSources, path),
    );
  };
  return problems.filter((problem) => problem.severity === "error" && isNeeded(problem));
}

/** Why nothing can be run, where the build is unknown. */
export function unknownBuild({ project }: Pick<ClassesView, "project">): string | undefined {
  const doubt = project.plan.model.sets.find((set) => set.doubt)?.doubt;
  if (doubt) return `How to run it is unknown, since ${doubt}.`;
  return project.modules.some(({ kind }) => kind === "eclipse")
    ? "The code of Eclipse projects is not run."
    : undefined;
}
