import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, statfsSync } from "node:fs";
import { basename, isAbsolute, join, relative, sep } from "node:path";
import envPaths from "env-paths";
import { productName } from "./package.js";

export interface Folders {
  /** config.json and the token. */
  config: string;
  /** What must outlive a cleared cache: discovery files, locks and undo history. */
  state: string;
  /** What can be rebuilt: jdtls, indexes and mirrors. */
  cache: string;
}

export function foldersOf(home: string | undefined): Folders {
  if (home) return { config: home, state: join(home, "state"), cache: join(home, "cache") };
  const usual = envPaths(productName, { suffix: "" });
  return { config: usual.config, state: process.platform === "linux" ? usual.log : usual.data, cache: usual.cache };
}

/** A file name that stands for one real root path. */
export function rootKey(root: string): string {
  const readable = basename(root)
    .replace(/[^\w-]/g, "_")
    .slice(0, 24);
  return `${readable}-${createHash("sha256").update(root).digest("hex").slice(0, 12)}`;
}

export function rootCache(folders: Folders, root: string): string {
  return join(folders.cache, "roots", rootKey(root));
}

export function rootState(folders: Folders, root: string): string {
  return join(folders.state, "roots", rootKey(root));
}

/** Creates a folder that only its owner can enter, since ours hold tokens and copies of source. */
export function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** An absolute POSIX path with no empty, `.` or `..` part. */
const plainPath = /^(\/(?!\.\.?(\/|$))[^/]+)+$/;

/** True for the folder itself too. */
export function isInside(folder: string, path: string): boolean {
  // A large build asks this of every module and jar, and `relative` would take seconds over that.
  if (sep === "/" && plainPath.test(folder) && plainPath.test(path)) return `${path}/`.startsWith(`${folder}/`);
  const rest = relative(folder, path);
  return rest !== ".." && !rest.startsWith(`..${sep}`) && !isAbsolute(rest);
}

/** The paths in a folder, sorted; none if it is missing or cannot be read. */
export function childrenOf(folder: string): string[] {
  try {
    return readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The free space on a folder's disk. Some virtual file systems report no sizes. */
export function roomAt(folder: string): { freeMb: number; hasSizes: boolean } {
  const { blocks, bavail, bsize } = statfsSync(folder);
  return { freeMb: Math.floor((bavail * bsize) / 2 ** 20), hasSizes: blocks !== 0 };
}

/** The path with forward slashes, on every system. */
export function slashed(path: string): string {
  return path.split(sep).join("/");
}
