import { posix } from "node:path";
import * as z from "zod";
import { some } from "../../base/words.js";
import type { SourceFrame, Variables } from "../../run/context/findings.js";

const values = z.record(z.string(), z.string()).optional();

export const variablesShape = { arguments: values, locals: values, fields: values };

export const frameShape = z.object({
  frame: z.string(),
  path: z.string(),
  line: z.number(),
  code: z.string(),
  ...variablesShape,
});

export function indented(text: string): string {
  return text.replace(/\n\s*\n/g, "\n").replace(/^/gm, "  ");
}

/** One line each for arguments, locals and fields, with at most `most` variables on it. */
export function variableLines(variables: Partial<Variables>, most = 12): string[] {
  return (["arguments", "locals", "fields"] as const).flatMap((kind) => {
    const pairs = Object.entries(variables[kind] ?? {}).map(([name, value]) => `${name}=${value}`);
    return pairs.length > 0 ? `  ${kind}: ${some(pairs, most)}` : [];
  });
}

/** `told` holds the paths that the page has printed already. For those, only the file's name is printed. */
export function frameLines(frames: SourceFrame[], told: Set<string>): string[] {
  return frames.flatMap((frame) => {
    const name = told.has(frame.path) ? posix.basename(frame.path) : frame.path;
    told.add(frame.path);
    return [`${name}:${frame.line} ${frame.code}`, ...variableLines(frame)];
  });
}
