import { existsSync, readFileSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { settlesWithin } from "../base/abort.js";
import { remove, writeWhole } from "../base/files.js";
import { productVersion } from "../base/package.js";
import type { CompileResult } from "./pass.js";
import type { Problem } from "./problem.js";

type Saved = Pick<Baseline, "eclipse" | "originals"> & { version: string; javac: CompileResult };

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
    if (!existsSync(this.file)) return;
    const bytes = readFileSync(this.file);
    remove(this.file);
    const { version, javac, eclipse, originals } = deserialize(bytes) as Saved;
    if (version === productVersion) Object.assign(this, { javac: Promise.resolve(javac), eclipse, originals });
  }

  async save(): Promise<void> {
    const { eclipse, originals } = this;
    if (!this.javac || !(await settlesWithin(this.javac, 0))) return;
    const javac = { ...(await this.javac), generated: new Map<string, Buffer>() };
    writeWhole(this.file, serialize({ version: productVersion, javac, eclipse, originals } satisfies Saved));
  }
}
