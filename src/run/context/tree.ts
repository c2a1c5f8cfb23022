/**
 * Lists the user's files for a run's copy, and sees to it that they belong to the same revision as javac's classes.
 *
 * The classes come from the mirror, and the other files from the user's tree, which may change at any time. So once the
 * copy is made, `requireCurrent` checks that the sources and resources equal the mirror's, and that none of them has
 * changed since the listing. If one has, the call syncs, compiles and copies again.
 */
import { join, posix } from "node:path";
import { remembered } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { isCode } from "../../files/builds.js";
import { isInSourceFolder } from "../../files/exclusions.js";
import { ignoredByGit } from "../../files/git.js";
import { isUnder } from "../../files/source-roots.js";
import { statOrNothing } from "../../files/stamp.js";
import type { Sync } from "../../files/sync.js";
import { Tree, type TreeFile } from "../../files/tree.js";
import { contentItem, fileItem, place, type CopyLayout, type Item } from "../jvm/layout.js";
import type { Built } from "./built.js";

/** The user's files as a run's copy gets them. */
export interface UserTree {
  layout: CopyLayout;
  /** What the copy lacks, each with the reason. */
  leftOut: string[];
  /** Call it when the copy is made, while the mirror is still the same. It throws `FilesChanged`. */
  requireCurrent: () => void;
}

/** The files of a change that is not written yet, by their paths from the root. Null deletes one. */
export type Overlay = ReadonlyMap<string, Buffer | null>;

export class FilesChanged extends Failure {
  constructor() {
    super("busy", "Nothing ran, since sources or resources kept changing while they were copied. Run it again.");
  }
}

/** Files such as `.env` are far smaller than this, and quick to copy for each run. */
const largestTemporaryBytes = 2 ** 16;

/** The root and what its builds need from above it, without the output of the user's own builds. */
export class UserFiles {
  private scanned: { key: string; tree: Tree } | undefined;
  /** What the last listing had for each file, by its path from the root. */
  private readonly items = new Map<string, { place: string; item: Item }>();
  private ignored = new Set<string>();
  private resourceFolders: string[] = [];

  constructor(
    private readonly root: string,
    private readonly ownFolders: string[],
    private readonly sync: Pick<Sync, "outside" | "differsIn">,
  ) {}

  list(built: Built, overlay: Overlay = new Map()): UserTree {
    this.resourceFolders = built.resourceFolders;
    const tree = this.scan(built.mirror.pathsAmong(built.runtime.buildDirs));
    const layout: CopyLayout = new Map();
    const leftOut = tree.skipped;
    const top = built.placeOf(built.mirror.root)!;
    const placeOf = (path: string): string => (path.startsWith(".") ? posix.join(top, path) : `${top}/${path}`);
    for (const folder of tree.folders()) place(layout, placeOf(folder), { kind: "folder" });
    for (const file of tree.files.values()) {
      const listed = remembered(this.items, file.path, () => ({ place: placeOf(file.path), item: this.itemOf(file) }));
      if (listed.item.kind === "file" && file.size > limits.copiedFileBytes)
        leftOut.push([file.path, "is too large to copy"]);
      else if (file.exists) place(layout, listed.place, listed.item);
    }
    for (const [path, content] of overlay) {
      if (content) place(layout, placeOf(path), contentItem(content));
      else layout.delete(placeOf(path));
    }
    const { sourceChanges } = tree;
    const requireCurrent = (): void => {
      tree.scan();
      const hasChanged = tree.sourceChanges !== sourceChanges;
      if (hasChanged || this.sync.differsIn((path) => !overlay.has(path) && this.isSourceOrResource(path), tree))
        throw new FilesChanged();
    };
    return { layout, leftOut: leftOut.map(([path, reason]) => `${path}, which ${reason}`), requireCurrent };
  }

  private scan(buildDirs: string[]): Tree {
    const { root, sync } = this;
    const key = JSON.stringify([buildDirs, sync.outside]);
    if (this.scanned?.key !== key) {
      const leftOut = [...this.ownFolders, ...buildDirs.map((folder) => join(root, folder))];
      this.scanned = { key, tree: Tree.whole(root, leftOut, (path) => this.isSourceOrResource(path)) };
      this.scanned.tree.attach(sync.outside);
    }
    const { tree } = this.scanned;
    tree.scan();
    if ([...tree.suspects].some((path) => !this.items.has(path) || path.endsWith(".gitignore"))) {
      this.ignored = ignoredByGit(root);
      this.items.clear();
    }
    for (const path of tree.suspects) this.items.delete(path);
    tree.suspects.clear();
    return tree;
  }

  private itemOf(file: TreeFile): Item {
    const { path, size } = file;
    const item = itemOf(file);
    if (item.kind !== "file") return item;
    if (!path.startsWith("../")) item.path = path;
    const ignored = this.ignoredAround(path);
    if (ignored === undefined) return item;
    if (ignored !== path || size >= largestTemporaryBytes) item.isShared = true;
    // The JVM that waits for the next run may have read a resource, so those stay and are compared.
    else if (!isInSourceFolder(path)) item.isTemporary = true;
    return item;
  }

  /** The path or the folder around it that git ignores, if there is one. */
  private ignoredAround(path: string): string | undefined {
    for (let end = path.length; end > 0 && this.ignored.size > 0; end = path.lastIndexOf("/", end - 1))
      if (this.ignored.has(path.slice(0, end))) return path.slice(0, end);
    return undefined;
  }

  /** A log or a database that another program keeps writing must not prevent a run. */
  private isSourceOrResource(path: string): boolean {
    if (isCode(path)) return true;
    if (path.endsWith(".log") || this.ignoredAround(path) !== undefined) return false;
    return isInSourceFolder(path) || this.resourceFolders.some((folder) => isUnder(folder, path));
  }
}

function itemOf(file: TreeFile): Item {
  return file.linkTarget === undefined ? fileItem(file.absolute, file) : { kind: "link", target: file.linkTarget };
}

/** Adds what lies in a folder that is no part of the user's tree, such as javac's classes. */
export function addFolder(layout: CopyLayout, to: string, from: string): void {
  if (!statOrNothing(from)) return;
  const tree = Tree.whole(from);
  tree.scan();
  for (const folder of tree.folders()) if (folder !== ".") place(layout, `${to}/${folder}`, { kind: "folder" });
  for (const file of tree.files.values()) if (file.exists) place(layout, `${to}/${file.path}`, itemOf(file));
}
