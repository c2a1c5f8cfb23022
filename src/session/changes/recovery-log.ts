import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../../base/files.js";
import { headOf } from "../../files/git.js";
import { statOrNothing } from "../../files/stamp.js";
import { Tree } from "../../files/tree.js";
import type { HistoryEntry } from "./history.js";
import { contentAt, isSame, temporaryOf } from "./transition.js";

/**
 * Lets recovery tell our own half-done write from someone else's work. The first line is a hash of the rest of the tree
 * when the change began. Each further line identifies the file that a step put in place. Equal content would prove
 * nothing, since a user who finishes a rename by hand types the same text.
 */
export class RecoveryLog {
  private readonly file: string;

  constructor(
    private readonly root: string,
    stateFolder: string,
    private readonly ownFolders: string[],
  ) {
    this.file = join(stateFolder, "witness");
  }

  begin(entry: HistoryEntry): void {
    writeFileSync(this.file, `${this.surroundings(entry)}\n`, { mode: 0o600, flush: true });
  }

  /** Records a step just before it is taken: the deletion of `path`, or the move of `replacement` to it. */
  note(path: string, replacement?: string): void {
    appendFileSync(this.file, `${stepOf(path, replacement)}\n`);
  }

  /** Whether the change itself made every difference between the tree now and the tree when it began. */
  vouchesFor(entry: HistoryEntry): boolean {
    const [surroundings, ...steps] = existsSync(this.file) ? readFileSync(this.file, "utf8").split("\n") : [];
    const isAccountedFor = ({ path, before, after }: HistoryEntry["files"][number]): boolean => {
      const content = contentAt(this.root, path);
      if (isSame(content, before)) return true;
      return isSame(content, after) && steps.includes(stepOf(path, after ? join(this.root, path) : undefined));
    };
    return entry.files.every(isAccountedFor) && surroundings === this.surroundings(entry);
  }

  dismiss(): void {
    remove(this.file);
  }

  private surroundings({ id, files }: HistoryEntry): string {
    const tree = new Tree(this.root, this.ownFolders);
    tree.scan();
    const own = new Set(files.flatMap(({ path }) => [join(this.root, path), temporaryOf(this.root, path)]));
    const stamps = [...tree.files.values()]
      .filter(({ absolute, generated }) => !generated && !own.has(absolute))
      .map(({ path, absolute }) => `${path} ${statOrNothing(absolute)?.ctimeMs}`);
    return createHash("sha256")
      .update(JSON.stringify([id, headOf(this.root), stamps.sort()]))
      .digest("hex");
  }
}

/** A move keeps a file's inode and modification time. */
function stepOf(path: string, file: string | undefined): string {
  const stats = file === undefined ? undefined : statSync(file, { bigint: true });
  return JSON.stringify([path, stats && `${stats.ino} ${stats.mtimeNs}`]);
}
