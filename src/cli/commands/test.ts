import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { asFailure, Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { ask, noteEnclosingBuild } from "../daemons/ask.js";
import { Link } from "../daemons/link.js";
import { junitReport, type TestCase } from "../junit-report.js";
import { configOf, notice, type SettingFlags } from "../options.js";

export interface TestOptions extends SettingFlags {
  root?: string;
  all?: boolean;
  failed?: boolean;
  base?: string;
  coverage?: boolean;
  junit?: string;
  timeout?: string;
}

interface RunData {
  runId: string;
  state: "passed" | "failed" | "running";
  failures: { type: string; message: string; frames: { frame: string }[]; output: string }[];
  nextOffset: number | null;
  results?: { symbol: string; label?: string; className: string; outcome: string; ms: number }[];
  warnings?: string[];
}

/** Exit 0 is a promise that the tests ran and passed, so a run that could not start or finish makes it 2. */
export async function test(names: string[], options: TestOptions): Promise<void> {
  const { all, failed, base, coverage, junit, timeout } = options;
  const config = configOf(options.root, options);
  noteEnclosingBuild(config);
  const never = new AbortController().signal;
  const link = new Link(config, "json", never);
  const call = async (args: object): Promise<RunData> => {
    const { structuredContent } = await ask(link, "java_test", args, never);
    const { error, warnings = [] } = structuredContent ?? {};
    if (error) throw new Failure(error.type, [...warnings, error.message].join("\n"));
    return structuredContent as RunData;
  };
  const report = (cases: TestCase[]): void => {
    mkdirSync(dirname(junit!), { recursive: true });
    writeFileSync(junit!, junitReport(cases));
  };
  try {
    const tests = names.length > 0 ? names : undefined;
    let run = await call({ tests, all, failed, base, coverage, timeoutSeconds: timeout && Number(timeout) });
    const { runId, warnings = [] } = run;
    for (const warning of warnings) notice(warning);
    for (const signal of ["SIGINT", "SIGTERM"])
      process.once(signal, () => void call({ runId, cancel: true }).finally(() => process.exit(2)));
    while (run.state === "running") run = await call({ runId });
    const { content } = await ask(
      new Link(config, "text", never),
      "java_test",
      { runId, limit: limits.pageItems },
      never,
    );
    console.log(content[0]!.text.replace(/^Warning: .*\n/gm, "").replace("all=true", "--all"));
    if (junit) report(await casesOf((offset) => call({ runId, each: offset === 0, offset, limit: limits.pageItems })));
    // Other warnings tell of code that was left out or of a build that is out of date.
    const isUnsure = warnings.some((warning) => warning !== "Nothing was tested.");
    process.exitCode = run.state === "failed" ? 1 : isUnsure ? 2 : 0;
  } catch (error) {
    const { type, message } = asFailure(error);
    // CI must not find an earlier run's report.
    if (junit) report([{ className: "java-lsp-mcp", name: "run", ms: 0, problem: { kind: "error", type, message } }]);
    throw error;
  }
}

async function casesOf(pageAt: (offset: number) => Promise<RunData>): Promise<TestCase[]> {
  const { results = [], failures, nextOffset } = await pageAt(0);
  for (let offset = nextOffset; offset !== null;) {
    const page = await pageAt(offset);
    failures.push(...page.failures);
    offset = page.nextOffset;
  }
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
