/** The present state of what a build tool has looked at, as a string that changes when the tool would see a change. */
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { remembered } from "../base/collections.js";
import { hashOfJson } from "../base/hash.js";
import { limits } from "../base/limits.js";
import type { Mirror, MirrorFiles } from "../files/mirror.js";
import { hashOfVersion, lastingStampOf, stampOf, statOrNothing, versionOf } from "../files/stamp.js";

/** How the tool looked: it read the file, asked whether the path exists, or listed the folder. */
export type ReadKind = "read" | "probed" | "listed";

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
    if (!this.namesIn.has(folder) && !/^[./]+$/.test(folder)) this.enter(folder);
    return remembered(this.namesIn, folder, () => new Set());
  }
}

/** Whether the path has the form of a file in a Maven repository: artifact/version/artifact-... */
export function isArtifact(path: string): boolean {
  return /[\\/]([^\\/]+)[\\/][^\\/]+[\\/]\1-\d[^\\/]*$/.test(path);
}

/** The state of an absolute path outside the mirror. Empty if it does not exist. */
export function stateOnDisk(look: ReadKind, path: string): string {
  const stats = statOrNothing(path);
  if (!stats) return "";
  try {
    if (stats.isDirectory()) return look === "listed" ? hashOfJson(readdirSync(path).sort()) : "folder";
    if (look !== "read" || !stats.isFile()) return "file";
    // There are thousands of libraries, which are too many to read.
    if (path.endsWith(".jar") || isArtifact(path) || stats.size > limits.otherFileBytes) return lastingStampOf(stats);
    return hashOfVersion(versionOf(path, stats)) ?? stampOf(stats);
  } catch {
    return "unreadable";
  }
}
