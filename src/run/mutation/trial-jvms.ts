import type { RunEvent, TestName, TrialRequest } from "../jvm/facts.js";
import { Jvm, type JvmCommand } from "../jvm/jvm.js";
import type { RunFolder } from "../jvm/run-folders.js";

/** How one run of tests went, with or without a mutant. */
export interface Trial {
  /** `looped` is a loop that the runner's guard ended, and `hung` any other lack of progress. */
  ending: "passed" | "failed" | "looped" | "hung" | "crashed";
  /** The tests and classes that started, up to the first failure. */
  started: TestName[];
  wasMutantRun: boolean;
  /** No test had run in the JVM before. */
  isFirst: boolean;
  /** The longest time without an event. */
  longestMs: number;
}

/** How long a JVM may take to start. That is no sign of a mutant, so it is generous. */
const startMs = 120_000;

/** The JVMs that run one launch's trials, one at a time. The next starts ahead once they turn out not to last. */
export class TrialJvms {
  private current: Jvm | undefined;
  private isUsed = false;
  private isSpent = false;
  private next: Jvm | undefined;

  constructor(
    private readonly command: JvmCommand,
    private readonly runFolder: RunFolder,
    private readonly signal: AbortSignal,
  ) {}

  /** Takes over the JVM of an earlier run, in which the frameworks' code is compiled already, or else starts one. */
  warmUp(): void {
    this.current = this.runFolder.takeTrialJvm(this.command);
    this.isUsed = this.current !== undefined;
    if (!this.current) this.startAhead();
  }

  keepForNextRun(idleMs: number): void {
    if (!this.current?.isRunning || this.isSpent) return;
    this.runFolder.keepTrialJvm(this.current, idleMs);
    this.current = undefined;
  }

  /**
   * `place` is `new` for a JVM in which no test has run, `clean` for one in which tests have left nothing behind, and
   * `same` for that of the last trial if it still runs. The trial is hung after `hangMs` without an event.
   */
  async run(request: TrialRequest, place: "new" | "clean" | "same", hangMs: number): Promise<Trial> {
    this.signal.throwIfAborted();
    const isFit = place === "same" || (place === "clean" && !this.isSpent);
    if (!this.current?.isRunning || !isFit) await this.replace();
    const jvm = this.current!;
    const trial: Trial = { ending: "passed", started: [], wasMutantRun: false, isFirst: !this.isUsed, longestMs: 0 };
    this.isUsed = true;
    let end!: (how: "tried" | "hung" | "crashed") => void;
    const over = new Promise<Parameters<typeof end>[0]>((resolve) => (end = resolve));
    let [timer, since] = [setTimeout(() => end("crashed"), startMs), performance.now()];
    const onSilence = (): void => {
      const last = since;
      // The daemon itself may have been too busy to look.
      jvm.catchUp();
      if (since === last) end("hung");
    };
    const onEvent = (event: RunEvent): void => {
      if (event.kind !== "began") trial.longestMs = Math.max(trial.longestMs, performance.now() - since);
      clearTimeout(timer);
      [timer, since] = [setTimeout(onSilence, hangMs), performance.now()];
      this.note(trial, event);
      if (event.kind === "tried") end("tried");
    };
    const onAbort = (): void => end("crashed");
    this.signal.addEventListener("abort", onAbort);
    jvm.ask(request, [], onEvent);
    const how = await Promise.race([over, jvm.ended.then(() => "crashed" as const)]);
    this.signal.removeEventListener("abort", onAbort);
    if (how !== "tried") await jvm.stop();
    clearTimeout(timer);
    this.signal.throwIfAborted();
    if (how !== "tried" && trial.ending === "passed") trial.ending = how;
    return trial;
  }

  /** Ends the JVM of the last trial, with whatever its tests have left running. */
  async retire(): Promise<void> {
    await this.current?.stop();
    this.current = undefined;
  }

  async stop(): Promise<void> {
    this.next?.kill();
    await Promise.all([this.retire(), this.next?.ended]);
    this.next = undefined;
  }

  private startAhead(): void {
    this.next ??= new Jvm(this.command, this.runFolder.work);
  }

  private note(trial: Trial, event: RunEvent): void {
    if (event.kind === "tried") {
      trial.wasMutantRun = event.wasMutantRun;
      if (event.error !== undefined && trial.ending === "passed") trial.ending = "crashed";
      if (event.hasLooped) trial.ending = "looped";
      this.isSpent ||= event.isSpent || event.error !== undefined;
    } else if (trial.ending === "passed" && (event.kind === "started" || event.kind === "ended")) {
      trial.started.push({ owner: event.owner, type: event.type, method: event.method });
      if (event.kind === "ended" && event.outcome === "failed") trial.ending = "failed";
    }
  }

  private async replace(): Promise<void> {
    const { isUsed } = this;
    await this.retire();
    this.startAhead();
    [this.current, this.next, this.isSpent] = [this.next, undefined, false];
    this.isUsed = false;
    if (isUsed) this.startAhead();
  }
}
