/**
 * Decides whether tests run directly or through Maven or Gradle. The direct way is taken only where nothing is known to
 * differ from the build. One difference sends all the chosen tests of that build through its tool, which would have to
 * compile their modules anyway.
 */
import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { TestRunRequest, TestSelection, Via } from "../../run/context/run.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { ClassesView } from "../../session/view.js";
import { warnOfDifferences } from "./runnable.js";

interface Wanted {
  scope: TestRunRequest["scope"];
  via?: Via;
  /** The argument that works only in a direct run. */
  needsDirect?: string;
}

export function chooseWays(
  view: ClassesView,
  project: RunnableProject,
  steps: TestSelection[],
  { scope, via = "auto", needsDirect }: Wanted,
): Pick<TestRunRequest, "steps" | "byBuild" | "mayFallBack" | "leavesOut"> {
  const differences = new Map<string, string[]>();
  for (const build of project.builds) {
    const launches = steps.flatMap(({ launch }) => (launch.build === build.folder ? launch : []));
    const own = launches.flatMap(({ differences, failure }) =>
      differences.length > 0 ? differences : (failure ?? []),
    );
    if (launches.length > 0)
      differences.set(build.folder, [...new Set([...own, ...(scope === "all" ? build.differences : [])])]);
  }
  if (via === "build") {
    if (steps.length > 0 && differences.size === 0)
      throw new Failure("invalid_arguments", "via=build needs Maven or Gradle, and these tests are in a plain folder.");
    const byBuild = new Map([...differences.keys()].map((folder) => [folder, "as asked"]));
    return { steps, byBuild, mayFallBack: false, leavesOut: false };
  }
  if (via === "auto" && !needsDirect) {
    const reasonFor = (lacking: string[]): string =>
      `because a direct run would lack ${view.translate(some(lacking, 2))}`;
    const byBuild = new Map(
      [...differences].flatMap(([folder, lacking]) => (lacking.length > 0 ? [[folder, reasonFor(lacking)]] : [])),
    );
    return { steps, byBuild, mayFallBack: true, leavesOut: false };
  }
  const lead = needsDirect ? `${needsDirect} needs a direct run, which goes` : "A direct run goes";
  warnOfDifferences(view, [...differences.values()].flat(), lead);
  // A named test that cannot run is an error, which the caller of this function reports.
  const canRun = ({ launch, owners }: TestSelection): boolean =>
    scope === "named" || (!launch.failure && owners.size > 0);
  const runnable = steps.some(canRun) ? steps.filter(canRun) : steps;
  const short = scope === "named" ? [] : steps.filter((step) => !canRun(step) || step.launch.tests!.hasOtherTests);
  const tasks = short.map(({ launch }) => launch.id);
  if (short.length > 0)
    view.warn("tests_left_out", `The build may run tests that a direct run does not, in ${some(tasks, 3)}.`);
  return { steps: runnable, byBuild: new Map(), mayFallBack: false, leavesOut: short.length > 0 };
}
