// A lock between processes, kept in a folder. Each process that wants it creates a file there, its claim, and locks
// that file through the operating system. It then looks for other locked claims. If there is none, it holds the lock.
// Otherwise it removes its claim and tries again after a random pause. So two processes can never both win, and the
// lock of a killed process is free at once.
import { randomBytes } from "node:crypto";
import { closeSync, existsSync, rmSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { codeOf } from "./errors.js";
import { openLocked } from "./file-lock.js";
import { remove } from "./files.js";
import { childrenOf, privateFolder } from "./folders.js";

export type LockResult = { release: () => void } | { holder: number };

/** A pid means something only within its PID namespace. */
const namespace =
  process.platform === "linux" ? String(statSync("/proc/self/ns/pid", { throwIfNoEntry: false })?.ino ?? 0) : "0";
const ownClaim = `${process.pid}-${namespace}-${randomBytes(4).toString("hex")}`;
/** The descriptors of this process's claims, by path. */
const held = new Map<string, number>();

/** Takes the lock, or returns the pid of the process that holds it. */
export async function tryLock(folder: string): Promise<LockResult> {
  const claim = join(folder, ownClaim);
  const release = (): void => {
    if (held.has(claim)) closeSync(held.get(claim)!);
    held.delete(claim);
    remove(claim);
  };
  if (held.has(claim) && existsSync(claim)) return { release };
  for (let attempt = 1; ; attempt++) {
    release();
    privateFolder(folder);
    const descriptor = openLocked(claim, "exclusive");
    if (descriptor !== undefined) held.set(claim, descriptor);
    // Before our claim was locked, another process may have removed it as a dead one.
    if (descriptor === undefined || !existsSync(claim)) continue;
    const holder = lockHolder(folder);
    if (holder === undefined) return { release };
    release();
    // The other process may only be trying too, and then it also removes its claim.
    await delay(Math.random() * 20 * attempt);
    if (attempt >= 6 && lockHolder(folder) === holder) return { holder };
  }
}

/** The pid of another live process with a claim in the folder. Dead claims are removed on the way. */
export function lockHolder(folder: string): number | undefined {
  const name = liveClaim(folder);
  return name === undefined ? undefined : parseInt(name, 10);
}

/** Whether the holder runs in another PID namespace, where a signal to its pid would reach an unrelated process. */
export function isHeldFromAfar(folder: string): boolean {
  return (liveClaim(folder)?.split("-")[1] ?? namespace) !== namespace;
}

function liveClaim(folder: string): string | undefined {
  const names = childrenOf(folder).map((claim) => basename(claim));
  return names.find((name) => /^\d+-\d+-\w+$/.test(name) && name !== ownClaim && isLive(join(folder, name)));
}

function isLive(claim: string): boolean {
  try {
    const descriptor = openLocked(claim, "shared");
    if (descriptor === undefined) return true;
    rmSync(claim, { force: true });
    closeSync(descriptor);
  } catch (error) {
    // The claim was removed meanwhile. Windows reports EPERM for a file that is being deleted.
    if (codeOf(error) !== "ENOENT" && codeOf(error) !== "EPERM") throw error;
  }
  return false;
}

/** Runs `job` under the lock. Returns undefined if any process holds the lock already, including this one. */
export async function ifUnlocked<T>(folder: string, job: () => Promise<T>): Promise<T | undefined> {
  const isFree = !held.has(join(folder, ownClaim)) && lockHolder(folder) === undefined;
  const lock = isFree ? await tryLock(folder) : undefined;
  if (!lock || "holder" in lock) return undefined;
  try {
    return await job();
  } finally {
    lock.release();
  }
}
