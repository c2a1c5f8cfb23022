import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import type { Pointer } from "../../java/symbols/locate.js";
import { pointerOf, text, type target } from "./arguments.js";
import type { Answer, ToolArguments } from "./define.js";

export const several = { symbols: z.array(text).min(1).max(limits.symbols).optional().describe("Several at once") };

type Targets = ToolArguments<typeof target & typeof several>;

export function pointersOf({ symbols, ...args }: Targets): Pointer[] {
  const pointer = pointerOf(args);
  if (symbols === undefined) return [pointer];
  if (Object.values(pointer).some((value) => value !== undefined))
    throw new Failure("invalid_arguments", "Give symbols or one target, not both.");
  return symbols.map((symbol) => ({ symbol }));
}

/** The answer for each target in turn. With `symbols`, the data is the first one's, and `results` holds them all. */
export async function forEachTarget<Data extends object>(
  args: Targets,
  answer: (pointer: Pointer) => Promise<Answer<Data>>,
): Promise<Answer<Data & { results?: Data[] }>> {
  const answers: Answer<Data>[] = [];
  for (const pointer of pointersOf(args)) answers.push(await answer(pointer));
  if (args.symbols === undefined) return answers[0]!;
  return {
    data: () => ({ ...answers[0]!.data(), results: answers.map((each) => each.data()) }),
    text: () => answers.map((each) => each.text()).join("\n\n"),
  };
}

export function withResults<Shape extends z.ZodRawShape>(
  shape: z.ZodObject<Shape>,
): z.ZodObject<Shape & { results: z.ZodOptional<z.ZodArray<z.ZodObject<Shape>>> }> {
  return z.object({ ...shape.shape, results: z.array(shape).optional() });
}
