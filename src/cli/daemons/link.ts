import { setTimeout as delay } from "node:timers/promises";
import { unlessAborted } from "../../base/abort.js";
import { environmentKey } from "../../base/environment.js";
import { codeOf, Failure } from "../../base/errors.js";
import type { ListedTool } from "../../tools/catalog.js";
import { notice } from "../common/options.js";
import type { Route } from "./route.js";
import { post, type Message, type RequestHooks } from "./wire.js";

const refusedForMs = 30_000;

/** The query of the endpoint's URL. Without `tools`, the endpoint's own setting holds. */
export type EndpointQuery = { format: "text" | "json"; tools?: string; root?: string };

/** A client's connection to an endpoint. It keeps working when the daemon behind the endpoint is replaced. */
export class Link {
  /** The tools that only read, as the daemon with this pid lists them. */
  private readOnly: { pid: number | undefined; names: Set<string> } | undefined;
  private hasWarned = false;

  constructor(
    private readonly route: Route,
    readonly query: EndpointQuery,
    /** The environment for the code that tools run. Without it, they use the daemon's. */
    private readonly env?: NodeJS.ProcessEnv,
  ) {}

  /**
   * Sends a request and returns the reply. If the daemon dies meanwhile, a read-only request is sent again to the next
   * daemon.
   */
  async send(request: Message, exchange: RequestHooks): Promise<Message> {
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

  async result<T>(method: string, params: Message["params"], exchange: RequestHooks): Promise<T> {
    const { result, error } = await this.send({ jsonrpc: "2.0", id: 1, method, params }, exchange);
    if (error) throw new Failure("refused", error.message);
    return result as T;
  }

  /** Lists the tools of every group. */
  async tools(signal: AbortSignal): Promise<ListedTool[]> {
    const link = new Link(this.route, { format: "text", tools: "all" });
    return (await link.result<{ tools: ListedTool[] }>("tools/list", undefined, { signal })).tools;
  }

  /** Undefined when the connection broke after the request may have arrived. */
  private async attempt(request: Message, exchange: RequestHooks): Promise<Message | undefined> {
    const query = new URLSearchParams(Object.entries(this.query).filter(([, value]) => value !== undefined));
    for (const deadline = Date.now() + refusedForMs; ; await delay(50)) {
      const { url, token, ownPid } = await unlessAborted(this.route.open(), exchange.signal);
      const body = await this.withEnvironment(request, ownPid, exchange.signal);
      try {
        const { status, message } = await post(`${url}?${query.toString()}`, token, body, exchange);
        if (status !== 401) return message && { ...message, id: request.id };
        const failure = this.route.refusesToken(url);
        if (failure) throw failure;
      } catch (error) {
        exchange.signal.throwIfAborted();
        if (codeOf(error) === "ECONNRESET" || codeOf(error) === "EPIPE") return undefined;
        // An endpoint that is shutting down refuses connections.
        if (codeOf(error) !== "ECONNREFUSED") throw error;
        if (Date.now() > deadline) throw new Failure("io_error", `${this.route.loss.what} does not listen at ${url}.`);
      }
    }
  }

  /**
   * Adds our environment to the call of any tool that is not read-only. Any of those may run code, since an extension's
   * tool can call java_test.
   */
  private async withEnvironment(request: Message, pid: number | undefined, signal: AbortSignal): Promise<Message> {
    const { method, params } = request;
    if (!this.env || method !== "tools/call" || typeof params?.name !== "string") return request;
    if (!this.readOnly || this.readOnly.pid !== pid) {
      const tools = (await this.tools(signal)).filter(({ annotations }) => annotations.readOnlyHint);
      this.readOnly = { pid, names: new Set(tools.map(({ name }) => name)) };
    }
    if (this.readOnly.names.has(params.name)) return request;
    if (pid === undefined) {
      if (!this.hasWarned)
        notice("The daemon runs in another container or on another host, so runs get its environment, not this one.");
      this.hasWarned = true;
      return request;
    }
    const _meta = { ...(params._meta as object | undefined), [environmentKey]: this.env };
    return { ...request, params: { ...params, _meta } };
  }

  private async onlyReads({ method, params }: Message, signal: AbortSignal): Promise<boolean> {
    if (method !== "tools/call") return true;
    return (await this.tools(signal)).some(
      ({ name, annotations }) => name === params?.name && annotations.readOnlyHint,
    );
  }
}
