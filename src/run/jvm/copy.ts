import * as fs from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf } from "../../base/errors.js";
import { relocated, stampOf, type CopyLayout, type Item } from "./layout.js";
import { linkStampOf, type SharedFiles } from "./shared-files.js";

/** How long the copying goes on before other work gets a turn. */
const turnMs = 10;

interface Held {
  item: Item;
  /** The version of the source that was copied. */
  version: string;
  /** The stamp of the copy just after it was written. */
  stamp: string;
}

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

function versionOf(item: Item): string {
  if (item.kind === "file") return item.stamp;
  return item.kind === "link" ? `link ${item.target}` : "folder";
}

function stampIn(item: Item, stats: fs.Stats): string {
  if (stats.isDirectory()) return "folder";
  return item.kind === "file" && item.isShared ? linkStampOf(stats) : stampOf(stats);
}

/** A folder in which code runs. It is kept from run to run, so that only what differs is copied. */
export class Copy {
  private readonly held = new Map<string, Held>();
  private turnEnd = 0;

  constructor(
    readonly base: string,
    private readonly shared: SharedFiles,
  ) {}

  /** Returns the paths that it wrote or removed. */
  async update(layout: CopyLayout): Promise<string[]> {
    if (!fs.existsSync(this.base)) this.held.clear();
    fs.mkdirSync(this.base, { recursive: true });
    const changed = [...this.held.keys()].filter((path) => !layout.has(path)).reverse();
    for (const path of changed) if (this.held.delete(path)) remove(join(this.base, path));
    for (const [path, item] of layout) {
      if (this.holds(path, item)) continue;
      this.write(path, item);
      changed.push(path);
      await this.pause();
    }
    return changed;
  }

  /** The files and folders that a program has made or changed since the update, each folder before its content. */
  async written(): Promise<{ path: string; stats: fs.Stats }[]> {
    const found: { path: string; stats: fs.Stats }[] = [];
    await this.walk("", (path, stats, isIntact) => void (isIntact || found.unshift({ path, stats })));
    return found;
  }

  /** Undoes what a run did, and removes the temporary files. The next update copies them again. */
  async tidy(): Promise<void> {
    const kept = new Set<string>();
    await this.walk("", (path, _stats, isIntact) => {
      const item = this.held.get(path)?.item;
      if (isIntact && !(item?.kind === "file" && item.isTemporary)) kept.add(path);
      else remove(join(this.base, path));
    });
    for (const path of this.held.keys()) if (!kept.has(path)) this.held.delete(path);
  }

  private holds(path: string, item: Item): boolean {
    const held = this.held.get(path);
    if (held?.version !== versionOf(item)) return false;
    // A run in another copy may have written to a shared file.
    const isShared = held.item.kind === "file" && held.item.isShared;
    return !isShared || held.stamp === linkStampOf(fs.lstatSync(join(this.base, path), { throwIfNoEntry: false }));
  }

  /** Visits what is in a folder before the folder itself. */
  private async walk(prefix: string, visit: (path: string, stats: fs.Stats, isIntact: boolean) => void): Promise<void> {
    for (const name of fs.readdirSync(join(this.base, prefix))) {
      const [path, absolute] = [prefix + name, join(this.base, prefix, name)];
      // A process that is on its way out may still remove its files.
      const stats = fs.lstatSync(absolute, { throwIfNoEntry: false });
      if (!stats) continue;
      if (stats.isDirectory()) {
        if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(absolute, 0o755);
        await this.walk(`${path}/`, visit);
      }
      const held = this.held.get(path);
      visit(path, stats, held !== undefined && held.stamp === stampIn(held.item, stats));
      if (performance.now() > this.turnEnd) await this.pause();
    }
  }

  private async pause(): Promise<void> {
    if (performance.now() < this.turnEnd) return;
    await setImmediate();
    this.turnEnd = performance.now() + turnMs;
  }

  private write(path: string, item: Item): void {
    const target = join(this.base, path);
    if (this.held.delete(path)) remove(target);
    try {
      if (item.kind === "folder") fs.mkdirSync(target, { recursive: true });
      else if (item.kind === "link") fs.symlinkSync(item.target, target);
      else if (item.content) fs.writeFileSync(target, relocated(item.content, item.madeIn ?? this.base, this.base));
      else if (item.isShared) this.shared.link(item, target);
      else fs.copyFileSync(item.source, target, fs.constants.COPYFILE_FICLONE);
    } catch (error) {
      // An editor's temporary file may be gone by now, and a file that we cannot read the tests could not read either.
      if (item.kind === "file" && !item.content && /ENOENT|EACCES/.test(codeOf(error) ?? "")) return;
      throw error;
    }
    const version = item.kind === "file" && item.isYoung ? "" : versionOf(item);
    this.held.set(path, { item, version, stamp: stampIn(item, fs.lstatSync(target)) });
  }
}
