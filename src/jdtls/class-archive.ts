import { createHash } from "node:crypto";
import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/config.js";
import { privateFolder } from "../base/folders.js";
import { jcmd } from "./jcmd.js";
import { javaOf, type Jdk } from "./jdks.js";

/**
 * The JVM's archive of the classes that jdtls loads, already parsed and verified, for all roots. It is dumped from a
 * running JVM: a dump at exit would hold up a stop, and could be cut short.
 */
export class ClassArchive {
  private readonly file: string;
  private readonly isPresent: boolean;

  /** The JVM ignores an archive that was made by another build of itself or for another class path. */
  constructor(
    { folders }: Config,
    private readonly jdk: Jdk,
    launcher: string,
  ) {
    const identity = [javaOf(jdk.home), launcher].map((path) => `${path} ${statSync(path).mtimeMs}`).join();
    const name = createHash("sha256").update(identity).digest("hex").slice(0, 16);
    this.file = join(privateFolder(join(folders.cache, "classes")), `${name}.jsa`);
    this.isPresent = existsSync(this.file);
  }

  get jvmArgs(): string[] {
    return this.isPresent
      ? [`-XX:SharedArchiveFile=${this.file}`, "-XX:+VerifySharedSpaces"]
      : ["-XX:+RecordDynamicDumpInfo"];
  }

  /** Pauses the JVM for a second or two, once for each JDK. */
  async dumpFrom(pid: number): Promise<void> {
    if (this.isPresent || existsSync(this.file)) return;
    const draft = `${this.file}.${pid}`;
    try {
      await jcmd(this.jdk, pid, ["VM.cds", "dynamic_dump", `"${draft}"`]);
      renameSync(draft, this.file);
    } finally {
      rmSync(draft, { force: true });
    }
  }
}
