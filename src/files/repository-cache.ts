import { realpathSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Config } from "../base/config.js";
import { makeOnce, rename, withScratch } from "../base/files.js";
import { childrenOf, privateFolder, rootCache, rootKey } from "../base/folders.js";
import { inJson } from "../base/json.js";
import { gitNow } from "./git.js";

/** The cache folder that the worktrees of one git repository share. Outside git, the root has one of its own. */
export class RepositoryCache {
  private found: { folder: string; isShared: boolean } | undefined;

  constructor(private readonly config: Config) {}

  get isShared(): boolean {
    return this.place.isShared;
  }

  /** The folder may not exist. */
  pathOf(...names: string[]): string {
    return join(this.place.folder, ...names);
  }

  /** The folders that `publish` made for this kind, the newest first. */
  entries(kind: string): string[] {
    return childrenOf(this.pathOf(kind))
      .filter((entry) => /^\d/.test(basename(entry)))
      .reverse();
  }

  /** Adds a folder that `fill` fills, and drops the oldest ones. Each comes and goes by a rename, so daemons need no lock. */
  async publish(kind: string, mostKept: number, fill: (folder: string) => Promise<void> | void): Promise<void> {
    await makeOnce(this.pathOf(kind, `${Date.now()}-${process.pid}`), (draft) => fill(privateFolder(draft)));
    for (const old of this.entries(kind).slice(mostKept)) {
      // Another daemon may have been quicker.
      await withScratch(this.pathOf(), (scratch) => rename(old, join(scratch, "old"))).catch(() => undefined);
    }
  }

  private get place(): { folder: string; isShared: boolean } {
    if (this.found) return this.found;
    const { root, folders } = this.config;
    const [common, prefix = ""] = gitNow(root, ["rev-parse", "--git-common-dir", "--show-prefix"]).split(/\r?\n/);
    if (!common) return (this.found = { folder: join(rootCache(folders, root), "repository"), isShared: false });
    const repository = realpathSync.native(resolve(root, common));
    const folder = privateFolder(join(folders.cache, "repositories", rootKey(repository)));
    // This file lets the cache's clean-up remove the folder once the repository is gone.
    writeFileSync(join(folder, "root"), repository);
    return (this.found = { folder: join(folder, rootKey(`/${prefix}top`)), isShared: true });
  }
}

const markOf = (index: number): string => `\\u0001${index}`;

/**
 * Replaces the folders that differ between worktrees by placeholders in JSON text. In `places`, a folder must come
 * before any that contains it.
 */
export function withoutPlaces(json: string, places: string[]): string {
  return places.reduce((text, place, index) => text.replaceAll(inJson(place), markOf(index)), json);
}

export function withPlaces(json: string, places: string[]): string {
  return places.reduce((text, place, index) => text.replaceAll(markOf(index), () => inJson(place)), json);
}
