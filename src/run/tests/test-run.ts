import { relative } from "node:path";
import { slashed } from "../../base/folders.js";
import { settlesWithin } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { pathsOf, type Launch } from "../../build/launch.js";
import { commandOf, requestOf, type Prepared, type Tuning } from "../context/commands.js";
import { JvmExchange } from "../context/exchange.js";
import { framesText } from "../context/failure-formatter.js";
import { jvmSettingsOf, type Observer, type RunContext } from "../context/observer.js";
import { symbolOfTest, type TestResult, type TestRunRequest, type TestSelection } from "../context/run.js";
import type { FoundClass, RunEvent } from "../jvm/facts.js";
import type { Jvm, JvmCommand } from "../jvm/jvm.js";
import type { RunFolder } from "../jvm/run-folders.js";
import { Coverage } from "./coverage.js";
import { UsageTrace } from "./trace.js";

const shutdownMs = 10_000;

/** Whether each of its JVMs runs only a few classes. */
export function isShortRun({ launch, owners }: TestSelection): boolean {
  return launch.tests!.isolatesClasses === true || owners.size <= 20;
}

/** The direct way to run tests: our runner in JVMs that are started as the build would, one after the other. */
export class TestRun {
  /** What each JVM's classes used. */
  readonly traces: { step: TestSelection; trace: UsageTrace }[] = [];
  /** What the frameworks found in each class. */
  readonly found: { prepared: Prepared; found: FoundClass }[] = [];
  /** The instructions of mutants, for which the traces are to have the tests that run them. */
  readonly sites = new Map<Launch, string[]>();
  /** The JVM that the next run is likely to want. */
  next: JvmCommand | undefined;
  private last: Jvm | undefined;

  constructor(
    private readonly context: RunContext,
    private readonly order: TestRunRequest,
    private readonly observers: Observer[],
  ) {}

  /** `prepared` has an element for each step. */
  async execute(steps: TestSelection[], prepared: Prepared[]): Promise<void> {
    const [{ run, runFolder, programs }, { order }] = [this.context, this];
    const coverage = order.coverage && new Coverage(this.context, prepared, order.coverage.lines);
    // Other options may change what runs, and JaCoCo changes the classes. Mutants need a trace, which need not be kept.
    const isRecorded = !coverage && (order.jvmArgs.length === 0 || order.mutate !== undefined);
    for (const [index, step] of steps.entries()) {
      const each = prepared[index]!;
      const jvmArgs = [...order.jvmArgs, ...((await coverage?.jvmArgsFor(each)) ?? [])];
      const { isolatesClasses } = step.launch.tests!;
      const isShort = !order.profile && isShortRun(step);
      const tuning = { jvmArgs, isShort, isRecorded, keepsJacoco: !coverage };
      if (isRecorded) this.next = await commandOf(programs, runFolder, each, { ...tuning, isShort: true });
      const groups = isolatesClasses ? [...step.owners].map((owner) => new Map([owner])) : [step.owners];
      for (const owners of groups) {
        await this.runIn(tuning, each, { ...step, owners });
        if (this.observers.length === 0 && (isRecorded || isShort)) await this.repeatTimedOut(tuning, each);
      }
    }
    if (!coverage) return;
    await this.awaitExit();
    run.coverage = await coverage.read(prepared[0]!);
  }

  /** The answer does not wait for shutdown hooks. */
  async awaitExit(): Promise<void> {
    if (this.last && !(await settlesWithin(this.last.ended, shutdownMs))) await this.last.stop();
  }

  /** Probes and the quick compiler slow code down. A class of the last JVM that hit its own time limit runs without them. */
  private async repeatTimedOut(tuning: Tuning, prepared: Prepared): Promise<void> {
    const { results } = this.context.run;
    const last = this.traces.at(-1)!;
    const { launch, owners } = last.step;
    const isOwn = (result: TestResult): boolean => result.launch === launch.id && owners.has(result.owner);
    const late = new Set(results.filter((result) => isOwn(result) && hasTimedOut(result)).map(({ owner }) => owner));
    if (late.size === 0) return;
    const others = results.filter((result) => !isOwn(result) || !late.has(result.owner));
    results.length = 0;
    for (const result of others) results.push(result);
    const part = (isLate: boolean): TestSelection => ({
      launch,
      owners: new Map([...owners].filter(([owner]) => late.has(owner) === isLate)),
    });
    last.step = part(false);
    await this.runIn({ ...tuning, isShort: false, isRecorded: false }, prepared, part(true));
  }

  private async runIn(tuning: Tuning, prepared: Prepared, step: TestSelection): Promise<void> {
    const { run, runFolder, faults, programs } = this.context;
    await this.awaitExit();
    const { options, request } = await jvmSettingsOf(this.observers, step.launch);
    // The code of a watch calls our runner, which is in no named module.
    const reads = prepared.modules.map((name) => `--add-reads=${name}=ALL-UNNAMED`);
    const observed = {
      ...tuning,
      jvmArgs: [...tuning.jvmArgs, ...options, ...reads],
      isRecorded: false,
      keepsJacoco: false,
    };
    const command = await commandOf(
      programs,
      runFolder,
      prepared,
      options.length > 0 || (this.observers.length > 0 && reads.length > 0) ? observed : tuning,
    );
    run.stopping.signal.throwIfAborted();
    const { jvm, isSpare } = runFolder.jvmFor(command);
    const trace = new UsageTrace();
    this.last = jvm;
    run.current = undefined;
    const onEvent = (event: RunEvent): void => {
      if (event.kind === "used") trace.add(event);
      if (event.kind === "reached") trace.addReached(event.sites, event.test);
      if (event.kind === "found") this.found.push({ prepared, found: event });
      if (event.kind === "started") run.current = { ...event, launch: step.launch.id };
      if (event.kind !== "ended") return;
      const { owner, type, method, outcome, ms, error, output } = event;
      const label = event.label && faults.translate(event.label);
      const fault = error && faults.of(error, output);
      run.results.push({
        launch: step.launch.id,
        owner,
        type,
        method,
        label,
        outcome,
        ms,
        fault,
        declaredAt: fault && faults.code.declarationOf(event),
      });
      if (fault?.type !== "java.lang.OutOfMemoryError") return;
      const message = [`Out of memory in ${symbolOfTest(event)}: ${fault.message}`, ...framesText(fault.frames)].join(
        "\n",
      );
      run.stopping.abort(new Failure("run_failed", message, { cause: "out_of_memory", runId: run.id }));
    };
    const changed = isSpare ? classNames(runFolder, prepared) : [];
    const end = await new JvmExchange(run, jvm, faults, this.observers).ask(
      { ...requestOf(step, prepared), ...request, site: this.sites.get(step.launch) },
      changed,
      onEvent,
    );
    if (end === "stale") await this.runIn(tuning, prepared, step);
    else this.traces.push({ step, trace });
  }
}

/** As JUnit 4 and 5 and TestNG report the time limit of a test. */
function hasTimedOut({ fault }: TestResult): boolean {
  const said = `${fault?.type} ${fault?.message.split("\n", 1)[0]}`;
  return /(TestTimedOut|ThreadTimeout)Exception|timed out after \d|execution exceeded timeout of \d/.test(said);
}

/** The internal names of the classes that changed on the stage. */
function classNames({ changed, copy }: RunFolder, { launch, classPath, relocate }: Prepared): string[] {
  const entries = [...classPath, ...pathsOf(launch).map(relocate)];
  const folders = entries.map((entry) => `${slashed(relative(copy.base, entry))}/`);
  return changed
    .filter((path) => path.endsWith(".class"))
    .flatMap((path) =>
      folders.flatMap((folder) => (path.startsWith(folder) ? path.slice(folder.length, -".class".length) : [])),
    );
}
