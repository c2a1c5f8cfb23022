import { asFailure, messageOf } from "../../base/errors.js";
import { isObject, parseJson } from "../../base/json.js";
import { Link } from "../daemons/link.js";
import { lines, type Message } from "../daemons/wire.js";
import { configOf, notice, type SettingFlags } from "../options.js";

export interface StdioOptions extends SettingFlags {
  json?: boolean;
}

/** MCP on stdin and stdout, passed to the root's daemon. It ends when stdin does and all requests are answered. */
export async function stdio(root: string | undefined, options: StdioOptions): Promise<void> {
  const lifetime = new AbortController();
  const link = new Link(configOf(root, options), options.json ? "json" : "text", lifetime.signal);
  // The import starts while the client is still setting up. A failure is told again to each request.
  link.daemon().catch((error: unknown) => notice(messageOf(error)));
  const bridge = new Bridge(link);
  for await (const line of lines(process.stdin)) {
    if (line.trim()) void bridge.receive(parseJson(line.trim())).then(write);
  }
}

function write(message: Message | Message[] | undefined): void {
  if (message) process.stdout.write(`${JSON.stringify(message)}\n`);
}

function refusal(id: Message["id"], code: number, message: string): Message {
  return { jsonrpc: "2.0", id, error: { code, message } };
}

/** Passes requests on as they are, so it needs no change when the daemon learns a method. */
class Bridge {
  private readonly running = new Map<unknown, AbortController>();

  constructor(private readonly link: Link) {}

  /** What to reply to one line, if anything. */
  async receive(parsed: unknown): Promise<Message | Message[] | undefined> {
    if (parsed === undefined) return refusal(null, -32700, "The line is not valid JSON.");
    if (!Array.isArray(parsed) || parsed.length === 0) return this.answer(parsed);
    const replies = (await Promise.all(parsed.map((each) => this.answer(each)))).filter((each) => each !== undefined);
    return replies.length > 0 ? replies : undefined;
  }

  private async answer(parsed: unknown): Promise<Message | undefined> {
    const message = (isObject(parsed) ? parsed : {}) as object as Message;
    const { id, method, params } = message;
    if ("result" in message || "error" in message) return undefined;
    if (typeof method !== "string") return refusal(id ?? null, -32600, "This is not a JSON-RPC request.");
    if (method === "notifications/cancelled") this.running.get(params?.requestId)?.abort();
    // The daemon keeps no session, so other notifications would tell it nothing.
    if (id === undefined) return undefined;
    // Pings must neither wake the daemon nor keep it from going idle.
    if (method === "ping") return { jsonrpc: "2.0", id, result: {} };
    const cancelled = new AbortController();
    this.running.set(id, cancelled);
    try {
      return await this.link.send(message, { signal: cancelled.signal, onNotification: write });
    } catch (error) {
      if (cancelled.signal.aborted) return undefined;
      return method === "tools/call" ? this.failedCall(id, error) : refusal(id, -32603, messageOf(error));
    } finally {
      this.running.delete(id);
    }
  }

  /** As a result, the cause reaches the model, in the shape of every other failure. */
  private failedCall(id: Message["id"], error: unknown): Message {
    const { type, message } = asFailure(error);
    const data = this.link.format === "json" ? { status: "error", error: { type, message } } : undefined;
    const content = [{ type: "text", text: data ? JSON.stringify(data) : `${type}: ${message}` }];
    return { jsonrpc: "2.0", id, result: { content, structuredContent: data, isError: true } };
  }
}
