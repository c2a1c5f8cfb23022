/**
 * The files in which bindings are stored (java/store says what is in them). Each is named by a hash of all that its content
 * depends on, so the worktrees of a repository share one folder without a lock. A file appears by a rename, is compressed
 * with a checksum, and begins with its own name. One that fails these checks counts as missing.
 */
import { existsSync, readFileSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { remove, writeWhole } from "../../base/files.js";
import { privateFolder } from "../../base/folders.js";
import type { RepositoryCache } from "../../files/repository-cache.js";

/** How many files stay beyond those in use: so many for each of these, and so many in any case. */
const [sparePerUsed, leastSpare] = [3, 2000];

export class BindingFiles {
  constructor(private readonly repositoryCache: RepositoryCache) {}

  has(key: string): boolean {
    return existsSync(this.pathOf(key));
  }

  read(key: string): Buffer | undefined {
    if (!this.has(key)) return undefined;
    try {
      const content = gunzipSync(readFileSync(this.pathOf(key)));
      if (content.toString("latin1", 0, key.length) === key) return content.subarray(key.length);
    } catch {
      // It is damaged, or another daemon has just removed it.
    }
    remove(this.pathOf(key));
    return undefined;
  }

  write(key: string, content: string | Buffer): void {
    privateFolder(this.folder);
    writeWhole(this.pathOf(key), gzipSync(Buffer.concat([Buffer.from(key), Buffer.from(content)])), { fsync: false });
  }

  /** Removes the oldest files that are not in use, once there are too many. The others serve other branches and worktrees. */
  async prune(used: ReadonlySet<string>): Promise<void> {
    const spare = Math.max(leastSpare, used.size * sparePerUsed);
    const others = (await readdir(this.folder).catch(() => [])).filter((name) => !used.has(name));
    if (others.length <= spare) return;
    const aged: [string, number][] = [];
    for (const name of others) aged.push([name, (await stat(this.pathOf(name)).catch(() => undefined))?.mtimeMs ?? 0]);
    // Going well below the limit keeps this from running after every edit.
    const dropped = aged.sort(([, a], [, b]) => b - a).slice(Math.floor(spare * 0.75));
    for (const [name] of dropped) await rm(this.pathOf(name), { force: true, recursive: true });
  }

  private get folder(): string {
    return this.repositoryCache.pathOf("bindings");
  }

  private pathOf(key: string): string {
    return join(this.folder, key);
  }
}
