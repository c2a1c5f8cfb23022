import { writeFileSync } from "node:fs";
import { textIn } from "../base/files.js";
import { lastingStampOf, statOrNothing } from "./stamp.js";

/**
 * What the import read from outside the tree: libraries, of which `mvn install` may replace one or supply a missing one.
 * jdtls never looks at these again.
 */
export class ExternalFiles {
  private stamps: [string, string][] = [];

  /** `record` is the file that keeps the stamps for the next start. */
  constructor(private readonly record: string) {}

  get haveChanged(): boolean {
    return this.someChanged(() => true);
  }

  someChanged(counts: (path: string) => boolean): boolean {
    return this.stamps.some(([path, stamp]) => counts(path) && lastingStampOf(statOrNothing(path)) !== stamp);
  }

  /** Loads the stamps of the last run. */
  recall(): void {
    const lines = textIn(this.record).split("\n").filter(Boolean);
    this.stamps = lines.map((line) => line.split("\0") as [string, string]);
  }

  /** With `keepsKnown`, a change since the last `watch` still counts. */
  watch(paths: string[], keepsKnown = false): void {
    const known = new Map(keepsKnown ? this.stamps : []);
    this.stamps = [...new Set(paths)].map((path) => [path, known.get(path) ?? lastingStampOf(statOrNothing(path))]);
    writeFileSync(this.record, this.stamps.map((pair) => pair.join("\0")).join("\n"));
  }
}
