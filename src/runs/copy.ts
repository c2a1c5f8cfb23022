import * as fs from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { codeOf } from "../base/errors.js";
import { stampOf, type Item, type Layout } from "./layout.js";

const filesPerTurn = 300;

function remove(path: string): void {
  fs.rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

function versionOf(item: Item): string {
  if (item.kind === "file") return `${item.stamp} ${item.rewrite?.key}`;
  return item.kind === "link" ? `link ${item.target}` : "folder";
}

/** A folder in which code runs. It is kept from run to run, so that only what differs is copied. */
export class Copy {
  /** For each path: which version of its source it holds, and its own stamp after that was written. */
  private readonly held = new Map<string, { version: string; stamp: string }>();

  constructor(readonly base: string) {}

  /** Returns the paths that it wrote or removed. */
  async update(layout: Layout): Promise<string[]> {
    if (!fs.existsSync(this.base)) this.held.clear();
    fs.mkdirSync(this.base, { recursive: true });
    const changed = [...this.held.keys()].filter((path) => !layout.has(path)).reverse();
    for (const path of changed) if (this.held.delete(path)) remove(join(this.base, path));
    for (const [path, item] of layout) {
      if (this.held.get(path)?.version === versionOf(item)) continue;
      this.write(path, item);
      if (changed.push(path) % filesPerTurn === 0) await setImmediate();
    }
    return changed;
  }

  /** Undoes what a run did. What it changed is copied again by the next update. */
  async tidy(): Promise<void> {
    const intact = new Set<string>();
    const visit = async (prefix: string): Promise<void> => {
      for (const name of fs.readdirSync(join(this.base, prefix))) {
        const [path, absolute] = [prefix + name, join(this.base, prefix, name)];
        const stats = fs.lstatSync(absolute);
        if (stats.isDirectory()) {
          if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(absolute, 0o755);
          await visit(`${path}/`);
        }
        if (this.held.get(path)?.stamp !== (stats.isDirectory() ? "folder" : stampOf(stats))) remove(absolute);
        else if (intact.add(path).size % filesPerTurn === 0) await setImmediate();
      }
    };
    await visit("");
    for (const path of this.held.keys()) if (!intact.has(path)) this.held.delete(path);
  }

  private write(path: string, item: Item): void {
    const target = join(this.base, path);
    if (this.held.delete(path)) remove(target);
    try {
      if (item.kind === "folder") fs.mkdirSync(target, { recursive: true });
      else if (item.kind === "link") fs.symlinkSync(item.target, target);
      else if (item.rewrite) fs.writeFileSync(target, item.rewrite.apply(fs.readFileSync(item.source), this.base));
      else fs.copyFileSync(item.source, target, fs.constants.COPYFILE_FICLONE);
    } catch (error) {
      // An editor's passing file may be gone by now, and what we cannot read the tests could not either.
      if (item.kind === "file" && !item.rewrite && /ENOENT|EACCES/.test(codeOf(error) ?? "")) return;
      throw error;
    }
    const version = item.kind === "file" && item.isYoung ? "" : versionOf(item);
    this.held.set(path, { version, stamp: item.kind === "folder" ? "folder" : stampOf(fs.lstatSync(target)) });
  }
}
