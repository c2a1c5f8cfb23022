import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { Failure } from "../base/errors.js";
import { remove, textIn } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { isObject, parseJson } from "../base/json.js";
import { tryLock } from "../base/lock.js";
import { commandLineOf, killGroup } from "../base/processes.js";

interface Seal {
  /** Of the import that the data belongs to. */
  fingerprint: string;
  /** The files that have changed since, each with the kind of its change. */
  missed: [string, string][];
}

/** jdtls's `-data` folder. jdtls would share it with a second JVM without complaint, so we lock it ourselves. */
export class DataFolder {
  private releaseLock: (() => void) | undefined;

  /** `pidFile` lies outside the cache, so an orphan is found even after the cache was cleared. */
  constructor(
    readonly path: string,
    private readonly pidFile: string,
  ) {}

  /** Takes the lock, and ends the JVM that a killed daemon left on this folder. */
  async claim(): Promise<void> {
    const lock = await tryLock(join(privateFolder(this.path), "lock"));
    if ("holder" in lock) {
      throw new Failure("already_running", `Process ${lock.holder} is using the jdtls data folder ${this.path}.`);
    }
    this.releaseLock = lock.release;
    const pid = Number(textIn(this.pidFile));
    const isOurs = (): boolean => commandLineOf(pid)?.includes(`-data ${this.path} -refresh`) ?? false;
    if (!pid || !isOurs()) return;
    killGroup(pid);
    for (let waited = 0; isOurs() && waited < 5000; waited += 20) await delay(20);
  }

  release(): void {
    this.releaseLock?.();
  }

  recordPid(pid: number): void {
    writeFileSync(this.pidFile, String(pid));
  }

  /**
   * Undefined unless jdtls saved the contents in an orderly stop. This deletes the "seal" file that says so, so that any end
   * of this run but an orderly stop leads to a rebuild.
   */
  unseal(): Seal | undefined {
    const file = join(this.path, "seal");
    const seal = parseJson(textIn(file));
    remove(file);
    return isObject(seal) && Array.isArray(seal.missed) ? (seal as unknown as Seal) : undefined;
  }

  seal(seal: Seal): void {
    writeFileSync(join(this.path, "seal"), JSON.stringify(seal));
  }

  /** Removes only what jdtls makes, as JDTLS_DATA_DIR may name a folder that holds other things. */
  wipe(): void {
    for (const name of [".metadata", "jdt.ls-java-project"]) {
      remove(join(this.path, name));
    }
  }

  /** The last errors in jdtls's own log. */
  loggedErrors(): string[] {
    const log = textIn(this.path, ".metadata/.log");
    const entries = log.matchAll(/^!ENTRY \S+ 4 .*\r?\n!MESSAGE (.*)(?:\r?\n!STACK.*\r?\n(.*))?/gm);
    return [...entries].slice(-2).map(([, message, cause]) => (cause ? `${message}: ${cause}` : message!));
  }
}
