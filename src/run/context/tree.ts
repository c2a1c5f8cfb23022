import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { Failure } from "../../base/errors.js";
import { isInside, slashed } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { git } from "../../files/git.js";
import type { Outside } from "../../files/outside.js";
import { statOrNothing } from "../../files/stamp.js";
import { isWorktree } from "../../files/worktrees.js";
import { fileItem, place, type CopyLayout, type Item } from "../jvm/layout.js";
import type { Built } from "./built.js";

/** The user's files as a run's copy gets them. */
export interface UserTree {
  layout: CopyLayout;
  /** What the copy lacks, each with the reason. */
  leftOut: string[];
}

/** Files such as `.env` are far smaller than this, and quick to copy for each run. */
const largestTemporaryBytes = 2 ** 16;

/** The root and what its builds need from above it, without the output of the user's own builds. */
export async function userTreeOf(built: Built, root: string, outside: Outside, skipped: string[]): Promise<UserTree> {
  const { mirror, runtime } = built;
  const listing = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  const ignoring = git(root, listing).then(String, () => "");
  const layout: CopyLayout = new Map();
  const buildDirs = mirror.pathsAmong(runtime.buildDirs).map((folder) => join(root, folder));
  const walker = new Walker(new Set([...skipped, ...buildDirs]));
  for (const folder of [".", ...outside.folders]) {
    const top = built.placeOf(mirror.absolute(folder))!;
    place(layout, top, { kind: "folder" });
    walker.walk(join(root, folder), (path, item) => place(layout, `${top}/${path}`, item));
  }
  for (const file of outside.files) {
    const stats = statOrNothing(join(root, file));
    if (stats) place(layout, built.placeOf(mirror.absolute(file))!, fileItem(join(root, file), stats));
  }
  markIgnored(layout, built.placeOf(mirror.root)!, new Set((await ignoring).split("\0").filter(Boolean)));
  return { layout, leftOut: walker.leftOut.map(([file, reason]) => `${relative(root, file)}, ${reason}`) };
}

/** `entries` are relative to `top`, and those of folders end in a slash. */
function markIgnored(layout: CopyLayout, top: string, entries: Set<string>): void {
  if (entries.size === 0) return;
  const folders = new Set<string>();
  for (const [path, item] of layout) {
    const own = path.slice(top.length + 1);
    const isInIgnored = folders.has(path.slice(0, path.lastIndexOf("/")));
    if (item.kind === "folder" && (isInIgnored || entries.has(`${own}/`))) folders.add(path);
    if (item.kind !== "file" || !(isInIgnored || entries.has(own))) continue;
    const isSmall = !isInIgnored && (statOrNothing(item.source)?.size ?? 0) < largestTemporaryBytes;
    // The JVM that waits for the next run may have read a resource, so those stay and are compared.
    if (isSmall && !/(^|\/)src\//.test(own)) item.isTemporary = true;
    else if (!isSmall) item.isShared = true;
  }
}

/** Adds what lies in a folder of ours, such as javac's classes. */
export function addFolder(layout: CopyLayout, to: string, from: string): void {
  new Walker(new Set()).walk(from, (path, item) => place(layout, `${to}/${path}`, item));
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

  /** A link within `top` stays a link. None ever leads out of the copy: only among sources is such a folder copied. */
  walk(top: string, take: (path: string, item: Item) => void): void {
    let files = 0;
    const visit = (folder: string, prefix: string, above: string[]): void => {
      const names = namesIn(folder);
      for (const name of names.filter((each) => each !== ".git")) {
        const [absolute, path] = [folder + sep + name, prefix + name];
        const own = lstatSync(absolute, { throwIfNoEntry: false });
        const stats = own?.isSymbolicLink() ? statOrNothing(absolute) : own;
        const real = stats && stats !== own ? realpathSync.native(absolute) : undefined;
        if (++files > limits.files) throw new Failure("limit_exceeded", `${top} holds over ${limits.files} files.`);
        if (real && isInside(top, real)) {
          take(path, { kind: "link", target: slashed(relative(dirname(absolute), real)) || "." });
        } else if (stats?.isFile()) {
          if (stats.size <= limits.copiedFileBytes) take(path, fileItem(absolute, stats));
          else this.leftOut.push([absolute, "which is too large to copy"]);
        } else if (stats?.isDirectory() && !this.isSkipped(absolute, name, names)) {
          if (real && !/(^|\/)src\//.test(path)) this.leftOut.push([absolute, "a link that leaves the root"]);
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
