/**
 * The scanner. It finds what changed in a tree, without reading any file's content. It remembers the `stat` result of
 * each folder and file (stamp.ts). A scan calls `stat` on all of them, lists a folder again only if its stamp changed,
 * and adds each new, changed or missing file to `suspects`.
 *
 * Which entries belong to the tree depends on the folder's zone (exclusions.ts) and on git's ignore rules (ignored.ts).
 * A path that a build tool has looked at is taken in spite of both (wanted.ts).
 */
import { readdirSync, realpathSync, type Dirent } from "node:fs";
import { join, relative, sep } from "node:path";
import { codeOf, Failure } from "../base/errors.js";
import { isInside, slashed } from "../base/folders.js";
import { isWindows } from "../base/processes.js";
import { limits } from "../base/limits.js";
import {
  isFileTaken,
  isInSourceFolder,
  isJar,
  isJava,
  isWorktree,
  zoneOfSubfolder,
  zoneWithin,
  type Zone,
} from "./exclusions.js";
import type { Ignored } from "./ignored.js";
import { Stamp, statOrNothing } from "./stamp.js";
import type { Wanted } from "./wanted.js";

export class TreeFile extends Stamp {
  constructor(
    /** Relative to the root, with forward slashes. */
    readonly path: string,
    absolute: string,
    readonly generated: boolean,
    /** For a symlink that a run's copy gets as a link: the way from its folder to its target. */
    readonly linkTarget?: string,
  ) {
    super(absolute);
  }
}

class Folder extends Stamp {
  files: TreeFile[] = [];
  folders: Folder[] = [];
  /** Entries that are left out although they may be needed, with the reason. */
  skipped = new Map<string, string>();

  constructor(
    /** Empty for the root, else with a closing slash. */
    readonly prefix: string,
    absolute: string,
    readonly zone: Zone,
    /** The real paths of the linked folders that lead here. */
    readonly viaLinks: string[],
  ) {
    super(absolute);
  }
}

interface Link {
  real: string;
  isFolder: boolean;
  /** Set if it stays a link. */
  target?: string;
}

/** The user's files as `stat` last saw them. */
export class Tree {
  readonly files = new Map<string, TreeFile>();
  /** Paths that may have been created, edited or deleted. The caller removes a path once it has dealt with it. */
  readonly suspects = new Set<string>();
  /** The folders whose existence a build tool would notice, even if they are empty. */
  readonly wantedFolders = new Set<string>();
  /** Rises when a scan finds a source created, edited or deleted. */
  sourceChanges = 0;
  private scans = 0;
  private top: Folder;
  private isSource = isJava;
  private outerFolders: Folder[] = [];
  private outerFiles: TreeFile[] = [];
  private readonly withSkips = new Set<Folder>();

  /** `ownFolders` are the daemon's, and are left out when they lie inside the root. */
  constructor(
    readonly root: string,
    private readonly ownFolders: string[],
    private readonly ignored?: Ignored,
    private readonly wanted?: Wanted,
  ) {
    this.top = new Folder("", root, "plain", []);
  }

  /** A tree of all that a run's copy gets. `isSource` picks the files that count in `sourceChanges`. */
  static whole(root: string, leftOutFolders: string[] = [], isSource = isJava): Tree {
    return Object.assign(new Tree(root, leftOutFolders), { top: new Folder("", root, "whole", []), isSource });
  }

  /** The paths of all folders, each before those in it. The root is ".". */
  folders(): string[] {
    const below = ({ prefix, folders }: Folder): string[] => [prefix.slice(0, -1) || ".", ...folders.flatMap(below)];
    return [this.top, ...this.outerFolders].flatMap(below);
  }

  /** What was left out although it may be needed: path and reason. */
  get skipped(): [string, string][] {
    return [...this.withSkips].flatMap((folder) => [...folder.skipped]);
  }

  /** Sets the files and folders that are taken from outside the root, by paths that start with "..". */
  attach({ files, folders }: { files: string[]; folders: string[] }): void {
    const oldFiles = new Map(this.outerFiles.map((file) => [file.path, file]));
    const oldFolders = new Map(this.outerFolders.map((folder) => [folder.prefix, folder]));
    this.outerFolders = folders.map(
      (path) => take(oldFolders, `${path}/`) ?? new Folder(`${path}/`, join(this.root, path), this.top.zone, []),
    );
    this.outerFiles = files.map((path) => take(oldFiles, path) ?? new TreeFile(path, join(this.root, path), false));
    this.forget(oldFiles.values(), oldFolders.values());
    for (const file of this.outerFiles) this.files.set(file.path, file);
    if (files.length + folders.length > 0) this.scan();
  }

  /** `justScanned` is another tree of the same root. Its stamps save calling `stat` on the same files again. */
  scan(justScanned?: Tree): void {
    const now = Date.now();
    this.scans++;
    for (const folder of [this.top, ...this.outerFolders]) this.visit(folder, now, justScanned);
    for (const file of this.outerFiles) this.check(file, now);
    if (!this.top.exists) throw new Failure("file_not_found", `The root ${this.root} no longer exists.`);
    if (this.ignored?.review(this.suspects, this.files, this.scans)) this.scanAnew();
  }

  /** Lists every folder again. It is needed when the rules for what is left out have changed. */
  scanAnew(): void {
    const distrust = (folder: Folder): void => {
      folder.distrust();
      folder.folders.forEach(distrust);
    };
    [this.top, ...this.outerFolders].forEach(distrust);
    this.scan();
  }

  private visit(folder: Folder, now: number, justScanned: Tree | undefined): void {
    if (folder.update(now)) this.list(folder);
    if (this.files.size > limits.files) {
      throw new Failure("limit_exceeded", `${this.root} holds over ${limits.files} files. Serve a folder inside it.`);
    }
    for (const file of folder.files) if (!file.isConfirmedBy(justScanned?.files.get(file.path))) this.check(file, now);
    for (const child of folder.folders) this.visit(child, now, justScanned);
  }

  private check(file: TreeFile, now: number): void {
    if (!file.update(now)) return;
    this.suspects.add(file.path);
    if (file.hasMoved && this.isSource(file.path)) this.sourceChanges++;
  }

  private list(folder: Folder): void {
    folder.skipped.clear();
    const entries = this.entriesOf(folder);
    const names = new Set(entries.map((entry) => entry.name));
    const zone = zoneWithin(folder.zone, names);
    const oldFiles = new Map(folder.files.map((file) => [file.path, file]));
    const oldFolders = new Map(folder.folders.map((child) => [identity(child), child]));
    const files: TreeFile[] = [];
    const folders: Folder[] = [];
    const seen: string[] = [];
    const isOutput = zone === "output" || zone === "generated";
    // git usually ignores a build's output, but the generated sources in it are still taken.
    const isLeftOut = (path: string, within: Zone, isKnown: boolean): boolean =>
      within !== "output" && within !== "generated" && (this.ignored?.leavesOut(path, isKnown, this.scans) ?? false);
    for (const entry of entries) {
      const absolute = folder.absolute + sep + entry.name;
      if (absolute === this.root) continue;
      // Going down from an ancestor may lead back towards the root, and each place must have one spelling.
      const isAncestor = folder.prefix.endsWith("../");
      const path = isAncestor ? slashed(relative(this.root, absolute)) : folder.prefix + entry.name;
      const link = entry.isSymbolicLink() ? this.follow(folder, zone, path, absolute, names) : undefined;
      const isSeen = !isOutput && (this.wanted?.isSeen(path) ?? false);
      if (link?.target !== undefined && isFileTaken(zone, entry.name)) {
        const old = oldFiles.get(path)?.linkTarget === link.target ? take(oldFiles, path) : undefined;
        files.push(old ?? new TreeFile(path, absolute, false, link.target));
      } else if (link?.isFolder ?? entry.isDirectory()) {
        if (this.ownFolders.includes(absolute)) continue;
        const viaLinks = [...folder.viaLinks, ...(link ? [link.real] : [])];
        const usualZone = zoneOfSubfolder(zone, path, names);
        let child = usualZone && new Folder(`${path}/`, absolute, usualZone, viaLinks);
        if (!child || isLeftOut(path, child.zone, oldFolders.has(identity(child)))) {
          if (isOutput || !(isSeen || this.wanted?.leadsToWanted(path))) continue;
          const isWhole = this.wanted!.isListed(path);
          child = new Folder(`${path}/`, absolute, !isWhole ? "sparse" : zone === "sparse" ? "plain" : zone, viaLinks);
        }
        folders.push(take(oldFolders, identity(child)) ?? child);
        if (isSeen && child.zone !== "output") seen.push(path);
      } else if (
        (link || entry.isFile()) &&
        (isSeen || (isFileTaken(zone, entry.name) && !isLeftOut(path, zone, oldFiles.has(path))))
      ) {
        const old = oldFiles.get(path)?.linkTarget === undefined ? take(oldFiles, path) : undefined;
        files.push(old ?? new TreeFile(path, absolute, zone === "generated"));
      }
    }
    this.forget(oldFiles.values(), oldFolders.values());
    for (const file of files) this.files.set(file.path, file);
    for (const { prefix } of folders) this.wantedFolders.delete(prefix.slice(0, -1));
    for (const path of seen) this.wantedFolders.add(path);
    folder.files = files;
    folder.folders = folders;
    if (folder.skipped.size > 0) this.withSkips.add(folder);
    else this.withSkips.delete(folder);
  }

  private entriesOf(folder: Folder): Dirent[] {
    try {
      const entries = readdirSync(folder.absolute, { withFileTypes: true });
      const isTop = folder === this.top || this.outerFolders.includes(folder);
      const nested = !isTop && entries.some(({ name }) => name === ".git") && isWorktree(folder.absolute);
      return nested ? [] : entries;
    } catch (error) {
      const code = codeOf(error);
      if (code !== "ENOENT" && code !== "ENOTDIR") folder.skipped.set(folder.prefix, `cannot be read (${code})`);
      return [];
    }
  }

  /** Where a symlink leads, unless it is left out. */
  private follow(folder: Folder, zone: Zone, path: string, absolute: string, siblings: Set<string>): Link | undefined {
    // What a link leads to can change while its folder stays the same.
    folder.distrust();
    const stats = statOrNothing(absolute);
    if (!stats?.isDirectory() && !stats?.isFile()) return undefined;
    const link = { real: realpathSync.native(absolute), isFolder: stats.isDirectory() };
    const isCircular = isInside(link.real, absolute) || folder.viaLinks.includes(link.real);
    const leaves = (): undefined => void folder.skipped.set(path, "is a symlink that leaves the root");
    if (zone === "whole") {
      // No link may lead out of a run's copy, so one that would is replaced by what it leads to.
      // So is a link to a file on Windows, where most users may make links only to folders.
      if (
        (link.isFolder || !isWindows) &&
        [this.top, ...this.outerFolders].some((top) => isInside(top.absolute, link.real))
      )
        return { ...link, target: slashed(relative(folder.absolute, link.real)) || "." };
      if (!link.isFolder || isInSourceFolder(path)) return isCircular ? undefined : link;
      const isWanted = !this.ownFolders.includes(absolute) && zoneOfSubfolder(zone, path, siblings);
      return isWanted ? leaves() : undefined;
    }
    // A jar is a dependency, and those may lie anywhere. So may a file that a build reads, such as local settings.
    if (isJar(path) || (!link.isFolder && !isJava(path) && this.wanted?.isNamed(path))) return link;
    if (!isInside(this.root, link.real)) return link.isFolder || isJava(path) ? leaves() : undefined;
    // Without a build every source is compiled, so following the link would only declare its types twice.
    return isCircular || zone === "plain" ? undefined : link;
  }

  private forget(files: Iterable<TreeFile>, folders: Iterable<Folder>): void {
    for (const { path } of files) {
      this.files.delete(path);
      this.suspects.add(path);
      if (this.isSource(path)) this.sourceChanges++;
    }
    for (const folder of folders) {
      this.withSkips.delete(folder);
      this.wantedFolders.delete(folder.prefix.slice(0, -1));
      this.forget(folder.files, folder.folders);
    }
  }
}

function identity({ prefix, zone, viaLinks }: Folder): string {
  return [prefix, zone, ...viaLinks].join("\0");
}

function take<T>(from: Map<string, T>, key: string): T | undefined {
  const value = from.get(key);
  from.delete(key);
  return value;
}
