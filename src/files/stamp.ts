import { statSync, type Stats } from "node:fs";

/**
 * What `stat` said of a file or folder. The change time catches an edit that keeps both size and mtime, since no
 * program can set it back.
 */
export class Stamp {
  size = 0;
  links = 1;
  /** Whether the last `update` found another `stat` result than the one before. */
  hasMoved = false;
  private ino = -1;
  private mtimeMs = 0;
  private ctimeMs = 0;
  private trusted = false;

  constructor(readonly absolute: string) {}

  get exists(): boolean {
    return this.ino !== -1;
  }

  /** Calls `stat` again. True if the content may differ from what was read after the last update. */
  update(now: number): boolean {
    const stats = statOrNothing(this.absolute);
    const { size = 0, ino = -1, mtimeMs = 0, ctimeMs = 0, nlink = 1 } = stats ?? {};
    const same = ctimeMs === this.ctimeMs && mtimeMs === this.mtimeMs && size === this.size && ino === this.ino;
    this.hasMoved = !same;
    if (same && this.trusted) return false;
    Object.assign(this, { size, ino, mtimeMs, ctimeMs, links: nlink });
    // A second edit within one tick of the file system's clock leaves the same times, so a stamp is not trusted until
    // it is older than a tick.
    const tickMs = ctimeMs % 10 === 0 ? 2500 : 50;
    this.trusted = now - ctimeMs > tickMs;
    return true;
  }

  /** Makes the next `update` report a change. */
  distrust(): void {
    this.trusted = false;
  }
}

export function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
