import * as z from "zod";
import type { Config } from "../../base/config.js";
import type { Runs } from "../../run/runs.js";
import type { Call } from "../../session/state/call.js";
import type { Views, Workspace } from "../../session/workspace.js";

/** A result in both of its forms. Only the one that the caller asked for is worked out. */
export interface Answer<Data = object> {
  data(): Data;
  text(): string;
}

/** What a tool gets that does more than one job, or must not hold a lock while it waits. */
export interface ToolContext {
  call: Call;
  config: Config;
  runs: Runs;
  /** Gives the view for each job. */
  workspace: Workspace;
}

/** What a tool can need, each with what it then works on. Only a `draft` can write to the user's files. */
type Subjects = Views & { nothing: ToolContext };

export interface Annotations {
  readOnlyHint: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

export type ToolArguments<Input extends z.ZodRawShape> = z.output<z.ZodObject<Input>>;

interface Definition<Need extends keyof Subjects, Input extends z.ZodRawShape, Output extends z.ZodObject> {
  name: string;
  description: string;
  needs: Need;
  /** Given only where the annotations differ from what the need implies. */
  annotations?: Annotations;
  /** The tool runs the project's code, so a read-only daemon does not have it. */
  runsCode?: boolean;
  input: Input;
  output: Output;
  run(args: ToolArguments<Input>, subject: Subjects[Need]): Promise<Answer<z.input<Output>>> | Answer<z.input<Output>>;
}

export interface Tool {
  name: string;
  description: string;
  /** Whether it writes to the user's files when told to. */
  isChange: boolean;
  annotations: Annotations;
  runsCode: boolean;
  input: z.ZodObject;
  output: z.ZodObject;
  /** `args` must have passed `input`. */
  run(args: unknown, workspace: Workspace, call: Call): Promise<Answer>;
}

export function defineTool<Need extends keyof Subjects, Input extends z.ZodRawShape, Output extends z.ZodObject>(
  definition: Definition<Need, Input, Output>,
): Tool {
  const { name, description, needs, input, output } = definition;
  const isChange = needs === "draft" || needs === "buildDraft";
  const implied = isChange ? { readOnlyHint: false, destructiveHint: true } : { readOnlyHint: true };
  return {
    name,
    description,
    isChange,
    annotations: definition.annotations ?? implied,
    runsCode: definition.runsCode ?? false,
    input: z.strictObject(input),
    output: output.extend({ warnings: z.array(z.string()).optional(), warningCodes: z.array(z.string()).optional() }),
    run: async (args, workspace, call) => {
      const job = async (subject: unknown): Promise<Answer> =>
        definition.run(args as ToolArguments<Input>, subject as Subjects[Need]);
      const { config, runs } = workspace;
      return needs === "nothing" ? job({ call, config, runs, workspace }) : workspace.use(needs, call, job);
    },
  };
}
