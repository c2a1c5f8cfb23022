import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { textIn } from "../base/files.js";
import { ignoredByGit } from "./git.js";
import { isUnder } from "./source-roots.js";

/** Builds read these by convention, whether or not a build file names them. */
const conventional =
  /(^|\/)(src|libs?|jars?|gradle|buildSrc|\.mvn|\.settings)(\/|$)|\.(java|jar|properties|xml|gradle|kts|toml|config|project|classpath|factorypath)$/;
const buildScript = /(^|\/)(pom\.xml|\.classpath|[^/]+\.gradle(\.kts)?)$/;

/** Decides which git-ignored files and folders are left out of the mirror: those that the build does not use. */
export class Ignored {
  private byGit = new Set<string>();
  private askedInScan: number | undefined;
  /**
   * The ignored paths whose names occur in a build script. A module or a folder of jars must be in the mirror before
   * the build model can name it.
   */
  private spelled = new Set<string>();
  private byModel: string[];
  private isReviewed = true;

  /** What the model named is kept in `folder` for the next start. */
  constructor(
    private readonly root: string,
    private readonly folder: string,
  ) {
    this.byModel = textIn(folder, ".named").split("\0").filter(Boolean);
  }

  /** git is asked only about an entry that the tree has not seen, and once in a scan. */
  leavesOut(path: string, isKnown: boolean, scan: number): boolean {
    if (conventional.test(path) || path.startsWith("../")) return false;
    if (!isKnown && !this.byGit.has(path)) this.ask(scan);
    return this.byGit.has(path) && !this.spelled.has(path) && !this.isNamed(path);
  }

  /** Call this after a scan. True if the changed files alter what is left out, so that the scan must be repeated. */
  review(changed: ReadonlySet<string>, files: ReadonlyMap<string, unknown>, scan: number): boolean {
    const paths = [...changed];
    const stateOf = (): string => JSON.stringify([[...this.byGit], [...this.spelled]]);
    const hasNewRules = this.askedInScan !== scan && paths.some((path) => path.endsWith(".gitignore"));
    if (this.isReviewed && !hasNewRules && !paths.some((path) => buildScript.test(path))) return false;
    const before = stateOf();
    if (hasNewRules) this.ask(scan);
    const scripts = this.byGit.size > 0 ? [...files.keys()].filter((path) => buildScript.test(path)) : [];
    const words = new Set(scripts.flatMap((path) => textIn(this.root, path).match(/[^\s"'<>/\\:,()[\]{}*=]+/g) ?? []));
    this.spelled = new Set([...this.byGit].filter((path) => words.has(posix.basename(path))));
    this.isReviewed = true;
    return stateOf() !== before;
  }

  /** Records the files and folders that the build model names. True if one of them was left out until now. */
  name(paths: string[]): boolean {
    const wasOut = [...this.byGit].filter((path) => !conventional.test(path) && !this.isNamed(path));
    const named = [...new Set(paths)].filter((path) => !conventional.test(path));
    if (named.join() !== this.byModel.join()) writeFileSync(join(this.folder, ".named"), named.join("\0"));
    this.byModel = named;
    return wasOut.some((path) => !this.spelled.has(path) && this.isNamed(path));
  }

  private isNamed(path: string): boolean {
    return this.byModel.some((named) => isUnder(named, path) || isUnder(path, named));
  }

  private ask(scan: number): void {
    if (this.askedInScan === scan) return;
    this.askedInScan = scan;
    this.isReviewed = false;
    this.byGit = ignoredByGit(this.root);
  }
}
