import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { groupBy } from "../../base/collections.js";
import { asFailure } from "../../base/errors.js";
import { productName } from "../../base/package.js";
import { escapeXml } from "../../base/xml.js";

export interface TestCase {
  className: string;
  name: string;
  ms: number;
  isSkipped?: boolean;
  /** The kind `error` is for a run that ended early. */
  problem?: { kind: "failure" | "error"; type: string; message: string; details?: string; output?: string };
}

/** XML 1.0 has no way to write most control characters. */
function escaped(text: string): string {
  return escapeXml(text.replace(/(?![\t\n\r])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD"));
}

function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escaped(String(value)).replaceAll("\n", "&#10;")}"`,
  );
  return `<${name}${pairs.join("")}${content ? `>${content}</${name}>` : "/>"}`;
}

function totals(cases: TestCase[]): Record<string, number> {
  return {
    tests: cases.length,
    failures: cases.filter(({ problem }) => problem?.kind === "failure").length,
    errors: cases.filter(({ problem }) => problem?.kind === "error").length,
    skipped: cases.filter(({ isSkipped }) => isSkipped).length,
    time: cases.reduce((sum, { ms }) => sum + ms, 0) / 1000,
  };
}

function caseXml({ className, name, ms, isSkipped, problem }: TestCase): string {
  const { kind, type = "", message = "", details = "", output } = problem ?? {};
  const parts = [
    isSkipped ? element("skipped", {}) : "",
    kind ? element(kind, { type, message }, escaped(`${message}\n${details}`)) : "",
    output ? element("system-out", {}, escaped(output)) : "",
  ];
  return element("testcase", { classname: className, name, time: ms / 1000 }, parts.join(""));
}

/** The XML that CI servers read, with a suite for each class. */
export function junitReport(cases: TestCase[]): string {
  const suites = [...groupBy(cases, ({ className }) => className)].map(([name, own]) =>
    element("testsuite", { name, ...totals(own) }, `\n${own.map(caseXml).join("\n")}\n`),
  );
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals(cases), `\n${suites.join("\n")}\n`)}\n`;
}

export function writeJunit(file: string | undefined, cases: TestCase[]): void {
  if (file === undefined) return;
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, junitReport(cases));
}

/** The test case to report for a run that ended early. Without a new report, CI would find an earlier run's. */
export function brokenOff(error: unknown): TestCase[] {
  const { type, message } = asFailure(error);
  return [{ className: productName, name: "run", ms: 0, problem: { kind: "error", type, message } }];
}
