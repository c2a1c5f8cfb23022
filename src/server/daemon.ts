import type { RequestListener, Server } from "node:http";
import type { Config } from "../base/config.js";
import { daemonLock, findDaemon, removeDiscovery, stopRequestFile } from "../base/discovery.js";
import { gitLocalVariables } from "../base/environment.js";
import { Failure, messageOf } from "../base/errors.js";
import { remove } from "../base/files.js";
import { tryLock } from "../base/lock.js";
import type { Logger } from "../base/log.js";
import { currentToken } from "../base/token.js";
import { Workspace } from "../session/workspace.js";
import { announcer } from "./announce.js";
import { httpServer, listen } from "./listen.js";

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
  for (const name of gitLocalVariables(process.env)) delete process.env[name];
  const workspace = new Workspace(config, log);
  currentToken(config);
  const lock = await tryLock(daemonLock(folders, root));
  if ("holder" in lock) {
    const url = findDaemon(folders, root)?.url;
    throw new Failure("already_running", `Process ${lock.holder} already serves ${root}${url ? ` at ${url}` : ""}.`);
  }
  // A killed daemon's file could name this pid, as pids repeat in containers.
  removeDiscovery(folders, root);
  remove(stopRequestFile(folders, root));
  const http = httpServer();
  const stop = async (how?: { isIdle: boolean }): Promise<void> => {
    http.close();
    await workspace.stop(how);
    http.closeAllConnections();
    removeDiscovery(folders, root);
    lock.release();
  };
  try {
    const url = await listen(http, config);
    // Express and the MCP SDK take a while to load, so they load while the JVM starts.
    const app = workspace.start().then(() => appOf(workspace));
    http.on("request", (request, response) => {
      app.then((handle) => handle(request, response)).catch(() => response.destroy());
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

async function appOf(workspace: Workspace): Promise<RequestListener> {
  const { config, log } = workspace;
  const [{ createApp }, { serviceOf }, registry] = await Promise.all([
    import("./app.js"),
    import("./one-root.js"),
    import("../tools/extensions/load-registry.js").then(({ loadRegistry }) => loadRegistry(config)),
  ]);
  const app = createApp(serviceOf(workspace, registry), config, log);
  return (request, response) => void app(request, response);
}
