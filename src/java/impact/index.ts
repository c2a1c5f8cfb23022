/**
 * Chooses the test classes that a change or a symbol can break. A class's record decides where it can (recorded.ts), and
 * static analysis otherwise (static-analysis.ts). The default choice adds the classes that are due anyway (due.ts).
 */
import { uniqueBy } from "../../base/collections.js";
import { clip } from "../../base/words.js";
import type { Launch } from "../../build/launch.js";
import type { AskedLines } from "../../run/context/lines.js";
import type { RunnableProject } from "../../run/plans/runnable-project.js";
import type { ClassesView } from "../../session/view.js";
import { ownerOf } from "../hierarchy/calls.js";
import type { Target } from "../symbols/locate.js";
import type { Declared } from "../symbols/source.js";
import { changedLines, changesSince, type Changes } from "./changes.js";
import { DueTests, type Due } from "./due.js";
import type { Seeds } from "./reach.js";
import { recordMatcher } from "./recorded.js";
import { seedsOf, staticImpact } from "./static-analysis.js";
import { testClasses, type TestClass } from "./test-classes.js";

export interface AffectedTest extends TestClass {
  /** What chose the class: a record of what it used when it ran, or static analysis of what its code can reach. */
  chosenBy: "record" | "static";
  /** Why it is chosen although the changes that git reports do not affect it. */
  addedFor?: Due["addedFor"];
}

export interface Affected {
  /** The affected classes that the build's `test` runs. `total` counts all classes that it runs. */
  tests: AffectedTest[];
  total: number;
  /** The affected classes that run only when they are named. */
  integration: AffectedTest[];
  /** The changed files that can matter, and those among them that are not Java code. */
  changed: string[];
  opaque: string[];
  /** Whether a run can be expected to leave records that narrow this choice. */
  mayNarrow: boolean;
}

interface Options {
  addsDue?: boolean;
  /** The project as a run will get it. Without it the caller's environment is unknown, so variables count as unchanged. */
  project?: RunnableProject;
  /** Lines that are to be measured, so that every class which runs one must be chosen. */
  measured?: AskedLines;
}

/**
 * The default choice: the classes that the changes since `base` affect, those that failed when they last ran, and those
 * whose inputs changed since they last passed.
 */
export async function testsToRun(
  view: ClassesView,
  base: string | undefined,
  project: RunnableProject,
  measured?: AskedLines,
): Promise<Affected> {
  const changes = await changesSince(view, base);
  return select(view, seedsOf(changes), changes, { addsDue: true, project, measured });
}

/** The classes that can run any of this code, also by reflection. */
export function testsReaching(view: ClassesView, declared: Declared[], project: RunnableProject): Promise<Affected> {
  const seeds = { declared, files: [], goneTypes: [], distrustsReflection: true };
  return select(view, seeds, { sources: [], others: [] }, { project });
}

/** The same as `testsToRun` for a caller that runs nothing, and so has not sent its environment. */
export async function testsToList(view: ClassesView, base: string | undefined): Promise<Affected> {
  const changes = await changesSince(view, base);
  return select(view, seedsOf(changes), changes, { addsDue: true });
}

export function affectedByChanges(view: ClassesView, changes: Changes): Promise<Affected> {
  return select(view, seedsOf(changes), changes, {});
}

export function affectedByTarget(view: ClassesView, target: Target): Promise<Affected> {
  const declared = target.declared ?? ownerOf(target.place);
  const seeds = { declared: declared ? [declared] : [], files: [], goneTypes: [], distrustsReflection: false };
  return select(view, seeds, { sources: [], others: [] }, {});
}

export function warnOfRecordFailure(view: ClassesView): void {
  const { recordFailure } = view.runs.history;
  if (recordFailure === undefined) return;
  const cause = clip(recordFailure.replace(/\s+/g, " ").trim(), 300);
  view.warn("records_failed", `What the tests use could not be recorded, so static analysis chooses them: ${cause}`);
}

async function select(
  view: ClassesView,
  seeds: Seeds,
  changes: Pick<Changes, "sources" | "others">,
  { addsDue, project: given, measured }: Options,
): Promise<Affected> {
  const [sources, others] = [changes.sources.map(({ path }) => path), changes.others];
  const project = given ?? (await view.runnable());
  const { built } = project;
  const all = await testClasses(view, project);
  const impact = staticImpact(view, project, seeds, others);
  // Records cannot decide for code that does not compile (it has no methods to compare), for a field (reading a
  // constant runs no code), or for a library (it is not instrumented).
  const isCompiled = ({ sets }: Launch): boolean =>
    sets.every((id) =>
      [...(built.outputOf(id)?.units.values() ?? [])].every(({ isStub, syntax }) => !isStub && !syntax),
    );
  const isTraceable =
    seeds.distrustsReflection ||
    seeds.declared.every(({ document, declaration }) => !document.library && declaration.kind !== "field");
  const launches = [...new Set(all.flatMap(({ launch }) => launch ?? []))].filter(
    (each) => isTraceable && isCompiled(each),
  );
  const recorded = await view.runs.recorded(project, launches);
  warnOfRecordFailure(view);
  for (const { byTest } of given ? [] : recorded.values())
    for (const record of byTest.values()) record.stale = record.stale.filter((name) => !name.startsWith("env:"));
  const lines = changedLines(changes);
  for (const [path, asked] of measured ?? [])
    for (const each of asked.flatMap(({ line, others: around }) => [line, ...around])) lines.get(path)?.add(each);
  const question = {
    root: view.root,
    declared: seeds.declared,
    lines,
    files: new Set([...sources, ...others, ...(sources.length + others.length > 0 ? impact.files : [])]),
    others,
  };
  const matchers = new Map(
    [...recorded].map(([launch, each]) => [launch, recordMatcher(question, each, built.classesOf(launch.sets))]),
  );
  const known = all.map((test) => ({ test, record: test.launch && recorded.get(test.launch)?.byTest.get(test.name) }));
  const tests = known.filter(({ record }) => !record || record.tests > 0 || record.stale.length > 0);
  const due = addsDue ? new DueTests(view, project, recorded) : undefined;
  const affected: AffectedTest[] = [];
  for (const { test, record } of tests) {
    const byRecord = record && !impact.rebuilds(test) ? matchers.get(test.launch!)!(record) : undefined;
    const choice =
      (byRecord ?? impact.affects(test))
        ? ({ chosenBy: byRecord ? "record" : "static" } as const)
        : await due?.reasonFor(test);
    if (choice) affected.push({ ...test, ...choice });
  }
  const isUsual = ({ launch }: TestClass): boolean => !launch?.tests!.isOnlyNamed;
  const { records, recordFailure } = view.runs.history;
  const hasNeverRun = ({ launch, name }: TestClass): boolean =>
    launch !== undefined && launches.includes(launch) && !records.lastRunsOf(launch.id).has(name);
  return {
    tests: affected.filter(isUsual),
    total: distinct(tests.map(({ test }) => test).filter(isUsual)).length,
    integration: affected.filter((test) => !isUsual(test)),
    changed: [...sources, ...impact.opaque].sort(),
    opaque: impact.opaque,
    mayNarrow: recordFailure === undefined && affected.some(hasNeverRun),
  };
}

/** Lists each class once, since two tasks may run the same class. */
export function distinct<T extends TestClass>(tests: T[]): T[] {
  return uniqueBy(tests, ({ declared }) => declared.declaration);
}
