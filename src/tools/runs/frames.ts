import { posix } from "node:path";
import { z } from "zod";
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

/** Of each kind at most `most`. */
export function variableLines(variables: Partial<Variables>, most = 12): string[] {
  return (["arguments", "locals", "fields"] as const).flatMap((kind) => {
    const pairs = Object.entries(variables[kind] ?? {}).map(([name, value]) => `${name}=${value}`);
    return pairs.length > 0 ? `  ${kind}: ${some(pairs, most)}` : [];
  });
}

/** `told` has the paths that the page has printed already. Those go by their file's name. */
export function frameLines(frames: SourceFrame[], told: Set<string>): string[] {
  return frames.flatMap((frame) => {
    const name = told.has(frame.path) ? posix.basename(frame.path) : frame.path;
    told.add(frame.path);
    return [`${name}:${frame.line} ${frame.code}`, ...variableLines(frame)];
  });
}
