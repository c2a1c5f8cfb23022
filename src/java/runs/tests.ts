import { Failure } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { Built } from "../../workspace/runs/built.js";
import type { TestOrder } from "../../workspace/runs/run.js";
import type { View } from "../../workspace/view.js";
import { changedLines, changesSince } from "../impact/changes.js";
import { testsToRun, warnOfRecordFailure } from "../impact/index.js";
import { selectionText } from "../impact/reasons.js";
import { Picker } from "./picker.js";
import { requireRunnable, unknownBuild } from "./runnable.js";

export interface TestWish {
  tests?: string[];
  all?: boolean;
  failed?: boolean;
  base?: string;
  coverage?: boolean | "changed" | "files";
}

type Choice = Pick<TestOrder, "steps" | "names" | "reason" | "coverage">;

/** The tests that a caller means. It throws unless they can run. */
export async function chooseTests(view: View, wish: TestWish): Promise<Choice> {
  const { tests = [], all, failed, base = "HEAD" } = wish;
  const built = await view.built();
  const usual = built.runtime.launches.filter((launch) => launch.tests && !launch.tests.isOnlyNamed);
  const picker = new Picker(built);
  let reason: string | undefined;
  try {
    if (picker.isEmpty) {
      const none = "No module has both test classes and JUnit 4, 5 or 6 or TestNG on its class path.";
      throw new Failure("no_tests", unknownBuild(view) ?? none);
    }
    for (const name of tests) picker.addNamed(view, name);
    if (all && !picker.addUsual())
      throw new Failure("no_tests", "The build's includes and excludes leave no test class.");
    if (failed) addFailed(view, picker, tests.length > 0 || all === true);
    if (tests.length === 0 && !all && !failed) reason = await addAffected(view, picker, base);
  } catch (error) {
    // A class that does not compile may be missing altogether.
    if (error instanceof Failure && error.type === "no_tests") await requireRunnable(view, usual);
    throw error;
  }
  warnOfRecordFailure(view);
  const { steps, names } = picker;
  // Errors may hide which tests there are, and what they reach.
  await requireRunnable(view, [...steps.map(({ launch }) => launch), ...(tests.length > 0 || failed ? [] : usual)]);
  if (tests.length === 0 && !failed) warnOfGaps(view, built);
  return { steps, names, reason, coverage: wish.coverage ? { lines: await linesToCover(view, wish) } : undefined };
}

function addFailed(view: View, picker: Picker, hasOthers: boolean): void {
  const found = view.runs.history.failures.filter(({ owner, type, method }) => picker.addKnown(owner, type, method));
  if (found.length === 0 && !hasOthers)
    throw new Failure("no_tests", "No test is known to have failed in this daemon's runs, or all have passed since.");
}

async function addAffected(view: View, picker: Picker, base: string): Promise<string> {
  const affected = await testsToRun(view, base);
  for (const { name, launch } of affected.tests)
    if (!picker.addUsual((each) => each.owner === name && each.launch === launch))
      picker.addKnown(name, name, undefined);
  return selectionText(affected, base);
}

/** Tests that the build runs and we do not. */
function warnOfGaps(view: View, built: Built): void {
  const foreign = view.project.foreign.filter((path) => /(^|\/)\w*test\w*\//i.test(path));
  if (foreign.length > 0) view.warn("tests_left_out", `Tests in other languages are not run: ${some(foreign, 3)}.`);
  const isRun = (id: string): boolean => built.runtime.launches.some(({ tests, own }) => tests && own.includes(id));
  const untold = view.project.plan.model.sets
    .filter(({ id, name }) => name === "test" && !isRun(id) && built.classesOf([id]).length > 0)
    .map(({ id }) => id);
  if (untold.length > 0)
    view.warn("tests_left_out", `The build has no test task that could be read for ${some(untold, 3)}.`);
  const unknown = unknownBuild(view);
  if (unknown) view.warn("tests_left_out", `Some code is left out. ${unknown}`);
}

/** The changed lines of main code. Without any, or outside git, coverage is by file unless lines were asked for. */
async function linesToCover(view: View, { coverage, base }: TestWish): Promise<Map<string, Set<number>> | undefined> {
  if (coverage === "files") return undefined;
  const changes = await changesSince(view, base).catch((error: unknown) => {
    if (coverage === "changed" || base !== undefined) throw error;
  });
  const lines = [...(changes ? changedLines(changes) : [])].filter(
    ([path, each]) => each.size > 0 && !view.project.isTest(path),
  );
  return lines.length > 0 || coverage === "changed" ? new Map(lines) : undefined;
}
