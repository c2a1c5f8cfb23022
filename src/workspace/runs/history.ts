import { groupBy } from "../../base/collections.js";
import type { TestName } from "../../runs/facts.js";
import { Digests, type Fingerprints } from "../../runs/fingerprints.js";
import type { Layout } from "../../runs/layout.js";
import type { Programs } from "../../runs/programs.js";
import { Records, type Checked } from "../../runs/records.js";
import type { Trace } from "../../runs/trace.js";
import type { Launch } from "../build/launch.js";
import type { ClassFile } from "./code.js";
import { setupOf } from "./commands.js";
import type { Run, Step } from "./run.js";

export interface FailedTest extends TestName {
  launch: string;
}

/** A launch's records against the present. */
export interface Recorded {
  byTest: Map<string, Checked>;
  now: Fingerprints;
}

/** What earlier runs have shown: which tests fail, and what each class used. */
export class History {
  /** The tests that failed when they last ran. */
  failures: FailedTest[] = [];
  readonly records: Records;
  private readonly digests: Digests;

  constructor(file: string, programs: Pick<Programs, "digests">) {
    this.records = new Records(file);
    this.digests = new Digests(programs);
  }

  /** `wholes` are the steps that came to their end. */
  noteOutcomes({ results, current, failure }: Run, wholes: Step[]): void {
    const keyOf = ({ launch, type, method }: FailedTest): string => `${launch} ${type} ${method}`;
    const ran = new Set(results.map(keyOf));
    const ranWhole = ({ launch, owner }: FailedTest): boolean =>
      wholes.some((step) => step.launch.id === launch && step.owners.has(owner) && !step.owners.get(owner)!.only);
    const brokeOff = current && failure?.details.cause ? [current] : [];
    this.failures = [
      ...this.failures.filter((test) => !ran.has(keyOf(test)) && !ranWhole(test)),
      ...results.filter(({ outcome }) => outcome === "failed"),
      ...brokeOff,
    ];
  }

  /** Keeps what the classes of a step used, if all of their tests ran. `base` is the copy in which they did. */
  async record(run: Run, step: Step, trace: Trace, classes: ClassFile[], layout: Layout, base: string): Promise<void> {
    const { launch } = step;
    const owners = [...step.owners].flatMap(([owner, { only }]) => (only || !trace.has(owner) ? [] : owner));
    if (owners.length === 0) return;
    const now = await this.digests.of(
      layout,
      classes.map(({ path }) => path),
      base,
    );
    const results = groupBy(
      run.results.filter((result) => result.launch === launch.id),
      ({ owner }) => owner,
    );
    const records = owners.map((owner) => {
      const own = results.get(owner) ?? [];
      const hasFailed = own.some(({ outcome }) => outcome === "failed");
      return [owner, { uses: trace.usesOf(owner, now.implied), tests: own.length, hasFailed }] as const;
    });
    this.records.put(launch.id, setupOf(launch), now, new Map(records));
  }

  knows(launch: Launch): boolean {
    return this.records.has(launch.id, setupOf(launch));
  }

  async check(launch: Launch, classes: ClassFile[], layout: Layout): Promise<Recorded> {
    const now = await this.digests.of(
      layout,
      classes.map(({ path }) => path),
    );
    return { byTest: this.records.check(launch.id, now), now };
  }
}
