import { randomUUID } from "node:crypto";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CancelledNotificationSchema, isInitializeRequest, isJSONRPCRequest } from "@modelcontextprotocol/sdk/types.js";
import type { Request, RequestHandler } from "express";
import type { Workspace } from "../workspace/workspace.js";
import { refuse } from "./guards.js";
import { createServer } from "./handlers.js";

/** Serves each request with a server of its own, so that nothing is kept between requests. */
export function mcpEndpoint(workspace: Workspace): RequestHandler {
  /** Request ids are small counters, so a cancellation is matched by the id that `initialize` gave its client too. */
  const running = new Map<string, () => void>();
  return async (request, response) => {
    const body: unknown = request.body;
    const { format = "text" } = request.query;
    if (format !== "text" && format !== "json") return refuse(response, 400, "format must be text or json.");
    if (body === undefined) return refuse(response, 400, "The body must be a JSON-RPC message.", -32700);
    const client = request.get("mcp-session-id");
    if (isInitializeRequest(body)) response.set("Mcp-Session-Id", randomUUID());
    if (client && !isJSONRPCRequest(body)) {
      const cancelled = CancelledNotificationSchema.safeParse(body).data;
      if (cancelled) running.get(`${client} ${cancelled.params.requestId}`)?.();
    }

    const streams = request.get("accept")?.includes("text/event-stream") ?? false;
    setHeader(request, "accept", "application/json, text/event-stream");
    setHeader(request, "content-type", "application/json");
    const ended = new AbortController();
    const server = createServer(workspace, { json: format === "json", signal: ended.signal });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: !streams });
    const key = client && isJSONRPCRequest(body) ? `${client} ${body.id}` : undefined;
    if (key) running.set(key, () => ended.abort());
    response.on("close", () => {
      if (key) running.delete(key);
      ended.abort();
      void server.close();
    });
    await server.connect(transport);
    await transport.handleRequest(request, response, body);
  };
}

/** The SDK insists on headers that plain curl does not send, and reads them from the raw list. */
function setHeader(request: Request, name: string, value: string): void {
  const others = request.rawHeaders.filter((_, index, all) => all[index - (index % 2)]!.toLowerCase() !== name);
  request.rawHeaders = [...others, name, value];
  request.headers[name] = value;
}
