import { lookup } from "node:dns/promises";
import { networkInterfaces } from "node:os";
import { daemonLock, type Discovery } from "../../base/discovery.js";
import type { Folders } from "../../base/folders.js";
import { isHeldFromAfar } from "../../base/lock.js";

/**
 * Whether the daemon is a process of this user on this machine. Its discovery file does not prove that, since other
 * containers and hosts may share the state folder.
 */
export async function isOwnDaemon(folders: Folders, { root, pid, url }: Discovery): Promise<boolean> {
  if (isHeldFromAfar(daemonLock(folders, root))) return false;
  try {
    // This throws unless the process exists here and this user may signal it.
    process.kill(pid, 0);
    const { address } = await lookup(new URL(url).hostname.replace(/^\[|\]$/g, ""));
    if (address.startsWith("127.") || address === "::1") return true;
    return Object.values(networkInterfaces()).some((own) => own?.some((each) => each.address === address));
  } catch {
    return false;
  }
}
