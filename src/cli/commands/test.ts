import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { warningsIn, type WarningFields } from "../../base/warnings.js";
import { ask, linkTo, noteEnclosingBuild } from "../daemons/ask.js";
import { configOf, notice, type SettingFlags } from "../options.js";
import { printReport, type Annotation, type Format } from "../reports/annotations.js";
import { brokenOff, writeJunit, type TestCase } from "../reports/junit.js";

export interface TestOptions extends SettingFlags {
  root?: string;
  all?: boolean;
  failed?: boolean;
  base?: string;
  coverage?: boolean;
  junit?: string;
  format?: Format;
  timeout?: string;
}

interface RunData extends WarningFields {
  runId: string;
  state: "passed" | "failed" | "running";
  failures: {
    symbol: string;
    label?: string;
    type: string;
    message: string;
    frames: { frame: string; path: string; line: number }[];
    output: string;
  }[];
  nextOffset: number | null;
  results?: { symbol: string; label?: string; className: string; outcome: string; ms: number }[];
}

/** Exit 0 is a promise that the tests ran and passed, so a run that could not start or finish makes it 2. */
export async function test(names: string[], options: TestOptions): Promise<void> {
  const { all, failed, base, coverage, junit, timeout, format = "text" } = options;
  const config = configOf(options.root, options);
  noteEnclosingBuild(config);
  const never = new AbortController().signal;
  const link = linkTo(config, "json", never);
  const call = async (args: object): Promise<RunData> => {
    const { structuredContent } = await ask(link, "java_test", args, never);
    const { error, warnings = [] } = structuredContent ?? {};
    if (error) throw new Failure(error.type, [...warnings, error.message].join("\n"));
    return structuredContent as RunData;
  };
  try {
    const tests = names.length > 0 ? names : undefined;
    let run = await call({ tests, all, failed, base, coverage, timeoutSeconds: timeout && Number(timeout) });
    const first = run;
    const { runId, warnings = [] } = first;
    for (const warning of warnings) notice(warning);
    for (const signal of ["SIGINT", "SIGTERM"])
      process.once(signal, () => void call({ runId, cancel: true }).finally(() => process.exit(2)));
    while (run.state === "running") run = await call({ runId });
    const { content } = await ask(
      linkTo(config, "text", never),
      "java_test",
      { runId, limit: limits.pageItems },
      never,
    );
    const text = content[0]!.text.replace(/^Warning: .*\n/gm, "").replace("all=true", "--all");
    // Other warnings tell of code that was left out or of a build that is out of date.
    const doubts = warningsIn(first).flatMap(({ code, message }) => (code === "nothing_tested" ? [] : message));
    const pageAt = (offset: number): Promise<RunData> =>
      call({ runId, each: offset === 0, offset, limit: limits.pageItems });
    const whole = junit || format !== "text" ? await wholeRun(pageAt) : run;
    if (junit) writeJunit(junit, casesOf(whole));
    if (format === "text") console.log(text);
    else {
      // What the tests printed could hold commands for the CI server.
      console.error(text.split("\n", 1)[0]);
      printReport(format, { root: config.root, annotations: whole.failures.map(annotationOf), doubts });
    }
    process.exitCode = run.state === "failed" ? 1 : doubts.length > 0 ? 2 : 0;
  } catch (error) {
    writeJunit(junit, brokenOff(error));
    throw error;
  }
}

async function wholeRun(pageAt: (offset: number) => Promise<RunData>): Promise<RunData> {
  const run = await pageAt(0);
  for (let offset = run.nextOffset; offset !== null;) {
    const page = await pageAt(offset);
    run.failures.push(...page.failures);
    offset = page.nextOffset;
  }
  return run;
}

/** It stands at the innermost line of the project's own code. */
function annotationOf({ symbol, label, type, message, frames }: RunData["failures"][number]): Annotation {
  const lines = [message || type, ...frames.map(({ frame }) => frame)];
  const [top] = frames;
  const title = [symbol, label].filter(Boolean).join(" ");
  return {
    rule: "test-failure",
    severity: "error",
    title,
    message: lines.join("\n"),
    path: top?.path,
    start: top && { line: top.line },
  };
}

function casesOf({ results = [], ...run }: RunData): TestCase[] {
  const failures = [...run.failures];
  return results.map(({ symbol, label, className, outcome, ms }) => {
    const fault = outcome === "failed" ? failures.shift() : undefined;
    const name = [symbol.replace(/^[^#]*#/, "").replace(/\(\)$/, ""), label].filter(Boolean).join(" ");
    const details = fault?.frames.map(({ frame }) => `\t${frame}`).join("\n");
    return {
      className,
      name,
      ms,
      isSkipped: outcome === "skipped",
      problem: fault && { ...fault, kind: "failure", details },
    };
  });
}
