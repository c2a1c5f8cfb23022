/**
 * Keeps the mirror equal to the user's tree. There is no file watcher: calls scan the tree with `stat` (tree.ts), which
 * yields "suspects", the paths that may have changed. `isBehind` hashes the suspects and compares them with the mirror.
 * `apply` copies those that differ, scans again, and repeats until a scan finds no difference in the code.
 *
 * The mirror differs from the tree on purpose in three cases:
 * - Staged files hold a change that is being tried out. The next `apply` restores them.
 * - Filled folders hold what the build's generators wrote in the mirror. The tree's version of them is ignored.
 * - Kept sources are generated ones that a clean removed from the tree.
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, Failure } from "../base/errors.js";
import { textIn } from "../base/files.js";
import { hashOf } from "../base/hash.js";
import { fitYoungHeapTo } from "../base/young-heap.js";
import { buildsAmong, isCode } from "./builds.js";
import { generatorFolderOf, gradleBuildFiles, isJar, isJava, sizeLimitOf } from "./exclusions.js";
import { ExternalFiles } from "./external-files.js";
import { Ignored } from "./ignored.js";
import type { Mirror } from "./mirror.js";
import { isTooDeep, tooDeep } from "./nesting.js";
import { outsideOf, type Outside } from "./outside.js";
import { ownFiles } from "./own-files.js";
import { isUnder } from "./source-roots.js";
import { Tree } from "./tree.js";
import { updateCopy } from "./update-copy.js";
import { Wanted, type LookedAt, type OuterPlaces } from "./wanted.js";

/** How often a sync starts over when the tree changes while it copies. */
const passes = 5;

/** Brings the mirror to the state of the user's tree, by content hash. */
export class Sync {
  /** What is mirrored from above the root. */
  outside: Outside = { files: [], folders: [], poms: [] };
  readonly external: ExternalFiles;
  /** False after a sync during which the code kept changing. Other files, such as a growing log, do not count. */
  isSettled = true;
  /** Whether something outside the tree has changed that the import depends on. Every scan calls this. */
  hasOtherChanges: () => boolean = () => false;
  private tree: Tree;
  private wanted: Wanted;
  /** What the build tools want from above the root, beyond `outside`. */
  private outer: OuterPlaces = { files: [], folders: [], bare: [] };
  /** Files in which the mirror differs from the tree on purpose, until the next sync. */
  private readonly staged = new Set<string>();
  private ignored: Ignored;
  /** Generated sources that a clean has removed from the tree, and that the mirror keeps. */
  private readonly kept = new Set<string>();
  /** Folders that generators filled in the mirror. What the tree holds there is ignored. */
  private filled: string[] = [];
  private scannedAt = -Infinity;
  private externalChanged = false;
  /** Whether a difference was found. It stays set until a sync completes, even if the files are changed back. */
  private differs = false;
  private readonly unreadable = new Map<string, string>();

  constructor(
    private readonly root: string,
    private readonly mirror: Mirror,
    private readonly ownFolders: string[],
  ) {
    this.ignored = new Ignored(root, mirror.base);
    this.wanted = new Wanted(mirror.base);
    this.tree = new Tree(root, ownFolders, this.ignored, this.wanted);
    this.external = new ExternalFiles(join(mirror.base, ".external-files"));
  }

  /** Whether the build files now refer to other places above the root. */
  get outsideHasMoved(): boolean {
    return JSON.stringify(this.findOutside()) !== JSON.stringify(this.outside);
  }

  /** What may hold Java and is not in the mirror: path and reason. */
  get skipped(): [string, string][] {
    return [...this.tree.skipped, ...[...this.unreadable].filter(([path]) => isJava(path) || isJar(path))];
  }

  /** Takes over whatever an earlier run left in the mirror, and makes it match the tree. */
  async open(): Promise<void> {
    const { mirror } = this;
    this.ignored = new Ignored(this.root, mirror.base);
    this.wanted = new Wanted(mirror.base);
    this.tree = new Tree(this.root, this.ownFolders, this.ignored, this.wanted);
    this.unreadable.clear();
    this.kept.clear();
    this.tree.scan();
    this.requireJava();
    fitYoungHeapTo(this.tree.files.size);
    this.outside = this.findOutside();
    this.outer = this.wanted.outerPlaces(this.root, this.outside);
    this.attach(this.tree, this.outer);
    const reach = JSON.stringify(this.outside);
    if (![reach, ""].includes(textIn(mirror.base, ".outside"))) mirror.wipe();
    mirror.open();
    writeFileSync(join(mirror.base, ".outside"), reach);
    this.filled = textIn(mirror.base, ".filled").split("\0").filter(Boolean);
    for (const path of this.filled.flatMap((folder) => mirror.pathsBelow(folder)).filter(isJava)) mirror.adopt(path);
    const left = new Tree(mirror.root, [], undefined, this.wanted);
    const leftOuter = this.wanted.outerPlaces(mirror.root, this.outside);
    left.scan();
    this.attach(left, leftOuter);
    mirror.keepFolders(new Set([...left.wantedFolders, ...leftOuter.bare]));
    const ours = new Set(ownFiles(mirror));
    for (const { path, generated } of left.files.values()) {
      if (this.tree.files.has(path) || ours.has(path) || this.isFilled(path)) continue;
      if (generated && mirror.adopt(path)) this.kept.add(path);
      else mirror.remove(path);
    }
    await this.apply();
    // The import that follows takes long, so the calls that wait for it must scan again.
    this.scannedAt = -Infinity;
  }

  /**
   * Whether the tree differs from the mirror, by a scan that began after `since` (a `performance.now()` time). Calls that
   * arrive together thus share one scan. It changes nothing in the mirror.
   */
  isBehind(since: number): boolean {
    if (this.scannedAt <= since && !this.differs) this.scan();
    return this.externalChanged || (this.differs ||= this.findsDifference() || this.foldersDiffer);
  }

  /** Whether one of the user's files that `counts` picks differs from the mirror now. It changes nothing in the mirror. */
  differsIn(counts: (path: string) => boolean, justScanned: Tree): boolean {
    this.tree.scan(justScanned);
    const isGenerated = (path: string): boolean =>
      (this.tree.files.get(path) ?? this.mirror.files.get(path))?.generated ?? false;
    return this.findsDifference((path) => counts(path) && !isGenerated(path));
  }

  /** Mirrors the git-ignored files and folders among those that the build model names. True if there were any. */
  async include(paths: string[]): Promise<boolean> {
    if (!this.ignored.name(paths)) return false;
    this.tree.scanAnew();
    await this.applyAroundStaged();
    return true;
  }

  /** Mirrors what a build's tool looks at: these paths only, or these and also what it looked at before. */
  async want(buildFolder: string, { paths, listed }: LookedAt, mode: "only" | "also"): Promise<void> {
    const before = mode === "also" ? this.wanted.all[buildFolder] : undefined;
    const union = (some: string[], others: string[] = []): string[] => [...new Set([...some, ...others])].sort();
    const now = { paths: union(paths, before?.paths), listed: union(listed, before?.listed) };
    await this.replaceWanted({ ...this.wanted.all, [buildFolder]: now });
  }

  /** Forgets what the tools of other builds than these looked at. */
  async wantOnly(buildFolders: string[]): Promise<void> {
    const entries = Object.entries(this.wanted.all).filter(([folder]) => buildFolders.includes(folder));
    if (entries.length < Object.keys(this.wanted.all).length) await this.replaceWanted(Object.fromEntries(entries));
  }

  /** Marks a file that is about to get other content in the mirror than in the tree. The next sync restores it. */
  stage(path: string): void {
    this.staged.add(path);
    this.suspect(path);
  }

  /** Makes the next sync compare this path, whatever `stat` says of it. */
  suspect(path: string): void {
    this.tree.suspects.add(path);
  }

  /** The files of the tree that may differ from the mirror now. They remain suspects for the next sync. */
  suspectsNow(): string[] {
    this.tree.scan();
    return [...this.tree.suspects].filter((path) => this.tree.files.get(path)?.generated === false);
  }

  /** Makes the next sync copy a file again that a build tool has changed in the mirror. */
  restore(path: string): void {
    this.mirror.remove(path);
    this.suspect(path);
  }

  /** Takes a build's generated sources out of the mirror, and returns those that its generators had written. */
  withdrawGenerated(buildFolder: string, filled: string[]): Map<string, Buffer> {
    const { mirror, tree } = this;
    const own = new Map<string, Buffer>();
    for (const [path, { generated }] of [...mirror.files]) {
      const isOwn = filled.some((folder) => isUnder(folder, path));
      if (!generated || !(isOwn || (tree.files.has(path) && isUnder(buildFolder, path)))) continue;
      if (isOwn) own.set(path, readFileSync(mirror.absolute(path)));
      this.restore(path);
    }
    this.filled = this.filled.filter((folder) => !filled.includes(folder));
    return own;
  }

  leaveToGenerators(folders: string[]): void {
    this.filled = [...new Set([...this.filled, ...folders])];
    writeFileSync(join(this.mirror.base, ".filled"), this.filled.join("\0"));
    for (const path of this.kept) if (this.isFilled(path)) this.kept.delete(path);
  }

  /**
   * Copies the differences into the mirror. Copying takes time, so the result could mix two states of the tree, such as
   * half of a branch switch. It therefore repeats until a scan finds nothing left to copy.
   */
  async apply(): Promise<void> {
    this.staged.clear();
    await this.applyAroundStaged();
  }

  /**
   * Like `apply`, but staged files stay. It is used while a build is read, since a staged file may have caused that.
   */
  async applyAroundStaged(): Promise<void> {
    const isDue = (path: string): boolean => !this.staged.has(path);
    for (let pass = 0; pass < passes; pass++) {
      await this.copy();
      this.scan();
      this.isSettled = !this.findsDifference((path) => isCode(path) && isDue(path));
      if (this.isSettled) break;
    }
    this.differs = !this.isSettled || this.findsDifference(isDue) || this.foldersDiffer;
    if (this.differs) await this.copy();
    this.dropOutlived();
  }

  private async replaceWanted(byBuild: Record<string, LookedAt>): Promise<void> {
    if (!this.wanted.replace(byBuild)) return;
    this.tree.scanAnew();
    this.scan();
    await this.applyAroundStaged();
  }

  private attach(tree: Tree, { files, folders }: OuterPlaces): void {
    const isTaken = (file: string): boolean => folders.some((folder) => isUnder(folder, file));
    const alone = [...this.outside.files.filter((file) => !isTaken(file)), ...files];
    tree.attach({ files: alone, folders: [...this.outside.folders, ...folders] });
  }

  private get wantedFolders(): Set<string> {
    return new Set([...this.tree.wantedFolders, ...this.outer.bare, ...this.outer.folders]);
  }

  private get foldersDiffer(): boolean {
    const [wanted, kept] = [this.wantedFolders, this.mirror.keptFolders];
    return wanted.size !== kept.size || [...wanted].some((folder) => !kept.has(folder));
  }

  private requireJava(): void {
    const { files } = this.tree;
    if ([...files.keys()].some(isJava) || buildsAmong(files).length > 0 || this.tree.skipped.length > 0) return;
    throw new Failure("invalid_arguments", `${this.root} holds no Java source and no build file. Name a Java project.`);
  }

  private isFilled(path: string): boolean {
    return this.filled.some((folder) => isUnder(folder, path));
  }

  private scan(): void {
    const began = performance.now();
    const outer = this.wanted.outerPlaces(this.root, this.outside);
    if (JSON.stringify(outer) !== JSON.stringify(this.outer)) this.attach(this.tree, (this.outer = outer));
    this.tree.scan();
    this.scannedAt = began;
    this.externalChanged = this.external.haveChanged || this.hasOtherChanges();
  }

  private findsDifference(counts: (path: string) => boolean = () => true): boolean {
    const { suspects, files } = this.tree;
    for (const path of suspects) {
      if (!counts(path)) continue;
      if (this.isFilled(path) && suspects.delete(path)) continue;
      const content = this.read(path);
      const wentSinceScan = !content && files.get(path)?.exists && !this.unreadable.has(path);
      if (wentSinceScan || this.mirror.files.get(path)?.hash !== (content && hashOf(content))) return true;
      suspects.delete(path);
    }
    return false;
  }

  private async copy(): Promise<void> {
    const { suspects, files } = this.tree;
    const paths = [...suspects].filter((path) => !this.isFilled(path) && !this.staged.has(path));
    // A kept folder may have been replaced by a file, or a file by a kept folder.
    const folders = this.wantedFolders;
    this.mirror.keepFolders(new Set([...this.mirror.keptFolders].filter((folder) => folders.has(folder))));
    const refresh = (path: string): void => {
      const content = this.read(path);
      if (content) this.mirror.put(path, content, files.get(path)?.generated);
      else if (this.mirror.files.get(path)?.generated) this.kept.add(path);
      else if (this.mirror.files.has(path)) this.mirror.remove(path);
      suspects.delete(path);
    };
    // A file that the scan found may be gone or unreadable by now, so both cases take the same step.
    await updateCopy(paths, files, { write: refresh, remove: refresh });
    this.mirror.keepFolders(folders);
  }

  /** Removes a kept source once its generator has run without writing it, or its module is gone. */
  private dropOutlived(): void {
    if (this.kept.size === 0) return;
    const { files } = this.tree;
    const filled = new Set(
      [...files.values()].filter((file) => file.generated).map(({ path }) => generatorFolderOf(path)),
    );
    for (const path of this.kept) {
      const folder = generatorFolderOf(path);
      const module = join(this.root, folder.replace(/(target|build)\/(?!.*(target|build)\/).*/, ""));
      const hasModule = ["pom.xml", "src", ...gradleBuildFiles].some((name) => existsSync(join(module, name)));
      if (!files.has(path) && !filled.has(folder) && hasModule) continue;
      this.kept.delete(path);
      if (!files.has(path)) this.mirror.remove(path);
    }
  }

  private findOutside(): Outside {
    return outsideOf(this.root, buildsAmong(this.tree.files), this.mirror.above);
  }

  private read(path: string): Buffer | undefined {
    const file = this.tree.files.get(path);
    const skip = (reason: string): undefined => void this.unreadable.set(path, reason);
    this.unreadable.delete(path);
    if (!file) return undefined;
    const limit = sizeLimitOf(path, this.wanted.isNamed(path));
    if (file.size > limit) return skip(`is over the limit of ${limit / 2 ** 20} MB`);
    try {
      const content = readFileSync(file.absolute);
      return isJava(path) && isTooDeep(content) ? skip(tooDeep) : content;
    } catch (error) {
      const code = codeOf(error) ?? "";
      if (["ENOENT", "ENOTDIR", "EISDIR"].includes(code)) return undefined;
      if (code === "EACCES" || code === "EPERM") return skip(`cannot be read (${code})`);
      throw error;
    }
  }
}
