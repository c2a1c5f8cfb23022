/**
 * Tells from `stat` whether a file has changed, without reading it. A stamp has the file's inode, size, modification
 * time and change time. The change time catches an edit that keeps the other three, since no program can set it back.
 *
 * A second edit within one tick of the file system's clock can leave the same stamp. So a file that changed that
 * recently is "young", and nothing that was read from it is kept under its stamp.
 */
import { LRUCache } from "lru-cache";
import { readFileSync, statSync, type Stats } from "node:fs";
import { hashOf } from "../base/hash.js";

type StampedStats = Pick<Stats, "ino" | "size" | "mtimeMs" | "ctimeMs">;

/** A file as `stat` saw it at one moment. */
export interface FileVersion {
  source: string;
  stamp: string;
  isYoung: boolean;
}

/** Undefined also where the path cannot be reached. With `lstatSync`, a link is not followed. */
export function statOrNothing(path: string, stat = statSync): Stats | undefined {
  try {
    return stat(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Empty for a missing file. */
export function stampOf(stats: StampedStats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : "";
}

/**
 * The part of a stamp that stays the same when a file gets a hard link, or is restored from a build server's cache. It
 * is for libraries, which are replaced but never edited, and for the files that we link.
 */
export function lastingStampOf(stats: Stats | undefined): string {
  return stats ? `${stats.size} ${stats.mtimeMs} ${stats.mode}` : "";
}

function isYoung(ctimeMs: number, now: number): boolean {
  // A round time points to a file system with a coarse clock. FAT's ticks every two seconds.
  return now - ctimeMs <= (ctimeMs % 10 === 0 ? 2500 : 50);
}

export function versionOf(source: string, stats: StampedStats): FileVersion {
  return { source, stamp: stampOf(stats), isYoung: isYoung(stats.ctimeMs, Date.now()) };
}

/** With `max`, the cache would take the memory for all its entries at once. */
const hashesByStamp = new LRUCache<string, string>({ maxSize: 200_000, sizeCalculation: () => 1 });

/** The hash of a version's content, or undefined if the file has changed since. `at` may name a copy of the version. */
export function hashOfVersion({ source, stamp, isYoung }: FileVersion, at = source): string | undefined {
  const known = hashesByStamp.get(stamp);
  if (known) return known;
  const isIntact = (): boolean => at !== source || stampOf(statOrNothing(at)) === stamp;
  if (!isIntact()) return undefined;
  const hash = hashOf(readFileSync(at));
  if (!isIntact()) return undefined;
  if (!isYoung) hashesByStamp.set(stamp, hash);
  return hash;
}

const missing: StampedStats = { ino: -1, size: 0, mtimeMs: 0, ctimeMs: 0 };

/** The stamp of a file or folder that is checked again and again. It compares numbers, which is faster than text. */
export class Stamp implements StampedStats {
  ino = -1;
  size = 0;
  mtimeMs = 0;
  ctimeMs = 0;
  /** Whether the last `update` found another stamp than the one before. */
  hasMoved = false;
  private isTrusted = false;

  constructor(readonly absolute: string) {}

  get exists(): boolean {
    return this.ino !== -1;
  }

  /** Calls `stat` again. True if the content may differ from what was read after the last update. */
  update(now: number): boolean {
    const stats = statOrNothing(this.absolute) ?? missing;
    this.hasMoved = !this.equals(stats);
    if (!this.hasMoved && this.isTrusted) return false;
    const { ino, size, mtimeMs, ctimeMs } = stats;
    Object.assign(this, { ino, size, mtimeMs, ctimeMs, isTrusted: !isYoung(ctimeMs, now) });
    return true;
  }

  /** Whether a later stamp of the same file shows that `update` would have found nothing. */
  isConfirmedBy(later: Stamp | undefined): boolean {
    return later !== undefined && this.isTrusted && this.equals(later);
  }

  /** Makes the next `update` report a change. */
  distrust(): void {
    this.isTrusted = false;
  }

  private equals({ ino, size, mtimeMs, ctimeMs }: StampedStats): boolean {
    return ctimeMs === this.ctimeMs && mtimeMs === this.mtimeMs && size === this.size && ino === this.ino;
  }
}
