import { z } from "zod";
import { Failure } from "../../base/errors.js";
import { clip, some } from "../../base/words.js";
import type { Tool } from "./define.js";

export function validate(tool: Tool, given: unknown): unknown {
  const shape: Record<string, z.ZodType> = tool.input.shape;
  const args = Object.entries(given ?? {})
    .filter(([, value]) => value !== null)
    .map(([key, value]): [string, unknown] => [key, Object.hasOwn(shape, key) ? typed(value, shape[key]!) : value]);
  const parsed = tool.input.safeParse(Object.fromEntries(args), {
    error: ({ input }) => (input === undefined ? "required" : undefined),
  });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) =>
    issue.code === "unrecognized_keys" && issue.path.length === 0
      ? `unknown argument ${clip(some(issue.keys), 200)} (it takes ${Object.keys(shape).join(", ") || "none"})`
      : `${issue.path.join(".")}: ${issue.message}`,
  );
  throw new Failure("invalid_arguments", `${tool.name}: ${some(faults, 8)}`);
}

/** Models write "3" for 3, and lists as JSON text, and some clients pass that on. */
function typed(value: unknown, schema: z.ZodType): unknown {
  if (typeof value !== "string" || schema.safeParse(value).success) return value;
  try {
    const parsed: unknown = JSON.parse(value);
    return schema instanceof z.ZodString || (schema instanceof z.ZodOptional && schema.unwrap() instanceof z.ZodString)
      ? value
      : parsed;
  } catch {
    return value;
  }
}
