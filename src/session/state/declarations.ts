import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { writeWhole } from "../../base/files.js";
import { privateFolder } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { productVersion } from "../../base/package.js";
import type { RepositoryCache } from "../../files/repository-cache.js";

/** What sources declare and which words they hold, by the hash of their content. Restarts, branches and worktrees share it. */
export class DeclarationIndex {
  private loaded: Map<string, string> | undefined;
  private isDirty = false;

  constructor(private readonly repositoryCache: RepositoryCache) {}

  get(key: string): string | undefined {
    return this.entries.get(key);
  }

  set(key: string, names: string): void {
    const { entries } = this;
    entries.set(key, names);
    if (entries.size > 4 * limits.files) entries.delete(entries.keys().next().value!);
    this.isDirty = true;
  }

  /** When two daemons save, the later one wins. The files that only the other had indexed are parsed again. */
  save(): void {
    if (!this.isDirty) return;
    privateFolder(dirname(this.file));
    writeWhole(this.file, gzipSync(JSON.stringify([...this.entries]), { level: 1 }), { fsync: false });
    this.isDirty = false;
  }

  private get file(): string {
    return this.repositoryCache.pathOf(`declarations-${productVersion}.json.gz`);
  }

  private get entries(): Map<string, string> {
    try {
      this.loaded ??= new Map(JSON.parse(gunzipSync(readFileSync(this.file)).toString()) as [string, string][]);
    } catch {
      // There is none yet, or its checksum shows damage.
      this.loaded = new Map();
    }
    return this.loaded;
  }
}
