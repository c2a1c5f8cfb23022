import * as z from "zod";
import { isObject } from "../base/json.js";
import { limits } from "../base/limits.js";
import { alwaysLoaded } from "./instructions.js";
import { unbounded } from "./kit/arguments.js";
import type { Annotations, Tool } from "./kit/define.js";

export interface ObjectSchema {
  type: "object";
  properties?: Record<string, object>;
  required?: string[];
  [keyword: string]: unknown;
}

export interface ListedTool {
  name: string;
  description: string;
  inputSchema: ObjectSchema;
  outputSchema?: ObjectSchema;
  annotations: Annotations;
  _meta?: object;
}

export type Described = Pick<
  Tool,
  "name" | "description" | "isChange" | "annotations" | "runsCode" | "input" | "output"
>;

/** Converts a schema to JSON Schema, without the bounds that no reasonable call reaches. */
function jsonSchema(schema: z.ZodObject, io: "input" | "output"): ObjectSchema {
  const converted = z.toJSONSchema(schema, {
    io,
    target: "draft-7",
    override: ({ jsonSchema: node }) => {
      if ((node.maximum ?? 0) >= unbounded) delete node.maximum;
      if ((node.minimum ?? 0) <= -unbounded) delete node.minimum;
      if (node.maxLength === limits.argumentLength) delete node.maxLength;
      if (node.minLength === 1) delete node.minLength;
      if (io === "output") delete node.additionalProperties;
    },
  });
  delete converted.$schema;
  return converted as ObjectSchema;
}

/** Keywords that the list for models leaves out. A call that violates one gets an error that names it. */
const enforced = ["minimum", "maximum", "minItems", "maxItems", "maxLength", "propertyNames"];

/** Every byte of a model's list stays in its context, so an argument that tools share is described only once. */
function shorten(node: Record<string, unknown>, path: string, said: Set<string>): void {
  for (const keyword of enforced) delete node[keyword];
  if (!isObject(node.additionalProperties) || !node.additionalProperties.type) delete node.additionalProperties;
  const sentence = `${path} ${String(node.description)}`;
  if (said.has(sentence)) delete node.description;
  said.add(sentence);
  const children = { ...(node.properties as object), "[]": node.items };
  for (const [key, child] of Object.entries(children)) if (isObject(child)) shorten(child, `${path}.${key}`, said);
}

const failureShape = z.object({
  status: z.literal("error"),
  error: z.object({ type: z.string(), message: z.string() }),
});

/** Clients check a failure's `structuredContent` against the schema too, so it must allow both. */
function outputSchema(output: z.ZodObject): ObjectSchema {
  const { required = [], properties, ...rest } = jsonSchema(output, "output");
  const failure = jsonSchema(failureShape, "output");
  return {
    ...rest,
    properties: { ...failure.properties, ...properties },
    anyOf: [{ required }, { required: failure.required }],
  };
}

/** What `tools/list` holds: with `json` for programs, else for models. */
export function listTools(tools: Described[], { json, readOnly }: { json: boolean; readOnly: boolean }): ListedTool[] {
  const said = new Set<string>();
  const offered = tools.filter(({ runsCode }) => !(readOnly && runsCode));
  return offered.map(({ name, description, isChange, annotations, input, output }) => {
    const inputSchema = jsonSchema(input, "input");
    if (!json) shorten(inputSchema, "", said);
    return {
      name,
      description,
      inputSchema,
      ...(json ? { outputSchema: outputSchema(output) } : {}),
      annotations: {
        openWorldHint: false,
        ...(readOnly && isChange ? { readOnlyHint: true } : annotations),
      },
      ...(alwaysLoaded.includes(name) ? { _meta: { "anthropic/alwaysLoad": true } } : {}),
    };
  });
}
