import { limits } from "../../base/limits.js";
import type { Observer, RunContext } from "../context/observer.js";
import { symbolOfTest } from "../context/run.js";
import type { News, Wish } from "../jvm/debug-facts.js";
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
    const named = (): Wish[] =>
      types.map((type, id): Wish => ({ id: `${id}`, on: "exception", class: [type], limit: `${this.left[id]}` }));
    const wishes = (): Wish[] => [
      { id: "all", on: "exception", class: [] },
      ...named().filter(({ limit }) => limit !== "0"),
    ];
    this.link = new DebuggerConnection(context, wishes, (news) => this.hear(news));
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

  private hear(news: News): void {
    if (news.kind !== "thrown") return;
    const { run, faults } = this.context;
    this.left[Number(news.id)]!--;
    run.jvm?.catchUp();
    const test = run.current && symbolOfTest(run.current);
    run.throws.push({
      exception: faults.translate(news.exception),
      thread: news.thread,
      test,
      frames: faults.stateOf(news.frames),
    });
  }
}
