// JSON-RPC over node:http. The SDK's client, or fetch alone, takes longer to load than most calls take to answer.
import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { isObject, parseJson } from "../../base/json.js";

export interface Message {
  jsonrpc: "2.0";
  id?: string | number | null;
  method?: string;
  params?: Record<string, unknown>;
  result?: unknown;
  error?: { code: number; message: string; data?: unknown };
}

export interface RequestHooks {
  signal: AbortSignal;
  /** Gets what the daemon sends ahead of its reply, such as progress. */
  onNotification?: (message: Message) => void;
}

export interface Reply {
  status: number;
  /** Undefined when the stream ended without one. */
  message?: Message;
}

/** Splits at line feeds only. readline also splits at U+2028, which JSON may hold unescaped. */
export async function* lines(stream: Readable): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of stream.setEncoding("utf8") as AsyncIterable<string>) {
    const parts = chunk.split("\n");
    parts[0] = rest + parts[0];
    rest = parts.pop()!;
    yield* parts;
  }
  if (rest) yield rest;
}

/** Each request has its own connection, so closing it cancels that request alone. */
export async function post(url: string, token: string, body: object, exchange: RequestHooks): Promise<Reply> {
  const headers = { authorization: `Bearer ${token}`, accept: "application/json, text/event-stream" };
  const sent = request(url, { method: "POST", headers, agent: false, signal: exchange.signal });
  // A later error also ends the response, which is where it is reported.
  sent.on("error", () => undefined).end(JSON.stringify(body));
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  const status = response.statusCode!;
  if (!response.headers["content-type"]?.startsWith("text/event-stream")) {
    return { status, message: asMessage(await text(response)) };
  }
  for await (const line of lines(response)) {
    const message = line.startsWith("data:") ? asMessage(line.slice("data:".length)) : undefined;
    if (message?.method) exchange.onNotification?.(message);
    else if (message) return { status, message };
  }
  return { status };
}

function asMessage(json: string): Message | undefined {
  const parsed = parseJson(json);
  return isObject(parsed) ? (parsed as unknown as Message) : undefined;
}
