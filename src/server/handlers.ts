import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema, type RequestId } from "@modelcontextprotocol/sdk/types.js";
import { productName, productVersion } from "../base/package.js";
import { listTools } from "../tools/catalog.js";
import { instructions } from "../tools/instructions.js";
import { callTool } from "../tools/pipeline.js";
import type { Workspace } from "../workspace/workspace.js";
import { Progress } from "./progress.js";
import { servePrompts, serveResources } from "./resources.js";

export interface Exchange {
  /** Whether the caller wants data in place of text. */
  json: boolean;
  /** Fires when the caller disconnects or cancels. */
  signalOf: (id: RequestId) => AbortSignal;
}

/** The SDK would compile a schema validator for each server, and uses it only for elicitation. */
const noValidator = {
  getValidator(): never {
    throw new Error("This server does not elicit.");
  },
};

export function createServer(workspace: Workspace, { json, signalOf }: Exchange): Server {
  const server = new Server(
    { name: productName, version: productVersion },
    {
      capabilities: { tools: { listChanged: false }, resources: {}, prompts: {} },
      instructions,
      jsonSchemaValidator: noValidator,
    },
  );
  const readOnly = workspace.rootState.config.settings.JAVA_LSP_MCP_READ_ONLY;
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listTools({ json, readOnly }) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { sendNotification, requestId }) => {
    const signal = signalOf(requestId);
    const progress = new Progress(params._meta?.progressToken, sendNotification);
    const outcome = await callTool(workspace, params.name, params.arguments, { signal, progress: progress.report });
    progress.stop();
    const data = json ? (outcome.data() as Record<string, unknown>) : undefined;
    return {
      content: [{ type: "text", text: data ? JSON.stringify(data) : outcome.text() }],
      ...(data ? { structuredContent: data } : {}),
      ...(outcome.isError ? { isError: true } : {}),
    };
  });
  serveResources(server, workspace, signalOf);
  servePrompts(server);
  return server;
}
