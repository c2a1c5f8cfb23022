/**
 * Schedules the tool calls of one root. A call goes through these steps:
 * 1. It waits until the start of jdtls has reached the stage that it needs (readiness.ts).
 * 2. It takes the mirror's lock: shared for a read, exclusive for a change. While jdtls is still starting, the start
 *    holds that lock, and calls use a lock of the session instead.
 * 3. If the user's tree differs from the mirror, it takes the lock exclusively, syncs, and tells jdtls what changed.
 * 4. It runs its job with a View (reads) or a Draft (changes).
 *
 * A call that cannot go on throws, releases the lock, and starts again at step 1. `Premature` means that it needs a
 * later stage of the start. `Unready` means that it must wait for other work, such as a compile, or let a waiting
 * writer go first. `Outdated` means that jdtls must import the project again. After any other `Interrupted` (jdtls
 * died), the call is retried once. A job must therefore be safe to run several times.
 */
import { settlesWithin, unlessAborted } from "../base/abort.js";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import type { Logger } from "../base/log.js";
import type { Warning } from "../base/warnings.js";
import { some } from "../base/words.js";
import { lagging } from "../compile/handover.js";
import { Interrupted } from "../jdtls/client.js";
import { Supervisor } from "../jdtls/supervisor.js";
import { recoverInterruptedChange } from "./changes/recovery.js";
import { Draft } from "./draft.js";
import { IdleTasks } from "./idle-tasks.js";
import { launch } from "./launch.js";
import { isMiss, Premature, type StartStage } from "./premature.js";
import { ReadWriteLock, type Access, type Pass } from "./read-write-lock.js";
import { Readiness } from "./readiness.js";
import { Outdated, stillLoading, type Session } from "./session.js";
import type { Call } from "./state/call.js";
import { RootState } from "./state/root-state.js";
import { SyntaxOnlyReader } from "./syntax-only.js";
import { Unready, View } from "./view.js";

const unsettled = "Files kept changing while they were read, so this may mix their states. Ask again when they rest.";

/** How long a call that needs only our parser waits for the mirror before it reads the user's tree directly. */
const syntaxOnlyAfterMs = 300;
/** How often a call starts over so that a sync can go first. Without a limit, constant edits could starve it. */
const mostYields = 2;

/** Runs calls against one root: each waits for jdtls, syncs, and gets a view. */
export class Workspace {
  readonly rootState: RootState;
  readonly supervisor: Supervisor<Session>;
  /** Reads share the mirror; changing it takes exclusive access. */
  private readonly lock = new ReadWriteLock();
  private readonly readiness: Readiness;
  private activeCalls = 0;
  private readonly idleTasks: IdleTasks;
  private syntaxReader: SyntaxOnlyReader | undefined;

  constructor(config: Config, log: Logger) {
    this.rootState = new RootState(config, log);
    this.supervisor = new Supervisor(
      (request) =>
        this.lock.run("exclusive", async () => {
          try {
            return await launch(this.rootState, request, (session) => this.readiness.advance(session));
          } finally {
            const { early } = this.readiness.starting ?? {};
            this.readiness.advance(undefined);
            await early?.lock.run("exclusive", () => Promise.resolve());
          }
        }),
      log,
    );
    this.readiness = new Readiness(this.supervisor);
    this.idleTasks = new IdleTasks(this.rootState, this.lock, () =>
      this.activeCalls === 0 ? this.supervisor.running : undefined,
    );
    this.supervisor.on("state", () => this.idleTasks.schedule());
  }

  /** The session that is running or starting, once it knows the build model. */
  get session(): Session | undefined {
    return this.supervisor.running ?? this.readiness.starting;
  }

  /** Locks jdtls's data folder, recovers an interrupted change, and starts jdtls in the background. */
  async start(): Promise<void> {
    await this.rootState.data.claim();
    recoverInterruptedChange(this.rootState);
    this.rootState.baseline.recall();
    this.supervisor.start();
  }

  /** When the daemon exits because it is idle, the baseline of errors is saved, since the user's work goes on. */
  async stop({ isIdle = false } = {}): Promise<void> {
    const { baseline, declarations, log } = this.rootState;
    const save = async (): Promise<void> => {
      declarations.save();
      if (isIdle) await baseline.save();
    };
    await save().catch((error: unknown) => log.warn({ err: error }, "could not save to the cache"));
    await Promise.all([this.supervisor.stop(), this.rootState.compiler.stop(), this.rootState.runs.stop()]);
    this.rootState.data.release();
  }

  /** Returns whether jdtls got ready in time. An "ask again" failure would make callers restart it over and over. */
  async restart(clean: boolean, call: Call): Promise<boolean> {
    this.supervisor.start({ clean });
    try {
      await this.readiness.wait(call, "index", Date.now() + this.waitMs);
      return true;
    } catch (error) {
      if (error instanceof Failure && error.type === "initializing") return false;
      throw error;
    }
  }

  /** Runs a job on the files as they are on disk now. Several reads may run at the same time. */
  read<T>(call: Call, job: (view: View) => Promise<T> | T, from: StartStage = "import"): Promise<T> {
    return this.run(call, "shared", from, async (session, own) => job(new View(this.rootState, session, own)));
  }

  /** Like `read`, for a job that needs only javac, and so need not wait for jdtls. */
  judge<T>(call: Call, job: (view: View) => Promise<T> | T): Promise<T> {
    return this.read(call, job, "model");
  }

  /** Like `read`, for a job that may need only the text of the sources. Such a job does not wait for the start. */
  async skim<T>(call: Call, job: (view: View) => Promise<T> | T): Promise<T> {
    const synced = this.session && this.judge(call, job);
    if (synced && (await settlesWithin(synced, syntaxOnlyAfterMs))) return synced;
    // After a failed start, the call must report that failure instead of answering from the sources.
    const syntaxReader =
      this.supervisor.state === "failed" ? undefined : (this.syntaxReader ??= new SyntaxOnlyReader(this.rootState));
    const quick = await syntaxReader?.read(call, this.session?.project, job);
    if (!quick) return synced ?? this.judge(call, job);
    if (synced) call.cancel(new Failure("cancelled", "It was answered without the mirror."));
    call.warnings.addAll(quick.warnings);
    return quick.value;
  }

  /**
   * Runs a job with exclusive access. The job is run again if jdtls dies, so it must write to the user's tree only as
   * its last step.
   */
  change<T>(call: Call, job: (draft: Draft) => Promise<T> | T): Promise<T> {
    return this.run(call, "exclusive", "index", async (session, own) => job(new Draft(this.rootState, session, own)));
  }

  private async run<T>(
    call: Call,
    access: Access,
    from: StartStage,
    job: (session: Session, call: Call) => Promise<T>,
  ): Promise<T> {
    if (this.activeCalls >= limits.waitingCalls) {
      throw new Failure("busy", `${limits.waitingCalls} calls are already waiting. Ask again when some have ended.`);
    }
    const arrival = performance.now();
    // The job gets a copy of the call, whose signal also fires when the present attempt must make way for a writer.
    const own = { ...call };
    let [stage, deadline, attempt] = [from, Date.now() + this.waitMs, new AbortController()];
    let [interruptions, yields] = [0, 0];
    const giveWay = (): void => {
      if (!attempt.signal.aborted && yields++ < mostYields) attempt.abort(new Unready(Promise.resolve()));
    };
    const abort = (): void => attempt.abort(call.signal.reason);
    call.signal.addEventListener("abort", abort);
    this.activeCalls++;
    try {
      for (;;) {
        const session = await this.readiness.wait(call, stage, deadline);
        own.signal = (attempt = new AbortController()).signal;
        call.signal.throwIfAborted();
        try {
          // The lock is held until the work has really ended, even when the caller has given up.
          const work = (): Promise<T> => this.runSynced(session, own, { access, arrival, giveWay }, job);
          return await this.unlessImporting(session, call, work);
        } catch (error) {
          if (error instanceof Premature || (isMiss(error) && session.lacksGenerated)) {
            stage = "index";
            call.warnings.clear();
            continue;
          }
          if (error instanceof Unready) {
            await this.reporting(call, () => this.rootState.compiler.phase, unlessAborted(error.work, call.signal));
            call.warnings.clear();
          } else if (!(error instanceof Interrupted) || (!(error instanceof Outdated) && ++interruptions > 1))
            throw error;
          deadline = Date.now() + this.waitMs;
        }
      }
    } finally {
      call.signal.removeEventListener("abort", abort);
      this.activeCalls--;
      this.idleTasks.schedule();
    }
  }

  private get waitMs(): number {
    return this.rootState.config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000;
  }

  private async reporting<T>(call: Call, phaseOf: () => string | undefined, work: Promise<T>): Promise<T> {
    const report = (phase = phaseOf()): void => void (phase && call.progress(phase));
    const timer = setInterval(report, 1000);
    return work.finally(() => clearInterval(timer));
  }

  /**
   * Limits the wait for a build tool that runs again, as for the first import. A call that runs out of time is
   * cancelled, so that it writes nothing.
   */
  private async unlessImporting<T>(session: Session, call: Call, work: () => Promise<T>): Promise<T> {
    const running = unlessAborted(work(), call.signal);
    const isInTime = await this.reporting(call, () => session.importPhase, settlesWithin(running, this.waitMs));
    if (!isInTime && session.importPhase) call.cancel(stillLoading(session.importPhase));
    return running;
  }

  private async runSynced<T>(
    session: Session,
    call: Call,
    { access, arrival, giveWay }: { access: Access; arrival: number; giveWay: () => void },
    job: (session: Session, call: Call) => Promise<T>,
  ): Promise<T> {
    const lock = session.early?.lock ?? this.lock;
    let pass: Pass = await lock.enter(access, call.signal, giveWay);
    try {
      this.requireCurrent(session, lock);
      if (this.rootState.sync.isBehind(arrival) || session.hasPendingGeneratedFiles || session.wantsBaseline) {
        if (access === "shared") {
          pass.release();
          pass = await lock.enter("exclusive", call.signal, giveWay);
          this.requireCurrent(session, lock);
        }
        await session.takeGeneratedFiles();
        await session.takeBaseline();
        if (this.rootState.sync.isBehind(arrival)) await this.catchUp(session);
        if (access === "shared") pass.share();
      }
      call.signal.throwIfAborted();
      call.warnings.addAll(this.warnings(session));
      if (session.awaitsProcessor) call.warnings.add("out_of_date", lagging);
      if (!this.rootState.sync.isSettled) call.warnings.add("out_of_date", unsettled);
      const result = await job(session, call);
      // An answer that jdtls gave while its files were being deleted is worthless.
      if (access === "shared") this.requireCurrent(session, lock);
      return result;
    } catch (error) {
      if (error instanceof Outdated && this.session === session) this.supervisor.start();
      else if (!(error instanceof Interrupted) && access === "shared") this.restartIfCleared(session);
      throw error;
    } finally {
      pass.release();
    }
  }

  private requireCurrent(session: Session, lock: ReadWriteLock): void {
    if (lock !== this.lock) {
      if (this.readiness.starting !== session || !session.early) throw new Unready(Promise.resolve());
      return;
    }
    this.restartIfCleared(session);
    if (this.supervisor.running !== session) throw new Outdated("was restarted");
    session.requireRoom();
  }

  private restartIfCleared(session: Session): void {
    if (this.supervisor.running !== session || this.rootState.mirror.isIntact) return;
    session.client.process.kill("lost its cache");
    this.supervisor.start({ clean: true });
    throw new Outdated("lost its cache");
  }

  private async catchUp(session: Session): Promise<void> {
    // New errors are measured against the files as they were before the first edit, so compile those first.
    if (!this.rootState.baseline.javac) session.startCompile();
    try {
      await this.rootState.sync.apply();
    } finally {
      await session.pushChanges();
    }
  }

  /** The warnings that every answer carries. */
  warnings(session: Session): Warning[] {
    const skipped = this.rootState.sync.skipped.map(([path, reason]) => `${path} ${reason}`);
    if (skipped.length === 0) return session.project.problems;
    return [...session.project.problems, { code: "not_analysed", message: `Not analysed: ${some(skipped, 3)}.` }];
  }
}
