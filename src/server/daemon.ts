import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { Config } from "../base/config.js";
import { daemonLock, findDaemon, removeDiscovery } from "../base/discovery.js";
import { codeOf, Failure, messageOf } from "../base/errors.js";
import { tryLock } from "../base/lock.js";
import type { Logger } from "../base/log.js";
import { currentToken } from "../base/token.js";
import { Workspace } from "../workspace/workspace.js";
import { announcer, endpointUrl } from "./announce.js";

export interface Daemon {
  url: string;
  workspace: Workspace;
  http: Server;
  /** Ends jdtls, closes the port and gives up the root. */
  stop(how?: { isIdle: boolean }): Promise<void>;
}

/** Resolves once the endpoint answers. jdtls goes on starting in the background. */
export async function startDaemon(config: Config, log: Logger, { background = false } = {}): Promise<Daemon> {
  const { root, folders } = config;
  const workspace = new Workspace(config, log);
  currentToken(config);
  const lock = await tryLock(daemonLock(folders, root));
  if ("holder" in lock) {
    const url = findDaemon(folders, root)?.url;
    throw new Failure("already_running", `Process ${lock.holder} already serves ${root}${url ? ` at ${url}` : ""}.`);
  }
  // A killed daemon's file could name this pid, as pids repeat in containers.
  removeDiscovery(folders, root);
  // With the usual 5 s, a client can reuse a connection just as it is closed.
  const http = createServer({ keepAliveTimeout: 600_000 });
  const stop = async (how?: { isIdle: boolean }): Promise<void> => {
    http.close();
    await workspace.stop(how);
    http.closeAllConnections();
    removeDiscovery(folders, root);
    lock.release();
  };
  try {
    const url = await listen(http, config);
    // Loading Express and the MCP SDK takes a while, which the JVM spends on its own start.
    const app = workspace.start().then(async () => (await import("./app.js")).createApp(workspace));
    http.on("request", (request, response) => {
      app.then((handle) => void handle(request, response)).catch(() => response.destroy());
    });
    await app;
    const announce = announcer(config, { url, background });
    announce(workspace.supervisor.state);
    workspace.supervisor.on("state", (state) => {
      try {
        announce(state);
      } catch (error) {
        log.warn({ cause: messageOf(error) }, "could not update the discovery file");
      }
    });
    return { url, workspace, http, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

async function listen(http: Server, { settings }: Config): Promise<string> {
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_PORT: port } = settings;
  try {
    await once(http.listen(port, host), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "the port is taken. Choose another with --port" : messageOf(error);
    throw new Failure("invalid_config", `Cannot listen on ${host}:${port}: ${cause}.`);
  }
  return endpointUrl(host, (http.address() as AddressInfo).port);
}
