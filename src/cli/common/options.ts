import { loadConfig, type Config, type ConfigSources } from "../../base/config.js";
import { Failure } from "../../base/errors.js";
import { productName } from "../../base/package.js";
import { wholeNumber } from "../../base/setting-kinds.js";

/** The flags that stand for settings. Each command declares those that apply to it. */
export interface SettingFlags {
  config?: string;
  port?: string;
  host?: string;
  readOnly?: boolean;
}

export function flagsOf({ port, host, readOnly }: SettingFlags): ConfigSources["flags"] {
  return { JAVA_LSP_MCP_PORT: port, JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_READ_ONLY: readOnly };
}

export function configOf(root: string | undefined, options: SettingFlags, defaultRoot?: string): Config {
  const flags = { JAVA_LSP_WORKSPACE_ROOT: root, ...flagsOf(options) };
  return loadConfig({ flags, file: options.config, defaultRoot });
}

/** The signal for `--timeout`. Without the flag it never fires. */
export function deadlineOf(timeout: string | undefined): AbortSignal {
  const ending = new AbortController();
  if (timeout === undefined) return ending.signal;
  const kind = wholeNumber(1, 86_400);
  const seconds = kind.read(timeout);
  if (!seconds) throw new Failure("invalid_arguments", `--timeout: expected seconds, as ${kind.expected}.`);
  const failure = new Failure("timeout", `No answer after ${seconds} s. The daemon goes on working; ask again.`);
  setTimeout(() => ending.abort(failure), seconds * 1000).unref();
  return ending.signal;
}

/** Prints a message to stderr, which keeps it apart from the result. */
export function notice(message: string): void {
  console.error(`${productName}: ${message}`);
}
