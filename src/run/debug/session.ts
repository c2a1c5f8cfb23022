import { settlesWithin } from "../../base/abort.js";
import { asFailure, Failure } from "../../base/errors.js";
import type { Observer, RunContext } from "../context/observer.js";
import type { Breakpoint } from "../context/place.js";
import type { DebuggerEvent, Stopped } from "../jvm/debug-facts.js";
import type { Jvm } from "../jvm/jvm.js";
import { Breakpoints } from "./breakpoints.js";
import { Expressions } from "./expressions.js";
import { DebuggerConnection } from "./link.js";
import { Stop } from "./stop.js";

const deadlockPollMs = 1000;

/**
 * A run that the caller debugs. It decides at each stop of the JVM whether the breakpoint's condition holds, and either
 * keeps the stop for the caller or lets the JVM continue.
 */
export class DebugSession implements Observer {
  readonly breakpoints: Breakpoints;
  /** Resolves once the breakpoints have been checked and the JVM is on its way. */
  readonly begun: Promise<void>;
  private held: Stop | undefined;
  private readonly link: DebuggerConnection;
  private readonly expressions: Expressions;
  private readonly waiters = new Set<() => void>();
  private begin!: () => void;
  /** Settles when the last stop has been either kept or continued from. */
  private deciding: Promise<void> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;
  private calls = 0;

  constructor(
    readonly context: RunContext,
    private readonly first: Breakpoint[],
    private readonly idleSeconds: number,
  ) {
    this.link = new DebuggerConnection(
      context,
      () => this.breakpoints.requests,
      (event) => this.handleEvent(event),
    );
    this.breakpoints = new Breakpoints(context, this.link);
    this.expressions = new Expressions(context, this.link);
    this.begun = new Promise((resolve) => (this.begin = resolve));
    this.rest();
  }

  get stop(): Stop | undefined {
    return this.context.run.isRunning && this.link.isConnected ? this.held : undefined;
  }

  prepare(): Promise<void> {
    return "port" in this.context.run.order ? this.breakpoints.add(this.first) : this.breakpoints.plant(this.first);
  }

  async next(): Promise<{ options: string[]; request: object }> {
    this.expressions.forget();
    this.held = undefined;
    // JUnit would count the time at a stop against a test's limit.
    const options = [await this.link.listen(), "-Djunit.jupiter.execution.timeout.mode=disabled"];
    return {
      options,
      request: { debugged: "yes", watch: Array.from({ length: this.breakpoints.planted }, () => "0") },
    };
  }

  started(jvm: Jvm): void {
    this.link.accept(jvm);
    this.begin();
  }

  /** Debugs a JVM that is already running. Resolves when the JVM ends, and rejects if the run is stopped. */
  async attach(port: number): Promise<void> {
    const { signal } = this.context.run.stopping;
    const attaching = this.link.attach(port).catch((error: Error) => {
      const hint = `Start it with -agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:${port}.`;
      const cause = error.message.replace(/^.*Exception: /, "");
      throw new Failure("run_failed", `No JVM takes a debugger on port ${port} (${cause}). ${hint}`);
    });
    if (!(await settlesWithin(attaching, 10_000)))
      throw new Failure("run_failed", `What listens on port ${port} does not answer a debugger.`);
    await attaching;
    this.begin();
    signal.addEventListener("abort", () => this.wake());
    while (this.link.isConnected && !signal.aborted) await this.change();
    signal.throwIfAborted();
  }

  async finish(): Promise<void> {
    clearTimeout(this.idle);
    await this.link.close();
  }

  /** Runs the work of one call. The idle timer does not run meanwhile. */
  async attend<T>(work: () => Promise<T>): Promise<T> {
    clearTimeout(this.idle);
    this.calls++;
    return work().finally(() => --this.calls === 0 && this.rest());
  }

  /** Waits until the JVM stops or ends, for at most `ms`. A deadlocked JVM is paused. */
  async wait(ms: number, signal: AbortSignal): Promise<void> {
    const { run } = this.context;
    for (const end = Date.now() + ms; run.isRunning && !this.stop && Date.now() < end; signal.throwIfAborted()) {
      const changed = Promise.race([this.change(), run.ended]);
      if (await settlesWithin(changed, Math.min(deadlockPollMs, end - Date.now()))) continue;
      if (this.link.isConnected && (await this.link.ask("deadlock", {}).catch(() => false))) await this.pause();
    }
  }

  async pause(): Promise<void> {
    while (!this.stop && this.context.run.isRunning) {
      if (this.link.isConnected && (await this.link.ask("pause", {})))
        return this.hold(await Stop.ofPause(this.context, this.link, this.expressions));
      // The JVM is still starting, or is at a breakpoint whose condition is being checked.
      await settlesWithin(this.change(), 50);
      await this.deciding;
    }
  }

  async resume(step?: {
    depth: "into" | "over" | "out";
    thread: string | undefined;
    isAnywhere: boolean;
  }): Promise<void> {
    if (!step && !this.stop) return;
    const thread = step && String((await this.requireStop().threadNamed(step.thread)).id);
    this.held = undefined;
    const resumed = step
      ? this.link.ask("step", { thread: thread!, depth: step.depth, anywhere: step.isAnywhere ? "yes" : undefined })
      : this.link.ask("continue", {});
    // The run may be over, and its debugger closed, before the answer comes.
    await resumed.catch((error: unknown) => {
      if (this.link.isConnected) throw error;
    });
  }

  requireStop(): Stop {
    if (this.stop) return this.stop;
    const { id, isRunning } = this.context.run;
    throw new Failure(
      "invalid_arguments",
      isRunning ? `${id} is running. Pause it, or wait for a breakpoint.` : `${id} has ended.`,
    );
  }

  private rest(): void {
    const { run } = this.context;
    const forgotten = new Failure("cancelled", `${run.id} was ended after ${this.idleSeconds} s without a call.`);
    if (run.isRunning) this.idle = setTimeout(() => run.stopping.abort(forgotten), this.idleSeconds * 1000).unref();
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiters.add(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiters) resolve();
    this.waiters.clear();
  }

  private hold(stop: Stop): void {
    this.held = stop;
    this.wake();
  }

  private handleEvent(event: DebuggerEvent): void {
    if (event.kind === "gone") this.wake();
    if (event.kind !== "stopped") return;
    this.context.run.jvm?.catchUp();
    this.deciding = this.decide(event).catch((error: unknown) => {
      if (this.link.isConnected) this.context.run.stopping.abort(asFailure(error));
    });
  }

  /** Checks the conditions of a stop. One that cannot be evaluated stops the JVM, and the answer says why. */
  private async decide(event: Stopped): Promise<void> {
    const stop = new Stop(this.context, this.link, this.expressions, event);
    for (const id of event.ids.filter((each) => this.breakpoints.all.has(each))) {
      const [code, breakpoint] = [this.breakpoints.conditionOf(id), this.breakpoints.all.get(id)!];
      const result =
        code === undefined
          ? { value: "true" }
          : await stop.evaluate({ code, isCondition: true }).catch((error: Error) => ({ threw: error.message }));
      if ("value" in result && result.value !== "true") continue;
      const threw = "threw" in result ? result.threw : event.threw;
      return this.hold(Object.assign(stop, { breakpoint, doubt: threw && `Its condition failed: ${threw}` }));
    }
    if (event.isStep) this.hold(stop);
    else await this.link.ask("continue", { keepsStep: "yes" });
  }
}
