import { realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Config } from "../base/config.js";
import { privateFolder, rootCache, rootKey } from "../base/folders.js";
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
const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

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
