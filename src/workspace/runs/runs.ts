import { join } from "node:path";
import type { Config } from "../../base/config.js";
import { asFailure, Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import type { Logger } from "../../base/log.js";
import type { Jdks } from "../../jdtls/jdks.js";
import type { Layout } from "../../runs/layout.js";
import { Programs } from "../../runs/programs.js";
import { Stages, type Stage } from "../../runs/stages.js";
import type { Launch } from "../build/launch.js";
import type { Readings } from "../build/readings.js";
import type { Built } from "./built.js";
import { commandOf, type Prepared } from "./commands.js";
import { contentsOf } from "./contents.js";
import { Exchange } from "./exchange.js";
import { Faults } from "./faults.js";
import { History, type Recorded } from "./history.js";
import { Run, type MainOrder, type TestOrder } from "./run.js";
import { TestRun } from "./test-run.js";

interface Surroundings {
  config: Config;
  log: Logger;
  jdks: Jdks;
  cacheFolder: string;
  ownFolders: string[];
  readings: Pick<Readings, "jars">;
}

/** The runs of one root. */
export class Runs {
  readonly history: History;
  private readonly stages: Stages;
  private readonly programs: Programs;
  private readonly kept = new Map<string, Run>();
  private started = 0;
  private isStopped = false;

  constructor(private readonly around: Surroundings) {
    this.programs = new Programs(around.config, around.jdks.server);
    this.stages = new Stages(join(around.cacheFolder, "runs"));
    this.history = new History(join(around.cacheFolder, "test-records"), this.programs);
  }

  /** The JVMs that wait for the next run. */
  get sparePids(): number[] {
    return this.stages.sparePids;
  }

  get(id: string): Run {
    const run = this.kept.get(id);
    if (run) return run;
    const known =
      this.kept.size > 0 ? `It keeps ${[...this.kept.keys()].join(", ")}.` : "It has had none since its start.";
    throw new Failure("invalid_arguments", `The daemon has no run ${id}. ${known}`);
  }

  /** Copies what the run needs, after which the mirror may change. */
  async start(order: TestOrder | MainOrder, built: Built): Promise<Run> {
    const launches = "main" in order ? [order.launch] : order.steps.map(({ launch }) => launch);
    const run = new Run(`r${++this.started}`, order);
    if (launches.length === 0) run.end();
    else {
      const { layout, leftOut } = contentsOf(built, launches, this.around.config.root, this.around.ownFolders);
      const stage = await this.stages.take();
      await stage.set(layout).catch((error: Error) => {
        this.stages.release(stage, Promise.reject(error));
        throw error;
      });
      for (const each of [...launches.flatMap(({ notHonoured }) => notHonoured), ...leftOut]) run.notHonoured.add(each);
      const prepared = launches.map((launch) => this.prepare(launch, built, stage, run));
      void this.carryOut(run, stage, prepared, layout, this.faultsFor(prepared, built, stage));
    }
    const over = [...this.kept.values()].filter(({ isRunning }) => !isRunning);
    for (const { id } of over.slice(0, -limits.keptRuns)) this.kept.delete(id);
    this.kept.set(run.id, run);
    return run;
  }

  /** The records of those launches that have any. */
  async recorded(built: Built, launches: Launch[]): Promise<Map<Launch, Recorded>> {
    await this.stages.settled();
    const known = launches.filter((launch) => this.history.knows(launch));
    const found = new Map<Launch, Recorded>();
    if (known.length === 0) return found;
    const { layout } = contentsOf(built, known, this.around.config.root, this.around.ownFolders);
    for (const launch of known)
      found.set(launch, await this.history.check(launch, built.classesOf(launch.sets), layout));
    return found;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const run of this.kept.values()) run.stopping.abort(new Failure("cancelled", "The daemon is stopping."));
    await Promise.all([...this.kept.values()].map(({ ended }) => ended));
    await this.stages.settled();
    this.stages.clear();
    this.history.records.save();
  }

  private prepare(launch: Launch, built: Built, { copy }: Stage, { stopping }: Run): Prepared {
    const { kind, buildFolder: folder, buildFile } = built.sets(launch.own)[0]!;
    const relocate = (text: string): string => text.replaceAll(built.mirror.base, () => copy.base);
    const top = kind === "maven" ? join(folder, "pom.xml") : buildFile;
    const build = kind === "plain" ? undefined : { kind, folder, file: top };
    return {
      ...{ launch, relocate, isPlain: !build, workingDir: relocate(launch.workingDir) },
      classPath: built.classPathIn(copy.base, launch),
      classes: built.classesOf(launch.sets),
      fetch: (wanted) => this.around.readings.jars(build, wanted, stopping.signal),
    };
  }

  private faultsFor(prepared: Prepared[], { mirror }: Built, { copy }: Stage): Faults {
    const translate = (text: string): string => mirror.translate(text.replaceAll(copy.base, () => mirror.base));
    // Generated sources are not copied.
    const roots = [join(copy.base, ...mirror.above), mirror.root];
    return new Faults(
      prepared.flatMap(({ classes }) => classes),
      roots,
      translate,
    );
  }

  private async carryOut(run: Run, stage: Stage, prepared: Prepared[], layout: Layout, faults: Faults): Promise<void> {
    const { order } = run;
    const tests = "main" in order ? undefined : new TestRun(run, order, stage, this.programs, faults);
    const work = tests?.execute(prepared) ?? this.runMain(run, order as MainOrder, stage, prepared[0]!, faults);
    const failure = await work.then(() => undefined, asFailure);
    run.end(failure);
    if (tests)
      this.history.noteOutcomes(
        run,
        tests.traces.map(({ step }) => step),
      );
    const clearing = this.clear(run, stage, tests, prepared, layout);
    clearing.catch((error: unknown) => this.around.log.warn({ err: error }, "could not clear up after a run"));
    this.stages.release(stage, clearing);
  }

  private async runMain(run: Run, order: MainOrder, stage: Stage, prepared: Prepared, faults: Faults): Promise<void> {
    const { main, args: arg, stdin, jvmArgs } = order;
    const command = await commandOf(this.programs, stage, prepared, { jvmArgs, isShort: false, isRecorded: false });
    const { jvm } = stage.jvmFor(command);
    const output = (): string => faults.translate(jvm.output.text);
    const program: Run["program"] = (run.program = { output });
    const end = await new Exchange(run, jvm, faults).ask({ main, arg, stdin }, [], (event) => {
      if (event.kind === "uncaught") program.fault = faults.of(event.error);
    });
    program.exitCode = Number(end);
  }

  /** What the answer need not wait for. */
  private async clear(
    run: Run,
    stage: Stage,
    tests: TestRun | undefined,
    prepared: Prepared[],
    layout: Layout,
  ): Promise<void> {
    // The answer goes out first.
    await new Promise((resolve) => setTimeout(resolve, 5));
    await tests?.awaitExit();
    for (const { step, trace } of tests?.traces ?? []) {
      const { classes } = prepared.find(({ launch }) => launch === step.launch)!;
      await this.history.record(run, step, trace, classes, layout, stage.copy.base);
    }
    await stage.copy.tidy();
    if (!tests?.next || this.isStopped) return;
    this.stages.dropSpares();
    stage.startAhead(tests.next, this.around.config.settings.JAVA_LSP_MCP_JAVAC_IDLE_SECONDS * 1000);
  }
}
