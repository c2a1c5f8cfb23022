import { z } from "zod";
import { limits } from "../base/limits.js";
import { tools } from "./index.js";
import { unbounded } from "./kit/arguments.js";
import type { Annotations } from "./kit/define.js";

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
}

/** Every byte of the list stays in the model's context, so bounds that no honest call meets are left out. */
function jsonSchema(schema: z.ZodObject, io: "input" | "output"): ObjectSchema {
  const converted = z.toJSONSchema(schema, {
    io,
    target: "draft-7",
    override: ({ jsonSchema: node }) => {
      if (node.maximum === unbounded) delete node.maximum;
      if (node.maxLength === limits.argumentLength) delete node.maxLength;
      if (node.minLength === 1) delete node.minLength;
      if (io === "output") delete node.additionalProperties;
    },
  });
  delete converted.$schema;
  return converted as ObjectSchema;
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

const lists = new Map<string, ListedTool[]>();

export function listTools({ json, readOnly }: { json: boolean; readOnly: boolean }): ListedTool[] {
  const key = `${json} ${readOnly}`;
  if (!lists.has(key)) lists.set(key, describeTools(json, readOnly));
  return lists.get(key)!;
}

function describeTools(json: boolean, readOnly: boolean): ListedTool[] {
  const offered = tools.filter(({ runsCode }) => !(readOnly && runsCode));
  return offered.map(({ name, description, effect, annotations, input, output }) => ({
    name,
    description,
    inputSchema: jsonSchema(input, "input"),
    ...(json ? { outputSchema: outputSchema(output) } : {}),
    annotations: { openWorldHint: false, ...(readOnly && effect === "change" ? { readOnlyHint: true } : annotations) },
  }));
}
