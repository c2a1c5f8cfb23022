// The bridge between an MCP client on stdio and a daemon on HTTP. Each line of stdin is a JSON-RPC message or a batch
// of them. Each request becomes one HTTP request, and its progress notifications and reply are written to stdout.
// Requests run concurrently. The bridge answers pings itself, and cancels a request by closing its connection.
import { loadUserConfig } from "../../base/config.js";
import { environmentForRuns } from "../../base/environment.js";
import { Failure, messageOf } from "../../base/errors.js";
import { isObject, parseJson } from "../../base/json.js";
import { defaultSettings } from "../../base/settings.js";
import { codes, failedResult } from "../../server/results.js";
import { configOf, notice, type SettingFlags } from "../common/options.js";
import { Link, type EndpointQuery } from "../daemons/link.js";
import { LocalRoute } from "../daemons/local-route.js";
import type { Route } from "../daemons/route.js";
import { lines, type Message } from "../daemons/wire.js";

export interface StdioOptions extends SettingFlags {
  json?: boolean;
  kube?: string;
  namespace?: string;
}

/** MCP on stdin and stdout, passed to the root's daemon. It ends when stdin does and all requests are answered. */
export async function stdio(root: string | undefined, options: StdioOptions): Promise<void> {
  const { route, env, ...query } = await (options.kube === undefined ? toDaemon : toCluster)(root, options);
  // Start the daemon now, so that it imports while the client sets up. If that fails, each request reports the failure
  // again.
  route.open().catch((error: unknown) => notice(messageOf(error)));
  const bridge = new Bridge(new Link(route, { format: options.json ? "json" : "text", ...query }, env));
  for await (const line of lines(process.stdin)) {
    if (line.trim()) void bridge.receive(parseJson(line.trim())).then(write);
  }
}

type Way = { route: Route; env?: NodeJS.ProcessEnv } & Omit<EndpointQuery, "format">;

/**
 * The route to the local daemon. The tool groups go with each request, since clients of one daemon may list different
 * ones.
 */
function toDaemon(root: string | undefined, options: StdioOptions): Way {
  if (options.namespace !== undefined) throw new Failure("invalid_arguments", "--namespace goes with --kube.");
  const config = configOf(root, options);
  const tools = config.settings.JAVA_LSP_MCP_TOOLS?.join() ?? "all";
  return { route: new LocalRoute(config), env: environmentForRuns(process.env), tools };
}

/** The route to a daemon in a Kubernetes cluster. `root` names a project in its pod. */
async function toCluster(root: string | undefined, options: StdioOptions): Promise<Way> {
  const flags = { JAVA_LSP_MCP_PORT: options.port, JAVA_LSP_MCP_READ_ONLY: options.readOnly };
  const { settings } = loadUserConfig({ flags, file: options.config });
  if (settings.JAVA_LSP_MCP_READ_ONLY)
    throw new Failure("invalid_arguments", "The bridge cannot make a pod read-only. Set JAVA_LSP_MCP_READ_ONLY there.");
  const { KubeRoute } = await import("../daemons/kube-route.js");
  // An exit handler ends kubectl, and Node skips exit handlers when a signal kills the process.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(0));
  const port = options.port ? settings.JAVA_LSP_MCP_PORT : defaultSettings.JAVA_LSP_MCP_PORT;
  const target = { name: options.kube!, namespace: options.namespace, port, token: settings.JAVA_LSP_MCP_TOKEN };
  return { route: new KubeRoute(target), tools: settings.JAVA_LSP_MCP_TOOLS?.join(), root };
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
    if (parsed === undefined) return refusal(null, codes.parseError, "The line is not valid JSON.");
    if (!Array.isArray(parsed) || parsed.length === 0) return this.answer(parsed);
    const replies = (await Promise.all(parsed.map((each) => this.answer(each)))).filter((each) => each !== undefined);
    return replies.length > 0 ? replies : undefined;
  }

  private async answer(parsed: unknown): Promise<Message | undefined> {
    const message = (isObject(parsed) ? parsed : {}) as object as Message;
    const { id, method, params } = message;
    if ("result" in message || "error" in message) return undefined;
    if (typeof method !== "string") return refusal(id ?? null, codes.invalidRequest, "This is not a JSON-RPC request.");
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
      if (method !== "tools/call") return refusal(id, codes.internalError, messageOf(error));
      return { jsonrpc: "2.0", id, result: failedResult(error, this.link.query.format === "json") };
    } finally {
      this.running.delete(id);
    }
  }
}
