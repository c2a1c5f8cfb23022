import { loadState, saveState } from "../../base/files.js";
import { digestOf } from "../../base/java-programs.js";
import { unsteady, type Fingerprints, type ProjectDigests } from "../jvm/fingerprints.js";

/** What a test class used in one whole run of it. */
interface Stored {
  /** Indexes into its launch's entries. */
  uses: Uint32Array;
  tests: number;
  hasFailed: boolean;
}

interface LaunchRecords {
  /** A digest of the JVM, its options and the libraries. */
  setup: string;
  /** Each a name and its digest at the time. */
  entries: [string, string][];
  /** The newest first. */
  byTest: Map<string, Stored[]>;
}

/** A record against the present. */
export interface Checked extends Omit<Stored, "uses"> {
  /** The names of what it used, and of those that have changed since. */
  uses: string[];
  stale: string[];
}

/** How a test class fared when it last ran. */
export interface LastRun {
  /** A digest of the JVM, its options and the libraries. Absent if only a part of the class ran. */
  setup?: string;
  hasFailed: boolean;
  /** Whether that run left the class's newest record. */
  isTraced: boolean;
  /** The project's files at the time. They are kept only where no record proves a pass. */
  files?: ProjectDigests;
}

interface Saved {
  byLaunch: Map<string, LaunchRecords>;
  /** By launch, then by test class. */
  lastRuns: Map<string, Map<string, LastRun>>;
  firstCommit?: string;
}

/** Older records hold again when an edit is taken back or a branch is left. */
const keptPerTest = 3;

/** What each test class used when it ran and how it fared, by launch. It outlives the daemon. */
export class Records {
  private held: Saved | undefined;
  private isSaved = true;

  constructor(private readonly file: string) {}

  /** The git commit that was checked out when tests first ran in this root. */
  get firstCommit(): string | undefined {
    return this.saved.firstCommit;
  }

  set firstCommit(commit: string | undefined) {
    this.saved.firstCommit = commit;
    this.isSaved = false;
  }

  lastRunsOf(launch: string): ReadonlyMap<string, LastRun> {
    return this.saved.lastRuns.get(launch) ?? new Map();
  }

  putLastRun(launch: string, test: string, run: LastRun): void {
    const { lastRuns } = this.saved;
    lastRuns.set(launch, (lastRuns.get(launch) ?? new Map<string, LastRun>()).set(test, run));
    this.isSaved = false;
  }

  has(launch: string, setup: string): boolean {
    return this.saved.byLaunch.get(launch)?.setup === setup;
  }

  put(
    launch: string,
    setup: string,
    now: Pick<Fingerprints, "digestOf">,
    tests: Map<string, Omit<Stored, "uses"> & { uses: Set<string> }>,
  ): void {
    if (!this.has(launch, setup)) this.saved.byLaunch.set(launch, { setup, entries: [], byTest: new Map() });
    const { entries, byTest } = this.saved.byLaunch.get(launch)!;
    const known = new Map(entries.map((entry, index) => [entry.join(" "), index]));
    const indexes = new Map<string, number>();
    const indexOf = (name: string): number => {
      if (!indexes.has(name)) {
        const entry: [string, string] = [name, now.digestOf(name)];
        indexes.set(name, known.get(entry.join(" ")) ?? entries.push(entry) - 1);
      }
      return indexes.get(name)!;
    };
    for (const [test, record] of tests) {
      const uses = Uint32Array.from(record.uses, indexOf).sort();
      const older = (byTest.get(test) ?? []).filter((each) => each.uses.join() !== uses.join());
      byTest.set(test, [{ ...record, uses }, ...older].slice(0, keptPerTest));
    }
    this.isSaved = false;
  }

  /** For each recorded class, the newest record that still holds, else the newest. */
  check(launch: string, now: Pick<Fingerprints, "digestOf">): Map<string, Checked> {
    const { entries, byTest } = this.saved.byLaunch.get(launch)!;
    const holds = entries.map(([name, digest]) => digest !== unsteady && now.digestOf(name) === digest);
    const names = (indexes: Uint32Array): string[] => Array.from(indexes, (index) => entries[index]![0]);
    return new Map(
      [...byTest].map(([test, records]) => {
        const { uses, ...rest } = records.find((each) => each.uses.every((index) => holds[index])) ?? records[0]!;
        return [test, { ...rest, uses: names(uses), stale: names(uses.filter((index) => !holds[index])) }];
      }),
    );
  }

  save(): void {
    if (this.isSaved) return;
    for (const ofLaunch of this.saved.byLaunch.values()) compact(ofLaunch);
    saveState(this.file, format(), this.saved);
    this.isSaved = true;
  }

  private get saved(): Saved {
    return (this.held ??= loadState<Saved>(this.file, format()) ?? { byLaunch: new Map(), lastRuns: new Map() });
  }
}

function format(): string {
  return `${digestOf({ name: "runner" })} ${digestOf({ name: "bytecode" })}`;
}

/** Drops the entries that no record has any more. The order of the others stays. */
function compact(ofLaunch: LaunchRecords): void {
  const records = [...ofLaunch.byTest.values()].flat();
  const isUsed = new Uint8Array(ofLaunch.entries.length);
  for (const { uses } of records) for (const index of uses) isUsed[index] = 1;
  let next = 0;
  const moved = Array.from(isUsed, (used) => (used ? next++ : 0));
  for (const record of records) record.uses = record.uses.map((index) => moved[index]!);
  ofLaunch.entries = ofLaunch.entries.filter((_, index) => isUsed[index]);
}
