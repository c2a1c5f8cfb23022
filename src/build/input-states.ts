/** The present state of what a build tool has looked at, as a string that changes when the tool would see a change. */
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { limits } from "../base/limits.js";
import { hashOf, type Mirror, type MirrorFiles } from "../files/mirror.js";
import { Stamp, statOrNothing } from "../files/stamp.js";

/** How the tool looked: it read the file, asked whether the path exists, or listed the folder. */
export type ReadKind = "read" | "probed" | "listed";

export function hashOfJson(value: unknown): string {
  return hashOf(Buffer.from(JSON.stringify(value)));
}

/** The user's files as the mirror held them at one moment. What tools wrote there is not a part of it. */
export class MirrorState {
  /** By path. */
  readonly hashes = new Map<string, string>();
  private readonly namesIn = new Map<string, Set<string>>();

  constructor(mirror: Mirror, files: MirrorFiles["files"] = mirror.files) {
    for (const [path, { hash, generated }] of files) if (!generated) this.hashes.set(path, hash);
    for (const path of this.hashes.keys()) this.enter(path);
    for (const folder of mirror.keptFolders) this.enterFolder(folder);
  }

  /** Empty for a path that does not exist. */
  stateOf(look: ReadKind, path: string): string {
    const hash = this.hashes.get(path);
    if (hash !== undefined) return look === "read" ? hash : "file";
    const names = this.namesIn.get(path);
    if (!names) return "";
    return look === "listed" ? hashOfJson([...names].sort()) : "folder";
  }

  private enter(path: string): void {
    this.enterFolder(posix.dirname(path)).add(posix.basename(path));
  }

  private enterFolder(folder: string): Set<string> {
    if (!this.namesIn.has(folder)) {
      this.namesIn.set(folder, new Set());
      if (!/^[./]+$/.test(folder)) this.enter(folder);
    }
    return this.namesIn.get(folder)!;
  }
}

/** Whether the path has the form of a file in a Maven repository: artifact/version/artifact-... */
export function isArtifact(path: string): boolean {
  return /[\\/]([^\\/]+)[\\/][^\\/]+[\\/]\1-\d[^\\/]*$/.test(path);
}

/** Files outside the mirror, by absolute path. A file is read again only when `stat` says that it may have changed. */
export class DiskState {
  private readonly known = new Map<string, { stamp: Stamp; hash: string }>();

  /** Empty for a path that does not exist. */
  stateOf(look: ReadKind, path: string): string {
    const stats = statOrNothing(path);
    if (!stats) return "";
    try {
      if (stats.isDirectory()) return look === "listed" ? hashOfJson(readdirSync(path).sort()) : "folder";
      if (look !== "read" || !stats.isFile()) return "file";
      // There are thousands of libraries, and they are replaced, never edited.
      const isLibrary = path.endsWith(".jar") || isArtifact(path) || stats.size > limits.otherFileBytes;
      return isLibrary ? `${stats.size} ${stats.mtimeMs}` : this.hashAt(path);
    } catch {
      this.known.delete(path);
      return "unreadable";
    }
  }

  private hashAt(path: string): string {
    const entry = this.known.get(path) ?? { stamp: new Stamp(path), hash: "" };
    this.known.set(path, entry);
    if (entry.stamp.update(Date.now())) entry.hash = hashOf(readFileSync(path));
    return entry.hash;
  }
}
