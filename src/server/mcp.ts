import { randomUUID } from "node:crypto";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CancelledNotificationSchema,
  isInitializeRequest,
  isJSONRPCRequest,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type { Request, RequestHandler } from "express";
import type { Workspace } from "../workspace/workspace.js";
import { refuse } from "./guards.js";
import { createServer } from "./handlers.js";

/** Serves each request with a server of its own, so that nothing is kept between requests. */
export function mcpEndpoint(workspace: Workspace): RequestHandler {
  /** Request ids are small counters, so a cancellation is matched by the id that `initialize` gave its client too. */
  const running = new Map<string, AbortController>();
  return async (request, response) => {
    const body: unknown = request.body;
    const { format = "text" } = request.query;
    if (format !== "text" && format !== "json") return refuse(response, 400, "format must be text or json.");
    if (body === undefined) return refuse(response, 400, "The body must be a JSON-RPC message.", -32700);
    const client = request.get("mcp-session-id");
    if (isInitializeRequest(body)) response.set("Mcp-Session-Id", randomUUID());
    const messages = [body].flat();
    const ids = messages.filter(isJSONRPCRequest).map(({ id }) => id);
    const calls = new Map(ids.map((id) => [id, new AbortController()]));
    const cancelledBy = (message: unknown): RequestId | undefined =>
      isJSONRPCRequest(message) ? undefined : CancelledNotificationSchema.safeParse(message).data?.params.requestId;
    for (const id of messages.flatMap((message) => cancelledBy(message) ?? []))
      (calls.get(id) ?? running.get(`${client} ${id}`))?.abort();
    // The SDK gives no reply to a call that it cancels, and holds back a batch until each call in it has one.
    const passed =
      Array.isArray(body) && ids.length > 0 ? body.filter((each) => cancelledBy(each) === undefined) : body;
    if (calls.size < ids.length) return refuse(response, 400, "Two requests in the batch have one id.", -32600);

    const streams = request.get("accept")?.includes("text/event-stream") ?? false;
    setHeader(request, "accept", "application/json, text/event-stream");
    setHeader(request, "content-type", "application/json");
    const server = createServer(workspace, { json: format === "json", signalOf: (id) => calls.get(id)!.signal });
    const transport = new StreamableHTTPServerTransport({ enableJsonResponse: !streams });
    for (const [id, call] of client ? calls : []) running.set(`${client} ${id}`, call);
    response.on("close", () => {
      for (const [id, call] of calls) {
        running.delete(`${client} ${id}`);
        call.abort();
      }
      void server.close();
    });
    await server.connect(transport);
    await transport.handleRequest(request, response, passed);
  };
}

/** The SDK insists on headers that plain curl does not send, and reads them from the raw list. */
function setHeader(request: Request, name: string, value: string): void {
  const others = request.rawHeaders.filter((_, index, all) => all[index - (index % 2)]!.toLowerCase() !== name);
  request.rawHeaders = [...others, name, value];
  request.headers[name] = value;
}
