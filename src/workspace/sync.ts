import { readFileSync } from "node:fs";
import { setImmediate as breathe } from "node:timers/promises";
import { codeOf } from "../base/errors.js";
import { isJar, isJava, sizeLimitOf } from "./exclusions.js";
import { hashOf, type Mirror } from "./mirror.js";
import { Tree } from "./tree.js";

/** Brings the mirror to the state of the user's tree, by content hash. */
export class Sync {
  private tree: Tree;
  private scannedAt = -Infinity;
  private readonly unreadable = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly mirror: Mirror,
    private readonly ownFolders: string[],
  ) {
    this.tree = new Tree(root, ownFolders);
  }

  /** What may hold Java and is not in the mirror: path and reason. */
  get skipped(): [string, string][] {
    return [...this.tree.skipped, ...this.unreadable];
  }

  /** Takes over whatever an earlier run left in the mirror, and makes it match the tree. */
  async open(): Promise<void> {
    this.mirror.open();
    this.tree = new Tree(this.root, this.ownFolders);
    this.unreadable.clear();
    this.tree.scan();
    const left = new Tree(this.mirror.root, []);
    left.scan();
    for (const path of left.files.keys()) if (!this.tree.files.has(path)) this.mirror.remove(path);
    await this.apply();
  }

  /**
   * Whether the tree differs from the mirror, by a scan that began after `since` (a `performance.now()` time). Calls that
   * arrive together thus share one scan. It changes nothing in the mirror.
   */
  isBehind(since: number): boolean {
    if (this.scannedAt <= since) {
      const began = performance.now();
      this.tree.scan();
      this.scannedAt = began;
    }
    for (const path of this.tree.suspects) {
      const content = this.read(path);
      if (this.mirror.files.get(path)?.hash !== (content && hashOf(content))) return true;
      this.tree.suspects.delete(path);
    }
    return false;
  }

  /** Has the next sync compare this path, whatever `stat` says of it. */
  suspect(path: string): void {
    this.tree.suspects.add(path);
  }

  async apply(): Promise<void> {
    const { suspects, files } = this.tree;
    // Deletions go first: a file may have given way to a folder, or to a name that differs only in case.
    const paths = [...suspects].sort((a, b) => Number(files.has(a)) - Number(files.has(b)));
    for (const [index, path] of paths.entries()) {
      const content = this.read(path);
      if (content) this.mirror.put(path, content, files.get(path)?.generated);
      else if (this.mirror.files.has(path)) this.mirror.remove(path);
      suspects.delete(path);
      if (index % 200 === 199) await breathe();
    }
  }

  private read(path: string): Buffer | undefined {
    const file = this.tree.files.get(path);
    const skip = (reason: string): undefined => {
      if (isJava(path) || isJar(path)) this.unreadable.set(path, reason);
    };
    this.unreadable.delete(path);
    if (!file) return undefined;
    if (file.size > sizeLimitOf(path)) return skip(`is over the limit of ${sizeLimitOf(path) / 2 ** 20} MB`);
    try {
      return readFileSync(file.absolute);
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (["ENOENT", "ENOTDIR", "EISDIR"].includes(code)) return undefined;
      if (code === "EACCES" || code === "EPERM") return skip(`cannot be read (${code})`);
      throw error;
    }
  }
}
