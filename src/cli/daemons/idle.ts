import { existsSync, readFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Config } from "../../base/config.js";
import { discoveryFile, stopRequestFile } from "../../base/discovery.js";
import { remove } from "../../base/files.js";
import type { Daemon } from "../../server/daemon.js";

const lookEveryMs = 250;

/**
 * Calls `stop` when another process asks for it. A background daemon also stops when it has been idle for too long, or
 * when its discovery file or its root is gone.
 */
export function stopWhenDue(
  daemon: Daemon,
  config: Config,
  isBackground: boolean,
  stop: (reason: string) => void,
): void {
  const { folders, root, settings } = config;
  const idleMs = settings.JAVA_LSP_MCP_IDLE_SECONDS * 1000 || Infinity;
  let open = 0;
  let usedAt = Date.now();
  // Prepended, since Express rewrites the URL as it routes.
  daemon.http.prependListener("request", (request: IncomingMessage, response: ServerResponse) => {
    if (request.url === "/healthz") return;
    open++;
    response.once("close", () => {
      open--;
      usedAt = Date.now();
    });
  });
  const reason = (): string | undefined => {
    const file = stopRequestFile(folders, root);
    const request = existsSync(file) ? readFileSync(file, "utf8") : undefined;
    const isAtWork = open > 0 || daemon.workspace.runs.isAnyRunning;
    if (request === "now") return "asked to";
    if (request === "idle" && !isAtWork) return "idle";
    if (request !== undefined) remove(file);
    if (!isBackground || open > 0) return undefined;
    if (!existsSync(root)) return "its root is gone";
    if (!existsSync(discoveryFile(folders, root))) return "its discovery file is gone";
    return Date.now() - usedAt >= idleMs ? "idle" : undefined;
  };
  const timer = setInterval(() => {
    try {
      const found = reason();
      if (!found) return;
      clearInterval(timer);
      stop(found);
    } catch (error) {
      daemon.workspace.log.debug({ err: error }, "a request to stop was withdrawn");
    }
  }, lookEveryMs).unref();
}
