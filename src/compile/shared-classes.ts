import { constants, cpSync, existsSync } from "node:fs";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { remove, textIn } from "../base/files.js";
import { withoutPlaces, withPlaces, type RepositoryCache } from "../files/repository-cache.js";
import { foldersOf, type SetState } from "./set-state.js";
import type { Unit } from "./units.js";

type Stored = [string, Omit<SetState, "units"> & { units: [string, Unit][] }][];

const copying = { recursive: true, mode: constants.COPYFILE_FICLONE };

/**
 * The result of a whole compile, stored for the repository's other worktrees. It has the content hash of each source,
 * so a worktree that starts from it compiles only what differs, as after a restart.
 */
export class SharedClasses {
  /** `folder` is the compiler's output folder. `places` are the worktree's own folders, which the states may name. */
  constructor(
    private readonly repositoryCache: RepositoryCache,
    private readonly folder: string,
    private readonly places: string[],
  ) {}

  /** Copies the newest classes into javac's folder, and gives their states. */
  take(format: string): Map<string, SetState> | undefined {
    const source = this.repositoryCache.entries("classes").find((each) => textIn(each, "format") === format);
    if (source === undefined) return undefined;
    try {
      const states = this.parsed(textIn(source, "states.json"));
      cpSync(join(source, "sets"), join(this.folder, "sets"), copying);
      // An entry is moved away before it is deleted, so if it is still there, the copy is complete.
      if (existsSync(source)) return states;
    } catch (error) {
      if (existsSync(source)) throw error;
    }
    remove(join(this.folder, "sets"));
    return undefined;
  }

  /** Stores the classes and their states. The compiler's output folder must not change meanwhile. */
  async give(format: string, states: Map<string, SetState>): Promise<void> {
    if (!this.repositoryCache.isShared) return;
    const text = this.textOf([...states]);
    await this.repositoryCache.publish("classes", 1, async (folder) => {
      await cp(join(this.folder, "sets"), join(folder, "sets"), copying);
      await writeFile(join(folder, "states.json"), text);
      await writeFile(join(folder, "format"), format);
    });
  }

  /** Replaces javac's classes by those that another compiler of this daemon has for some source sets. */
  copyFrom(other: SharedClasses, states: [string, SetState][]): Map<string, SetState> {
    remove(join(this.folder, "sets"));
    for (const [id] of states) {
      const { folder } = foldersOf(other.folder, id);
      if (existsSync(folder)) cpSync(folder, foldersOf(this.folder, id).folder, copying);
    }
    return this.parsed(other.textOf(states));
  }

  private textOf(states: [string, SetState][]): string {
    const stored: Stored = states.map(([id, state]) => [id, { ...state, units: [...state.units] }]);
    return withoutPlaces(JSON.stringify(stored), this.places);
  }

  private parsed(text: string): Map<string, SetState> {
    const stored = JSON.parse(withPlaces(text, this.places)) as Stored;
    return new Map(stored.map(([id, state]) => [id, { ...state, units: new Map(state.units) }]));
  }

  get isEmpty(): boolean {
    return this.repositoryCache.entries("classes").length === 0;
  }
}
