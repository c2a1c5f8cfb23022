import { existsSync, lstatSync, realpathSync } from "node:fs";
import nodePath, { basename, dirname, join, type PlatformPath } from "node:path";
import { fileURLToPath } from "node:url";
import { Failure, messageOf } from "../base/errors.js";
import { isInside, slashed } from "../base/folders.js";
import { shell } from "../base/shell.js";
import { isWorktree } from "./exclusions.js";
import { statOrNothing } from "./stamp.js";

/** The absolute path for a caller's `file`, worked out from its text without looking at the disk. */
export function spelledPath(root: string, given: string, paths: PlatformPath = nodePath): string {
  if (given.includes("\0")) throw new Failure("invalid_arguments", "A path cannot hold a NUL character.");
  // One letter before the colon is a drive, not a scheme.
  if (!/^[a-z][a-z\d+.-]+:[\\/]/i.test(given)) return paths.resolve(root, given.replaceAll("\\", "/"));
  try {
    return paths.resolve(fileURLToPath(given, { windows: paths.sep === "\\" }));
  } catch (error) {
    throw new Failure("path_outside_workspace", `${given} is not a file in the workspace: ${messageOf(error)}.`);
  }
}

/**
 * Turns a caller's path into one relative to the root, with forward slashes, or refuses it. It reads no content, and the
 * path need not exist. The root itself is "".
 */
export function guardPath(root: string, given: string): string {
  const real = realPath(spelledPath(root, given));
  if (real === undefined || !isInside(root, real)) {
    throw new Failure("path_outside_workspace", `${given} leads outside the workspace ${root}.`);
  }
  for (let folder = real; folder !== root && isInside(root, folder); folder = dirname(folder)) {
    if (!isWorktree(folder)) continue;
    const remedy = `Serve it as a root of its own: ${shell.line(["java-lsp-mcp", "serve", folder, "--port", "0"])}`;
    throw new Failure("path_outside_workspace", `${given} lies in a nested git worktree, which is left out. ${remedy}`);
  }
  return slashed(nodePath.relative(root, real));
}

/** Resolves the links in the part that exists. Undefined for a dangling link, through which a write could go anywhere. */
export function realPath(path: string): string | undefined {
  if (existsSync(path)) return realpathSync.native(path);
  if (statOrNothing(path, lstatSync)?.isSymbolicLink() || dirname(path) === path) return undefined;
  const parent = realPath(dirname(path));
  return parent && join(parent, basename(path));
}
