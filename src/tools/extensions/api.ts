// Runs in an extension's thread.
import * as z from "zod";
import { Failure } from "../../base/errors.js";
import type { Api, Context } from "../../extension.js";
import type { Act, Produced } from "./messages.js";

export type Handler = (args: unknown, context: Context) => Promise<Produced>;

const callable = z.custom<(...args: unknown[]) => unknown>(
  (value) => typeof value === "function",
  "expected a function",
);
const name = z.string().regex(/^[\w-]{1,64}$/, "expected 1 to 64 letters, digits, _ or -");
const description = z.string().default("");
const flag = z.boolean().optional();

const isSchema = (value: unknown): boolean => typeof value === "object" && value !== null && "_zod" in value;
const input = z
  .preprocess(
    (given) => (given instanceof z.ZodObject ? given.shape : given),
    z.record(name, z.custom<z.ZodType>(isSchema, "expected a zod schema")),
  )
  .default({});

const named = { name, description: z.string().min(1), input, run: callable };
const shapes = {
  tool: z.strictObject({ ...named, readOnly: flag, paged: flag, text: callable.optional(), line: callable.optional() }),
  change: z.strictObject({ ...named, changesBehaviour: flag }),
  resource: z.strictObject({
    uri: z
      .string()
      .regex(/^[a-z][\w+.-]*:[^{}?]+(\{\w+\})?$/i, "expected a URI, with at most one {variable} at its end"),
    name: z.string(),
    description,
    mimeType: z.string().default("text/plain"),
    read: callable,
  }),
  prompt: z.strictObject({
    name,
    description,
    arguments: z.array(z.strictObject({ name, description, required: z.boolean().default(false) })).default([]),
    text: callable,
  }),
  files: z.object({ title: z.string().optional(), files: z.record(z.string(), z.string().nullable()) }),
};

function faultsOf({ issues }: z.ZodError): string {
  return issues.map(({ path, message }) => [path.join("."), message].filter(Boolean).join(": ")).join("; ");
}

function checked<T>(what: string, schema: z.ZodType<T>, given: unknown): T {
  const { data, error } = schema.safeParse(given);
  if (error) throw new Error(`${what}: ${faultsOf(error)}`);
  return data;
}

/** The daemon validates what JSON Schema can express. Zod's refinements and transforms can only run here. */
function argumentsOf(tool: { name: string; input: z.ZodRawShape }): {
  json: object;
  parse: (args: unknown) => Promise<unknown>;
} {
  const schema = z.strictObject(tool.input);
  return {
    json: z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }),
    parse: async (args) => {
      const { data, error } = await schema.safeParseAsync(args);
      if (error) throw new Failure("invalid_arguments", `${tool.name}: ${faultsOf(error)}`);
      return data;
    },
  };
}

const asText = (what: string, value: unknown): string => checked(what, z.string(), value);

export function apiFor(register: (act: Act, handler?: Handler) => void): Api {
  return {
    z,
    addTool: (given: unknown) => {
      const { run, text, line, ...tool } = checked("addTool", shapes.tool, given);
      const { json, parse } = argumentsOf(tool);
      register({ verb: "addTool", ...tool, input: json }, async (args, context) => {
        const value = await run(await parse(args), context);
        if (!tool.paged) return { value, text: text && asText("text", text(value)) };
        const items = checked("the result of a paged tool", z.array(z.unknown()), value);
        return { value, lines: line && items.map((item) => asText("line", line(item))) };
      });
    },
    addChange: (given: unknown) => {
      const { run, ...change } = checked("addChange", shapes.change, given);
      const { json, parse } = argumentsOf(change);
      register({ verb: "addChange", ...change, input: json }, async (args, context) => ({
        value: checked("the result of a change", shapes.files, await run(await parse(args), context)),
      }));
    },
    addResource: (given) => {
      const { read, ...resource } = checked("addResource", shapes.resource, given);
      register({ verb: "addResource", ...resource }, async (value, context) => ({
        value: asText("read", await read(value, context)),
      }));
    },
    addPrompt: (given) => {
      const { text, ...prompt } = checked("addPrompt", shapes.prompt, given);
      register({ verb: "addPrompt", ...prompt }, async (args) => ({ value: asText("text", await text(args)) }));
    },
    removeTool: (given) => register({ verb: "removeTool", name: asText("removeTool", given) }),
    removeResource: (given) => register({ verb: "removeResource", name: asText("removeResource", given) }),
    removePrompt: (given) => register({ verb: "removePrompt", name: asText("removePrompt", given) }),
  };
}
