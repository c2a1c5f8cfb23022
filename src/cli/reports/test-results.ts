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
  mutants?: {
    survived: { path: string; line: number; change: string; tests: string[]; testCount: number }[];
    notReachedLines: { path: string; lines: number[] }[];
    undecided?: unknown[];
    untried?: number;
  };
}

export function annotationsOf(results: TestResults): Annotation[] {
  return [...failureAnnotations(results), ...mutantAnnotations(results)];
}

function mutantAnnotations({ mutants }: TestResults): Annotation[] {
  const survivors = (mutants?.survived ?? []).map(({ path, line, change, tests, testCount }) => {
    const more = testCount > tests.length ? ` and ${testCount - tests.length} more` : "";
    const message = `${change}, and no test failed. These ran over it: ${tests.join(", ")}${more}`;
    return { rule: "mutant-survived", severity: "error", title: "A mutant survived", message, path, start: { line } };
  });
  const notReached = (mutants?.notReachedLines ?? []).flatMap(({ path, lines }) =>
    lines.map((line) => {
      const message = "No test reaches a mutant on this line.";
      return { rule: "mutant-not-reached", severity: "warning", message, path, start: { line } };
    }),
  );
  return [...survivors, ...notReached];
}

/** A failure is placed at the innermost line of the project's own code, or else at its test. */
function failureAnnotations({ failures }: TestResults): Annotation[] {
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
function testCases({ results = [], failures }: TestResults): TestCase[] {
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

/** A survivor is a failed case, or the report would pass where the command fails. */
export function casesOf(results: TestResults): TestCase[] {
  const survivors = (results.mutants?.survived ?? []).map(({ path, line, change }): TestCase => {
    const problem = { kind: "failure", type: "mutant-survived", message: `${change}, and no test failed.` } as const;
    return { className: path, name: `line ${line}: ${change}`, ms: 0, problem };
  });
  return [...testCases(results), ...survivors];
}
