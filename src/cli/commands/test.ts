import { asFailure, Failure } from "../../base/errors.js";
import type { WarningCode } from "../../base/warnings.js";
import { configOf, notice, type SettingFlags } from "../common/options.js";
import { onEndingSignal } from "../common/signals.js";
import { noteEnclosingBuild } from "../daemons/ask.js";
import { RemoteRun } from "../daemons/remote-run.js";
import { printReport, type Format } from "../reports/annotations.js";
import { brokenOff, writeJunit } from "../reports/junit.js";
import { annotationsOf, casesOf, type TestResults } from "../reports/test-results.js";

export interface TestOptions extends SettingFlags {
  root?: string;
  all?: boolean;
  failed?: boolean;
  base?: string;
  coverage?: boolean;
  mutate?: boolean;
  mutateIn?: string[];
  via?: string;
  junit?: string;
  format?: Format;
  timeout?: string;
}

/** Warnings that do not make a passing run unreliable. */
const harmless: WarningCode[] = ["nothing_tested", "records_failed"];

/** Exit code 0 promises that the tests ran and passed, so a run that could not start or finish exits with 2. */
export async function test(names: string[], options: TestOptions): Promise<void> {
  const { all, failed, base, coverage, via, junit, timeout, format = "text" } = options;
  const config = configOf(options.root, options);
  noteEnclosingBuild(config);
  const interruption = interruptionSignal();
  // If this process is killed, CI must not find an earlier run's report.
  writeJunit(junit, brokenOff(new Failure("cancelled", "The run did not end.")));
  const remote = new RemoteRun(config, interruption);
  const doubts = (): string[] =>
    [...remote.warnings].filter(({ code }) => !harmless.includes(code)).map(({ message }) => message);
  /** `unfinished` says why results are missing. The reports must include it, or they would look like a complete run. */
  const report = (results: TestResults, unfinished: Failure | undefined): void => {
    writeJunit(junit, [...casesOf(results), ...(unfinished ? brokenOff(unfinished) : [])]);
    if (format === "text") return;
    const reasons = [...doubts(), ...(unfinished ? [unfinished.message] : [])];
    printReport(format, { root: config.root, annotations: annotationsOf(results), doubts: reasons });
  };
  try {
    const tests = names.length > 0 ? names : undefined;
    const mutate = options.mutateIn ?? options.mutate;
    const args = { tests, all, failed, base, coverage, mutate, via, timeoutSeconds: timeout && Number(timeout) };
    const run = await remote.complete(args, junit !== undefined || format !== "text");
    const [heading, ...rest] = (await remote.text()).split("\n");
    // What the tests printed could hold commands for the CI server.
    if (format !== "text") console.error(heading);
    else console.log([heading!.replace("all=true", "--all"), ...rest].join("\n"));
    const isUnsettled = run.mutants?.untried || run.mutants?.undecided;
    const gap = isUnsettled ? "Some mutants have no result." : "Some tests were left out.";
    const leftOut = run.state === "incomplete" ? new Failure("run_failed", gap) : undefined;
    report(run, (interruption.reason as Failure | undefined) ?? leftOut);
    const hasPassed = run.state === "passed" && doubts().length === 0;
    const hasFailed = run.state === "failed" || Boolean(run.mutants?.survived.length);
    process.exitCode = interruption.aborted ? 2 : hasFailed ? 1 : hasPassed ? 0 : 2;
  } catch (error) {
    const failure = asFailure(error);
    if (!Array.isArray(failure.details.failures)) {
      writeJunit(junit, brokenOff(error));
      throw error;
    }
    notice(format === "github" ? failure.message.split("\n", 1)[0]! : failure.message);
    report(failure.details as unknown as TestResults, failure);
    process.exitCode = 2;
  }
}

/** Fires when the process is asked to end. */
function interruptionSignal(): AbortSignal {
  const interruption = new AbortController();
  onEndingSignal((signal) => interruption.abort(new Failure("cancelled", `The run was cancelled by ${signal}.`)), 2);
  return interruption.signal;
}
