import * as z from "zod";
import { limits } from "../../base/limits.js";
import type { Pointer } from "../../java/symbols/locate.js";
import type { ToolArguments } from "./define.js";

/** `tools/list` leaves out this bound and the length of texts, which would only cost tokens. */
export const unbounded = 1_000_000_000;

export const text = z.string().min(1).max(limits.argumentLength);
export const ordinal = z.int().min(1).max(unbounded);

/** One item counts as a list of it. Text that looks like a JSON list is left for `validate` to parse. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodPreprocess<z.ZodArray<Item>> {
  const isLone = (given: unknown): boolean =>
    typeof given === "string" ? !/^\s*[[{]/.test(given) : typeof given === "object" && !Array.isArray(given);
  return z.preprocess((given) => (isLone(given) ? [given] : given), z.array(item));
}

/** The arguments that point at a symbol. The server's instructions explain them in full. */
export const target = {
  symbol: text.optional().describe("Like Order or Order#add(Item, int). Or give file, line and name"),
  frame: text.optional().describe("Or a stack trace's line"),
  file: text.optional(),
  line: ordinal.optional(),
  character: ordinal.optional(),
  name: text.optional().describe("Identifier on that line"),
};

export const paging = {
  offset: z.int().min(0).max(unbounded).optional(),
  limit: z.int().min(1).max(limits.pageItems).optional(),
};

export type Paging = ToolArguments<typeof paging>;

/** Converts lines and characters from the one-based numbers of callers to the zero-based ones that are used inside. */
export function pointerOf({ symbol, frame, file, line, character, name }: ToolArguments<typeof target>): Pointer {
  return { symbol, frame, file, name, line: line && line - 1, character: character && character - 1 };
}
