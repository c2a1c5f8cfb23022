import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { loadUserConfig } from "../../base/config.js";
import { allDaemons, daemonLock } from "../../base/discovery.js";
import { Failure } from "../../base/errors.js";
import { lockHolder } from "../../base/lock.js";
import { memoryOfTrees } from "../../base/memory.js";
import { currentToken, rotateToken } from "../../base/token.js";
import { notice, type SettingFlags } from "../common/options.js";
import { table } from "../common/table.js";
import { stopDaemon } from "../daemons/control.js";

export async function list(options: SettingFlags & { json?: boolean }): Promise<void> {
  const found = allDaemons(loadUserConfig({ file: options.config }).folders);
  // Ask the operating system, since the daemon may be stuck, and a request would reset its idle timer.
  const memory = await memoryOfTrees(found.map(({ pid }) => pid));
  const daemons = found.map((daemon, index) => ({ ...daemon, settings: undefined, memoryMb: memory[index] }));
  const rows = daemons.map(({ root, state, url, memoryMb, pid, background, readOnly }) => {
    const mode = `${background ? "background" : "foreground"}${readOnly ? ", read-only" : ""}`;
    return [root, state, url, `${memoryMb} MB`, String(pid), mode];
  });
  if (options.json) console.log(JSON.stringify(daemons));
  else if (rows.length === 0) console.log("No daemon is running.");
  else console.log(table([["ROOT", "STATE", "URL", "MEMORY", "PID", "MODE"], ...rows]));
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
