import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A worktree's `.git` is a file that points into `worktrees`. A submodule's points into `modules`, and is kept. */
export function isWorktree(folder: string): boolean {
  try {
    return /^gitdir:.*[\\/]worktrees[\\/][^\\/\n]+\s*$/.test(readFileSync(join(folder, ".git"), "utf8"));
  } catch {
    return false;
  }
}
