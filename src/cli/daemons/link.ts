import { setTimeout as delay } from "node:timers/promises";
import { unlessAborted } from "../../base/abort.js";
import { codeOf, Failure } from "../../base/errors.js";
import type { ListedTool } from "../../tools/catalog.js";
import type { Route } from "./route.js";
import { post, type Exchange, type Message } from "./wire.js";

const refusedForMs = 30_000;

/** The query of the endpoint's URL. Without `tools`, the endpoint's own setting holds. */
export type Query = { format: "text" | "json"; tools?: string; root?: string };

/** A client's connection to an endpoint, which outlives the endpoint's process. */
export class Link {
  constructor(
    private readonly route: Route,
    readonly query: Query,
  ) {}

  /** The reply to a request. If the endpoint dies over it, a request that cannot write is sent to the next one. */
  async send(request: Message, exchange: Exchange): Promise<Message> {
    const reply = await this.attempt(request, exchange);
    if (reply) return reply;
    const isSafe = await this.onlyReads(request, exchange.signal).catch(() => false);
    const second = isSafe ? await this.attempt(request, exchange) : undefined;
    if (second) return second;
    exchange.signal.throwIfAborted();
    const { what, hint } = this.route.loss;
    const advice = isSafe ? "" : " It may have been carried out, so look at the files before you repeat it.";
    throw new Failure("language_server_failed", `${what} ended during the call.${advice} ${hint}`);
  }

  async result<T>(method: string, params: Message["params"], exchange: Exchange): Promise<T> {
    const { result, error } = await this.send({ jsonrpc: "2.0", id: 1, method, params }, exchange);
    if (error) throw new Failure("refused", error.message);
    return result as T;
  }

  /** Those of every group. */
  async tools(signal: AbortSignal): Promise<ListedTool[]> {
    const link = new Link(this.route, { format: "text", tools: "all" });
    return (await link.result<{ tools: ListedTool[] }>("tools/list", undefined, { signal })).tools;
  }

  /** Undefined when the connection broke after the request may have arrived. */
  private async attempt(request: Message, exchange: Exchange): Promise<Message | undefined> {
    const query = new URLSearchParams(Object.entries(this.query).filter(([, value]) => value !== undefined));
    for (const deadline = Date.now() + refusedForMs; ; await delay(50)) {
      const { url, token } = await unlessAborted(this.route.open(), exchange.signal);
      try {
        const { status, message } = await post(`${url}?${query.toString()}`, token, request, exchange);
        if (status !== 401) return message && { ...message, id: request.id };
        const failure = this.route.refusesToken(url);
        if (failure) throw failure;
      } catch (error) {
        exchange.signal.throwIfAborted();
        if (codeOf(error) === "ECONNRESET" || codeOf(error) === "EPIPE") return undefined;
        // An endpoint that is on its way out refuses connections.
        if (codeOf(error) !== "ECONNREFUSED") throw error;
        if (Date.now() > deadline) throw new Failure("io_error", `${this.route.loss.what} does not listen at ${url}.`);
      }
    }
  }

  private async onlyReads({ method, params }: Message, signal: AbortSignal): Promise<boolean> {
    if (method !== "tools/call") return true;
    return (await this.tools(signal)).some(
      ({ name, annotations }) => name === params?.name && annotations.readOnlyHint,
    );
  }
}
