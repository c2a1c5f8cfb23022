import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { Launch } from "../../build/launch.js";
import { isUnder } from "../../files/source-roots.js";
import type { TestRunRequest, Via } from "../../run/context/run.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { ClassesView } from "../../session/view.js";
import { testsReaching, testsToRun, warnOfRecordFailure } from "../impact/index.js";
import { selectionText } from "../impact/reasons.js";
import { changedCode, namedCode, type LinesToTest } from "./lines-to-test.js";
import { requireRunnable, unknownBuild } from "./runnable.js";
import { TestSelector } from "./selector.js";
import { chooseWays } from "./ways.js";

export interface TestArguments {
  tests?: string[];
  all?: boolean;
  failed?: boolean;
  base?: string;
  coverage?: boolean | "changed" | "files";
  /** True for the changed lines, or the files and symbols to mutate. */
  mutate?: boolean | string[];
  via?: Via;
  /** The argument that works only in a direct run, if the caller gave one. */
  needsDirect?: string;
}

type Choice = Omit<TestRunRequest, "jvmArgs" | "timeoutSeconds">;

/** The tests that a caller means, and how they will run. Throws if they cannot run. */
export async function chooseTests(view: ClassesView, project: RunnableProject, wish: TestArguments): Promise<Choice> {
  const { tests = [], all, failed, base = "HEAD" } = wish;
  const scope = tests.length > 0 || failed ? "named" : all ? "all" : "affected";
  const usual = project.launches.filter((launch) => launch.tests && !launch.tests.isOnlyNamed);
  const selector = new TestSelector(project);
  const code = await linesToTest(view, wish);
  let reason: string | undefined;
  try {
    if (selector.isEmpty) {
      const none = "No module has both test classes and JUnit 4, 5 or 6 or TestNG on its class path.";
      throw new Failure("no_tests", unknownBuild(view) ?? none);
    }
    for (const name of tests) selector.addNamed(view, name);
    if (all && !selector.addAll())
      throw new Failure("no_tests", "The build's includes and excludes leave no test class.");
    if (failed) addFailed(view, selector, tests.length > 0 || all === true);
    if (scope === "affected") reason = await addAffected(view, project, selector, base, code);
  } catch (error) {
    // A class that does not compile may be missing altogether.
    if (error instanceof Failure && error.type === "no_tests") await requireRunnable(view, [], usual);
    throw error;
  }
  const ways = chooseWays(view, project, scope === "affected" || all ? selector.stepsWithOthers : selector.steps, {
    ...wish,
    scope,
  });
  const launches = ways.steps.map(({ launch }) => launch);
  const byTool = launches.filter(({ build = "" }) => ways.byBuild.has(build));
  // Errors may hide which tests there are, and what they reach.
  const unchosen = scope === "named" ? [] : usual.filter((launch) => !launches.includes(launch));
  const wouldBeDirect = ({ build = "", differences, failure }: Launch): boolean =>
    !ways.byBuild.has(build) && differences.length === 0 && !failure;
  const direct = [...launches.filter((launch) => !byTool.includes(launch)), ...unchosen.filter(wouldBeDirect)];
  await requireRunnable(
    view,
    direct,
    [...launches, ...unchosen].filter((launch) => !direct.includes(launch)),
  );
  // The warnings about our own analysis do not apply when the build tool runs all the tests.
  if (scope !== "affected" && byTool.length === launches.length) view.call.warnings.clear();
  const hasGaps = scope !== "named" && warnOfGaps(view, project);
  warnOfRecordFailure(view);
  const coverage = wish.coverage ? { lines: code?.lines } : undefined;
  const leavesOut = hasGaps || ways.leavesOut;
  return {
    ...ways,
    leavesOut,
    scope,
    names: selector.names,
    reason,
    coverage,
    mutate: wish.mutate ? { lines: code!.lines } : undefined,
  };
}

function addFailed(view: ClassesView, selector: TestSelector, hasOthers: boolean): void {
  const found = view.runs.history.failures.filter((test) => selector.addKnown(test));
  if (found.length === 0 && !hasOthers)
    throw new Failure("no_tests", "No test is known to have failed in this daemon's runs, or all have passed since.");
}

async function addAffected(
  view: ClassesView,
  project: RunnableProject,
  selector: TestSelector,
  base: string,
  code: LinesToTest | undefined,
): Promise<string | undefined> {
  const { named, lines } = code ?? {};
  const affected = await (named ? testsReaching(view, named, project) : testsToRun(view, base, project, lines));
  for (const { name, launch } of affected.tests)
    selector.addUsual((each) => each.owner === name && each.launch === launch);
  const unknown = affected.changed.length + affected.tests.length > 0 ? selector.addOthers() : [];
  const others = unknown.length > 0 ? ` Any tests that only the build knows run too, in ${some(unknown, 3)}.` : "";
  return named ? undefined : selectionText(affected, base) + others;
}

/** Tests that no Maven or Gradle build holds, and that we cannot run. True if there are any. */
function warnOfGaps(view: ClassesView, { builds }: RunnableProject): boolean {
  const isBuilt = (path: string): boolean => builds.some(({ folder }) => isUnder(folder, path));
  const foreign = view.project.foreign.filter((path) => /(^|\/)\w*test\w*\//i.test(path) && !isBuilt(path));
  if (foreign.length > 0) view.warn("tests_left_out", `Tests in other languages are not run: ${some(foreign, 3)}.`);
  const hasEclipse = view.project.modules.some(({ kind }) => kind === "eclipse");
  if (hasEclipse) view.warn("tests_left_out", "Some code is left out. The code of Eclipse projects is not run.");
  return foreign.length > 0 || hasEclipse;
}

/** Without changed lines, or outside git, coverage is by file unless lines were asked for. */
async function linesToTest(view: ClassesView, wish: TestArguments): Promise<LinesToTest | undefined> {
  const { mutate, coverage, base } = wish;
  if (mutate) return mutate === true ? changedCode(view, base) : namedCode(view, mutate);
  if (!coverage || coverage === "files") return undefined;
  const changed = await changedCode(view, base).catch((error: unknown) => {
    if (coverage === "changed" || base !== undefined) throw error;
    return undefined;
  });
  return changed?.lines.size || coverage === "changed" ? changed : undefined;
}
