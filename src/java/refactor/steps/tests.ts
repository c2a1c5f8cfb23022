// Runs the tests that a change affects on its result, before it is written. If some fail, their classes also run on the
// code as it is, which tells the tests that the change breaks from those that failed already.
//
// A call does not wait for ever. If the tests take longer, it ends with `initializing` and the run goes on. The next
// call with the same change and the same files takes that run over.
import { groupBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { hashOf, hashOfJson } from "../../../base/hash.js";
import { count } from "../../../base/words.js";
import { inOrder, type Run, type TestResult } from "../../../run/context/run.js";
import type { Runs } from "../../../run/runs.js";
import type { Draft } from "../../../session/draft.js";
import { changesIn } from "../../impact/changes.js";
import { affectedByChanges } from "../../impact/index.js";
import { Broken, requireRunnable, unknownBuild } from "../../runs/runnable.js";
import { TestSelector } from "../../runs/selector.js";
import { chooseWays } from "../../runs/ways.js";
import { wordPattern } from "../../symbols/identifiers.js";
import type { Trial } from "./trial.js";

export interface TestEvidence {
  /** Undefined if no test ran. */
  run: Run | undefined;
  /** The failures that the code does not have without the change. */
  newlyFailing: TestResult[];
  /** Why the tests could not show anything. It holds the change back like a new failure. */
  obstacle?: string;
}

/** The runs of the last change whose call did not wait for their end. */
const unfinished = new WeakMap<Runs, { key: string; after?: Run | undefined; before?: Run | undefined }>();

export async function testEvidence(trial: Trial): Promise<TestEvidence> {
  const { rewrite, names } = trial;
  const { draft } = rewrite;
  if (!trial.isCompiled || trial.newErrors.length > 0) return untested(draft, "the change does not compile");
  const changes = rewrite.changes();
  const key = hashOfJson([
    changes.map(({ path, after }) => [path, after && hashOf(after)]),
    [...draft.files].map(([path, { hash }]) => path + hash).sort(),
  ]);
  const runner = draft.runs;
  const stop = (): void => {
    const { after, before } = unfinished.get(runner) ?? {};
    for (const run of [after, before]) run?.stopping.abort(new Failure("cancelled", "The change was given up."));
    unfinished.delete(runner);
  };
  if (unfinished.get(runner)?.key !== key) stop();
  const runs = unfinished.get(runner) ?? { key };
  unfinished.set(runner, runs);
  const end = rewrite.mark();
  let goesOn = false;
  try {
    draft.showToRuns(new Map(changes.map(({ path, after }) => [path, after])));
    const run = (runs.after ??= await startAffected(trial));
    if (!run) return { run, newlyFailing: [] };
    await ended(draft, run);
    const failures = inOrder(run.results).filter(({ outcome }) => outcome === "failed");
    if (run.failure)
      return { run, newlyFailing: failures, obstacle: `The tests did not come to their end: ${run.failure.message}` };
    if (run.results.length === 0) return untested(draft, "the affected classes hold no test");
    if (failures.length === 0) return { run, newlyFailing: [] };
    const keyOf = testKey(names);
    draft.showToRuns(new Map());
    await rewrite.reset(new Map());
    const owners = new Set(failures.map(({ owner }) => keyOf({ type: owner })));
    const before = (runs.before ??= await start(draft, (selector) =>
      selector.addUsual(({ owner }) => owners.has(keyOf({ type: owner }))),
    ));
    if (before) await ended(draft, before);
    const old = groupBy(before?.results.filter(({ outcome }) => outcome === "failed") ?? [], keyOf);
    return { run, newlyFailing: failures.filter((failure) => !old.get(keyOf(failure))?.shift()) };
  } catch (error) {
    goesOn = error instanceof Failure && error.type === "initializing";
    if (!(error instanceof Broken)) throw error;
    // A change may repair code that could not run before.
    const failures = runs.after?.results.filter(({ outcome }) => outcome === "failed");
    if (failures) return { run: runs.after, newlyFailing: failures };
    const obstacle = `The tests cannot run, because of ${count(error.problems.length, "compile error")} from before.`;
    return { run: undefined, newlyFailing: [], obstacle };
  } finally {
    rewrite.restore(end);
    if (!goesOn) stop();
  }
}

function untested(draft: Draft, cause: string): TestEvidence {
  draft.warn("nothing_tested", `Nothing was tested, since ${cause}.`);
  return { run: undefined, newlyFailing: [] };
}

/** Identifies a test on both sides of a change, which may have renamed or moved it. */
function testKey(names: string[]): (test: Pick<TestResult, "type" | "method" | "label">) => string {
  const renamed = wordPattern(names);
  return ({ type, method = "", label = "" }) => {
    // Of a parameterized test's label only the number counts, since the rest may print objects' addresses.
    const name = `${type}#${method.replace(/\(.*/s, "")}${/\[\d+\]/.exec(label)?.[0] ?? ""}`;
    return names.length > 0 ? name.replace(renamed, "") : name;
  };
}

async function startAffected({ rewrite }: Trial): Promise<Run | undefined> {
  const { draft } = rewrite;
  await draft.built();
  const files = rewrite
    .changes()
    .map(({ path, before }) => ({ path, before: () => Promise.resolve(before ?? undefined) }));
  const { tests } = await affectedByChanges(draft, await changesIn(draft, files));
  const run = await start(draft, (selector) => {
    for (const { name, launch } of tests)
      selector.addUsual((each) => each.owner === name && each.launch.id === launch?.id);
  });
  if (!run)
    untested(draft, unknownBuild(draft) ? "it is unknown how to run the project" : "the change affects no test");
  return run;
}

/** Starts the tests that `choose` adds, and those that only the build knows. Undefined if there are none. */
async function start(draft: Draft, choose: (selector: TestSelector) => unknown): Promise<Run | undefined> {
  const project = await draft.runnable();
  const selector = new TestSelector(project);
  choose(selector);
  selector.addOthers();
  const ways = chooseWays(draft, project, selector.stepsWithOthers, { scope: "affected" });
  const launches =
    ways.steps.length > 0 ? ways.steps.map(({ launch }) => launch) : project.launches.filter(({ tests }) => tests);
  const byTool = launches.filter(({ build = "" }) => ways.steps.length === 0 || ways.byBuild.has(build));
  await requireRunnable(
    draft,
    launches.filter((launch) => !byTool.includes(launch)),
    byTool,
  );
  if (ways.steps.length === 0) return undefined;
  return draft.runs.start(
    { ...ways, scope: "affected", names: [], jvmArgs: [], timeoutSeconds: undefined, isTrial: true },
    project,
  );
}

async function ended(draft: Draft, run: Run): Promise<void> {
  const timer = setInterval(() => draft.call.progress(run.phase), 500);
  const hasEnded = await draft.waitBeside(run.ended).finally(() => clearInterval(timer));
  const remedy = "Nothing was written. Call again with the same arguments, and the run goes on.";
  if (!hasEnded)
    throw new Failure("initializing", `The change's tests are still running (${run.phase}). ${remedy}`, {
      phase: run.phase,
    });
  draft.call.warnings.addAll(run.notices);
}
