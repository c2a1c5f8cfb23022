import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  McpError,
  ReadResourceRequestSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import { prompts } from "../tools/prompts.js";
import { mimeTypeOf, readResource, resources, resourceTemplates } from "../tools/resources.js";
import type { Workspace } from "../workspace/workspace.js";
import { Progress } from "./progress.js";

const resourceNotFound = -32002;

export function serveResources(server: Server, workspace: Workspace, signalOf: (id: RequestId) => AbortSignal): void {
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates }));
  server.setRequestHandler(
    ReadResourceRequestSchema,
    async ({ params: { uri, _meta } }, { sendNotification, requestId }) => {
      const signal = signalOf(requestId);
      const progress = new Progress(_meta?.progressToken, sendNotification);
      const outcome = await readResource(workspace, uri, { signal, progress: progress.report });
      progress.stop();
      if (!outcome || outcome.isError)
        throw new McpError(resourceNotFound, outcome?.text() ?? `There is no resource ${uri}.`);
      return { contents: [{ uri, mimeType: mimeTypeOf(uri), text: outcome.text() }] };
    },
  );
}

export function servePrompts(server: Server): void {
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: prompts.map(({ name, description, arguments: args }) => ({ name, description, arguments: args })),
  }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = prompts.find(({ name }) => name === params.name);
    if (!prompt)
      throw new McpError(ErrorCode.InvalidParams, `The prompts are ${prompts.map(({ name }) => name).join(" and ")}.`);
    const content = { type: "text" as const, text: prompt.text(params.arguments ?? {}) };
    return { description: prompt.description, messages: [{ role: "user" as const, content }] };
  });
}
