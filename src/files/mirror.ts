import * as fs from "node:fs";
import { dirname, isAbsolute, join, parse, posix, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { remove } from "../base/files.js";
import { isInside, privateFolder, slashed } from "../base/folders.js";
import { hashOf } from "../base/hash.js";
import { isJava } from "./exclusions.js";
import { packageOf } from "./package-line.js";
import { statOrNothing } from "./stamp.js";

export interface MirrorFile {
  hash: string;
  /** For Java files. */
  packageName?: string;
  usesLombok?: boolean;
  generated: boolean;
}

/** The files of the mirror, or of a variant of it, and where the content of each can be read. */
export interface MirrorFiles {
  readonly files: ReadonlyMap<string, MirrorFile>;
  absolute(path: string): string;
}

export interface MirrorChange {
  /** Relative to the root. */
  path: string;
  kind: "created" | "changed" | "deleted";
}

/** So many folders above the root keep their names, for parent poms and for a root that lies inside a package. */
const ancestorsKept = 6;

export function entryOf(path: string, content: Buffer, hash: string, generated: boolean): MirrorFile {
  if (!isJava(path)) return { hash, generated };
  const text = content.toString();
  const usesLombok =
    text.includes("lombok.") && /^\W{0,9}import\s+(static\s+)?lombok\.|^[^"*/\n]*?@lombok\./m.test(text);
  return { hash, generated, packageName: packageOf(text), usesLombok };
}

/** The private copy of the tree that jdtls works on, and the translation between its paths and the user's. */
export class Mirror {
  /** The copy of the user's root, somewhere below `base`. */
  readonly root: string;
  /** The names of the folders from `base` down to the root. */
  readonly above: string[];
  readonly files = new Map<string, MirrorFile>();
  /** Folders that a build tool looks at. They stay even when they hold no file. */
  readonly keptFolders = new Set<string>();
  /** Rises with every change. */
  revision = 0;
  /** Called just before one of the user's sources changes in the mirror. `read` gives its old content. */
  beforeChange: (path: string, read: () => Buffer | null) => void = () => undefined;
  private changes: MirrorChange[] = [];
  private mtimeMs = 0;

  constructor(
    readonly base: string,
    private readonly userRoot: string,
  ) {
    const names = userRoot.slice(parse(userRoot).root.length).split(sep);
    this.above = names.slice(-1 - ancestorsKept).map((name) => name || "root");
    this.root = join(base, ...this.above);
  }

  absolute(path: string): string {
    return join(this.root, path);
  }

  uriOf(path: string): string {
    return pathToFileURL(this.absolute(path)).href;
  }

  /** The path relative to the root, for a `file:` URI or absolute path within the mirror. */
  pathOf(location: string): string | undefined {
    const absolute = location.startsWith("file:") ? fileURLToPath(location) : location;
    return isInside(this.base, absolute) ? slashed(relative(this.root, absolute)) : undefined;
  }

  /** Those of the absolute paths that lie in the mirror, relative to the root, which is ".". */
  pathsAmong(locations: string[]): string[] {
    return locations.filter(isAbsolute).flatMap((location) => this.pathOf(location)?.replace(/^$/, ".") ?? []);
  }

  /** The files and folders that lie below a folder, also where a build tool put them. */
  pathsBelow(folder: string): string[] {
    if (!statOrNothing(this.absolute(folder))?.isDirectory()) return [];
    const names = fs.readdirSync(this.absolute(folder), { recursive: true, encoding: "utf8" });
    return names.map((name) => posix.join(folder, slashed(name)));
  }

  /** Rewrites the mirror's paths in a message to the user's. */
  translate(text: string): string {
    let translated = text;
    for (let from = this.root, to = this.userRoot; isInside(this.base, from); from = dirname(from), to = dirname(to)) {
      translated = translated.replaceAll(pathToFileURL(from).pathname, () => pathToFileURL(to).pathname);
      translated = translated.replaceAll(from, () => to);
    }
    return translated;
  }

  /** False once someone has cleared the cache. */
  get isIntact(): boolean {
    return fs.existsSync(join(this.base, ".mirror"));
  }

  /** Forgets what the mirror holds. Each file is then compared with its copy when it is next put. */
  open(): void {
    privateFolder(this.root);
    fs.writeFileSync(join(this.base, ".mirror"), "");
    this.files.clear();
    this.keptFolders.clear();
    this.takeChanges();
    this.revision++;
  }

  wipe(): void {
    remove(this.base);
  }

  put(path: string, content: Buffer, generated = false): void {
    const hash = hashOf(content);
    const known = this.files.get(path);
    if (known?.hash === hash) return;
    const absolute = this.absolute(path);
    const existing = fs.statSync(absolute, { throwIfNoEntry: false });
    if (known || !existing?.isFile() || !fs.readFileSync(absolute).equals(content)) {
      if (!generated) this.announce(path);
      // Should the write fail, the old hash would no longer describe the file.
      if (known) known.hash = "";
      this.makeFolder(posix.dirname(path));
      // A new inode, because the JVM may have the old jar mapped.
      if (existing) remove(absolute);
      this.write(absolute, content);
      this.record(path, existing ? "changed" : "created");
    }
    this.files.set(path, entryOf(path, content, hash, generated));
  }

  /** Registers a source that was generated in the mirror. True if it is new or has changed. */
  adopt(path: string, isUnknownToJdtls = false): boolean {
    const content = fs.readFileSync(this.absolute(path));
    const hash = hashOf(content);
    if (this.files.get(path)?.hash === hash) return false;
    this.files.set(path, entryOf(path, content, hash, true));
    if (isUnknownToJdtls) this.record(path, "created");
    return true;
  }

  write(absolute: string, content: Buffer | string): void {
    fs.writeFileSync(absolute, content);
    fs.utimesSync(absolute, new Date(this.mtimeMs), new Date(this.mtimeMs));
  }

  /** Removes a file, and the folders that this leaves empty. */
  remove(path: string): void {
    if (this.files.get(path)?.generated === false) this.announce(path);
    remove(this.absolute(path));
    this.files.delete(path);
    this.record(path, "deleted");
    this.prune(posix.dirname(path));
  }

  /** Makes these the kept folders. */
  keepFolders(folders: ReadonlySet<string>): void {
    for (const folder of this.keptFolders)
      if (!folders.has(folder) && this.keptFolders.delete(folder)) this.prune(folder);
    for (const folder of folders) {
      if (this.keptFolders.has(folder)) continue;
      this.keptFolders.add(folder);
      this.makeFolder(folder);
    }
  }

  makeFolder(path: string): void {
    if (fs.existsSync(this.absolute(path))) return;
    this.makeFolder(posix.dirname(path));
    fs.mkdirSync(this.absolute(path));
    this.record(path, "created");
  }

  /** The changes that jdtls has not been told of. */
  takeChanges(): MirrorChange[] {
    // jdtls takes a file whose mtime is the same to the millisecond as unchanged, so each batch gets a later one.
    this.mtimeMs = Math.max(Date.now(), this.mtimeMs + 2);
    return this.changes.splice(0);
  }

  /** Removes the folder and those around it, as far as they are empty. */
  private prune(innermost: string): void {
    for (let folder = innermost; folder !== "." && !this.keptFolders.has(folder); folder = posix.dirname(folder)) {
      try {
        fs.rmdirSync(this.absolute(folder));
      } catch {
        return;
      }
      this.record(folder, "deleted");
    }
  }

  private announce(path: string): void {
    const absolute = this.absolute(path);
    if (isJava(path))
      this.beforeChange(path, () => (statOrNothing(absolute)?.isFile() ? fs.readFileSync(absolute) : null));
  }

  private record(path: string, kind: MirrorChange["kind"]): void {
    this.changes.push({ path, kind });
    this.revision++;
  }
}
