import { groupBy } from "../../base/collections.js";
import { messageOf } from "../../base/errors.js";
import type { Launch } from "../../build/launch.js";
import { headOf } from "../../files/git.js";
import type { ClassFile } from "../context/code.js";
import { setupOf } from "../context/commands.js";
import type { Run, TestSelection } from "../context/run.js";
import type { TestName } from "../jvm/facts.js";
import { Digests, type Environment, type Fingerprints, type ProjectDigests } from "../jvm/fingerprints.js";
import type { CopyLayout } from "../jvm/layout.js";
import type { Programs } from "../jvm/programs.js";
import type { RunnableProject } from "../plans/runnable-project.js";
import { Records, type Checked, type LastRun } from "./records.js";
import { unknownUse, type UsageTrace } from "./trace.js";

export interface FailedTest extends TestName {
  launch: string;
}

/** A launch's records against the present. */
export interface Recorded {
  /** It is empty if the JDK, a library or the test settings have changed since the records were made. */
  byTest: Map<string, Checked>;
  lastRuns: ReadonlyMap<string, LastRun>;
  /** The present digest of the JDK, the libraries and the test settings. */
  setup: string;
  now: Fingerprints;
}

/** Runs that follow each other closely are saved together. */
const saveDelayMs = 10_000;

/** What earlier runs have shown: which tests fail, what each class used, and what the files were when it last ran. */
export class TestHistory {
  /** The tests that failed when they last ran. */
  failures: FailedTest[] = [];
  /** Why records could not be made or read. The next run that leaves whole records clears it. */
  recordFailure: string | undefined;
  readonly records: Records;
  private readonly digests: Digests;
  private failedRun: string | undefined;
  private saving: NodeJS.Timeout | undefined;

  constructor(
    file: string,
    private readonly root: string,
    programs: Pick<Programs, "digests">,
  ) {
    this.records = new Records(file);
    this.digests = new Digests(programs);
  }

  /** Call it at the end of every test run, before `record`. `wholes` are the steps that came to their end. */
  noteOutcomes({ results, current, failure }: Run, wholes: TestSelection[]): void {
    const keyOf = ({ launch, type, method }: FailedTest): string => `${launch} ${type} ${method}`;
    const ran = new Set(results.map(keyOf));
    const ranWhole = ({ launch, owner }: FailedTest): boolean =>
      wholes.some((step) => step.launch.id === launch && step.owners.has(owner) && !step.owners.get(owner)!.only);
    const brokeOff = current && failure?.details.cause ? [current] : [];
    const failed = [...results.filter(({ outcome }) => outcome === "failed"), ...brokeOff];
    this.failures = [...this.failures.filter((test) => !ran.has(keyOf(test)) && !ranWhole(test)), ...failed];
    for (const { launch, owner } of failed)
      this.records.putLastRun(launch, owner, { hasFailed: true, isTraced: false });
    this.records.firstCommit ??= /^[0-9a-f]+$/m.exec(headOf(this.root))?.[0];
    this.saveSoon();
  }

  /**
   * Keeps what the classes of a step used, if all of their tests ran. Of a class that left no trace it keeps a coarser
   * note. `base` is the copy in which they ran, and `env` the caller's environment. It never throws.
   */
  async record(
    run: Run,
    step: TestSelection,
    trace: UsageTrace,
    classes: ClassFile[],
    layout: CopyLayout,
    base: string,
    env: Environment = process.env,
  ): Promise<void> {
    const { launch } = step;
    const owners = [...step.owners].flatMap(([owner, { only }]) => (only ? [] : owner));
    if (owners.length === 0) return;
    await this.attempt(async () => {
      const now = await this.fingerprints(launch, classes, layout, env, base);
      const setup = setupOf(launch);
      const results = groupBy(
        run.results.filter((result) => result.launch === launch.id),
        ({ owner }) => owner,
      );
      const records = new Map<string, { uses: Set<string>; tests: number; hasFailed: boolean }>();
      const lastRuns = new Map<string, LastRun>();
      let snapshot: ProjectDigests | undefined;
      for (const owner of owners) {
        const own = results.get(owner) ?? [];
        const hasFailed = own.some(({ outcome }) => outcome === "failed");
        const uses = trace.has(owner) ? trace.usesOf(owner, now) : undefined;
        if (uses) records.set(owner, { uses, tests: own.length, hasFailed });
        const isProof = uses !== undefined && !uses.has(unknownUse) && !hasFailed;
        const files = isProof ? undefined : (snapshot ??= now.snapshot(classes));
        lastRuns.set(owner, { setup, hasFailed, isTraced: uses !== undefined, files });
      }
      if (records.size > 0) {
        this.records.put(launch.id, setup, now, records);
        // One JVM's success must not hide the failure of another in the same run.
        if (trace.failure !== undefined || this.failedRun !== run.id) this.recordFailure = trace.failure;
      }
      for (const [owner, lastRun] of lastRuns) this.records.putLastRun(launch.id, owner, lastRun);
      this.saveSoon();
    });
    if (this.recordFailure !== undefined) this.failedRun = run.id;
  }

  /**
   * For steps that Maven or Gradle is about to run, without our agent. It takes digests of the files as they are now, and
   * gives a function that notes them for the classes that have passed in the steps that came to their end.
   */
  async preparePasses(
    project: RunnableProject,
    steps: TestSelection[],
  ): Promise<(run: Run, ended: TestSelection[]) => void> {
    const layout = steps.length > 0 ? project.layoutFor(steps.map(({ launch }) => launch)) : new Map<string, never>();
    const snapshots = new Map<Launch, ProjectDigests | undefined>();
    for (const { launch } of steps) {
      const classes = project.built.classesOf(launch.sets);
      const taking = async (): Promise<ProjectDigests> =>
        (await this.fingerprints(launch, classes, layout, {})).snapshot(classes);
      snapshots.set(launch, await this.attempt(taking));
    }
    return ({ results }, ended) => {
      for (const { launch, owners } of ended.filter((step) => snapshots.get(step.launch))) {
        const own = results.filter((result) => result.launch === launch.id);
        const lastRun = { setup: setupOf(launch), hasFailed: false, isTraced: false, files: snapshots.get(launch) };
        for (const [owner, outcomes] of groupBy(own, (result) => result.owner))
          if (!owners.get(owner)?.only && outcomes.every(({ outcome }) => outcome !== "failed"))
            this.records.putLastRun(launch.id, owner, lastRun);
        this.saveSoon();
      }
    };
  }

  /** Whether any class of the launch has run. */
  knows(launch: Launch): boolean {
    return this.records.lastRunsOf(launch.id).size > 0;
  }

  /** `env` is the environment that a run would get now. Gives undefined if the present state cannot be read. */
  check(
    launch: Launch,
    classes: ClassFile[],
    layout: CopyLayout,
    env: Environment = process.env,
  ): Promise<Recorded | undefined> {
    return this.attempt(async () => {
      const now = await this.fingerprints(launch, classes, layout, env);
      const setup = setupOf(launch);
      const byTest = this.records.has(launch.id, setup)
        ? this.records.check(launch.id, now)
        : new Map<string, Checked>();
      return { byTest, lastRuns: this.records.lastRunsOf(launch.id), setup, now };
    });
  }

  /** Call it before the daemon ends. */
  save(): void {
    clearTimeout(this.saving);
    this.saving = undefined;
    this.records.save();
  }

  /** The present state of a launch's inputs. Its classes are read in the copy at `base`, if given. */
  fingerprints(
    launch: Launch,
    classes: ClassFile[],
    layout: CopyLayout,
    env: Environment,
    base?: string,
  ): Promise<Fingerprints> {
    const paths = classes.map(({ path }) => path);
    return this.digests.of(layout, paths, { ...env, ...launch.env }, base);
  }

  private saveSoon(): void {
    this.saving ??= setTimeout(() => void this.attempt(() => this.save()), saveDelayMs).unref();
  }

  private async attempt<T>(work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.recordFailure = messageOf(error);
      return undefined;
    }
  }
}
