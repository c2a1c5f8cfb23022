import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Config } from "../base/config.js";
import type { Jdk } from "./jdks.js";
import { pin } from "./pin.js";

export function sharedIndexFolder({ folders }: Config): string {
  return join(folders.cache, "index", pin.version);
}

/** The file under which JDT indexes a JDK's classes, from Java 9 on and before. */
export function runtimeJars({ home }: Jdk): string[] {
  return [join(home, "lib", "jrt-fs.jar"), join(home, "jre", "lib", "rt.jar")].filter(existsSync);
}

/**
 * The indexes of JDKs and jars, which all roots share. jdtls publishes each by an atomic rename, so daemons that build
 * one at the same time do no harm. But it never checks one that it finds: with a damaged or outdated index, it answers
 * that a library's types do not exist.
 */
export class SharedIndex {
  /** What a jdtls that starts now may rely on, by file name. */
  private readonly present = new Map<string, string>();

  constructor(config: Config) {
    const folder = sharedIndexFolder(config);
    const paths = existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: "utf8" }) : [];
    for (const path of paths) this.present.set(path.replace(/.*[\\/]/, ""), join(folder, path));
  }

  /** Removes the faulty indexes of these libraries. True if there was none, and none has gone missing. */
  verify(libraries: string[]): boolean {
    const faulty = libraries.flatMap((library) => {
      // An index is named by the CRC-32 of its library's path, which is also what ends a gzip stream.
      const zipped = gzipSync(library.replaceAll("\\", "/"));
      const name = `${zipped.readUInt32LE(zipped.length - 8)}.index`;
      const index = this.present.get(name);
      // jdtls gives an index its library's mtime, so a change to either one shows.
      return index && mtimeOf(index) !== mtimeOf(library) ? [{ name, index }] : [];
    });
    for (const { name, index } of faulty) {
      rmSync(index, { force: true });
      this.present.delete(name);
    }
    return faulty.length === 0;
  }
}

/** In whole seconds, which every file system keeps. */
function mtimeOf(file: string): number {
  return Math.floor((statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? -1) / 1000);
}
