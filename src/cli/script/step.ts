import { setTimeout as delay } from "node:timers/promises";
import type { ErrorType } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import type { WarningFields } from "../../base/warnings.js";
import type { ListedTool } from "../../tools/catalog.js";
import type { TestCase } from "../reports/junit.js";
import { mismatchesWithin } from "./expectation.js";
import type { ScriptStep } from "./file.js";
import { filled, valueAt } from "./values.js";

export type StepData = Record<string, unknown> & WarningFields & { error?: { type: ErrorType; message: string } };
export type Ask = (tool: string, args: object) => Promise<StepData>;

/** These failures say something about the project's code. Any other failure means that the call got no answer. */
const findings: ErrorType[] = [
  "symbol_not_found",
  "ambiguous_symbol",
  "file_not_found",
  "would_break_build",
  "refused",
  "does_not_compile",
];

const longestComparisonMs = 30_000;

/**
 * Makes a step's call, compares the result with the expectation, and adds what the step saves to `values`. `endsAt` is
 * the time by which the script must be over.
 */
export async function takeStep(
  step: ScriptStep,
  tool: ListedTool,
  values: Map<string, unknown>,
  ask: Ask,
  endsAt: number,
): Promise<TestCase["problem"]> {
  const expected = filled(step.expect, values) as StepData;
  const data = await wholeResult(step, tool, filled(step.arguments, values) as StepData, ask);
  const { error, warnings = [] } = data;
  if (error && !("error" in expected) && expected.status !== "error")
    return {
      kind: findings.includes(error.type) ? "failure" : "error",
      type: error.type,
      message: `${error.type}: ${error.message}`,
    };
  const faults = mismatchesWithin(Math.min(endsAt - Date.now(), longestComparisonMs), expected, data);
  if (!faults) {
    const message = "The time ran out while the result was compared. A $matches with nested repetition can cause that.";
    return { kind: "error", type: "timeout", message };
  }
  for (const [name, path] of faults.length === 0 ? Object.entries(step.save) : []) {
    const value = valueAt(data, path);
    if (value === undefined) faults.push(`${path}: there is nothing to save as ${name}`);
    else values.set(name, value);
  }
  const details = warnings.map((warning) => `Warning: ${warning}`).join("\n");
  if (faults.length > 0) {
    const kind = error && !findings.includes(error.type) ? "error" : "failure";
    const found = Array.isArray(data.items) && !("items" in expected) ? data.items.slice(0, 10).map(itemLine) : [];
    return { kind, type: "expectation", message: faults.join("\n"), details: [...found, details].join("\n").trim() };
  }
  if (warnings.length === 0 || step.allowWarnings || "warnings" in expected || "warningCodes" in expected)
    return undefined;
  return { kind: "error", type: "incomplete", message: "It holds, but the answer may be incomplete.", details };
}

function itemLine(item: unknown): string {
  const [path, line, ...said] = ["path", "range.start.line", "message", "code", "symbol"].map((each) =>
    valueAt(item, each),
  );
  return typeof path === "string"
    ? [[path, line].filter(Boolean).join(":"), said.find(Boolean)].join(" ")
    : JSON.stringify(item);
}

/**
 * Calls the tool until the result is final: the project has loaded, a run has ended, and a list has all of its pages.
 */
async function wholeResult(step: ScriptStep, tool: ListedTool, args: StepData, ask: Ask): Promise<StepData> {
  const takes = (key: string): boolean => key in (tool.inputSchema.properties ?? {}) && !(key in args);
  let data = await ask(tool.name, args);
  if (tool.annotations.readOnlyHint && data.warningCodes?.includes("still_loading")) {
    while ((await ask("java_status", {})).state === "starting") await delay(200);
    data = await ask(tool.name, args);
  }
  while (data.state === "running" && ["java_test", "java_run"].includes(tool.name) && takes("waitSeconds"))
    data = await ask(tool.name, { runId: data.runId });
  const wantsItems = JSON.stringify([step.expect, step.save]).includes('"items') && takes("offset") && takes("limit");
  while (wantsItems && Array.isArray(data.items) && typeof data.nextOffset === "number") {
    const next = await ask(tool.name, { ...args, offset: data.nextOffset, limit: limits.pageItems });
    if (next.error) return next;
    const items = [...(data.items as unknown[]), ...(next.items as unknown[])];
    data = { ...data, items, hasMore: next.hasMore, nextOffset: next.nextOffset };
  }
  return data;
}
