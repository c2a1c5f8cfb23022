/**
 * Decides when the job of a call runs. The job declares its `Needs`, and each attempt goes through these steps:
 * 1. It waits, without a lock, until the start of jdtls has reached the stage that it needs.
 * 2. It takes the mirror's lock, shared. If the user's files have changed, it syncs first, with exclusive access.
 * 3. If it needs a compile that has not ended, it releases the lock, waits for javac, and goes back to step 1.
 * 4. The job runs.
 *
 * A job is run again only after a `Retry`, or once after jdtls has died under it. So a job must change nothing but
 * caches before its last step.
 */
import { settlesWithin, unlessAborted } from "../base/abort.js";
import { Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { Interrupted } from "../jdtls/client.js";
import { hasReached, Retry, type CompileNeed, type Needs, type Stage } from "./needs.js";
import { ReadWriteLock, type Hold } from "./read-write-lock.js";
import { stillLoading, type Call } from "./state/call.js";

/** What the scheduler uses of a session. */
export interface Schedulable {
  readonly stage: Stage;
  /** Set while a build tool runs again, which holds up every call. */
  readonly importPhase: string | undefined;
  /** Throws a `Retry` if another session has replaced this one. */
  requireCurrent(): void;
  /** Whether the mirror must change first, by a scan that began after `since`, a `performance.now()` time. */
  isBehind(since: number): boolean;
  /** Makes those changes. It is called with exclusive access. */
  catchUp(since: number): Promise<void>;
  /** Compiles the present files if that is still to do. The promise is there while javac is at work. */
  compileFor(need: CompileNeed): Promise<unknown> | undefined;
}

interface Surroundings<Session> {
  sessionAt(stage: Stage, call: Call, deadline: number): Promise<Session>;
  /** How long a call waits for a start or a build tool. */
  waitMs: number;
  compilePhase(): string;
  /** Called when a call has begun or ended. */
  onCallsChanged(): void;
}

export type Job<Session, T> = (session: Session, call: Call, hold: Hold) => Promise<T>;

/**
 * How often a call releases its lock for others, to wait for javac or to let a sync go first. After that it keeps the
 * lock, so that constant edits cannot keep it from ending.
 */
const mostYields = 3;

export class Scheduler<Session extends Schedulable> {
  /** Guards the mirror, and what jdtls knows of it. Jobs share it, and whatever changes the mirror has it alone. */
  readonly mirrorLock = new ReadWriteLock();
  /** Guards javac's class files. It is taken before the other lock, and also keeps changes from running side by side. */
  private readonly classesLock = new ReadWriteLock();
  activeCalls = 0;

  constructor(private readonly around: Surroundings<Session>) {}

  async run<T>(call: Call, needs: Needs, job: Job<Session, T>): Promise<T> {
    if (this.activeCalls >= limits.waitingCalls) {
      throw new Failure("busy", `${limits.waitingCalls} calls are already waiting. Ask again when some have ended.`);
    }
    const { around } = this;
    const arrival = performance.now();
    let [{ stage }, deadline, yields, hasCrashed] = [needs, Date.now() + around.waitMs, 0, false];
    const mayYield = (): boolean => yields++ < mostYields;
    this.activeCalls++;
    around.onCallsChanged();
    try {
      for (;;) {
        const session = await around.sessionAt(stage, call, deadline);
        try {
          // An attempt keeps its locks until it has really ended, even when the caller has given up.
          const attempt = this.attempt(session, call, { ...needs, stage }, arrival, mayYield, job);
          return await this.unlessImporting(session, call, attempt);
        } catch (error) {
          const isFirstCrash: boolean = error instanceof Interrupted && !hasCrashed;
          if (!isFirstCrash && !(error instanceof Retry)) throw error;
          hasCrashed ||= isFirstCrash;
          call.warnings.clear();
          const until = error instanceof Retry ? error.until : undefined;
          if (typeof until === "string") stage = until;
          else {
            if (until) await reporting(call, () => around.compilePhase(), unlessAborted(until, call.signal));
            deadline = Date.now() + around.waitMs;
          }
        }
      }
    } finally {
      this.activeCalls--;
      around.onCallsChanged();
    }
  }

  private async attempt<T>(
    session: Session,
    call: Call,
    { stage, compile, isChange }: Needs,
    arrival: number,
    mayYield: () => boolean,
    job: Job<Session, T>,
  ): Promise<T> {
    const ending = new AbortController();
    const { signal } = ending;
    const cancel = (): void => ending.abort(call.signal.reason);
    const giveWay = (): void => {
      if (!signal.aborted && mayYield()) ending.abort(new Retry("a sync has to go first"));
    };
    call.signal.throwIfAborted();
    call.signal.addEventListener("abort", cancel);
    let [classes, mirror]: (Hold | undefined)[] = [];
    try {
      if (isChange || compile === "classes")
        classes = await this.classesLock.enter(isChange ? "exclusive" : "shared", signal);
      mirror = await this.mirrorLock.enter("shared", signal, giveWay);
      session.requireCurrent();
      if (session.isBehind(arrival)) {
        mirror.release();
        mirror = await this.mirrorLock.enter("exclusive", signal, giveWay);
        session.requireCurrent();
        await session.catchUp(arrival);
        mirror.share();
      }
      signal.throwIfAborted();
      if (!hasReached(session.stage, stage)) throw new Retry("jdtls has yet to hear of the sync", stage);
      const compiling = compile && session.compileFor(compile);
      if (compiling && mayYield()) throw new Retry("javac is at work", compiling);
      return await job(session, { ...call, signal }, mirror);
    } finally {
      call.signal.removeEventListener("abort", cancel);
      mirror?.release();
      classes?.release();
    }
  }

  /**
   * Limits the wait for a build tool that runs again, as for the first import. A call that runs out of time is
   * cancelled, so that it writes nothing.
   */
  private async unlessImporting<T>(session: Session, call: Call, work: Promise<T>): Promise<T> {
    const running = unlessAborted(work, call.signal);
    const isInTime = await reporting(call, () => session.importPhase, settlesWithin(running, this.around.waitMs));
    if (!isInTime && session.importPhase) call.cancel(stillLoading(session.importPhase));
    return running;
  }
}

/** Sends the caller the present phase once a second, until the work has ended. */
function reporting<T>(call: Call, phaseOf: () => string | undefined, work: Promise<T>): Promise<T> {
  const report = (phase = phaseOf()): void => void (phase && call.progress(phase));
  const timer = setInterval(report, 1000);
  return work.finally(() => clearInterval(timer));
}
