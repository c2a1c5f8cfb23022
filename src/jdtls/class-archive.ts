import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { remove, rename } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { hashOfJson } from "../base/hash.js";
import { javaOf, type Jdk } from "../base/jdks.js";

/**
 * The JVM's archive of the classes that jdtls loads, already parsed and verified, for all roots. The JVM writes it as it
 * exits: a dump on request can make it crash later.
 */
export class ClassArchive {
  private readonly file: string;
  /** Set when this run is to make the archive. */
  private readonly draft: string | undefined;

  /** The JVM ignores an archive that was made by another build of itself or for another class path. */
  constructor({ folders }: Config, jdk: Jdk, launcher: string) {
    const name = hashOfJson([javaOf(jdk.home), launcher].map((path) => [path, statSync(path).mtimeMs]));
    this.file = join(privateFolder(join(folders.cache, "classes")), `${name}.jsa`);
    this.draft = existsSync(this.file) ? undefined : `${this.file}.${process.pid}`;
  }

  get jvmArgs(): string[] {
    return this.draft
      ? [`-XX:ArchiveClassesAtExit=${this.draft}`]
      : [`-XX:SharedArchiveFile=${this.file}`, "-XX:+VerifySharedSpaces"];
  }

  /** How much longer the JVM may take to exit. That happens once for each JDK. */
  get exitDelayMs(): number {
    return this.draft ? 12_000 : 0;
  }

  /**
   * Keeps the new archive once the JVM has ended. After anything but an orderly exit it may be incomplete, and is
   * deleted.
   */
  settle(wasOrderly: boolean): void {
    if (!this.draft || !existsSync(this.draft)) return;
    if (wasOrderly) rename(this.draft, this.file);
    else remove(this.draft);
  }
}
