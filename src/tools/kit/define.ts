import { z } from "zod";
import type { Draft } from "../../session/draft.js";
import type { Call } from "../../session/state/call.js";
import type { View } from "../../session/view.js";
import type { Workspace } from "../../session/workspace.js";

/** A result in both of its forms. Only the one that the caller asked for is worked out. */
export interface Answer<Data = object> {
  data(): Data;
  text(): string;
}

/** What a tool works on, which decides what it waits for. */
interface Subjects {
  /** The synced workspace, shared with other reads. */
  read: View;
  /** The synced workspace, with exclusive access. Only these tools can write to the user's files. */
  change: Draft;
  /** The daemon itself, without waiting for jdtls or for other calls. */
  daemon: { workspace: Workspace; call: Call };
}

export interface Annotations {
  readOnlyHint: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export type ToolArguments<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>>;

interface Definition<Effect extends keyof Subjects, Input extends z.ZodRawShape, Output extends z.ZodObject> {
  name: string;
  description: string;
  effect: Effect;
  /** Given only where the annotations differ from what the effect implies. */
  annotations?: Annotations;
  /** The tool runs the project's code, so a read-only daemon does not have it. */
  runsCode?: boolean;
  /** Whether a read with these arguments needs only javac, and so need not wait for jdtls. */
  needsOnlyJavac?(args: ToolArguments<Input>): boolean;
  /** Set for a read that our own parser can often answer without jdtls. */
  mayNeedOnlyText?: boolean;
  input: Input;
  output: Output;
  run(
    args: ToolArguments<Input>,
    subject: Subjects[Effect],
  ): Promise<Answer<z.input<Output>>> | Answer<z.input<Output>>;
}

export interface Tool {
  name: string;
  description: string;
  effect: keyof Subjects;
  annotations: Annotations;
  runsCode: boolean;
  input: z.ZodObject;
  output: z.ZodObject;
  /** `args` must have passed `input`. */
  run(args: unknown, workspace: Workspace, call: Call): Promise<Answer>;
}

export function defineTool<Effect extends keyof Subjects, Input extends z.ZodRawShape, Output extends z.ZodObject>(
  definition: Definition<Effect, Input, Output>,
): Tool {
  const { name, description, effect, input, output } = definition;
  const implied = effect === "change" ? { readOnlyHint: false, destructiveHint: true } : { readOnlyHint: true };
  return {
    name,
    description,
    effect,
    annotations: definition.annotations ?? implied,
    runsCode: definition.runsCode ?? false,
    input: z.strictObject(input),
    output: output.extend({ warnings: z.array(z.string()).optional(), warningCodes: z.array(z.string()).optional() }),
    run: async (args, workspace, call) => {
      const job = async (subject: unknown): Promise<Answer> =>
        definition.run(args as ToolArguments<Input>, subject as Subjects[Effect]);
      if (effect === "daemon") return job({ workspace, call });
      if (definition.needsOnlyJavac?.(args as ToolArguments<Input>)) return workspace.judge(call, job);
      if (definition.mayNeedOnlyText) return workspace.skim(call, job);
      return effect === "read" ? workspace.read(call, job) : workspace.change(call, job);
    },
  };
}
