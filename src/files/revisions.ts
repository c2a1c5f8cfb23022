import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../base/collections.js";
import { Failure, messageOf } from "../base/errors.js";
import { changedSinceHead, git } from "./git.js";
import { statOrNothing } from "./stamp.js";

/** A file that differs from a revision. */
export interface ChangedFile {
  path: string;
  /** Its content there, as a checkout would write it. Undefined for a new one. */
  before: () => Promise<Buffer | undefined>;
}

/** So many paths fit on one command line. */
const pathsPerCommand = 100;

const textOf = async (root: string, args: string[]): Promise<string> => String(await git(root, args)).trim();

/**
 * The files under the root that differ from the merge base of HEAD and `base`: committed or not, new, deleted, and in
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
  if (!commit) return changedFrom(root, undefined);
  const fork = await textOf(root, ["merge-base", commit, "HEAD"]).catch(() => undefined);
  if (!fork && (await textOf(root, ["rev-parse", "--is-shallow-repository"])) === "true")
    refuse(`this shallow clone has no merge base of it and HEAD. Fetch more history, as with "git fetch --unshallow".`);
  return changedFrom(root, fork ?? commit);
}

/** The files under the root that differ from this very commit. Without a commit, all files are new. */
export async function changedFrom(root: string, commit: string | undefined): Promise<ChangedFile[]> {
  const diff = ["diff-tree", "-r", "-z", "--name-only", "--relative", "--ignore-submodules=none"];
  const [uncommitted, committed, staged] = await Promise.all([
    changedSinceHead(root),
    commit ? listOf(root, [...diff, commit, "HEAD"]) : listOf(root, ["ls-files", "-z"]),
    listOf(root, ["ls-files", "-z", "--stage"]),
  ]);
  // Every submodule is searched, because its own settings can hide the edits in the submodules below it.
  const submodules = staged
    .filter((entry) => entry.startsWith("160000 "))
    .map(pathIn)
    .filter((path) => existsSync(join(root, path, ".git")));
  const edited = uncommitted.map((path) => path.replace(/\/$/, ""));
  const same = commit ? await unchangedAmong(root, commit, edited) : new Set<string>();
  const files: ChangedFile[] = [];
  for (const path of new Set([...edited, ...committed, ...submodules])) {
    const absolute = join(root, path);
    if (existsSync(join(absolute, ".git"))) {
      const pinned = commit && (await textOf(root, ["rev-parse", `${commit}:./${path}`]).catch(() => undefined));
      const inner = await changedFrom(absolute, pinned).catch(() => changedFrom(absolute, undefined));
      files.push(...inner.map((file) => ({ ...file, path: `${path}/${file.path}` })));
    } else if (!same.has(path)) {
      const before = async (): Promise<Buffer | undefined> =>
        commit ? git(root, ["cat-file", "--filters", `${commit}:./${path}`]).catch(() => undefined) : undefined;
      files.push({ path, before });
    }
  }
  return files.sort((a, b) => compareText(a.path, b.path));
}

/**
 * The paths whose content git would store exactly as the commit has it. That happens when an edit reverted a later
 * commit, or changed only what git converts, such as line endings.
 */
async function unchangedAmong(root: string, commit: string, paths: string[]): Promise<Set<string>> {
  const same = new Set<string>();
  for (let start = 0; start < paths.length; start += pathsPerCommand) {
    const some = paths.slice(start, start + pathsPerCommand);
    const entries = await listOf(root, ["--literal-pathspecs", "ls-tree", "-z", commit, "--", ...some]);
    const stored = new Map(entries.map((entry) => [pathIn(entry), entry.split(/\s/, 3)]));
    const comparable = some.filter((path) => {
      const stats = statOrNothing(join(root, path), lstatSync);
      if (!stats && !stored.has(path)) same.add(path);
      return stats?.isFile() && stored.get(path)?.[0] === (stats.mode & 0o100 ? "100755" : "100644");
    });
    if (comparable.length === 0) continue;
    // A file that git cannot read counts as changed.
    const ids = (await textOf(root, ["hash-object", "--", ...comparable]).catch(() => "")).split(/\s+/);
    for (const [index, path] of comparable.entries()) if (ids[index] === stored.get(path)![2]) same.add(path);
  }
  return same;
}

async function listOf(root: string, args: string[]): Promise<string[]> {
  return String(await git(root, args))
    .split("\0")
    .filter(Boolean);
}

/** The path in a line of git's ls-tree or ls-files --stage. */
function pathIn(entry: string): string {
  return entry.slice(entry.indexOf("\t") + 1);
}
