import type { Config } from "../../base/config.js";
import { findDaemon } from "../../base/discovery.js";
import { messageOf } from "../../base/errors.js";
import { createLogger, type Logger } from "../../base/log.js";
import { startDaemon, type Daemon } from "../../server/daemon.js";
import { configOf, type SettingFlags } from "../common/options.js";
import { onEndingSignal } from "../common/signals.js";
import { inTurn, stopDaemon } from "../daemons/control.js";
import { stopWhenDue } from "../daemons/idle.js";
import { markFolders, removeLeftovers } from "../daemons/leftovers.js";
import { greeting } from "./connect.js";

export interface ServeOptions extends SettingFlags {
  background?: boolean;
  roots?: string[];
}

/** The cache is cleaned up later, so that it does not delay the first answers. */
const cleanUpAfterMs = 60_000;

/** Runs the daemon until a signal ends it. A background daemon also ends when it is no longer needed. */
export async function serve(root: string | undefined, options: ServeOptions, defaultRoot?: string): Promise<void> {
  const config = configOf(root, options, defaultRoot);
  const log = createLogger(config.settings.JAVA_LSP_MCP_LOG_LEVEL);
  const starting = options.background ? startDaemon(config, log, { background: true }) : takeOver(config, log);
  let stopping = false;
  const stop = (reason: string): void => {
    if (stopping) return;
    stopping = true;
    log.info({ reason }, "stopping");
    void starting.then((daemon) => daemon.stop({ isIdle: reason === "idle" })).finally(() => process.exit(0));
  };
  onEndingSignal(stop);
  const daemon = await starting;
  const { url } = daemon;
  log.info({ url, root: config.root }, "listening");
  stopWhenDue(daemon, config, options.background ?? false, stop);
  // The client's folder must stay free to be deleted or unmounted.
  if (options.background) process.chdir(config.folders.state);
  else process.stdout.write(greeting(config, url, options));
  const warn = (error: unknown): void => log.warn({ cause: messageOf(error) }, "could not tidy the cache");
  try {
    markFolders(config);
  } catch (error) {
    warn(error);
  }
  setTimeout(() => void removeLeftovers(config.folders).catch(warn), cleanUpAfterMs).unref();
}

/** Starts a foreground daemon, which replaces a background one. That daemon's clients reconnect by themselves. */
function takeOver(config: Config, log: Logger): Promise<Daemon> {
  return inTurn(config, async () => {
    const found = findDaemon(config.folders, config.root);
    if (found?.background) {
      log.info({ pid: found.pid }, "replacing the background daemon");
      await stopDaemon(config.folders, found);
    }
    return startDaemon(config, log);
  });
}
