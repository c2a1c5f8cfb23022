import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import * as mcp from "@modelcontextprotocol/sdk/types.js";
import type { z } from "zod";
import { environmentForRuns, environmentKey, isEnvironment } from "../base/environment.js";
import { messageOf } from "../base/errors.js";
import { productName, productVersion } from "../base/package.js";
import { instructionsFor } from "../tools/instructions.js";
import type { Caller } from "../tools/pipeline.js";
import { isTemplate } from "../tools/resources.js";
import { Progress } from "./progress.js";
import { codes, ProtocolError } from "./results.js";
import type { RequestOptions, Service } from "./service.js";

export interface RequestContext {
  options: RequestOptions;
  isInitializing: boolean;
  /** Fires when the caller disconnects or cancels. */
  signalOf: (id: mcp.RequestId) => AbortSignal;
}

/** The SDK would compile a schema validator for each server, and uses it only for elicitation. */
const noValidator = {
  getValidator(): never {
    throw new Error("This server does not elicit.");
  },
};

const promptMs = 30_000;

/** The SDK's own handlers report bad parameters as an internal error. */
export function paramsOf<T>(schema: z.ZodType<{ params: T }>, request: unknown): T {
  const { data, error } = schema.safeParse(request);
  if (!error) return data.params;
  const faults = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
  throw new ProtocolError(codes.invalidParams, faults.join("; "));
}

export function createServer(service: Service, { options, isInitializing, signalOf }: RequestContext): Server {
  const server = new Server(
    { name: productName, version: productVersion },
    {
      capabilities: { tools: { listChanged: false }, resources: {}, prompts: {} },
      instructions: isInitializing ? instructionsFor(service.tools(options).map(({ name }) => name)) : undefined,
      jsonSchemaValidator: noValidator,
    },
  );
  server.fallbackRequestHandler = async (request, { sendNotification }) => {
    const progress = new Progress(request.params?._meta?.progressToken, sendNotification);
    try {
      return await answer(service, request, options, { signal: signalOf(request.id), progress: progress.report });
    } catch (error) {
      throw error instanceof ProtocolError ? error : new ProtocolError(codes.internalError, messageOf(error));
    } finally {
      progress.stop();
    }
  };
  return server;
}

async function answer(
  service: Service,
  request: mcp.JSONRPCRequest,
  options: RequestOptions,
  caller: Caller,
): Promise<mcp.Result> {
  const { method } = request;
  // No list has a second page.
  if (method.endsWith("/list") && request.params?.cursor)
    throw new ProtocolError(codes.invalidParams, "This server gave no such cursor.");
  const resources = (templates: boolean): object[] =>
    [...service.registry.resources.values()]
      .filter((resource) => isTemplate(resource) === templates)
      .map(({ uri, name, description, mimeType }) => ({
        [templates ? "uriTemplate" : "uri"]: uri,
        name,
        description,
        mimeType,
      }));
  switch (method) {
    case "tools/list":
      return { tools: service.tools(options) };
    case "tools/call": {
      const { name, arguments: args = {}, _meta } = paramsOf(mcp.CallToolRequestSchema, request);
      return service.call(name, args, options, { ...caller, env: environmentOf(_meta?.[environmentKey]) });
    }
    case "resources/list":
      return { resources: resources(false) };
    case "resources/templates/list":
      return { resourceTemplates: resources(true) };
    case "resources/read":
      return { contents: await service.read(paramsOf(mcp.ReadResourceRequestSchema, request).uri, options, caller) };
    case "prompts/list":
      return { prompts: [...service.registry.prompts.values()].map((prompt) => ({ ...prompt, text: undefined })) };
    case "prompts/get":
      return promptOf(service, paramsOf(mcp.GetPromptRequestSchema, request));
    default:
      throw new ProtocolError(codes.methodNotFound, "Method not found");
  }
}

/** The error quotes nothing of what was sent, since that may hold secrets. */
function environmentOf(sent: unknown): NodeJS.ProcessEnv | undefined {
  if (sent === undefined) return undefined;
  if (isEnvironment(sent)) return environmentForRuns(sent);
  const expected = 'an object of strings, without NUL characters and without "=" in a name';
  throw new ProtocolError(codes.invalidParams, `_meta.${environmentKey}: expected ${expected}.`);
}

async function promptOf({ registry }: Service, params: mcp.GetPromptRequest["params"]): Promise<mcp.GetPromptResult> {
  const { name, arguments: args = {} } = params;
  const prompt = registry.prompts.get(name);
  if (!prompt)
    throw new ProtocolError(codes.invalidParams, `The prompts are ${[...registry.prompts.keys()].join(", ")}.`);
  const missing = prompt.arguments.find((each) => each.required && args[each.name] === undefined);
  if (missing) throw new ProtocolError(codes.invalidParams, `${name}: ${missing.name}: required`);
  const content = { type: "text" as const, text: await prompt.text(args, AbortSignal.timeout(promptMs)) };
  return { description: prompt.description, messages: [{ role: "user", content }] };
}
