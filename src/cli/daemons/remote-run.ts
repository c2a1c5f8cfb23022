// Follows one run of java_test. The call that starts it does not wait, so that the run's id is known as soon as there is
// a run. Later calls wait for its end, or cancel it, and then fetch the results.
import type { Config } from "../../base/config.js";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { warningLine, Warnings, warningsIn } from "../../base/warnings.js";
import { notice } from "../common/options.js";
import type { TestResults } from "../reports/test-results.js";
import { ask, linkTo } from "./ask.js";
import type { Link } from "./link.js";

export interface RunData extends TestResults {
  runId: string;
  state: "passed" | "failed" | "incomplete" | "running";
  nextOffset: number | null;
}

/** After an interruption, how long the first answer may still take. It may be on its way with the id to cancel. */
const graceMs = 1000;

export class RemoteRun {
  /** The warnings of all answers so far. Each is printed when it first appears. */
  readonly warnings = new Warnings();
  private readonly links: Record<"json" | "text", Link>;
  /** The arguments that name the run. A cancelled run gives its results only to a call with `cancel`. */
  private readonly handle: { runId?: string; cancel?: true } = {};

  constructor(
    config: Config,
    private readonly interruption: AbortSignal,
  ) {
    this.links = { json: linkTo(config, "json"), text: linkTo(config, "text") };
  }

  /** Starts the run and resolves when it has ended. With `whole`, the answer holds every result and failure. */
  async complete(args: object, whole: boolean): Promise<RunData> {
    const { interruption, handle } = this;
    const page = whole ? { each: true, limit: limits.pageItems } : {};
    const starting = new AbortController();
    const giveUp = (): void => starting.abort(new Failure("cancelled", "Cancelled before any test ran."));
    interruption.addEventListener("abort", () => setTimeout(giveUp, graceMs).unref());
    let run = await this.data({ ...args, ...page, waitSeconds: 0 }, starting.signal);
    handle.runId = run.runId;
    try {
      while (run.state === "running") run = await this.data(page, interruption);
    } catch (error) {
      if (error !== interruption.reason) throw error;
      handle.cancel = true;
      run = await this.data(page);
    }
    for (let offset = whole ? run.nextOffset : null; offset !== null;) {
      const { failures, nextOffset } = await this.data({ offset, limit: limits.pageItems });
      run.failures.push(...failures);
      offset = nextOffset;
    }
    return run;
  }

  /** The text of the ended run, without the warnings at its head that are already printed. */
  async text(): Promise<string> {
    const args = { ...this.handle, limit: limits.pageItems };
    const { content, isError } = await ask(this.links.text, "java_test", args, new AbortController().signal);
    let { text } = content[0]!;
    if (isError) throw new Failure("run_failed", text);
    const lines = [...this.warnings].map((warning) => `${warningLine(warning)}\n`);
    for (let head; (head = lines.find((line) => text.startsWith(line)));) text = text.slice(head.length);
    return text;
  }

  private async data(args: object, signal = new AbortController().signal): Promise<RunData> {
    const { structuredContent = {} } = await ask(this.links.json, "java_test", { ...this.handle, ...args }, signal);
    const fresh = warningsIn(structuredContent).filter((warning) => !this.warnings.has(warning));
    if (structuredContent.error) {
      const { type, message, ...details } = structuredContent.error;
      throw new Failure(type, [...fresh.map((warning) => warning.message), message].join("\n"), details);
    }
    this.warnings.addAll(fresh);
    for (const { message } of fresh) notice(message);
    return structuredContent as RunData;
  }
}
