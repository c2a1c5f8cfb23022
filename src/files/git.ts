import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { compareText } from "../base/collections.js";
import { Failure, messageOf } from "../base/errors.js";

/** Without optional locks, git leaves its index as it is. */
const noLocks = "--no-optional-locks";
const spawnOptions = { maxBuffer: 2 ** 28, windowsHide: true };

export async function git(root: string, args: string[]): Promise<Buffer> {
  const options = { ...spawnOptions, cwd: root, encoding: "buffer" } as const;
  return (await promisify(execFile)("git", [noLocks, ...args], options)).stdout;
}

/** Blocks until git has answered. Empty if it fails, as it does outside a repository. */
export function gitNow(root: string, args: string[]): string {
  const { status, stdout } = spawnSync("git", [noLocks, ...args], { ...spawnOptions, cwd: root, encoding: "utf8" });
  return status === 0 ? stdout : "";
}

/** The commit that is checked out. Empty outside a repository. */
export function headOf(root: string): string {
  return gitNow(root, ["rev-parse", "HEAD"]);
}

const status = ["status", "--porcelain", "-z", "--no-renames"];

/** The paths from the root in entries of `git status`, which gives them from the top of the repository. */
function pathsIn(root: string, entries: string[]): string[] {
  const prefix = entries.length > 0 ? gitNow(root, ["rev-parse", "--show-prefix"]).replace(/\r?\n$/, "") : "";
  return entries.map((entry) => entry.slice("XY ".length + prefix.length));
}

/** The files under the root that differ from git's HEAD, untracked and deleted ones included. */
export async function changedSinceHead(root: string): Promise<string[]> {
  try {
    const said = await git(root, [...status, "--untracked-files=all", "--ignore-submodules=none", "--", "."]);
    return [...new Set(pathsIn(root, String(said).split("\0").filter(Boolean)))].sort(compareText);
  } catch (error) {
    const cause = messageOf(error).trim().split("\n").at(-1);
    throw new Failure(
      "invalid_arguments",
      `Cannot tell what differs from git's HEAD (${cause}). Name a target or file.`,
    );
  }
}

/** The outermost files and folders under the root that git ignores. Where it ignores the root itself, there are none. */
export function ignoredByGit(root: string): Set<string> {
  const options = ["--ignored=matching", "--untracked-files=normal", "--ignore-submodules"];
  const entries = gitNow(root, [...status, ...options, "--", "."])
    .split("\0")
    .filter((entry) => entry.startsWith("!! "));
  return new Set(pathsIn(root, entries).flatMap((path) => path.replace(/\/$/, "") || []));
}
