import { join } from "node:path";
import type { Config } from "../base/config.js";
import { asFailure, Failure } from "../base/errors.js";
import type { Jdks } from "../base/jdks.js";
import { limits } from "../base/limits.js";
import type { Logger } from "../base/log.js";
import type { Launch } from "../build/launch.js";
import type { BuildModelCache } from "../build/model-cache.js";
import type { IncrementalCompiler } from "../compile/incremental-compiler.js";
import type { Mirror } from "../files/mirror.js";
import type { Sync } from "../files/sync.js";
import type { Prepared } from "./context/commands.js";
import type { Observer, RunContext } from "./context/observer.js";
import { runContextOf } from "./context/run-context.js";
import { Run, type RunRequest, type TestRunRequest } from "./context/run.js";
import { DebugSession } from "./debug/session.js";
import { Throwing } from "./debug/throwing.js";
import { Watching } from "./debug/watching.js";
import type { CopyLayout } from "./jvm/layout.js";
import { Programs } from "./jvm/programs.js";
import { RunFolders, type RunFolder } from "./jvm/run-folders.js";
import { runMain } from "./main-run.js";
import { MutantMaker } from "./mutation/maker.js";
import { MutationRun, type MutationMeans } from "./mutation/mutation-run.js";
import type { RunnableProject } from "./plans/runnable-project.js";
import { Preparation } from "./preparation.js";
import { Profiles } from "./profile/profiles.js";
import { Profiling } from "./profile/profiling.js";
import { TestHistory, type Recorded } from "./tests/history.js";
import { Tests } from "./tests/tests.js";
import { UsageTrace } from "./tests/trace.js";

interface Surroundings {
  config: Config;
  log: Logger;
  jdks: Jdks;
  cacheFolder: string;
  ownFolders: string[];
  mirror: Mirror;
  sync: Pick<Sync, "outside" | "differsIn">;
  buildModels: Pick<BuildModelCache, "jars">;
  compiler: Pick<IncrementalCompiler, "withJavac">;
}

/** The runs of one root. */
export class Runs {
  readonly history: TestHistory;
  readonly profiles: Profiles;
  readonly preparation: Preparation;
  private readonly runFolders: RunFolders;
  private readonly programs: Programs;
  private readonly maker: MutantMaker;
  private readonly kept: Map<string, Run>;
  private readonly sessions = new Map<string, DebugSession>();
  /** The classes and tasks in which the build tool was seen to find no test. */
  private readonly unrun = new Set<string>();
  private readonly started: { count: number };
  private isStopped = false;

  /** The runs of a changed build are numbered and kept by a `host`, where callers look them up. */
  constructor(
    private readonly around: Surroundings,
    host?: Runs,
  ) {
    this.kept = host?.kept ?? new Map<string, Run>();
    this.started = host?.started ?? { count: 0 };
    this.programs = new Programs(around.config, around.jdks.server);
    this.maker = new MutantMaker(this.programs, around.jdks.server, this.idleMs);
    this.runFolders = new RunFolders(join(around.cacheFolder, "runs"));
    this.preparation = new Preparation(around, this.programs, this.runFolders);
    this.history = new TestHistory(join(around.cacheFolder, "test-records"), around.config.root, this.programs);
    this.profiles = new Profiles(join(around.cacheFolder, "profiles"), this.programs, around.jdks.server);
  }

  /** For files that last only while tests are chosen. */
  get scratchFolder(): string {
    return join(this.around.cacheFolder, "scratch");
  }

  get isAnyRunning(): boolean {
    return [...this.kept.values()].some(({ isRunning }) => isRunning);
  }

  /** Whether tests are running. A program or a debugger may stay for hours, and does not count. */
  get isTesting(): boolean {
    return [...this.kept.values()].some(({ isRunning, order }) => isRunning && "steps" in order && !order.breakpoints);
  }

  /** How long a JVM is kept for a run that may come. */
  private get idleMs(): number {
    return this.around.config.settings.JAVA_LSP_MCP_JAVAC_IDLE_SECONDS * 1000;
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
    const live = all.filter(({ context }) => context.run.isRunning);
    if (id === undefined && live.length > 1)
      throw new Failure(
        "invalid_arguments",
        `Give runId, one of ${live.map(({ context }) => context.run.id).join(", ")}.`,
      );
    const session = id === undefined ? (live[0] ?? all.at(-1)) : this.sessions.get(id);
    if (session) return session;
    const lack = id === undefined ? "Nothing is being debugged" : `${this.get(id).id} is no run of java_debug`;
    throw new Failure("invalid_arguments", `${lack}. Begin with action=start or attach.`);
  }

  /** Copies what the run needs, after which the mirror may change. It may throw `FilesChanged`. */
  async start(order: RunRequest, project: RunnableProject): Promise<Run> {
    const launches =
      "main" in order ? [order.launch] : "port" in order ? order.launches : order.steps.map(({ launch }) => launch);
    const run = new Run(`r${++this.started.count}`, order);
    run.isIncomplete = "steps" in order && order.leavesOut;
    if ("steps" in order && launches.length === 0 && !order.mutate) run.end();
    else {
      const direct = launches.filter(({ build = "" }) => !("steps" in order && order.byBuild.has(build)));
      const layout = project.layoutFor(direct);
      const runFolder = await this.runFolders.takeWith(layout, project.tree.requireCurrent);
      const differences = direct.flatMap((launch) => launch.differences);
      run.differences = [...new Set(differences)].map((each) => project.built.mirror.translate(each));
      if ("steps" in order && order.scope === "all") run.skippedChecks = project.builds.flatMap(({ checks }) => checks);
      run.leftOut = project.tree.leftOut;
      const prepared = launches.map((launch) =>
        this.preparation.prepare(launch, project, runFolder, run.stopping.signal),
      );
      const context = runContextOf(
        { run, runFolder, programs: this.programs },
        project.built,
        launches,
        this.around.compiler,
      );
      void this.carryOut(context, project, prepared, layout);
    }
    return this.keep(run);
  }

  /** A run of no tests, which has ended already. */
  none(reason: string): Run {
    const order = {
      steps: [],
      names: [],
      byBuild: new Map<string, string>(),
      jvmArgs: [],
      timeoutSeconds: undefined,
      reason,
    };
    const run = new Run(`r${++this.started.count}`, {
      ...order,
      scope: "affected",
      mayFallBack: false,
      leavesOut: false,
    });
    run.end();
    return this.keep(run);
  }

  private keep(run: Run): Run {
    const over = [...this.kept.values()].filter(({ isRunning }) => !isRunning);
    for (const { id } of over.slice(0, -limits.keptRuns))
      for (const each of [this.kept, this.sessions]) each.delete(id);
    this.kept.set(run.id, run);
    return run;
  }

  /** The records of those launches that have any. */
  async recorded(project: RunnableProject, launches: Launch[]): Promise<Map<Launch, Recorded>> {
    await this.runFolders.settled();
    const known = launches.filter((launch) => this.history.knows(launch));
    const found = new Map<Launch, Recorded>();
    if (known.length === 0) return found;
    const layout = project.layoutFor(known);
    for (const launch of known) {
      const recorded = await this.history.check(launch, project.built.classesOf(launch.sets), layout, project.env);
      if (recorded) found.set(launch, recorded);
    }
    return found;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    for (const run of this.kept.values()) run.stopping.abort(new Failure("cancelled", "The daemon is stopping."));
    await Promise.all([...this.kept.values()].map(({ ended }) => ended));
    this.maker.stop();
    await this.preparation.stop();
    await this.runFolders.settled();
    this.runFolders.clear();
    this.history.save();
  }

  private observersOf(context: RunContext): Observer[] {
    const { id, order } = context.run;
    const { watches = [], onThrow, profile, breakpoints } = order;
    const idleSeconds = this.around.config.settings.JAVA_LSP_MCP_DEBUG_IDLE_SECONDS;
    if (breakpoints) return [this.sessions.set(id, new DebugSession(context, breakpoints, idleSeconds)).get(id)!];
    return [
      ...(watches.length > 0 ? [new Watching(context, watches)] : []),
      ...(onThrow ? [new Throwing(context, onThrow)] : []),
      ...(profile ? [new Profiling(context, profile, this.profiles)] : []),
    ];
  }

  private mutationOf(
    context: RunContext,
    order: TestRunRequest,
    project: RunnableProject,
    prepared: Prepared[],
    layout: CopyLayout,
  ): MutationRun {
    const [{ runFolder, run }, { maker, history, idleMs }] = [context, this];
    // No test may be chosen, and the mutants are still counted.
    const { fetch } =
      prepared[0] ?? this.preparation.prepare(project.launches[0]!, project, runFolder, run.stopping.signal);
    const codeOf: MutationMeans["codeOf"] = ({ launch, classes, env }) =>
      history.fingerprints(launch, classes, layout, env, runFolder.copy.base);
    return new MutationRun(context, order, prepared, project.built, { maker, fetch, layout, idleMs, codeOf });
  }

  private async carryOut(
    context: RunContext,
    project: RunnableProject,
    prepared: Prepared[],
    layout: CopyLayout,
  ): Promise<void> {
    const { run, runFolder } = context;
    const { order } = run;
    const observers = this.observersOf(context);
    const tests = "steps" in order ? new Tests(context, order, observers, this.around, this.unrun) : undefined;
    const isNoted = "steps" in order && !order.isTrial;
    // What a build tool passes is noted for the files as they are now.
    const toolSteps = isNoted ? order.steps.filter(({ launch }) => order.byBuild.has(launch.build ?? "")) : [];
    const passing = this.history.preparePasses(project, toolSteps);
    const work = async (): Promise<void> => {
      if ("steps" in order && order.mutate) {
        const mutation = this.mutationOf(context, order, project, prepared, layout);
        return mutation.execute(tests!.direct, () => tests!.execute(project, prepared));
      }
      for (const each of observers) await each.prepare?.();
      if ("port" in order) return this.session(run.id).attach(order.port);
      return "main" in order ? runMain(context, order, prepared[0]!, observers) : tests!.execute(project, prepared);
    };
    const failure = await work().then(() => undefined, asFailure);
    const lastFailure = await Promise.all(observers.map(async (each) => each.finish?.())).then(
      () => undefined,
      asFailure,
    );
    // Without its classes and files, a test fails for no fault of its own.
    const cleared = runFolder.isIntact
      ? undefined
      : new Failure("io_error", "The cache was cleared during the run. Run it again.");
    run.end(failure ?? cleared ?? lastFailure);
    if (tests && isNoted && !cleared) {
      const { traces, found } = tests.direct;
      this.history.noteOutcomes(run, [...traces.map(({ step }) => step), ...tests.byBuild]);
      // A name can bring in only some of the classes that the build looks at.
      const isWhole = "steps" in order && order.scope !== "named";
      for (const each of found.filter((one) => one.found.hasTests || isWhole))
        this.preparation.discovery.note(each.prepared.launch, each.prepared.keys, each.found);
    }
    // Probes change the classes, and the other observers run without our agent.
    if (observers.length > 0 || cleared || !isNoted) tests?.direct.traces.splice(0);
    // What ran under the caller's options is no record for a run without them.
    if (order.jvmArgs.length > 0) for (const each of tests?.direct.traces ?? []) each.trace = new UsageTrace();
    const notePasses = async (): Promise<void> => (await passing)(run, cleared ? [] : (tests?.byBuild ?? []));
    const clearing = notePasses().then(() => this.clear(run, runFolder, tests, prepared, layout));
    clearing.catch((error: unknown) => this.around.log.warn({ err: error }, "could not clear up after a run"));
    this.runFolders.release(runFolder, clearing);
  }

  /** What the answer need not wait for. */
  private async clear(
    run: Run,
    runFolder: RunFolder,
    tests: Tests | undefined,
    prepared: Prepared[],
    layout: CopyLayout,
  ): Promise<void> {
    // The answer goes out first.
    await new Promise((resolve) => setTimeout(resolve, 5));
    await tests?.direct.awaitExit();
    for (const { step, trace } of tests?.direct.traces ?? []) {
      const { classes, env } = prepared.find(({ launch }) => launch === step.launch)!;
      await this.history.record(run, step, trace, classes, layout, runFolder.copy.base, env);
    }
    await runFolder.copy.tidy();
    if (!tests?.direct.next || run.ranBy || this.isStopped) return;
    this.runFolders.dropSpares();
    await runFolder.startAhead(tests.direct.next, layout, this.idleMs);
  }
}
