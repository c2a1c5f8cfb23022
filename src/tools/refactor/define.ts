import type { z } from "zod";
import type { Refactoring } from "../../java/refactor/steps/step.js";
import { defineTool, type Annotations, type Tool, type ToolArguments } from "../kit/define.js";
import { change, changeShape, changing } from "./change.js";

/** A tool that changes code, and can be a step of java_batch. */
export interface ChangeTool extends Tool {
  /** `args` must have passed `input`. */
  step(args: unknown): Refactoring;
}

export function defineChange<Input extends z.ZodRawShape>(definition: {
  name: string;
  description: string;
  annotations?: Annotations;
  needs?: "buildDraft";
  input: Input;
  step: (args: ToolArguments<Input>) => Refactoring;
}): ChangeTool {
  const { input, step } = definition;
  const tool = defineTool({
    ...definition,
    needs: definition.needs ?? "draft",
    input: { ...input, ...changing },
    output: changeShape,
    run: (args, draft) => change(draft, args as ToolArguments<typeof changing>, step(args as ToolArguments<Input>)),
  });
  return { ...tool, step };
}
