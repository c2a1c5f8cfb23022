import { existsSync } from "node:fs";
import type { IncomingMessage, Server, ServerResponse } from "node:http";
import type { Config } from "../../base/config.js";
import { discoveryFile } from "../../base/discovery.js";

/** Calls `stop` when a background daemon has no more use: nobody asks, nobody can find it, or its root is gone. */
export function stopWhenUnused(http: Server, config: Config, stop: (reason: string) => void): void {
  const idleMs = config.settings.JAVA_LSP_MCP_IDLE_SECONDS * 1000 || Infinity;
  let open = 0;
  let usedAt = Date.now();
  // Prepended, since Express rewrites the URL as it routes.
  http.prependListener("request", (request: IncomingMessage, response: ServerResponse) => {
    if (request.url === "/healthz") return;
    open++;
    response.once("close", () => {
      open--;
      usedAt = Date.now();
    });
  });
  const reason = (): string | undefined => {
    if (open > 0) return undefined;
    if (!existsSync(config.root)) return "its root is gone";
    if (!existsSync(discoveryFile(config.folders, config.root))) return "its discovery file is gone";
    return Date.now() - usedAt >= idleMs ? "idle" : undefined;
  };
  const timer = setInterval(() => {
    const found = reason();
    if (!found) return;
    clearInterval(timer);
    stop(found);
  }, 1000).unref();
}
