import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { Failure } from "../../base/errors.js";
import { isInside } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { shortHash } from "../../runs/fingerprints.js";
import { fileItem, place, type Item, type Layout } from "../../runs/layout.js";
import type { Launch, ResourceCopy } from "../build/launch.js";
import { filtered } from "../build/maven/resources.js";
import { admits } from "../build/module.js";
import { statOrNothing } from "../mirror/stamp.js";
import { isWorktree } from "../mirror/worktrees.js";
import type { Built } from "./built.js";

export interface Contents {
  layout: Layout;
  /** What the copy lacks, each with the reason. */
  leftOut: string[];
}

/** All that a run's copy must hold: the user's tree without build output, and what the build would put there. */
export function contentsOf(built: Built, launches: Launch[], root: string, ownFolders: string[]): Contents {
  const { mirror, runtime } = built;
  const layout: Layout = new Map();
  const inTree = (absolute: string): string =>
    isInside(mirror.base, absolute) ? join(root, relative(mirror.root, absolute)) : absolute;
  const isGenerated = (absolute: string): boolean => runtime.buildDirs.some((folder) => isInside(folder, absolute));
  const walker = new Walker(new Set([...ownFolders, ...runtime.buildDirs.map(inTree)]));
  const add = (to: string, from: string, followsLinks = true): void =>
    walker.walk(from, followsLinks, (path, item) => place(layout, `${to}/${path}`, item));
  const addResources = ({ from, to, filter, ...patterns }: ResourceCopy): void => {
    const [folder, key] = [built.placeOf(to)!, filter && shortHash(JSON.stringify([filter, filter.files.map(timeOf)]))];
    walker.walk(isGenerated(from) ? from : inTree(from), true, (path, item) => {
      if (item.kind !== "file" || !admits({ folder: "", ...patterns }, path)) return;
      const apply = (content: Buffer, base: string): Buffer =>
        filtered(path, content, filter!, (value) => value.replaceAll(mirror.base, () => base));
      const rewrite = key === undefined ? undefined : { key, apply };
      place(layout, `${folder}/${path}`, { ...item, rewrite });
    });
  };
  place(layout, built.placeOf(mirror.root)!, { kind: "folder" });
  add(built.placeOf(mirror.root)!, root, false);
  for (const entry of new Set(launches.flatMap(({ classPath, workingDir }) => [...classPath, workingDir]))) {
    const path = built.placeOf(entry);
    if (path === undefined || layout.has(path)) continue;
    const stats = statOrNothing(entry);
    if (stats?.isFile()) place(layout, path, fileItem(entry, stats));
    // The JVM takes what is no folder at its start for a jar.
    else if (!entry.endsWith(".jar")) place(layout, path, { kind: "folder" });
    // What generators and the compilers of other languages wrote at the import.
    if (stats?.isDirectory() && isGenerated(entry)) add(path, entry);
  }
  const sets = built.sets(launches.flatMap((launch) => launch.sets));
  for (const { id } of sets) runtime.outputs.get(id)!.copies.forEach(addResources);
  for (const { id } of sets) add(built.classFolderOf(id), built.outputOf(id)?.classes ?? "");
  return { layout, leftOut: walker.leftOut.map(([file, reason]) => `${relative(root, file)}, ${reason}`) };
}

function timeOf(file: string): number | undefined {
  return statOrNothing(file)?.mtimeMs;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

class Walker {
  readonly leftOut: [string, string][] = [];

  constructor(private readonly skipped: Set<string>) {}

  /** Unless links are followed, one within `top` stays a link. None ever leads out of the copy. */
  walk(top: string, followsLinks: boolean, take: (path: string, item: Item) => void): void {
    let files = 0;
    const visit = (folder: string, prefix: string, above: string[]): void => {
      const names = namesIn(folder);
      for (const name of names.filter((each) => each !== ".git")) {
        const [absolute, path] = [folder + sep + name, prefix + name];
        const own = lstatSync(absolute, { throwIfNoEntry: false });
        const stats = own?.isSymbolicLink() ? statOrNothing(absolute) : own;
        const real = stats && stats !== own ? realpathSync.native(absolute) : undefined;
        if (++files > limits.files) throw new Failure("limit_exceeded", `${top} holds over ${limits.files} files.`);
        if (real && !followsLinks && isInside(top, real)) {
          take(path, { kind: "link", target: relative(dirname(absolute), real).split(sep).join("/") || "." });
        } else if (stats?.isFile()) {
          if (stats.size <= limits.copiedFileBytes) take(path, fileItem(absolute, stats));
          else this.leftOut.push([absolute, "which is too large to copy"]);
        } else if (stats?.isDirectory() && !this.isSkipped(absolute, name, names)) {
          if (real && !followsLinks) this.leftOut.push([absolute, "a link that leaves the root"]);
          else if (!real || !above.includes(real)) {
            take(path, { kind: "folder" });
            visit(absolute, `${path}/`, real ? [...above, real] : above);
          }
        }
      }
    };
    visit(top, "", []);
  }

  private isSkipped(folder: string, name: string, siblings: string[]): boolean {
    const isOutput = (output: string, marker: string): boolean => name === output && siblings.includes(marker);
    return (
      this.skipped.has(folder) ||
      name === ".gradle" ||
      isOutput("node_modules", "package.json") ||
      isOutput("target", "pom.xml") ||
      (statOrNothing(`${folder}${sep}.git`)?.isFile() === true && isWorktree(folder))
    );
  }
}
