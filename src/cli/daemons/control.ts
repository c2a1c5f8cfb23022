// Finds, starts and stops the daemon of a root. A running daemon holds the root's lock and writes its URL into a
// discovery file. A client that finds none takes a second lock, so that only one client starts a daemon, launches it
// detached, and polls until the discovery file appears. A daemon is stopped by a signal, or by a request file where
// signals do not reach.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type { Config } from "../../base/config.js";
import { daemonLock, findDaemon, removeDiscovery, stopRequestFile, type Discovery } from "../../base/discovery.js";
import { codeOf, Failure } from "../../base/errors.js";
import { remove, rename, writeWhole } from "../../base/files.js";
import { privateFolder, rootState, type Folders } from "../../base/folders.js";
import { ifUnlocked, isHeldFromAfar, lockHolder } from "../../base/lock.js";
import { packageFolder, productName, productVersion } from "../../base/package.js";
import { isWindows, killGroup } from "../../base/processes.js";
import { launchDetached } from "./detach.js";

export const entryPoint: string = join(packageFolder, "dist", "main.js");

const startMs = 120_000;
const stopMs = 30_000;
const pollMs = 25;

/** The log of a background daemon. The previous daemon's log has the same name with `.1` appended. */
export function logFile(folders: Folders, root: string): string {
  return join(rootState(folders, root), "daemon.log");
}

/** `1.0.0-rc.1` is older than `1.0.0`. */
export function isOlder(version: string, than: string): boolean {
  const key = (each: string): string => (each.includes("-") ? each : `${each}-zzz`);
  return key(version).localeCompare(key(than), "en", { numeric: true }) < 0;
}

/** The root's daemon, started in the background if none runs. With `upgrade`, an older background one is replaced. */
export async function ensureDaemon(config: Config, upgrade: boolean, signal: AbortSignal): Promise<Discovery> {
  const { folders, root } = config;
  const isUsable = ({ state, background, version }: Discovery): boolean =>
    state !== "stopped" && !(upgrade && background && isOlder(version, productVersion));
  const start = async (): Promise<Discovery | undefined> => {
    const found = findDaemon(folders, root);
    if (found && isUsable(found)) return found;
    if (found && found.state !== "stopped") await stopDaemon(folders, found);
    // A process that holds the lock without a usable discovery file is a daemon that is starting or stopping.
    return lockHolder(daemonLock(folders, root)) === undefined ? startInBackground(config, signal) : undefined;
  };
  const findOrStart = async (): Promise<Discovery | undefined> => {
    const found = findDaemon(folders, root);
    return found && isUsable(found) ? found : ifUnlocked(startLock(config), start);
  };
  return poll(config, findOrStart, signal);
}

/** Runs `job` while no other process starts or replaces the root's daemon. */
export function inTurn<T>(config: Config, job: () => Promise<T>): Promise<T> {
  return poll(config, () => ifUnlocked(startLock(config), job));
}

/**
 * The lock for starting a daemon. Without it, ten clients at once would start ten daemons, and nine of those would
 * fail.
 */
function startLock({ folders, root }: Config): string {
  return join(rootState(folders, root), "starting");
}

async function poll<T>(
  { folders, root }: Config,
  step: () => Promise<T | undefined> | T | undefined,
  signal?: AbortSignal,
): Promise<T> {
  for (const deadline = Date.now() + startMs; Date.now() < deadline; await delay(pollMs)) {
    signal?.throwIfAborted();
    const value = await step();
    if (value !== undefined) return value;
  }
  const remedy = `See ${logFile(folders, root)}, and end it with "${productName} stop".`;
  throw new Failure("timeout", `The daemon for ${root} did not come up in ${startMs / 1000} s. ${remedy}`);
}

async function startInBackground(config: Config, signal: AbortSignal): Promise<Discovery> {
  const { folders, root, settings, file } = config;
  // Some editors start their servers in the home or root folder. Importing that would run every build script below it.
  if (!settings.JAVA_LSP_WORKSPACE_ROOT && (root === homedir() || root === dirname(root))) {
    throw new Failure("invalid_config", `The current folder, ${root}, is no project. Name the project's root.`);
  }
  const log = logFile(folders, root);
  privateFolder(dirname(log));
  if (existsSync(log)) rename(log, `${log}.1`);
  const args = [entryPoint, "serve", root, "--background", "--host", "127.0.0.1", "--port", "0"];
  if (file) args.push("--config", file);
  if (settings.JAVA_LSP_MCP_READ_ONLY) args.push("--read-only");
  const launch = launchDetached(process.execPath, args, log);
  const announced = (): Discovery | undefined => {
    const found = findDaemon(folders, root);
    // Our daemon may have ended because another took the lock first: one whose own client gave up waiting for it.
    if (found || !launch.hasEnded() || lockHolder(daemonLock(folders, root)) !== undefined) return found;
    // The lines that are not JSON log entries hold the error that the daemon ended with.
    const said = readFileSync(log, "utf8").replace(/^\{.*\n/gm, "");
    const cause = said.replace(`${productName}: `, "").trim() || `${log} does not say why.`;
    throw new Failure("project_startup_failed", `The daemon did not start: ${cause}`);
  };
  return poll(config, announced, signal).finally(() => launch.release());
}

/** Resolves once the daemon has given up its root. One that does not react is killed. */
export async function stopDaemon(folders: Folders, { root, pid }: Pick<Discovery, "root" | "pid">): Promise<void> {
  const lock = daemonLock(folders, root);
  const holdsRoot = (): boolean => lockHolder(lock) === pid;
  const isNear = !isHeldFromAfar(lock);
  for (const signal of ["SIGTERM", "SIGKILL"] as const) {
    if (!holdsRoot()) break;
    if (signal === "SIGTERM" && (isWindows || !isNear)) writeWhole(stopRequestFile(folders, root), "now");
    else if (isNear) send(pid, signal);
    else throw new Failure("already_running", `The daemon for ${root} runs in another container. Stop it from there.`);
    for (const deadline = Date.now() + stopMs; holdsRoot() && Date.now() < deadline;) await delay(pollMs);
  }
  if (holdsRoot()) throw new Failure("timeout", `The daemon for ${root} (pid ${pid}) could not be ended.`);
  if (lockHolder(lock) === undefined) removeDiscovery(folders, root);
}

/** Asks a daemon to exit as if it had been idle, and returns whether it did. A busy daemon refuses. */
export async function retireDaemon(folders: Folders, { root, pid }: Pick<Discovery, "root" | "pid">): Promise<boolean> {
  const request = stopRequestFile(folders, root);
  writeWhole(request, "idle");
  for (const deadline = Date.now() + stopMs; Date.now() < deadline; await delay(pollMs)) {
    if (lockHolder(daemonLock(folders, root)) !== pid) return true;
    if (!existsSync(request)) break;
  }
  remove(request);
  return false;
}

function send(pid: number, signal: NodeJS.Signals): void {
  // Windows has no signals, so the JVM must be ended along with the daemon.
  if (isWindows) return killGroup(pid);
  try {
    process.kill(pid, signal);
    // A daemon that was suspended, as with Ctrl-Z, could not act on the signal.
    process.kill(pid, "SIGCONT");
  } catch (error) {
    if (codeOf(error) !== "ESRCH") throw error;
  }
}
