import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import { loadUserConfig } from "../../base/config.js";
import { allDaemons, daemonLock, type Discovery } from "../../base/discovery.js";
import { Failure } from "../../base/errors.js";
import { rootState, type Folders } from "../../base/folders.js";
import { lockHolder } from "../../base/lock.js";
import { commandLineOf, memoryOf } from "../../base/processes.js";
import { currentToken, rotateToken } from "../../base/token.js";
import { stopDaemon } from "../daemons/control.js";
import { notice, type SettingFlags } from "../options.js";
import { table } from "../table.js";

export function list(options: SettingFlags & { json?: boolean }): void {
  const { folders } = loadUserConfig({ file: options.config });
  const daemons = allDaemons(folders).map((daemon) => ({
    ...daemon,
    settings: undefined,
    memoryMb: memoryWithJvm(folders, daemon),
  }));
  const rows = daemons.map(({ root, state, url, memoryMb, pid, background, readOnly }) => {
    const mode = `${background ? "background" : "foreground"}${readOnly ? ", read-only" : ""}`;
    return [root, state, url, `${memoryMb} MB`, String(pid), mode];
  });
  if (options.json) console.log(JSON.stringify(daemons));
  else if (rows.length === 0) console.log("No daemon is running.");
  else console.log(table([["ROOT", "STATE", "URL", "MEMORY", "PID", "MODE"], ...rows]));
}

/** Asks the system and not the daemon, which may be stuck, and would count the question as use. */
function memoryWithJvm(folders: Folders, { root, pid }: Discovery): number {
  const file = join(rootState(folders, root), "jdtls.pid");
  const jvm = existsSync(file) ? Number(readFileSync(file, "utf8")) : 0;
  const pids = jvm && commandLineOf(jvm)?.includes(" -data ") ? [pid, jvm] : [pid];
  return pids.reduce((sum, each) => sum + (memoryOf(each) ?? 0), 0);
}

export async function stop(given: string | undefined, options: SettingFlags & { all?: boolean }): Promise<void> {
  if (given && options.all) throw new Failure("invalid_arguments", "Give a root or --all, not both.");
  const { folders, settings } = loadUserConfig({ flags: { JAVA_LSP_WORKSPACE_ROOT: given }, file: options.config });
  const path = settings.JAVA_LSP_WORKSPACE_ROOT ?? ".";
  // The daemon of a folder that was deleted can be stopped too.
  const named = (): string => (existsSync(path) ? realpathSync.native(path) : resolve(path));
  const roots = options.all ? allDaemons(folders).map(({ root }) => root) : [named()];
  const running = roots.flatMap((root) => {
    const pid = lockHolder(daemonLock(folders, root));
    return pid === undefined ? [] : [{ root, pid }];
  });
  if (running.length === 0) console.log(`No daemon is running${options.all ? "" : ` for ${named()}`}.`);
  await Promise.all(running.map((daemon) => stopDaemon(folders, daemon)));
  for (const { root, pid } of running) console.log(`Stopped the daemon for ${root} (pid ${pid}).`);
}

export function token(options: SettingFlags & { rotate?: boolean }): void {
  const config = loadUserConfig({ file: options.config });
  if (options.rotate) {
    rotateToken(config);
    notice("The old token no longer works. Connect HTTP clients that hold a copy of it again.");
  }
  console.log(currentToken(config));
}
