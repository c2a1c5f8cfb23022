import { execFile, spawnSync } from "node:child_process";
import { promisify } from "node:util";
import { compareText } from "../base/collections.js";
import { Failure, messageOf } from "../base/errors.js";

/** Without optional locks, git leaves its index as it is. */
export async function git(root: string, args: string[]): Promise<Buffer> {
  const options = { cwd: root, encoding: "buffer", maxBuffer: 2 ** 28, windowsHide: true } as const;
  return (await promisify(execFile)("git", ["--no-optional-locks", ...args], options)).stdout;
}

/** The files under the root that differ from git's HEAD, untracked and deleted ones included. */
export async function changedSinceHead(root: string): Promise<string[]> {
  try {
    const prefix = String(await git(root, ["rev-parse", "--show-prefix"])).replace(/\r?\n$/, "");
    const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=none"];
    const status = await git(root, ["status", ...options, "--", "."]);
    const entries = String(status).split("\0").filter(Boolean);
    return [...new Set(entries.map((entry) => entry.slice("XY ".length + prefix.length)))].sort(compareText);
  } catch (error) {
    const cause = messageOf(error).trim().split("\n").at(-1);
    throw new Failure(
      "invalid_arguments",
      `Cannot tell what differs from git's HEAD (${cause}). Name a target or file.`,
    );
  }
}

/** The commit that is checked out. Empty outside a repository. */
export function headOf(root: string): string {
  return spawnSync("git", ["rev-parse", "HEAD"], { cwd: root, encoding: "utf8", windowsHide: true }).stdout ?? "";
}
