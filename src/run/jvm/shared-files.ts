import { constants, copyFileSync, linkSync, statSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../../base/files.js";
import { privateFolder, rootKey } from "../../base/folders.js";
import { lastingStampOf, statOrNothing } from "../../files/stamp.js";
import type { CopyLayout, FileItem } from "./layout.js";

/**
 * One copy of each file that git ignores, to which the copies of all runs have hard links. A link to the user's own
 * file would save that copy too, but a test could then write through it.
 */
export class SharedFiles {
  /** By source: the version that was copied, and the stamp of the copy before any test could write to it. */
  private readonly held = new Map<string, { version: string; stamp: string }>();

  constructor(private readonly folder: string) {}

  link({ source, stamp, isYoung }: FileItem, target: string): void {
    const file = this.fileOf(source);
    const known = this.held.get(source);
    if (known?.version !== stamp || known.stamp !== lastingStampOf(statOrNothing(file))) {
      privateFolder(this.folder);
      // Runs that are under way keep the old content.
      remove(file);
      copyFileSync(source, file, constants.COPYFILE_FICLONE);
      this.held.set(source, { version: isYoung ? "" : stamp, stamp: lastingStampOf(statSync(file)) });
    }
    linkSync(file, target);
  }

  /** Removes the copies of files that the project no longer has. */
  keepOnly(layout: CopyLayout): void {
    if (this.held.size === 0) return;
    const wanted = new Set([...layout.values()].map((item) => item.kind === "file" && item.isShared && item.source));
    for (const source of this.held.keys())
      if (!wanted.has(source) && this.held.delete(source)) remove(this.fileOf(source));
  }

  private fileOf(source: string): string {
    return join(this.folder, rootKey(source));
  }
}
