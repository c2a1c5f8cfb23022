import { join } from "node:path";
import { asFailure, Failure } from "../../base/errors.js";
import type { RunContext } from "../context/observer.js";
import type { DebuggerEvent, Verbs, BreakpointRequest } from "../jvm/debug-facts.js";
import type { Debugger } from "../jvm/debugger.js";
import type { Jvm } from "../jvm/jvm.js";

/** Starts a debugger for each JVM of a run in turn. If a debugger fails, so does the run. */
export class DebuggerConnection {
  /** Whether there is a JVM to ask about. */
  isConnected = false;
  private current: Promise<Debugger> | undefined;
  private isUsed = false;

  /** `requests` gives the breakpoints to set before a JVM runs. */
  constructor(
    private readonly context: RunContext,
    private readonly requests: () => BreakpointRequest[],
    private readonly onEvent: (event: DebuggerEvent) => void,
  ) {}

  async ask<Verb extends keyof Verbs>(verb: Verb, fields: Verbs[Verb][0]): Promise<Verbs[Verb][1]> {
    this.current ??= this.context.programs.debugger((event) => this.handleEvent(event));
    return (await this.current).ask(verb, fields);
  }

  /**
   * Returns the JVM option that makes it connect to the debugger, which listens on loopback until the JVM has
   * connected.
   */
  async listen(): Promise<string> {
    if (this.isUsed) await this.close();
    this.isUsed = true;
    return `-agentlib:jdwp=transport=dt_socket,server=n,suspend=y,address=${await this.ask("listen", {})}`;
  }

  accept(jvm: Jvm): void {
    const own = this.current;
    this.connect(async (peer) => this.ask("accept", peer)).catch((error: unknown) => {
      if (jvm.isRunning && this.current === own) this.context.run.stopping.abort(asFailure(error));
    });
  }

  attach(port: number): Promise<void> {
    return this.connect((peer) => this.ask("attach", { ...peer, port: String(port) }));
  }

  async close(): Promise<void> {
    const { current } = this;
    [this.current, this.isConnected] = [undefined, false];
    await current?.then((each) => each.close(), asFailure);
  }

  private async connect(how: (peer: Verbs["accept"][0]) => Promise<unknown>): Promise<void> {
    const { code, runFolder, programs } = this.context;
    const file = [...code.classes.values()].map(({ path }) => join(runFolder.copy.base, path));
    await how({ class: [...code.classes.keys()], file, runner: await programs.runner() });
    this.isConnected = true;
    await Promise.all([...this.requests().map((request) => this.ask("break", request)), this.ask("continue", {})]);
  }

  private handleEvent(event: DebuggerEvent): void {
    const { run } = this.context;
    if (event.kind === "gone") this.isConnected = false;
    if (event.kind === "notice") run.notices.add("debugger", event.text);
    if (event.kind === "failed") run.stopping.abort(new Failure("run_failed", `The debugger failed: ${event.error}`));
    this.onEvent(event);
  }
}
