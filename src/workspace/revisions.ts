import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../base/collections.js";
import { Failure, messageOf } from "../base/errors.js";
import { changedSinceHead, git } from "./git.js";
import { statOrNothing } from "./mirror/stamp.js";

/** A file that differs from a revision. */
export interface ChangedFile {
  path: string;
  /** Its content there. Undefined for a new one. */
  before: () => Promise<Buffer | undefined>;
}

const textOf = async (root: string, args: string[]): Promise<string> => String(await git(root, args)).trim();

/**
 * The files under the root that differ from where HEAD parted from `base`: committed or not, new, deleted, and in
 * submodules.
 */
export async function changedSince(root: string, base = "HEAD"): Promise<ChangedFile[]> {
  const refuse = (cause: string): never => {
    throw new Failure("invalid_arguments", `Cannot tell what differs from ${base}: ${cause}`);
  };
  await git(root, ["rev-parse", "--git-dir"]).catch((error: unknown) =>
    refuse(`${messageOf(error).trim().split("\n").at(-1)}. Name what you mean instead.`),
  );
  const commit = await textOf(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${base}^{commit}`]).catch(
    // Before the first commit, everything is new.
    () => (base === "HEAD" ? undefined : refuse("git knows no such commit.")),
  );
  const fork = commit && (await textOf(root, ["merge-base", commit, "HEAD"]).catch(() => commit));
  return (await differing(root, fork)).sort((a, b) => compareText(a.path, b.path));
}

async function differing(root: string, commit: string | undefined): Promise<ChangedFile[]> {
  const list = async (args: string[]): Promise<string[]> =>
    String(await git(root, args))
      .split("\0")
      .filter(Boolean);
  const [uncommitted, committed] = await Promise.all([
    changedSinceHead(root),
    list(commit ? ["diff-tree", "-r", "-z", "--name-only", "--relative", commit, "HEAD"] : ["ls-files", "-z"]),
  ]);
  const files: ChangedFile[] = [];
  for (const path of new Set([...uncommitted, ...committed].map((each) => each.replace(/\/$/, "")))) {
    const absolute = join(root, path);
    const before = async (): Promise<Buffer | undefined> =>
      commit ? git(root, ["cat-file", "blob", `${commit}:./${path}`]).catch(() => undefined) : undefined;
    if (existsSync(join(absolute, ".git"))) {
      const pinned = commit && (await textOf(root, ["rev-parse", `${commit}:./${path}`]).catch(() => undefined));
      const inner = await differing(absolute, pinned).catch(() => differing(absolute, undefined));
      files.push(...inner.map((file) => ({ ...file, path: `${path}/${file.path}` })));
      continue;
    }
    // An edit may have taken a commit back.
    const isSame =
      uncommitted.includes(path) &&
      committed.includes(path) &&
      (statOrNothing(absolute)?.isFile() ? (await before())?.equals(readFileSync(absolute)) : !(await before()));
    if (!isSame) files.push({ path, before });
  }
  return files;
}
