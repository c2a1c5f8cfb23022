// The MCP endpoint over Streamable HTTP. It is stateless: each POST is validated and gets its own server and transport
// from the SDK. The reply is an event stream if the client accepts one, and plain JSON otherwise. Only the running
// calls are remembered between requests, so that a cancellation can find them. Closing the connection cancels a call
// too.
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CancelledNotificationSchema,
  InitializeRequestSchema,
  isInitializeRequest,
  isJSONRPCRequest,
  JSONRPCMessageSchema,
  type RequestId,
} from "@modelcontextprotocol/sdk/types.js";
import type { Request, RequestHandler } from "express";
import { randomUUID } from "node:crypto";
import { messageOf } from "../base/errors.js";
import { isObject } from "../base/json.js";
import { settingKinds, type Groups } from "../base/settings.js";
import { refuse } from "./guards.js";
import { createServer, paramsOf } from "./handlers.js";
import { codes } from "./results.js";
import type { RequestOptions, Service } from "./service.js";

/** Serves each request with a server of its own, so that nothing is kept between requests. */
export function mcpEndpoint(service: Service, usualGroups: Groups): RequestHandler {
  /**
   * The running calls, by session id and request id. Request ids alone are small counters that clients have in common.
   */
  const running = new Map<string, AbortController>();
  return async (request, response) => {
    const body: unknown = request.body;
    const options = requestOptionsOf(request, usualGroups);
    if (typeof options === "string") return refuse(response, 400, options, codes.invalidRequest);
    if (body === undefined) return refuse(response, 400, "The body must be a JSON-RPC message.", codes.parseError);
    const fault = faultOf(body);
    if (fault) return refuse(response, 400, fault.message, fault.code, isObject(body) ? body.id : null);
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
    if (calls.size < ids.length)
      return refuse(response, 400, "Two requests in the batch have one id.", codes.invalidRequest);

    const streams = request.get("accept")?.includes("text/event-stream") ?? false;
    setHeader(request, "accept", "application/json, text/event-stream");
    setHeader(request, "content-type", "application/json");
    const isInitializing = messages.some(isInitializeRequest);
    const server = createServer(service, { options, isInitializing, signalOf: (id) => calls.get(id)!.signal });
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

/** Reads the options in the URL's query. Returns an error message if they are invalid. */
function requestOptionsOf(
  { query: { format = "text", tools, root } }: Request,
  usualGroups: Groups,
): RequestOptions | string {
  const kind = settingKinds.JAVA_LSP_MCP_TOOLS;
  const groups = tools === undefined ? usualGroups : kind.read(tools);
  if (format !== "text" && format !== "json") return "format must be text or json.";
  if (tools !== undefined && !groups) return `tools must be ${kind.expected}.`;
  if (root !== undefined && typeof root !== "string") return "root must be given once.";
  return { json: format === "json", groups, root };
}

/**
 * Finds what is wrong with a request. The SDK would report each of these faults as a parse error or an internal error.
 */
function faultOf(body: unknown): { code: number; message: string } | undefined {
  const messages = [body].flat();
  if (messages.length === 0 || messages.some((each) => !JSONRPCMessageSchema.safeParse(each).success)) {
    const message =
      'This is not a JSON-RPC request, which has "jsonrpc": "2.0", an id, a method and an object as params.';
    return { code: codes.invalidRequest, message };
  }
  try {
    if (isObject(body) && body.method === "initialize") paramsOf(InitializeRequestSchema, body);
  } catch (error) {
    return { code: codes.invalidParams, message: messageOf(error) };
  }
  return undefined;
}

/** The SDK insists on headers that plain curl does not send, and reads them from the raw list. */
function setHeader(request: Request, name: string, value: string): void {
  const others = request.rawHeaders.filter((_, index, all) => all[index - (index % 2)]!.toLowerCase() !== name);
  request.rawHeaders = [...others, name, value];
  request.headers[name] = value;
}
