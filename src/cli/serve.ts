import { loadConfig } from "../base/config.js";
import { createLogger } from "../base/log.js";
import { startDaemon } from "../server/daemon.js";
import { greeting } from "./connect.js";

export interface ServeOptions {
  port?: string;
  host?: string;
  config?: string;
  readOnly?: boolean;
}

/** Runs the daemon in the foreground until a signal ends it. */
export async function serve(root: string | undefined, options: ServeOptions, defaultRoot?: string): Promise<void> {
  const flags = {
    JAVA_LSP_WORKSPACE_ROOT: root,
    JAVA_LSP_MCP_PORT: options.port,
    JAVA_LSP_MCP_HOST: options.host,
    JAVA_LSP_MCP_READ_ONLY: options.readOnly,
  };
  const config = loadConfig({ flags, file: options.config, defaultRoot });
  const log = createLogger(config.settings.JAVA_LSP_MCP_LOG_LEVEL);
  const starting = startDaemon(config, log);
  let stopping = false;
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      // Exiting kills the JVM, so a second signal is the quick way out.
      if (stopping) process.exit(0);
      stopping = true;
      log.info({ signal }, "stopping");
      void starting.then((daemon) => daemon.stop()).finally(() => process.exit(0));
    });
  }
  const { url } = await starting;
  log.info({ url, root: config.root }, "listening");
  process.stdout.write(greeting(config, url));
}
