import * as fs from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { lastingStampOf, stampOf, statOrNothing } from "../../files/stamp.js";
import { inTurns } from "../../base/turns.js";
import { updateCopy } from "../../files/update-copy.js";
import { relocated, type CopyLayout, type Item } from "./layout.js";
import type { SharedFiles } from "./shared-files.js";

interface Held {
  item: Item;
  /** The stamp of the copy just after it was written. */
  stamp: string;
}

interface Found {
  path: string;
  stats: fs.Stats;
  /** Whether it is still as the update wrote it. */
  isIntact: boolean;
}

function isSameVersion(held: Item, item: Item): boolean {
  // A listing that is applied again must not bring in later edits of its young files.
  if (held === item) return true;
  if (held.kind === "file") return item.kind === "file" && !held.isYoung && held.stamp === item.stamp;
  return held.kind === "link" ? item.kind === "link" && held.target === item.target : item.kind === "folder";
}

function stampIn(item: Item, stats: fs.Stats | undefined): string {
  if (stats?.isDirectory()) return "folder";
  return item.kind === "file" && item.isShared ? lastingStampOf(stats) : stampOf(stats);
}

/** A folder in which code runs. It is kept from run to run, so that only what differs is copied. */
export class Copy {
  private readonly held = new Map<string, Held>();

  constructor(
    readonly base: string,
    private readonly shared: SharedFiles,
  ) {}

  /** Returns the paths that it wrote or removed. */
  async update(layout: CopyLayout): Promise<string[]> {
    if (!fs.existsSync(this.base)) this.held.clear();
    fs.mkdirSync(this.base, { recursive: true });
    const paths = [...this.held.keys()].filter((path) => !layout.has(path));
    for (const [path, item] of layout) if (!this.holds(path, item)) paths.push(path);
    await updateCopy(paths, layout, this);
    return paths;
  }

  write(path: string, item: Item): void {
    const target = join(this.base, path);
    this.remove(path);
    try {
      if (item.kind === "folder") fs.mkdirSync(target, { recursive: true });
      else if (item.kind === "link") fs.symlinkSync(item.target, target, "junction");
      else if (item.content) fs.writeFileSync(target, relocated(item.content, item.madeIn ?? this.base, this.base));
      else if (item.isShared) this.shared.link(item, target);
      else fs.copyFileSync(item.source, target, fs.constants.COPYFILE_FICLONE);
    } catch (error) {
      // An editor's temporary file may be gone by now, and a file that we cannot read the tests could not read either.
      if (item.kind === "file" && !item.content && /ENOENT|EACCES/.test(codeOf(error) ?? "")) return;
      throw error;
    }
    this.held.set(path, { item, stamp: stampIn(item, fs.lstatSync(target)) });
  }

  remove(path: string): void {
    if (this.held.delete(path)) remove(join(this.base, path));
  }

  /** The files and folders that a program has made or changed since the update, each folder before its content. */
  async written(): Promise<Found[]> {
    const found: Found[] = [];
    await inTurns(this.walk(""), (each) => each.isIntact || found.push(each));
    return found.reverse();
  }

  /** Undoes what a run did, and removes the temporary files. The next update copies them again. */
  async tidy(): Promise<void> {
    const kept = new Set<string>();
    await inTurns(this.walk(""), ({ path, isIntact }) => {
      const item = this.held.get(path)?.item;
      if (isIntact && !(item?.kind === "file" && item.isTemporary)) kept.add(path);
      else remove(join(this.base, path));
    });
    for (const path of this.held.keys()) if (!kept.has(path)) this.held.delete(path);
  }

  private holds(path: string, item: Item): boolean {
    const held = this.held.get(path);
    if (!held || !isSameVersion(held.item, item)) return false;
    // A run in another copy may have written to a shared file.
    const isShared = held.item.kind === "file" && held.item.isShared;
    return !isShared || held.stamp === stampIn(held.item, statOrNothing(join(this.base, path), fs.lstatSync));
  }

  /** Gives all that is in the copy, whatever its kind or permissions. A folder comes after what is in it. */
  private *walk(prefix: string): Generator<Found> {
    for (const name of fs.readdirSync(join(this.base, prefix))) {
      const path = prefix + name;
      const stats = statOrNothing(join(this.base, path), fs.lstatSync);
      // A process that is on its way out may still remove its files.
      if (!stats) continue;
      if (stats.isDirectory()) {
        if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(join(this.base, path), 0o755);
        yield* this.walk(`${path}/`);
      }
      const held = this.held.get(path);
      yield { path, stats, isIntact: held !== undefined && held.stamp === stampIn(held.item, stats) };
    }
  }
}
