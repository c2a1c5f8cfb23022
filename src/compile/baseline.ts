import { settlesWithin } from "../base/abort.js";
import { loadState, remove, saveState } from "../base/files.js";
import { productVersion } from "../base/package.js";
import type { CompileResult } from "./pass.js";
import type { Problem } from "./problem.js";

type Saved = Pick<Baseline, "eclipse" | "originals"> & { javac: CompileResult };

/** What each compiler said of the files before the first edit. Later problems count as new against these. */
export class Baseline {
  javac: Promise<CompileResult> | undefined;
  eclipse: Problem[] | undefined;
  /**
   * The first content of the sources that have changed, or null for a new one. It is kept until Eclipse's compiler has
   * produced its baseline. That compiler is given these contents when the baseline is asked for, so no sync has to wait
   * for it.
   */
  originals = new Map<string, Buffer | null>();

  constructor(private readonly file: string) {}

  /** Call this just before a source changes. */
  keepOriginal(path: string, read: () => Buffer | null): void {
    if (this.javac && !this.eclipse && !this.originals.has(path)) this.originals.set(path, read());
  }

  /** Loads the baseline that a daemon saved when it exited because it was idle. */
  recall(): void {
    const saved = loadState<Saved>(this.file, productVersion);
    remove(this.file);
    if (saved) Object.assign(this, saved, { javac: Promise.resolve(saved.javac) });
  }

  async save(): Promise<void> {
    const { eclipse, originals } = this;
    if (!this.javac || !(await settlesWithin(this.javac, 0))) return;
    const javac = { ...(await this.javac), generated: new Map<string, Buffer>(), others: undefined };
    saveState(this.file, productVersion, { javac, eclipse, originals } satisfies Saved);
  }
}
