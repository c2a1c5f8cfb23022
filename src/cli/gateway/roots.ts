import { readdirSync, realpathSync, type Dirent } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { Failure } from "../../base/errors.js";
import { textIn } from "../../base/files.js";
import { childrenOf, isInside } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { some } from "../../base/words.js";
import { realPath, spelledPath } from "../../files/path-guard.js";
import { statOrNothing } from "../../files/stamp.js";

const marksProject = /^(\.git|pom\.xml|(settings|build)\.gradle(\.kts)?|\.classpath|src|.*\.java)$/;

const isFolder = (path: string): boolean => statOrNothing(path)?.isDirectory() ?? false;

/** The folders of `--roots`, and the projects in them. */
export class Roots {
  readonly folders: string[];

  constructor(given: string[]) {
    const missing = given.find((folder) => !isFolder(folder));
    if (missing !== undefined) throw new Failure("invalid_config", `--roots: ${resolve(missing)} is not a folder.`);
    this.folders = [...new Set(given.map((folder) => realpathSync.native(folder)))];
  }

  holds(real: string): boolean {
    return this.folders.some((folder) => isInside(folder, real));
  }

  /** The projects are searched for on each call, since agents add worktrees as they work. */
  projects(): string[] {
    const found = this.folders.flatMap((folder) => projectsIn(folder, limits.projectDepth));
    return [...new Set([...found, ...found.flatMap(worktreesOf).filter((each) => this.holds(each))])].sort();
  }

  /** The real path of what a caller names: a path that is absolute or starts in one of the folders, or a project's name. */
  resolve(given: string | undefined): string {
    if (given === undefined) {
      const projects = this.projects();
      if (projects.length === 1) return projects[0]!;
      throw new Failure("invalid_arguments", `root: required. ${this.known(projects)}`);
    }
    const spelled = this.folders.map((folder) => realPath(spelledPath(folder, given)));
    const inside = [...new Set(spelled.filter((path) => path !== undefined && this.holds(path)))] as string[];
    const existing = inside.filter(isFolder);
    if (existing.length === 0 && spelled.some((path) => path === undefined || !this.holds(path)))
      throw new Failure("path_outside_workspace", `root: ${given} leads outside ${this.folders.join(", ")}.`);
    const found = existing.length > 0 ? existing : this.projects().filter((project) => basename(project) === given);
    if (found.length > 1) throw new Failure("invalid_arguments", `root: ${given} could be ${found.join(" or ")}.`);
    if (found.length === 0) throw new Failure("file_not_found", `root: there is no folder ${given}. ${this.known()}`);
    return found[0]!;
  }

  private known(projects = this.projects()): string {
    return projects.length > 0
      ? `The projects are ${some(projects, 10)}.`
      : `${this.folders.join(", ")} holds no project.`;
  }
}

function projectsIn(folder: string, depth: number): string[] {
  const entries = entriesOf(folder);
  if (entries.some(({ name }) => marksProject.test(name))) return [folder];
  const below = entries.filter((entry) => depth > 0 && entry.isDirectory() && entry.name !== "node_modules");
  return below.flatMap(({ name }) => projectsIn(join(folder, name), depth - 1));
}

/** Empty for a folder that is missing or unreadable, such as a volume's lost+found. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** A project's git worktrees. The search stops at a project's folder, and so would miss the worktrees inside it. */
function worktreesOf(project: string): string[] {
  return childrenOf(join(project, ".git", "worktrees")).flatMap((record) => {
    const gitFile = textIn(record, "gitdir").trim();
    const worktree = gitFile && dirname(resolve(record, gitFile));
    return worktree && isFolder(worktree) ? realpathSync.native(worktree) : [];
  });
}
