import type { Annotation } from "./annotations.js";
import type { TestCase } from "./junit.js";

/** What reports need of java_test's JSON. */
export interface TestResults {
  failures: {
    symbol: string;
    label?: string;
    type: string;
    message: string;
    frames: { frame: string; path: string; line: number }[];
    output: string;
    /** Where the test is declared. */
    path?: string;
    line?: number;
  }[];
  results?: { symbol: string; label?: string; className: string; outcome: string; ms: number }[];
}

/** A failure is placed at the innermost line of the project's own code, or else at its test. */
export function annotationsOf({ failures }: TestResults): Annotation[] {
  return failures.map((failure) => {
    const { symbol, label, type, message, frames } = failure;
    const { path, line } = frames[0] ?? failure;
    return {
      rule: "test-failure",
      severity: "error",
      title: [symbol, label].filter(Boolean).join(" "),
      message: [message || type, ...frames.map(({ frame }) => frame)].join("\n"),
      path,
      start: line ? { line } : undefined,
    };
  });
}

/** The failures are in the order of the results. An error's details may hold only the first of them. */
export function casesOf({ results = [], failures }: TestResults): TestCase[] {
  const left = [...failures];
  const unlisted = { type: "failed", message: "The test failed.", frames: [], output: "" };
  return results.map(({ symbol, label, className, outcome, ms }) => {
    const fault = outcome === "failed" ? (left.shift() ?? unlisted) : undefined;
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
