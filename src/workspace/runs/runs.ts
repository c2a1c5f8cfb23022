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
import { DebugSession } from "../debug/session.js";
import { Throwing } from "../debug/throwing.js";
import { Watching } from "../debug/watching.js";
import { Profiles } from "../profile/profiles.js";
import { Profiling } from "../profile/profiling.js";
import type { Judge } from "../verdict/judge.js";
import type { Built } from "./built.js";
import type { Prepared } from "./commands.js";
import { contentsOf } from "./contents.js";
import { History, type Recorded } from "./history.js";
import { runMain } from "./main-run.js";
import type { Observer, Scene } from "./observer.js";
import { Run, type Order } from "./run.js";
import { sceneOf } from "./scene.js";
import { TestRun } from "./test-run.js";

interface Surroundings {
  config: Config;
  log: Logger;
  jdks: Jdks;
  cacheFolder: string;
  ownFolders: string[];
  readings: Pick<Readings, "jars">;
  judge: Pick<Judge, "withJavac">;
}

/** The runs of one root. */
export class Runs {
  readonly history: History;
  readonly profiles: Profiles;
  private readonly stages: Stages;
  private readonly programs: Programs;
  private readonly kept = new Map<string, Run>();
  private readonly sessions = new Map<string, DebugSession>();
  private started = 0;
  private isStopped = false;

  constructor(private readonly around: Surroundings) {
    this.programs = new Programs(around.config, around.jdks.server);
    this.stages = new Stages(join(around.cacheFolder, "runs"));
    this.history = new History(join(around.cacheFolder, "test-records"), around.config.root, this.programs);
    this.profiles = new Profiles(join(around.cacheFolder, "profiles"), this.programs, around.jdks.server);
  }

  get isAnyRunning(): boolean {
    return [...this.kept.values()].some(({ isRunning }) => isRunning);
  }

  get(id: string): Run {
    const run = this.kept.get(id);
    if (run) return run;
    const known =
      this.kept.size > 0 ? `It keeps ${[...this.kept.keys()].join(", ")}.` : "It has had none since its start.";
    throw new Failure("invalid_arguments", `The daemon has no run ${id}. ${known}`);
  }

  /** Without an id, the one that is under way, or else the last. */
  session(id: string | undefined): DebugSession {
    const all = [...this.sessions.values()];
    const live = all.filter(({ scene }) => scene.run.isRunning);
    if (id === undefined && live.length > 1)
      throw new Failure("invalid_arguments", `Give runId, one of ${live.map(({ scene }) => scene.run.id).join(", ")}.`);
    const session = id === undefined ? (live[0] ?? all.at(-1)) : this.sessions.get(id);
    if (session) return session;
    const lack = id === undefined ? "Nothing is being debugged" : `${this.get(id).id} is no run of java_debug`;
    throw new Failure("invalid_arguments", `${lack}. Begin with action=start or attach.`);
  }

  /** Copies what the run needs, after which the mirror may change. */
  async start(order: Order, built: Built): Promise<Run> {
    const launches =
      "main" in order ? [order.launch] : "port" in order ? order.launches : order.steps.map(({ launch }) => launch);
    const run = new Run(`r${++this.started}`, order);
    if ("steps" in order && launches.length === 0) run.end();
    else {
      const { layout, leftOut } = contentsOf(built, launches, this.around.config.root, this.around.ownFolders);
      const stage = await this.stages.take();
      await stage.set(layout).catch((error: Error) => {
        this.stages.release(stage, Promise.reject(error));
        throw error;
      });
      for (const each of [...launches.flatMap(({ notHonoured }) => notHonoured), ...leftOut]) run.notHonoured.add(each);
      const prepared = launches.map((launch) => this.prepare(launch, built, stage, run));
      const { programs, around } = this;
      void this.carryOut(sceneOf({ run, stage, programs }, built, launches, around.judge), prepared, layout);
    }
    const over = [...this.kept.values()].filter(({ isRunning }) => !isRunning);
    for (const { id } of over.slice(0, -limits.keptRuns))
      for (const each of [this.kept, this.sessions]) each.delete(id);
    this.kept.set(run.id, run);
    return run;
  }

  /** The records of those launches that have any. */
  async recorded(built: Built, launches: Launch[], env?: NodeJS.ProcessEnv): Promise<Map<Launch, Recorded>> {
    await this.stages.settled();
    const known = launches.filter((launch) => this.history.knows(launch));
    const found = new Map<Launch, Recorded>();
    if (known.length === 0) return found;
    const { layout } = contentsOf(built, known, this.around.config.root, this.around.ownFolders);
    for (const launch of known) {
      const recorded = await this.history.check(launch, built.classesOf(launch.sets), layout, env);
      if (recorded) found.set(launch, recorded);
    }
    return found;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const run of this.kept.values()) run.stopping.abort(new Failure("cancelled", "The daemon is stopping."));
    await Promise.all([...this.kept.values()].map(({ ended }) => ended));
    await this.stages.settled();
    this.stages.clear();
    this.history.save();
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

  private observersOf(scene: Scene): Observer[] {
    const { id, order } = scene.run;
    const { watches = [], onThrow, profile, breakpoints } = order;
    const idleSeconds = this.around.config.settings.JAVA_LSP_MCP_DEBUG_IDLE_SECONDS;
    if (breakpoints) return [this.sessions.set(id, new DebugSession(scene, breakpoints, idleSeconds)).get(id)!];
    return [
      ...(watches.length > 0 ? [new Watching(scene, watches)] : []),
      ...(onThrow ? [new Throwing(scene, onThrow)] : []),
      ...(profile ? [new Profiling(scene, profile, this.profiles)] : []),
    ];
  }

  private async carryOut(scene: Scene, prepared: Prepared[], layout: Layout): Promise<void> {
    const { run, stage } = scene;
    const { order } = run;
    const observers = this.observersOf(scene);
    const tests = "steps" in order ? new TestRun(scene, order, observers) : undefined;
    const work = async (): Promise<void> => {
      for (const each of observers) await each.prepare?.();
      if ("port" in order) return this.session(run.id).attach(order.port);
      return "main" in order ? runMain(scene, order, prepared[0]!, observers) : tests!.execute(prepared);
    };
    const failure = await work().then(() => undefined, asFailure);
    const lastFailure = await Promise.all(observers.map(async (each) => each.finish?.())).then(
      () => undefined,
      asFailure,
    );
    // Without its classes and files, a test fails for no fault of its own.
    const cleared = stage.isIntact
      ? undefined
      : new Failure("io_error", "The cache was cleared during the run. Run it again.");
    run.end(failure ?? cleared ?? lastFailure);
    if (tests && !cleared)
      this.history.noteOutcomes(
        run,
        tests.traces.map(({ step }) => step),
      );
    // Probes change the classes, and the other observers run without our agent.
    if (observers.length > 0 || cleared) tests?.traces.splice(0);
    const clearing = this.clear(run, stage, tests, prepared, layout);
    clearing.catch((error: unknown) => this.around.log.warn({ err: error }, "could not clear up after a run"));
    this.stages.release(stage, clearing);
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
