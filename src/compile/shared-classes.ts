import { constants, cpSync, existsSync } from "node:fs";
import { cp, mkdtemp, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { remove } from "../base/files.js";
import { childrenOf, privateFolder } from "../base/folders.js";
import { textIn } from "../files/mirror.js";
import { withoutPlaces, withPlaces, type RepositoryCache } from "../files/repository-cache.js";
import type { SetState } from "./set-state.js";
import type { Unit } from "./units.js";

type Stored = [string, Omit<SetState, "units"> & { units: [string, Unit][] }][];

const copying = { recursive: true, mode: constants.COPYFILE_FICLONE };

/**
 * The outcome of a whole compile, for the repository's other worktrees. Each file in it is known by its content, so one
 * that starts from it compiles what differs, as after a restart.
 */
export class SharedClasses {
  /** `folder` is javac's, and `places` are those that the states may name. */
  constructor(
    private readonly shelf: RepositoryCache,
    private readonly folder: string,
    private readonly places: string[],
  ) {}

  /** Copies the newest classes into javac's folder, and gives their states. */
  take(format: string): Map<string, SetState> | undefined {
    const source = this.all.findLast((each) => textIn(each, "format") === format);
    if (source === undefined) return undefined;
    try {
      const stored = JSON.parse(withPlaces(textIn(source, "states.json"), this.places)) as Stored;
      cpSync(join(source, "sets"), join(this.folder, "sets"), copying);
      // An entry is moved away before it is deleted, so one that is still there was whole.
      if (existsSync(source))
        return new Map(stored.map(([id, state]) => [id, { ...state, units: new Map(state.units) }]));
    } catch (error) {
      if (existsSync(source)) throw error;
    }
    remove(join(this.folder, "sets"));
    return undefined;
  }

  /** javac's folder must hold still meanwhile. */
  async give(format: string, states: Map<string, SetState>): Promise<void> {
    if (!this.shelf.isShared) return;
    const stored: Stored = [...states].map(([id, state]) => [id, { ...state, units: [...state.units] }]);
    const draft = await mkdtemp(join(privateFolder(this.shelf.pathOf()), "draft-"));
    try {
      const older = this.all;
      await cp(join(this.folder, "sets"), join(draft, "sets"), copying);
      await writeFile(join(draft, "states.json"), withoutPlaces(JSON.stringify(stored), this.places));
      await writeFile(join(draft, "format"), format);
      await rename(draft, join(privateFolder(this.shelf.pathOf("classes")), `${Date.now()}-${process.pid}`));
      for (const old of older) await rename(old, draft).then(() => rm(draft, { recursive: true }));
    } finally {
      await rm(draft, { recursive: true, force: true });
    }
  }

  get isEmpty(): boolean {
    return this.all.length === 0;
  }

  private get all(): string[] {
    return childrenOf(this.shelf.pathOf("classes"));
  }
}
