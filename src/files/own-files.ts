import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { remove } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import type { Mirror, MirrorChange } from "./mirror.js";

function listFile(mirror: Mirror): string {
  return join(mirror.base, ".own-files");
}

/** The project files that we have put into the mirror, in this run or an earlier one. */
export function ownFiles(mirror: Mirror): string[] {
  return existsSync(listFile(mirror)) ? readFileSync(listFile(mirror), "utf8").split("\0").filter(Boolean) : [];
}

/** Makes these our files in the mirror, and returns what had to change. */
export function writeOwnFiles(mirror: Mirror, files: Record<string, string>): MirrorChange[] {
  const stale = ownFiles(mirror).filter((path) => !(path in files) && !mirror.files.has(path));
  for (const path of stale) remove(mirror.absolute(path));
  const written = Object.keys(files).filter((path) => {
    const file = mirror.absolute(path);
    return !existsSync(file) || readFileSync(file, "utf8") !== files[path];
  });
  mirror.write(listFile(mirror), Object.keys(files).join("\0"));
  for (const path of written) {
    privateFolder(dirname(mirror.absolute(path)));
    mirror.write(mirror.absolute(path), files[path]!);
  }
  return written.map((path) => ({ path, kind: "changed" }));
}
