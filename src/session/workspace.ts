import { settlesWithin } from "../base/abort.js";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import type { Logger } from "../base/log.js";
import type { Warning, Warnings } from "../base/warnings.js";
import { some } from "../base/words.js";
import { lagging } from "../compile/handover.js";
import { Interrupted } from "../jdtls/client.js";
import { Supervisor } from "../jdtls/supervisor.js";
import type { Runs } from "../run/runs.js";
import { recoverInterruptedChange } from "./changes/recovery.js";
import { Draft } from "./draft.js";
import { IdleTasks, type StoreFiller } from "./idle-tasks.js";
import { openSession, startJdtls } from "./launch.js";
import { Retry, type Needs } from "./needs.js";
import { Readiness } from "./readiness.js";
import type { Binder, Resolver } from "./resolver.js";
import { Scheduler } from "./scheduler.js";
import type { Session } from "./session.js";
import type { Sources } from "./sources.js";
import type { Call } from "./state/call.js";
import { RootState } from "./state/root-state.js";
import { SyntaxOnlyReader } from "./syntax-only.js";
import type { TextView } from "./text-view.js";
import { TrialBuild } from "./trial-build.js";
import { View, type ClassesView, type ErrorsView } from "./view.js";

/** What a job can need, each with the view that it then gets. */
export interface Views {
  /** The text of the sources. It waits for nothing, unless the build could change the answer. */
  text: TextView;
  /** The build model, from Maven or Gradle. */
  model: Sources;
  /** The model and javac's errors. */
  errors: ErrorsView;
  /** The model and javac's class files. */
  classes: ClassesView;
  /** Bindings: stored ones, or else those of our bundle in jdtls, for which the job then waits. */
  bindings: Binder;
  /** jdtls with its index. */
  index: Resolver;
  /** All of these, to try out a change. */
  draft: Draft;
  /** The same for a change of build files alone, which does not start jdtls. */
  buildDraft: Draft;
}

export type Need = keyof Views;

type ViewJob<N extends Need, T> = (view: Views[N]) => Promise<T> | T;

const needsOf: Record<Need, Needs> = {
  text: { stage: "model" },
  model: { stage: "model" },
  errors: { stage: "model", compile: "errors" },
  classes: { stage: "model", compile: "classes" },
  bindings: { stage: "model" },
  index: { stage: "index" },
  draft: { stage: "index", compile: "errors", isChange: true },
  buildDraft: { stage: "model", compile: "errors", isChange: true },
};

const unsettled = "Files kept changing while they were read, so this may mix their states. Ask again when they rest.";

/** How long a job that needs only text waits for the mirror before it reads the user's tree directly. */
const syntaxOnlyAfterMs = 300;

/** One root: it starts and stops what serves the root, and gives each job the view that it needs. */
export class Workspace {
  readonly supervisor: Supervisor<Session>;
  readonly runs: Runs;
  /** Warnings that the user must be told once. The next answer carries them. */
  readonly notices: Warnings;
  private readonly rootState: RootState;
  private readonly readiness: Readiness;
  private readonly scheduler: Scheduler<Session>;
  private readonly idleTasks: IdleTasks;
  private readonly waitMs: number;
  private awaitsGenerated = false;
  private syntaxReader: SyntaxOnlyReader | undefined;
  private trialBuild: TrialBuild | undefined;

  constructor(
    readonly config: Config,
    readonly log: Logger,
  ) {
    const rootState = (this.rootState = new RootState(config, log));
    [this.runs, this.notices] = [rootState.runs, rootState.notices];
    this.waitMs = config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000;
    this.scheduler = new Scheduler({
      sessionAt: (stage, call, deadline) => this.readiness.wait(stage, call, deadline),
      waitMs: this.waitMs,
      compilePhase: () => rootState.compiler.phase,
      onCallsChanged: () => this.idleTasks.schedule(),
    });
    const { mirrorLock } = this.scheduler;
    const onStage = (session?: Session): void => this.readiness.advance(session);
    const restart = (options?: { clean: boolean }): void => this.supervisor.start(options);
    const hooks = {
      mirrorLock,
      onStage,
      restart,
      wake: () => this.supervisor.wake(),
      awaitsGenerated: () => this.awaitsGenerated,
    };
    this.supervisor = new Supervisor(
      (request) => openSession(rootState, request, hooks),
      (session, request) => startJdtls(rootState, session, request, hooks),
      log,
    );
    this.readiness = new Readiness(this.supervisor);
    this.idleTasks = new IdleTasks(rootState, this.supervisor, this.scheduler);
    this.supervisor.on("state", () => this.idleTasks.schedule());
  }

  /** Sets what stores the bindings of the sources when no call is active. */
  fillStoreWith(filler: StoreFiller): void {
    this.idleTasks.filler = filler;
    this.idleTasks.schedule();
  }

  /** The session that is running or starting, once it knows the build model. */
  get session(): Session | undefined {
    return this.supervisor.running ?? this.readiness.starting;
  }

  /** Whether the files as they first were have been compiled, or are being compiled. */
  get hasBaseline(): boolean {
    return this.rootState.baseline.javac !== undefined;
  }

  get jdks(): RootState["jdks"] {
    return this.rootState.jdks;
  }

  get javacPids(): number[] {
    return this.rootState.compiler.pids;
  }

  /** Locks jdtls's data folder, recovers an interrupted change, and reads the project in the background. */
  async start(): Promise<void> {
    await this.rootState.data.claim();
    recoverInterruptedChange(this.rootState);
    this.rootState.baseline.recall();
    this.supervisor.start();
  }

  /** When the daemon exits because it is idle, the baseline of errors is saved, since the user's work goes on. */
  async stop({ isIdle = false } = {}): Promise<void> {
    const { baseline, declarations, compiler, data } = this.rootState;
    const save = async (): Promise<void> => {
      declarations.save();
      if (isIdle) await baseline.save();
    };
    await save().catch((error: unknown) => this.log.warn({ err: error }, "could not save to the cache"));
    this.rootState.artifacts.stop();
    await Promise.all([this.supervisor.stop(), compiler.stop(), this.runs.stop(), this.trialBuild?.stop()]);
    data.release();
  }

  /** Returns whether jdtls got ready in time. An "ask again" failure would make callers restart it over and over. */
  async restart(clean: boolean, call: Call): Promise<boolean> {
    this.supervisor.start({ clean, withProcess: true });
    try {
      await this.readiness.wait("index", call, Date.now() + this.waitMs);
      return true;
    } catch (error) {
      if (error instanceof Failure && error.type === "initializing") return false;
      throw error;
    }
  }

  /**
   * Runs a job on the files as they are on disk now, once what it needs is ready. The job may be run again
   * (scheduler.ts), so it must write to the user's tree only as its last step.
   */
  use<N extends Need, T>(need: N, call: Call, job: ViewJob<N, T>): Promise<T> {
    return need === "text"
      ? this.withText(call, job as ViewJob<"text", T>)
      : this.withMirror(need, call, job as ViewJob<"draft", T>);
  }

  /** The warnings that every answer carries. */
  warnings(session: Session): Warning[] {
    const skipped = this.rootState.sync.skipped.map(([path, reason]) => `${path} ${reason}`);
    if (skipped.length === 0) return session.project.problems;
    return [...session.project.problems, { code: "not_analysed", message: `Not analysed: ${some(skipped, 3)}.` }];
  }

  private async withText<T>(call: Call, job: ViewJob<"text", T>): Promise<T> {
    const synced = this.session && this.withMirror("text", call, job);
    if (synced && (await settlesWithin(synced, syntaxOnlyAfterMs))) return synced;
    // After a failed start, the call must report that failure instead of answering from the sources.
    const syntaxReader =
      this.supervisor.state === "failed" ? undefined : (this.syntaxReader ??= new SyntaxOnlyReader(this.rootState));
    const quick = await syntaxReader?.read(call, this.session?.project, job);
    if (!quick) return synced ?? this.withMirror("text", call, job);
    if (synced) call.cancel(new Failure("cancelled", "It was answered without the mirror."));
    call.warnings.addAll(quick.warnings);
    this.awaitsGenerated ||= [...quick.warnings].some(({ code }) => code === "still_loading");
    if (this.awaitsGenerated && this.session?.lacksGenerated) this.supervisor.wake();
    return quick.value;
  }

  /** Each job that needs no draft gets a `View`, of which its type offers a part. */
  private withMirror<T>(need: Need, outer: Call, job: (view: Draft) => Promise<T> | T): Promise<T> {
    const { rootState } = this;
    return this.scheduler.run(outer, needsOf[need], async (session, call, hold) => {
      // javac runs the processors itself, and should not have to share the cores with jdtls's start.
      if (session.lacksGenerated && !needsOf[need].compile) this.supervisor.wake();
      if (session.lacksGenerated && need === "bindings") throw new Retry("sources are yet to be generated", "index");
      call.warnings.addAll(this.warnings(session));
      if (session.awaitsProcessor) call.warnings.add("out_of_date", lagging);
      if (!rootState.sync.isSettled) call.warnings.add("out_of_date", unsettled);
      if (!needsOf[need].isChange) return checked(session, () => job(new View(rootState, session, call) as Draft));
      const draft = new Draft(rootState, session, call, hold, () => (this.trialBuild ??= new TrialBuild(rootState)));
      try {
        return await job(draft);
      } finally {
        await draft.close();
      }
    });
  }
}

/** Runs a job that only reads, and discards its outcome if that may be due to the state of jdtls. */
async function checked<T>(session: Session, job: () => Promise<T> | T): Promise<T> {
  try {
    const result = await job();
    session.requireCurrent();
    return result;
  } catch (error) {
    if (!(error instanceof Interrupted)) session.requireCache();
    const isMiss = error instanceof Failure && ["symbol_not_found", "file_not_found"].includes(error.type);
    throw isMiss && session.lacksGenerated
      ? new Retry("it may be in a source that is yet to be generated", "index")
      : error;
  }
}
