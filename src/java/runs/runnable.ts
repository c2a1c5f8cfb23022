import { posix } from "node:path";
import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { Launch } from "../../workspace/build/launch.js";
import { isUnder } from "../../workspace/build/source-roots.js";
import type { Problem } from "../../workspace/problems.js";
import type { View } from "../../workspace/view.js";
import { keepWarningsOnVerdict } from "../build/diagnostics.js";

/** The code that a run needs has errors. */
export class Broken extends Error {
  constructor(readonly problems: Problem[]) {
    super("it does not compile");
  }
}

/** Throws unless javac has made whole classes of all that these launches run. Errors in other modules do not count. */
export async function requireRunnable(view: View, launches: Launch[]): Promise<void> {
  const [{ problems, caveats }, built] = [await view.verdict(), await view.built()];
  keepWarningsOnVerdict(view);
  const ids = launches.flatMap(({ sets }) => sets);
  const sets = built.sets(ids);
  const isNeeded = ({ path }: Problem): boolean => {
    const around = view.project.setsAround(path);
    if (around.length > 0) return around.some(({ id }) => ids.includes(id));
    return sets.some(
      ({ folder, generatedSources }) => isUnder(posix.dirname(path), folder) || isUnder(generatedSources, path),
    );
  };
  const errors = problems.filter((problem) => problem.severity === "error" && isNeeded(problem));
  if (errors.length > 0) throw new Broken(errors);
  const isWhole = (id: string): boolean => {
    const units = built.outputOf(id)?.units;
    return units !== undefined && [...units.values()].every(({ isStub, hasErrors }) => !isStub && !hasErrors);
  };
  const lacking = sets.map(({ id }) => id).filter((id) => !isWhole(id));
  if (lacking.length > 0)
    throw new Failure("does_not_compile", `javac made no classes for ${some(lacking)}. ${caveats.join(" ")}`.trim());
  const failure = launches.find((launch) => launch.failure);
  if (failure) throw new Failure("run_failed", `${failure.id} cannot be run: ${view.translate(failure.failure!)}`);
}

/** Why nothing can be run, where the build is unknown. */
export function unknownBuild({ project }: Pick<View, "project">): string | undefined {
  const doubt = project.plan.model.sets.find((set) => set.doubt)?.doubt;
  if (doubt) return `How to run it is unknown, since ${doubt}.`;
  return project.modules.some(({ kind }) => kind === "eclipse")
    ? "The code of Eclipse projects is not run."
    : undefined;
}
