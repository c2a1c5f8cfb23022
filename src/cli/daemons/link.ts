import { setTimeout as delay } from "node:timers/promises";
import { unlessAborted } from "../../base/abort.js";
import type { Config } from "../../base/config.js";
import { analysisDigests, type Discovery } from "../../base/discovery.js";
import { codeOf, Failure } from "../../base/errors.js";
import { productName, productVersion } from "../../base/package.js";
import { currentToken } from "../../base/token.js";
import type { ListedTool } from "../../tools/catalog.js";
import { notice } from "../options.js";
import { ensureDaemon, isOlder, logFile } from "./control.js";
import { post, type Exchange, type Message } from "./wire.js";

const refusedForMs = 30_000;
const remedy = `To use these settings, run "${productName} stop" first.`;

/** A client's way to the daemon of one root, whichever process that is at the moment. */
export class Link {
  private finding: Promise<Discovery> | undefined;
  private last: Discovery | undefined;

  constructor(
    readonly config: Config,
    readonly format: "text" | "json",
    /** Ends a start of the daemon too, where a request's own signal only stops waiting for it. */
    private readonly lifetime: AbortSignal,
  ) {}

  /** Looks anew each time, so the token never goes to a port that the daemon has left. */
  daemon(): Promise<Discovery> {
    this.finding ??= ensureDaemon(this.config, !this.last, this.lifetime)
      .then((daemon) => this.accept(daemon))
      .finally(() => (this.finding = undefined));
    return this.finding;
  }

  /** The reply to a request. If the daemon dies over it, a request that cannot write is sent to the next one. */
  async send(request: Message, exchange: Exchange): Promise<Message> {
    const reply = await this.attempt(request, exchange);
    if (reply) return reply;
    const isSafe = await this.onlyReads(request, exchange.signal);
    const second = isSafe ? await this.attempt(request, exchange) : undefined;
    if (second) return second;
    const advice = isSafe ? "" : " It may have been carried out, so look at the files before you repeat it.";
    const log = logFile(this.config.folders, this.config.root);
    throw new Failure("language_server_failed", `The daemon ended during the call.${advice} Its log is ${log}.`);
  }

  async result<T>(method: string, params: Message["params"], exchange: Exchange): Promise<T> {
    const { result, error } = await this.send({ jsonrpc: "2.0", id: 1, method, params }, exchange);
    if (error) throw new Failure("refused", error.message);
    return result as T;
  }

  async tools(signal: AbortSignal): Promise<ListedTool[]> {
    return (await this.result<{ tools: ListedTool[] }>("tools/list", undefined, { signal })).tools;
  }

  /** Undefined when the connection broke after the request may have arrived. */
  private async attempt(request: Message, exchange: Exchange): Promise<Message | undefined> {
    for (const deadline = Date.now() + refusedForMs; ; await delay(50)) {
      const { url, pid } = await unlessAborted(this.daemon(), exchange.signal);
      const query = this.format === "json" ? "?format=json" : "";
      try {
        const { status, message } = await post(url + query, currentToken(this.config), request, exchange);
        if (status !== 401) return message && { ...message, id: request.id };
        const advice = `Give this command the daemon's JAVA_LSP_MCP_TOKEN or --config, or run "${productName} stop".`;
        throw new Failure("invalid_config", `The daemon at ${url} has another token. ${advice}`);
      } catch (error) {
        exchange.signal.throwIfAborted();
        if (codeOf(error) === "ECONNRESET" || codeOf(error) === "EPIPE") return undefined;
        // A daemon that is on its way out refuses connections.
        if (codeOf(error) !== "ECONNREFUSED") throw error;
        if (Date.now() > deadline) throw new Failure("io_error", `The daemon (pid ${pid}) does not listen at ${url}.`);
      }
    }
  }

  private async onlyReads({ method, params }: Message, signal: AbortSignal): Promise<boolean> {
    if (method !== "tools/call") return true;
    return (await this.tools(signal)).some(
      ({ name, annotations }) => name === params?.name && annotations.readOnlyHint,
    );
  }

  /** A shared daemon keeps the settings that it was started with, which must not pass unnoticed. */
  private accept(daemon: Discovery): Discovery {
    const { root, settings } = this.config;
    if (settings.JAVA_LSP_MCP_READ_ONLY && !daemon.readOnly) {
      throw new Failure("invalid_config", `The running daemon for ${root} is not read-only. ${remedy}`);
    }
    if (daemon.pid !== this.last?.pid) {
      const differing = Object.entries(analysisDigests(settings)).filter(([key, own]) => daemon.settings[key] !== own);
      const names = differing.map(([name]) => name).join(", ");
      if (names) notice(`The running daemon was started with another ${names}. ${remedy}`);
      if (isOlder(daemon.version, productVersion)) {
        notice(`The daemon (pid ${daemon.pid}) is version ${daemon.version}. Restart it to get ${productVersion}.`);
      }
    }
    return (this.last = daemon);
  }
}
