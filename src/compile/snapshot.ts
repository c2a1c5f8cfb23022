import { constants, copyFileSync, mkdirSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { slashed } from "../base/folders.js";
import { remove, rename } from "../base/files.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";

/** javac's own copy of the sources. It does not change during a compile, so a sync need not wait for javac. */
export class SourceSnapshot {
  readonly root: string;
  /** The hashes of its files, once every step that `take` returned has run. */
  hashes = new Map<string, string>();
  private taken = 0;

  constructor(
    private readonly folder: string,
    mirror: Mirror,
  ) {
    this.root = join(folder, "tree", ...mirror.above);
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  pathOf(absolute: string): string {
    return slashed(relative(this.root, absolute));
  }

  /**
   * Copies the changed files from the mirror to a temporary folder at once, and returns a step that moves them into the
   * snapshot. Those steps must run in order.
   */
  take(wanted: Map<string, string>, source: MirrorFiles): () => void {
    const incoming = join(this.folder, `incoming-${++this.taken}`);
    const gone = [...this.hashes.keys()].filter((path) => !wanted.has(path));
    const fresh = [...wanted.keys()].filter((path) => wanted.get(path) !== this.hashes.get(path));
    if (fresh.length > 0) mkdirSync(incoming, { recursive: true });
    fresh.forEach((path, index) =>
      copyFileSync(source.absolute(path), join(incoming, String(index)), constants.COPYFILE_FICLONE),
    );
    this.hashes = wanted;
    return () => {
      for (const path of gone) remove(this.absolute(path));
      for (const folder of new Set(fresh.map((path) => dirname(this.absolute(path)))))
        mkdirSync(folder, { recursive: true });
      fresh.forEach((path, index) => rename(join(incoming, String(index)), this.absolute(path)));
      remove(incoming);
    };
  }
}
