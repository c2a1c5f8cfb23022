// Wine 8 makes no junctions, so there the tests' homes share what is slow to make in another way: jdtls by its setting,
// and the rest by hard links to the cache of one home, which global-setup.ts fills.
import { existsSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { sharedCache } from "./files.js";

export const sharedHome = join(sharedCache, "home");

export function sharedJdtls() {
  const folder = join(sharedHome, "cache", "jdtls");
  return existsSync(folder) && { JDTLS_HOME: join(folder, readdirSync(folder)[0]) };
}

export function withSharedFiles(home) {
  for (const name of ["index", "classes"]) linkFiles(join(sharedHome, "cache", name), join(home, "cache", name));
  return home;
}

function linkFiles(from, to) {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true }))
    (entry.isDirectory() ? linkFiles : linkSync)(join(from, entry.name), join(to, entry.name));
}
