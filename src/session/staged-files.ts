import { LRUCache } from "lru-cache";
import { readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { remove } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { hashOf } from "../base/hash.js";
import type { Documents } from "../files/documents.js";
import { entryOf, type Mirror, type MirrorFile, type MirrorFiles } from "../files/mirror.js";
import { isSame } from "./changes/transition.js";
import type { FileState } from "./text-view.js";

/** Contents by path. Null stands for a file that does not exist. */
export type Contents = ReadonlyMap<string, Buffer | null>;

/** The mirror's files as a change would leave them. The changed ones lie in a folder of their own, so no other call sees them. */
export class StagedFiles implements FileState, MirrorFiles {
  /** The files before the change. */
  readonly before: ReadonlyMap<string, MirrorFile>;
  readonly files: Map<string, MirrorFile>;
  readonly documents: Documents;
  readonly answers = new LRUCache<string, object>({ max: 24 });
  /** What each path that was ever staged held before the change, and what it holds now. */
  readonly originals = new Map<string, Buffer | null>();
  readonly contents = new Map<string, Buffer | null>();
  private readonly names = new Map<string, string>();

  constructor(
    private readonly folder: string,
    private readonly mirror: Mirror,
    documents: Documents,
  ) {
    this.before = new Map(mirror.files);
    this.files = new Map(mirror.files);
    this.documents = documents.of(this);
    this.discard();
  }

  /** The paths whose content differs from that before the change. */
  get changed(): string[] {
    return [...this.contents].flatMap(([path, content]) => (isSame(content, this.originals.get(path)!) ? [] : path));
  }

  /** Whether a file lies in a folder that held none before the change. */
  get addsFolder(): boolean {
    const added = this.changed.filter((path) => !this.before.has(path));
    const folders = new Set(added.length > 0 ? [...this.before.keys()].map((path) => posix.dirname(path)) : []);
    return added.some((path) => !folders.has(posix.dirname(path)));
  }

  absolute(path: string): string {
    return this.names.has(path) ? join(this.folder, this.names.get(path)!) : this.mirror.absolute(path);
  }

  /** Returns whether anything changed. */
  put(contents: Contents): boolean {
    let hasChanged = false;
    for (const [path, content] of contents) {
      if (!this.originals.has(path)) {
        this.originals.set(path, this.files.has(path) ? readFileSync(this.absolute(path)) : null);
        this.names.set(path, String(this.names.size));
      } else if (isSame(content, this.contents.get(path)!)) continue;
      hasChanged = true;
      this.contents.set(path, content);
      if (content) {
        privateFolder(this.folder);
        writeFileSync(this.absolute(path), content);
        this.files.set(path, entryOf(path, content, hashOf(content), false));
      } else {
        remove(this.absolute(path));
        this.files.delete(path);
      }
    }
    if (hasChanged) this.answers.clear();
    return hasChanged;
  }

  discard(): void {
    remove(this.folder);
  }
}
