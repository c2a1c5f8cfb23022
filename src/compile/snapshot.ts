import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { slashed } from "../base/folders.js";
import { patiently, remove } from "../base/files.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import { updateCopy } from "../files/update-copy.js";

/** javac's own copy of the sources. It does not change during a compile, so a sync need not wait for javac. */
export class SourceSnapshot {
  readonly root: string;
  /** The hashes of its files, once every step that `take` returned has run. */
  hashes = new Map<string, string>();

  constructor(folder: string, mirror: Mirror) {
    this.root = join(folder, "tree", ...mirror.above);
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  pathOf(absolute: string): string {
    return slashed(relative(this.root, absolute));
  }

  /** Reads the changed files from the mirror at once, and returns a step that writes them. Steps must run in order. */
  take(wanted: Map<string, string>, source: MirrorFiles): () => Promise<void> {
    const gone = [...this.hashes.keys()].filter((path) => !wanted.has(path));
    const fresh = [...wanted.keys()].filter((path) => wanted.get(path) !== this.hashes.get(path));
    const contents = new Map(fresh.map((path) => [path, readFileSync(source.absolute(path))]));
    this.hashes = wanted;
    return () => updateCopy([...gone, ...fresh], contents, this).finally(() => contents.clear());
  }

  /** Makes the next `take` write this file again. */
  distrust(path: string): void {
    if (this.hashes.has(path)) this.hashes.set(path, "");
  }

  write(path: string, content: Buffer): void {
    mkdirSync(dirname(this.absolute(path)), { recursive: true });
    patiently(() => writeFileSync(this.absolute(path), content));
  }

  remove(path: string): void {
    remove(this.absolute(path));
  }
}
