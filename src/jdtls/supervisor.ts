/**
 * Keeps exactly one session going. `start` stops the present one, waits until its jdtls is gone, and starts a new one. That
 * gets a jdtls only while one is needed: from a call of `wake` until one of `rest`. A start is tried up to three times, from
 * the second time on with cleared caches. If all tries fail, the state is "failed", and a later call to `ready` starts again.
 *
 * A process that ends by itself is restarted after a delay, which doubles with each crash in a row, up to ten seconds.
 * The delay is reset once a process has run for a minute.
 */
import { EventEmitter } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { asFailure, Failure } from "../base/errors.js";
import type { Logger } from "../base/log.js";

export type State = "starting" | "ready" | "failed" | "stopped";

export interface Supervised {
  /** Resolves with the reason when its process ends by itself. */
  readonly ended: Promise<string>;
  /** Whether it has a process. */
  readonly isActive: boolean;
  /** Stops its process, and goes on without one. */
  deactivate(): void;
  stop(): Promise<void>;
}

export interface StartRequest {
  /** Discard what earlier runs stored. */
  clean: boolean;
  /** False when this is a retry after a start that failed. */
  isAsked: boolean;
  /** Fires when the start is no longer wanted. The starter then ends its process before it rejects. */
  signal: AbortSignal;
  onPhase: (phase: string) => void;
}

/** A start that would fail in the same way again. It is repeated only by a call of `start`. */
export class PermanentFailure extends Failure {}

const startAttempts = 3;
const longestRetryWaitMs = 15_000;
const stableAfterMs = 60_000;

/** Starts, restarts and stops the instances that `starter` makes. `activator` gives one its process. */
export class Supervisor<T extends Supervised> extends EventEmitter<{ state: [State] }> {
  state: State = "stopped";
  phase = "not started";
  restarts = 0;
  /** Why jdtls last crashed or failed to start. */
  lastError: string | undefined;
  /** Set while the state is `ready`. */
  running: T | undefined;
  /** Whether jdtls is to run. */
  isNeeded = false;
  private current: Promise<T> | undefined;
  private wanted = new AbortController();
  private changedAt = 0;
  private retryAt = 0;
  private recentCrashes = 0;

  constructor(
    private readonly starter: (request: StartRequest) => Promise<T>,
    private readonly activator: (instance: T, request: StartRequest) => Promise<void>,
    private readonly log: Logger,
  ) {
    super();
  }

  /**
   * Waits for the running instance. A failed start is retried once as much time has passed as it took, at most 15 s.
   */
  async ready(): Promise<T> {
    if (this.state === "failed" && Date.now() >= this.retryAt) this.start();
    for (;;) {
      const { current } = this;
      if (!current || this.state === "stopped") throw new Failure("cancelled", "The daemon is stopping.");
      await current.catch(() => undefined);
      if (current === this.current && !this.wanted.signal.aborted) return current;
    }
  }

  /** Makes sure that jdtls runs or is on its way. */
  wake(): void {
    this.isNeeded = true;
    const { running } = this;
    if (!running || running.isActive) return;
    this.running = undefined;
    this.enter("starting", "starting jdtls");
    this.current = this.startWithRetries(false, 0, this.wanted.signal, running);
    this.current.catch(() => undefined);
  }

  /** Stops jdtls until the next `wake`. No call may be using it. */
  rest(): void {
    if (!this.running) return;
    this.isNeeded = false;
    this.running.deactivate();
  }

  /** Starts a session, replacing the one that runs or is starting. */
  start({ clean = false, afterMs = 0, withProcess = false } = {}): void {
    this.isNeeded ||= withProcess;
    if (this.current && this.isNeeded) this.restarts++;
    const gone = this.retire();
    const { signal } = (this.wanted = new AbortController());
    this.enter("starting", "starting jdtls");
    this.current = gone.then(() => this.startWithRetries(clean, afterMs, signal));
    this.current.catch(() => undefined);
  }

  async stop(): Promise<void> {
    const gone = this.retire();
    this.enter("stopped", "stopped");
    await gone;
  }

  private async retire(): Promise<void> {
    this.wanted.abort();
    this.running = undefined;
    const previous = await this.current?.catch(() => undefined);
    await previous?.stop().catch((error: unknown) => this.log.warn({ err: error }, "jdtls did not stop cleanly"));
  }

  private async startWithRetries(clean: boolean, afterMs: number, signal: AbortSignal, inactive?: T): Promise<T> {
    const onPhase = (phase: string): void => {
      if (!signal.aborted) this.phase = phase;
    };
    for (let attempt = 1; ; attempt++) {
      const known = attempt === 1 ? inactive : undefined;
      if (!known) await delay(attempt === 1 ? afterMs : 250 * 2 ** (attempt - 2), undefined, { signal });
      try {
        const request = { clean: clean || attempt > 1, isAsked: attempt === 1, signal, onPhase };
        const started = known ?? (await this.starter(request));
        if (this.isNeeded) await this.activator(started, request);
        if (!signal.aborted) this.adopt(started, signal);
        return started;
      } catch (error) {
        signal.throwIfAborted();
        const failure = asFailure(error);
        this.lastError = failure.message;
        this.log.error({ attempt, cause: failure.message }, "jdtls did not start");
        const isPermanent = failure instanceof PermanentFailure;
        const isRefusal = isPermanent || failure.type === "limit_exceeded" || failure.type === "invalid_arguments";
        if (attempt < startAttempts && !isRefusal) continue;
        // A root without Java may have a source by the next call, so that start is retried at once.
        const waitMs = failure.type === "invalid_arguments" ? 0 : Date.now() - this.changedAt;
        this.retryAt = isPermanent ? Infinity : Date.now() + Math.min(waitMs, longestRetryWaitMs);
        this.enter("failed", "failed");
        throw isRefusal ? failure : new Failure("project_startup_failed", failure.message);
      }
    }
  }

  private adopt(started: T, signal: AbortSignal): void {
    this.running = started;
    this.enter("ready", "ready");
    void started.ended.then((reason) => {
      if (signal.aborted || this.running !== started) return;
      this.lastError = `jdtls ${reason}`;
      this.recentCrashes = Date.now() - this.changedAt > stableAfterMs ? 0 : this.recentCrashes + 1;
      const afterMs = Math.min(100 * 2 ** this.recentCrashes, 10_000);
      this.log.warn({ reason, afterMs }, "jdtls ended; restarting");
      this.start({ afterMs });
    });
  }

  private enter(state: State, phase: string): void {
    this.state = state;
    this.phase = phase;
    this.changedAt = Date.now();
    this.emit("state", state);
  }
}
