import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { privateFolder } from "./folders.js";
import { commandLineOf } from "./processes.js";

export type LockResult = { release: () => void } | { holder: number };

/**
 * Takes a lock between processes, or names its holder. Each contender writes a claim and then looks for other live
 * claims, so two can never both win, and a killed holder's lock is free at once.
 */
export async function tryLock(folder: string): Promise<LockResult> {
  // Most importers only look for a holder.
  const { default: writeFileAtomic } = await import("write-file-atomic");
  const claim = join(folder, String(process.pid));
  const release = (): void => rmSync(claim, { force: true });
  for (let attempt = 1; ; attempt++) {
    privateFolder(folder);
    writeFileAtomic.sync(claim, commandLineOf(process.pid) ?? "", { fsync: false });
    const holder = lockHolder(folder);
    if (holder === undefined) return { release };
    release();
    // The other claim may be a contender's, which withdraws too.
    await delay(Math.random() * 20 * attempt);
    if (attempt >= 6 && lockHolder(folder) === holder) return { holder };
  }
}

/** Another live process with a claim in the folder. Dead claims are removed on the way. */
export function lockHolder(folder: string): number | undefined {
  if (!existsSync(folder)) return undefined;
  const claims = readdirSync(folder).filter((name) => /^\d+$/.test(name) && Number(name) !== process.pid);
  return claims.map(Number).find((pid) => {
    const claim = join(folder, String(pid));
    try {
      if (readFileSync(claim, "utf8") === commandLineOf(pid)) return true;
      rmSync(claim);
    } catch {
      // Withdrawn meanwhile.
    }
    return false;
  });
}

/** Runs `job` under the lock, unless another process holds it. */
export async function ifUnlocked<T>(folder: string, job: () => Promise<T>): Promise<T | undefined> {
  const lock = lockHolder(folder) === undefined ? await tryLock(folder) : undefined;
  if (!lock || "holder" in lock) return undefined;
  try {
    return await job();
  } finally {
    lock.release();
  }
}
