import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { remove } from "./files.js";
import { childrenOf, rootKey, rootState, type Folders } from "./folders.js";
import { hashOfJson } from "./hash.js";
import { isObject } from "./json.js";
import { lockHolder } from "./lock.js";
import { defaultSettings, settingNames, type Settings } from "./settings.js";

/** How clients find the daemon of a root. A killed daemon leaves its file behind. */
export interface Discovery {
  root: string;
  state: string;
  url: string;
  pid: number;
  startedAt: string;
  version: string;
  /** True if a client started the daemon. It then exits when idle, and another daemon may replace it. */
  background: boolean;
  readOnly: boolean;
  /** See `analysisDigests`. */
  settings: Record<string, string>;
}

export function discoveryFile(folders: Folders, root: string): string {
  return join(folders.state, "daemons", `${rootKey(root)}.json`);
}

/** The lock that a daemon holds from before it listens until its JVM is gone. */
export function daemonLock(folders: Folders, root: string): string {
  return join(rootState(folders, root), "lock");
}

/** The file that asks a daemon to stop. Windows has no signals, and a pid may belong to another container. */
export function stopRequestFile(folders: Folders, root: string): string {
  return join(rootState(folders, root), "stop");
}

export function findDaemon(folders: Folders, root: string): Discovery | undefined {
  return liveDaemon(folders, discoveryFile(folders, root));
}

export function allDaemons(folders: Folders): Discovery[] {
  const files = childrenOf(join(folders.state, "daemons")).filter((file) => file.endsWith(".json"));
  return files.flatMap((file) => liveDaemon(folders, file) ?? []);
}

/**
 * A discovery file is valid only while its process holds the root's lock. After that, another program may have the
 * port.
 */
function liveDaemon(folders: Folders, file: string): Discovery | undefined {
  try {
    const found: unknown = JSON.parse(readFileSync(file, "utf8"));
    if (!isObject(found) || !["root", "url", "version"].every((key) => typeof found[key] === "string")) return;
    const daemon = found as unknown as Discovery;
    const holder = lockHolder(daemonLock(folders, daemon.root));
    return holder !== undefined && holder === daemon.pid ? daemon : undefined;
  } catch {
    return undefined;
  }
}

export function removeDiscovery(folders: Folders, root: string): void {
  remove(discoveryFile(folders, root));
}

/** The settings of jdtls and of extensions that are set, as digests, since JVM arguments can hold passwords. */
export function analysisDigests(settings: Settings): Record<string, string> {
  const isSet = (name: keyof Settings): boolean =>
    !isDeepStrictEqual(settings[name], (defaultSettings as Settings)[name]);
  const names = settingNames.filter((name) => !/^JAVA_LSP_(?!MCP_EXTENSIONS)/.test(name) && isSet(name));
  return Object.fromEntries(names.map((name) => [name, hashOfJson(settings[name] ?? null)]));
}
