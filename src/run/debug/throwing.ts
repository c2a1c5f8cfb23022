import { limits } from "../../base/limits.js";
import type { Observer, RunContext } from "../context/observer.js";
import { symbolOfTest } from "../context/run.js";
import type { DebuggerEvent, BreakpointRequest } from "../jvm/debug-facts.js";
import type { Jvm } from "../jvm/jvm.js";
import { DebuggerConnection } from "./link.js";

/** Keeps the variables of the project's frames at throws: those that fail a test or a program, and those of some types. */
export class Throwing implements Observer {
  private readonly link: DebuggerConnection;
  private readonly left: number[];

  /** `types` are binary names. */
  constructor(
    private readonly context: RunContext,
    types: string[],
  ) {
    this.left = types.map(() => limits.namedThrows);
    const named = (): BreakpointRequest[] =>
      types.map((type, id): BreakpointRequest => ({
        id: `${id}`,
        on: "exception",
        class: [type],
        limit: `${this.left[id]}`,
      }));
    const requests = (): BreakpointRequest[] => [
      { id: "all", on: "exception", class: [] },
      ...named().filter(({ limit }) => limit !== "0"),
    ];
    this.link = new DebuggerConnection(context, requests, (event) => this.handleEvent(event));
  }

  async next(): Promise<{ options: string[] }> {
    return { options: [await this.link.listen()] };
  }

  started(jvm: Jvm): void {
    this.link.accept(jvm);
  }

  finish(): Promise<void> {
    return this.link.close();
  }

  private handleEvent(event: DebuggerEvent): void {
    if (event.kind !== "thrown") return;
    const { run, faults } = this.context;
    this.left[Number(event.id)]!--;
    run.jvm?.catchUp();
    const test = run.current && symbolOfTest(run.current);
    run.throws.push({
      exception: faults.translate(event.exception),
      thread: event.thread,
      test,
      frames: faults.stateOf(event.frames),
    });
  }
}
