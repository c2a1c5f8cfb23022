import { dirname, join } from "node:path";
import { remove, textIn } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import type { Mirror, MirrorChange } from "./mirror.js";

const listName = ".own-files";

/** The project files that we have put into the mirror, in this run or an earlier one. */
export function ownFiles(mirror: Mirror): string[] {
  return textIn(mirror.base, listName).split("\0").filter(Boolean);
}

/** Makes these our files in the mirror, and returns what had to change. */
export function writeOwnFiles(mirror: Mirror, files: Record<string, string>): MirrorChange[] {
  const stale = ownFiles(mirror).filter((path) => !(path in files) && !mirror.files.has(path));
  for (const path of stale) remove(mirror.absolute(path));
  const written = Object.keys(files).filter((path) => textIn(mirror.root, path) !== files[path]);
  mirror.write(join(mirror.base, listName), Object.keys(files).join("\0"));
  for (const path of written) {
    privateFolder(dirname(mirror.absolute(path)));
    mirror.write(mirror.absolute(path), files[path]!);
  }
  return written.map((path) => ({ path, kind: "changed" }));
}
