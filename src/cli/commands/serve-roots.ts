import { loadUserConfig } from "../../base/config.js";
import { Failure } from "../../base/errors.js";
import { chooseJdks } from "../../base/jdks.js";
import { createLogger } from "../../base/log.js";
import { currentToken } from "../../base/token.js";
import { createApp } from "../../server/app.js";
import { httpServer, listen } from "../../server/listen.js";
import { loadRegistry } from "../../tools/extensions/load-registry.js";
import { flagsOf } from "../common/options.js";
import { onEndingSignal } from "../common/signals.js";
import { Pool } from "../gateway/pool.js";
import { Roots } from "../gateway/roots.js";
import { gatewayOf } from "../gateway/service.js";
import { greeting } from "./connect.js";
import type { ServeOptions } from "./serve.js";

/** Runs one endpoint for the projects under some folders, until a signal ends it and the daemons that it started. */
export async function serveRoots(root: string | undefined, options: ServeOptions): Promise<void> {
  if (root !== undefined) throw new Failure("invalid_arguments", "Give a root or --roots, not both.");
  const config = loadUserConfig({ flags: flagsOf(options), file: options.config });
  if (config.settings.JDTLS_DATA_DIR)
    throw new Failure("invalid_config", "JDTLS_DATA_DIR is the folder of one root, so it does not go with --roots.");
  const roots = new Roots(options.roots!);
  // Report now any bad setting that would keep every daemon from starting.
  chooseJdks(config.settings);
  currentToken(config);
  const log = createLogger(config.settings.JAVA_LSP_MCP_LOG_LEVEL);
  const pool = new Pool(config, roots, log);
  const app = createApp(gatewayOf(config, await loadRegistry(config), roots, pool), config, log);
  const http = httpServer().on("request", (request, response) => void app(request, response));
  const url = await listen(http, config);
  let closing: Promise<void> | undefined;
  onEndingSignal((reason) => {
    log.info({ reason }, "stopping");
    http.close();
    // A call that is still open would start its daemon again.
    http.closeAllConnections();
    closing ??= pool.close().finally(() => process.exit(0));
  });
  log.info({ url, roots: roots.folders, budgetMb: pool.budgetMb }, "listening");
  process.stdout.write(greeting({ ...config, root: roots.folders[0]! }, url, options, roots.folders));
}
