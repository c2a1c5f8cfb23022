import { readFileSync, statSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import type { Config } from "../../base/config.js";
import { daemonLock, removeDiscovery } from "../../base/discovery.js";
import { codeOf } from "../../base/errors.js";
import { childrenOf, privateFolder, rootCache, rootKey, rootState, type Folders } from "../../base/folders.js";
import { ifUnlocked, lockHolder } from "../../base/lock.js";

const marker = "root";

/**
 * How long the state of a missing root is kept. It holds the undo history, and the root may be on a drive that is not
 * mounted.
 */
const keepStateMs = 30 * 24 * 3600 * 1000;

/** Writes the root's path into its cache and state folders, since their names are hashes. */
export function markFolders({ folders, root }: Config): void {
  for (const folder of [rootCache(folders, root), rootState(folders, root)]) {
    writeFileSync(join(privateFolder(folder), marker), root);
  }
}

/** Removes what is kept for roots that no longer exist, and gives the roots whose cache it removed. */
export async function removeLeftovers(folders: Folders): Promise<string[]> {
  const remove = (folder: string): Promise<void> => rm(folder, { recursive: true, force: true, maxRetries: 3 });
  const cleaned: string[] = [];
  for (const root of goneRoots(join(folders.cache, "roots"), 0)) {
    await ifUnlocked(daemonLock(folders, root), async () => {
      await remove(rootCache(folders, root));
      removeDiscovery(folders, root);
      cleaned.push(root);
    });
  }
  const repositories = join(folders.cache, "repositories");
  for (const repository of goneRoots(repositories, 0)) await remove(join(repositories, rootKey(repository)));
  for (const root of goneRoots(join(folders.state, "roots"), keepStateMs)) {
    if (lockHolder(daemonLock(folders, root)) === undefined) await remove(rootState(folders, root));
  }
  return cleaned;
}

function goneRoots(parent: string, unusedMs: number): string[] {
  return childrenOf(parent).flatMap((folder) => {
    try {
      const file = join(folder, marker);
      const root = readFileSync(file, "utf8");
      const isOld = unusedMs === 0 || Date.now() - statSync(file).mtimeMs > unusedMs;
      return isOld && rootKey(root) === basename(folder) && isGone(root) ? [root] : [];
    } catch {
      // Without a marker, nothing says that the folder is ours to remove.
      return [];
    }
  });
}

/** A root that merely cannot be read is not gone. */
function isGone(root: string): boolean {
  try {
    return !statSync(root).isDirectory();
  } catch (error) {
    return codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR";
  }
}
