import { settlesWithin } from "../../base/abort.js";
import { Failure } from "../../base/errors.js";
import { clip } from "../../base/words.js";
import type { MainRequest, RunEvent, TestRequest } from "../jvm/facts.js";
import type { Jvm } from "../jvm/jvm.js";
import { framesText, type FailureFormatter } from "./failure-formatter.js";
import type { Observer } from "./observer.js";
import { symbolOfTest, type Run } from "./run.js";

type Last<Kind> = Extract<RunEvent, { kind: Kind }> | undefined;

/** The error for a run that did not come to its end, with the counts so far. */
export function brokenOff(
  run: Run,
  faults: FailureFormatter,
  type: "timeout" | "run_failed",
  cause: string,
  lines: string[],
  output = "",
): Failure {
  const printed = faults.ending(output);
  const counts = `Before that, ${run.count("passed")} passed and ${run.count("failed")} failed.`;
  const all = [...lines, ...(printed ? ["Output:", printed] : []), ...(run.results.length > 0 ? [counts] : [])];
  return new Failure(type, all.join("\n"), { cause, runId: run.id });
}

/** One request to one JVM, watched until it is answered, the JVM ends, the time is up or the run is cancelled. */
export class JvmExchange {
  private readonly last = new Map<string, RunEvent>();
  private wake: () => void = () => undefined;

  constructor(
    private readonly run: Run,
    private readonly jvm: Jvm,
    private readonly faults: FailureFormatter,
    private readonly observers: Observer[],
  ) {}

  /** Resolves with the event that ends it, or with the exit code of a program. Every other end is thrown. */
  async ask(
    request: TestRequest | MainRequest,
    changed: string[],
    onEvent: (event: RunEvent) => void,
  ): Promise<"done" | "stale" | number> {
    const { run, jvm, last } = this;
    const { signal } = run.stopping;
    const woken = (): Promise<undefined> => new Promise((resolve) => (this.wake = () => resolve(undefined)));
    const answered = woken();
    signal.addEventListener("abort", this.wake);
    run.startClock();
    run.jvm = jvm;
    for (const each of this.observers) each.started?.(jvm);
    jvm.ask(request, changed, (event) => {
      last.set(event.kind, event);
      onEvent(event);
      for (const each of this.observers) each.onEvent?.(event);
      if (["done", "stale", "fatal", "threads", "deadlock"].includes(event.kind)) this.wake();
    });
    const how = signal.aborted ? undefined : await Promise.race([answered, jvm.ended]);
    signal.removeEventListener("abort", this.wake);
    if (signal.aborted) {
      const reason = signal.reason as Failure;
      if (reason.type === "timeout") {
        const dumped = woken();
        jvm.dumpThreads();
        await settlesWithin(Promise.race([dumped, jvm.ended]), 5000);
      }
      await jvm.stop();
      throw reason.type === "timeout" ? this.hang(reason) : reason;
    }
    if (last.has("done")) return "done";
    if (last.has("stale")) return "stale";
    if ("main" in request && typeof how === "number" && !last.has("fatal") && last.has("began")) return how;
    await jvm.stop();
    const deadlock = last.get("deadlock") as Last<"threads" | "deadlock">;
    if (!deadlock) throw this.breakdown(how);
    const lines = [`There is a deadlock${this.place}.`, ...this.faults.threadsText(deadlock.threads)];
    throw this.failure("timeout", "deadlock", lines, deadlock.output || jvm.output.text);
  }

  private get place(): string {
    const { current } = this.run;
    return current ? ` in ${symbolOfTest(current)}` : "";
  }

  private failure(type: "timeout" | "run_failed", cause: string, lines: string[], output = ""): Failure {
    return brokenOff(this.run, this.faults, type, cause, lines, output);
  }

  private hang({ message }: Failure): Failure {
    const { threads, output } = (this.last.get("threads") as Last<"threads" | "deadlock">) ?? {};
    const dump = threads ? this.faults.threadsText(threads) : ["The JVM did not answer for its threads."];
    return this.failure("timeout", "hang", [`${message}${this.place}.`, ...dump], output || this.jvm.output.text);
  }

  private breakdown(how: number | string | undefined): Failure {
    const { faults, place, last } = this;
    const [fatal, exit] = [last.get("fatal") as Last<"fatal" | "uncaught">, last.get("exit") as Last<"exit">];
    const printed = this.jvm.output.text;
    if (fatal) {
      const { message, frames, type } = faults.of(fatal.error);
      const [cause, lead] = type.endsWith("OutOfMemoryError")
        ? ["out_of_memory", "Out of memory"]
        : ["error", "The run broke off"];
      return this.failure("run_failed", cause, [`${lead}${place}: ${message}`, ...framesText(frames)], fatal.output);
    }
    if (exit) {
      const lines = [
        `System.exit(${how}) was called${place}.`,
        ...framesText(faults.code.framesOf(exit.frames).slice(0, 6)),
      ];
      return this.failure("run_failed", "exit", lines, exit.output);
    }
    const ending = typeof how === "number" ? `exit code ${how}` : how;
    if (!last.has("began"))
      return this.failure("run_failed", "start", [
        `The JVM did not start (${ending}): ${clip(faults.translate(printed).trim(), 1000)}`,
      ]);
    if (printed.includes("OutOfMemoryError"))
      return this.failure("run_failed", "out_of_memory", [`Out of memory${place}.`], printed);
    const report = /^#\s+((SIG|EXCEPTION_|Internal Error).*)/m.exec(printed)?.[1];
    const line = report
      ? `The JVM crashed${place}: ${report} ${/^# Problematic frame:\s+# (.*)/m.exec(printed)?.[1] ?? ""}`
      : `The JVM ended${place} (${ending}): it was halted or killed.`;
    return this.failure("run_failed", "crash", [line], report ? "" : printed);
  }
}
