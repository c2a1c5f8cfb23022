import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { remove } from "../../base/files.js";
import type { CopyLayout } from "../jvm/layout.js";
import type { RunFolder } from "../jvm/run-folders.js";
import type { MadeMutant } from "./targets.js";

/** A run's copy of the project while mutants are tried in it. */
export class ScratchCopy {
  /** By path in the copy: the original of each class file that has been replaced. */
  private readonly replaced = new Map<string, string>();
  /** Tests have been seen to write to the copy. Until then, looking after every trial is not worth its time. */
  private isWrittenTo = false;

  constructor(
    private readonly runFolder: RunFolder,
    private readonly layout: CopyLayout,
  ) {}

  /** Undoes what tests have written. */
  async reset(): Promise<void> {
    const { copy } = this.runFolder;
    if ((await copy.written()).every(({ path }) => this.replaced.has(path))) return;
    this.isWrittenTo = true;
    await copy.tidy();
    await this.runFolder.set(this.layout);
    for (const [path, original] of this.replaced) this.write(path, original);
  }

  async resetIfWrittenTo(): Promise<void> {
    if (this.isWrittenTo) await this.reset();
  }

  /** Has the mutant in place of its class file during the work. */
  async withMutant<T>({ type, files }: MadeMutant, work: () => Promise<T>): Promise<T> {
    this.replaced.set(type.path, files.original);
    this.write(type.path, files.mutated);
    try {
      return await work();
    } finally {
      this.write(type.path, files.original);
    }
  }

  private write(path: string, source: string): void {
    const file = join(this.runFolder.copy.base, path);
    // The file may be a link to one that others use.
    remove(file);
    writeFileSync(file, readFileSync(source));
  }
}
