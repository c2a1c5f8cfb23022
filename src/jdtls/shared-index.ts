import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Config } from "../base/config.js";
import { remove } from "../base/files.js";
import type { Jdk } from "../base/jdks.js";
import { pin } from "./pin.js";

export interface LibraryIndex {
  library: string;
  index: string;
}

/** The tolerance when the mtimes of an index and its library are compared. They may lie on different file systems. */
const coarsestTickMs = 2000;

/** Holds the indexes of JDKs and jars for all roots. jdtls publishes each by a rename, so two may build one at once. */
export function sharedIndexFolder({ folders }: Config): string {
  return join(folders.cache, "index", pin.version);
}

/** The file under which JDT indexes a JDK's classes, from Java 9 on and before. */
export function runtimeJars({ home }: Jdk): string[] {
  return [join(home, "lib", "jrt-fs.jar"), join(home, "jre", "lib", "rt.jar")].filter(existsSync);
}

/** The shared indexes that exist for these libraries. */
export function sharedIndexesOf(config: Config, libraries: string[]): LibraryIndex[] {
  const folder = sharedIndexFolder(config);
  const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
  const byName = new Map(paths.map((path) => [basename(path), join(folder, path)]));
  return [...new Set(libraries)].flatMap((library) => {
    // An index is named by the CRC-32 of its library's path, which is also what ends a gzip stream.
    const zipped = gzipSync(library.replaceAll("\\", "/"));
    const index = byName.get(`${zipped.readUInt32LE(zipped.length - 8)}.index`);
    return index ? [{ library, index }] : [];
  });
}

/**
 * jdtls never checks an index that it finds: with a damaged or outdated one, it answers that the library's types do not
 * exist. It gives an index its library's mtime, so a change to either one shows.
 */
export function discardFaulty(indexes: LibraryIndex[]): void {
  for (const { library, index } of indexes) {
    if (Math.abs(mtimeOf(index) - mtimeOf(library)) > coarsestTickMs) remove(index);
  }
}

function mtimeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}
