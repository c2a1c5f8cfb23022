import type { z } from "zod";
import { Failure } from "../../base/errors.js";
import { parseJson } from "../../base/json.js";
import { clip, some } from "../../base/words.js";
import type { Tool } from "./define.js";
import { rightForm } from "./examples.js";

export function validate(tool: Pick<Tool, "name" | "input">, given: unknown): unknown {
  const shape: Record<string, z.ZodType> = tool.input.shape;
  const args = Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null));
  const parse = (): z.ZodSafeParseResult<unknown> =>
    tool.input.safeParse(args, { error: ({ input }) => (input === undefined ? "required" : undefined) });
  let parsed = parse();
  while (parsed.error?.issues.filter((issue) => mended(args, issue)).length) parsed = parse();
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    issue.code === "unrecognized_keys" && issue.path.length === 0
      ? `unknown argument ${clip(some(issue.keys), 200)} (it takes ${Object.keys(shape).join(", ") || "none"})`
      : `${issue.path.join(".")}: ${issue.message}`,
  );
  throw new Failure("invalid_arguments", `${tool.name}: ${some(faults, 8)}${rightForm(tool.name)}`);
}

/**
 * Models write "3" for 3, null for nothing and lists as JSON text, at any depth, and some clients pass that on. True if
 * the issue was of that kind, and `args` has been changed.
 */
function mended(args: Record<string, unknown>, issue: z.core.$ZodIssue): boolean {
  let [holder, key]: [Record<PropertyKey, unknown>, PropertyKey] = [{ args }, "args"];
  for (const step of issue.path) {
    const value: unknown = holder[key];
    // One item counts as a list of it.
    if (typeof step === "number" && !Array.isArray(value)) continue;
    if (typeof value !== "object" || value === null) return false;
    [holder, key] = [value as Record<PropertyKey, unknown>, step];
  }
  const value = holder[key];
  if (value === null && !Array.isArray(holder)) return delete holder[key];
  const isMistyped = issue.code === "invalid_union" || (issue.code === "invalid_type" && issue.expected !== "string");
  const parsed = isMistyped && typeof value === "string" ? parseJson(value) : undefined;
  if (parsed === undefined || typeof parsed === "string") return false;
  holder[key] = parsed;
  return true;
}
