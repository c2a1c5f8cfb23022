import { settlesWithin, unlessAborted } from "../base/abort.js";
import type { Config } from "../base/config.js";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import type { Logger } from "../base/log.js";
import { some } from "../base/words.js";
import { Interrupted } from "../jdtls/client.js";
import { Supervisor } from "../jdtls/supervisor.js";
import { recoverInterruptedChange } from "./changes/recovery.js";
import { Chores } from "./chores.js";
import { Draft } from "./draft.js";
import { ReadWriteLock, type Access, type Pass } from "./read-write-lock.js";
import { launch } from "./launch.js";
import { Outdated, stillLoading, type Session } from "./session.js";
import { RootState } from "./root-state.js";
import { lagging } from "./verdict/handover.js";
import type { Call } from "./call.js";
import { Unready, View } from "./view.js";

const unsettled = "Files kept changing while they were read, so this may mix their states. Ask again when they rest.";

/** The share of its wait after which a call that needs only javac stops waiting for jdtls's index. */
const patience = 0.4;

/** Runs calls against one root: each waits for jdtls, syncs, and gets a view. */
export class Workspace {
  readonly rootState: RootState;
  readonly supervisor: Supervisor<Session>;
  /** Reads share the mirror; changing it takes exclusive access. */
  private readonly lock = new ReadWriteLock();
  private activeCalls = 0;
  /** The session whose jdtls is still importing or indexing. */
  private starting: { session: Session; since: number } | undefined;
  private readonly chores: Chores;

  constructor(config: Config, log: Logger) {
    this.rootState = new RootState(config, log);
    this.supervisor = new Supervisor(
      (request) =>
        this.lock.run("exclusive", async () => {
          try {
            return await launch(this.rootState, request, (session) => (this.starting = { session, since: Date.now() }));
          } finally {
            const { early } = this.starting?.session ?? {};
            this.starting = undefined;
            await early?.lock.run("exclusive", () => Promise.resolve());
          }
        }),
      log,
    );
    this.chores = new Chores(this.rootState, this.lock, () =>
      this.activeCalls === 0 ? this.supervisor.running : undefined,
    );
    this.supervisor.on("state", () => this.chores.schedule());
  }

  /** Takes the data folder and starts jdtls in the background. */
  async start(): Promise<void> {
    await this.rootState.data.claim();
    recoverInterruptedChange(this.rootState);
    this.supervisor.start();
  }

  async stop(): Promise<void> {
    await Promise.all([this.supervisor.stop(), this.rootState.judge.stop(), this.rootState.runs.stop()]);
    this.rootState.data.release();
  }

  /** Whether jdtls got ready within the wait. To fail with "ask again" would have it restarted over and over. */
  async restart(clean: boolean, call: Call): Promise<boolean> {
    this.supervisor.start({ clean });
    try {
      await this.ready(call);
      return true;
    } catch (error) {
      if (error instanceof Failure && error.type === "initializing") return false;
      throw error;
    }
  }

  /** Answers from the disk as it is now, beside other reads. */
  read<T>(call: Call, job: (view: View) => Promise<T> | T): Promise<T> {
    return this.run(call, "shared", async (session) => job(new View(this.rootState, session, call)));
  }

  /** Like `read`, for a job that asks javac alone. jdtls can take minutes to index a large project, which it need not await. */
  judge<T>(call: Call, job: (view: View) => Promise<T> | T): Promise<T> {
    return this.run(call, "shared", async (session) => job(new View(this.rootState, session, call)), true);
  }

  /** Runs alone. Since it is run again if jdtls dies, the job must write to the user's tree only as its last step. */
  change<T>(call: Call, job: (draft: Draft) => Promise<T> | T): Promise<T> {
    return this.run(call, "exclusive", async (session) => job(new Draft(this.rootState, session, call)));
  }

  private async run<T>(
    call: Call,
    access: Access,
    job: (session: Session) => Promise<T>,
    mayBeEarly = false,
  ): Promise<T> {
    if (this.activeCalls >= limits.waitingCalls) {
      throw new Failure("busy", `${limits.waitingCalls} calls are already waiting. Ask again when some have ended.`);
    }
    const arrival = performance.now();
    this.activeCalls++;
    try {
      for (let interruptions = 0; ;) {
        const session = await this.ready(call, mayBeEarly);
        try {
          // The pass is held until the work has really ended, even when the caller has given up.
          return await this.unlessImporting(session, call, () => this.runSynced(session, call, access, arrival, job));
        } catch (error) {
          if (error instanceof Unready) {
            await this.reporting(call, () => this.rootState.judge.phase, unlessAborted(error.work, call.signal));
            call.warnings.clear();
            continue;
          }
          if (!(error instanceof Interrupted)) throw error;
          if (!(error instanceof Outdated) && ++interruptions > 1) throw error;
        }
      }
    } finally {
      this.activeCalls--;
      this.chores.schedule();
    }
  }

  private async ready(call: Call, mayBeEarly = false): Promise<Session> {
    const { supervisor } = this;
    if (supervisor.running) return supervisor.running;
    call.progress(supervisor.phase);
    const ready = unlessAborted(supervisor.ready(), call.signal);
    ready.catch(() => undefined);
    for (const end = Date.now() + this.waitMs; Date.now() < end; call.progress(supervisor.phase)) {
      const { session, since = Infinity } = this.starting ?? {};
      if (mayBeEarly && session?.early && Date.now() - since > this.waitMs * patience) return session;
      if (await settlesWithin(ready, Math.min(1000, end - Date.now()))) return ready;
    }
    throw stillLoading(supervisor.phase);
  }

  private get waitMs(): number {
    return this.rootState.config.settings.JAVA_LSP_MCP_WAIT_SECONDS * 1000;
  }

  private async reporting<T>(call: Call, phaseOf: () => string | undefined, work: Promise<T>): Promise<T> {
    const report = (phase = phaseOf()): void => void (phase && call.progress(phase));
    const timer = setInterval(report, 1000);
    return work.finally(() => clearInterval(timer));
  }

  /** A build tool that runs again is waited for like the first import. The call is then cancelled, so it writes nothing. */
  private async unlessImporting<T>(session: Session, call: Call, work: () => Promise<T>): Promise<T> {
    const running = unlessAborted(work(), call.signal);
    const isInTime = await this.reporting(call, () => session.importPhase, settlesWithin(running, this.waitMs));
    if (!isInTime && session.importPhase) call.cancel(stillLoading(session.importPhase));
    return running;
  }

  private async runSynced<T>(
    session: Session,
    call: Call,
    access: Access,
    arrival: number,
    job: (session: Session) => Promise<T>,
  ): Promise<T> {
    const lock = session.early?.lock ?? this.lock;
    let pass: Pass = await lock.enter(access, call.signal);
    try {
      this.requireCurrent(session, lock);
      if (this.rootState.sync.isBehind(arrival) || session.hasNews) {
        if (access === "shared") {
          pass.release();
          pass = await lock.enter("exclusive", call.signal);
          this.requireCurrent(session, lock);
        }
        await session.takeNews();
        if (this.rootState.sync.isBehind(arrival)) await this.catchUp(session);
        if (access === "shared") pass.share();
      }
      call.signal.throwIfAborted();
      for (const warning of this.warnings(session)) call.warnings.add(warning);
      if (session.awaitsProcessor) call.warnings.add(lagging);
      if (!this.rootState.sync.isSettled) call.warnings.add(unsettled);
      const result = await job(session);
      // An answer that jdtls gave while its files were being deleted is worthless.
      if (access === "shared") this.requireCurrent(session, lock);
      return result;
    } catch (error) {
      if (error instanceof Outdated && (this.supervisor.running ?? this.starting?.session) === session)
        this.supervisor.start();
      else if (!(error instanceof Interrupted) && access === "shared") this.restartIfCleared(session);
      throw error;
    } finally {
      pass.release();
    }
  }

  private requireCurrent(session: Session, lock: ReadWriteLock): void {
    if (lock !== this.lock) {
      if (this.starting?.session !== session || !session.early) throw new Unready(Promise.resolve());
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
    // What counts as a new error is measured from the files as they were before the first edit.
    const { baseline } = this.rootState;
    if (!baseline.javac) session.judge();
    if (!baseline.eclipse && !session.early) await session.problems();
    try {
      await this.rootState.sync.apply();
    } finally {
      await session.pushChanges();
    }
  }

  /** Causes that touch every answer. */
  warnings(session: Session): string[] {
    const skipped = this.rootState.sync.skipped.map(([path, reason]) => `${path} ${reason}`);
    return [...session.project.problems, ...(skipped.length > 0 ? [`Not analysed: ${some(skipped, 3)}.`] : [])];
  }
}
