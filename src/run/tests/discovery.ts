/**
 * Knows which classes hold tests, from the frameworks' own discovery. Every run reports that for its classes, and for
 * the others a JVM is started that discovers and runs nothing. An answer holds while the declarations that javac reports
 * are the same: those of the class itself if it has tests, and those of the whole class path if it has none.
 */
import { settlesWithin, unlessAborted } from "../../base/abort.js";
import { groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { roomAt } from "../../base/folders.js";
import { limits } from "../../base/limits.js";
import { admitsClass, type Launch } from "../../build/launch.js";
import type { Unit } from "../../compile/units.js";
import type { Built } from "../context/built.js";
import type { ClassFile } from "../context/code.js";
import { commandOf, requestOf, setupOf, type Prepared } from "../context/commands.js";
import type { TestSelection } from "../context/run.js";
import type { FoundClass } from "../jvm/facts.js";
import { shortHash } from "../jvm/fingerprints.js";
import { Jvm } from "../jvm/jvm.js";
import type { Programs } from "../jvm/programs.js";
import type { RunFolder } from "../jvm/run-folders.js";

export interface Candidate extends ClassFile {
  /** The top-level class around it. */
  owner: string;
}

/** The classes of a launch's own source sets that have a name. */
export function candidatesOf(built: Built, launch: Launch): Candidate[] {
  const classes = built.classesOf(launch.own).filter(({ name }) => !/\$\d|-info$/.test(name));
  const names = new Set(classes.map(({ name }) => name));
  const ownerOf = (name: string): string =>
    [...name.matchAll(/\$/g)].map(({ index }) => name.slice(0, index)).find((outer) => names.has(outer)) ?? name;
  return classes.map((each) => ({ ...each, owner: ownerOf(each.name) }));
}

/** Those that the build looks at, by top-level class. */
export function admittedOf(built: Built, launch: Launch): Map<string, Candidate[]> {
  const admitted = candidatesOf(built, launch).filter(({ name }) => admitsClass(launch.tests!, name));
  return groupBy(admitted, ({ owner }) => owner);
}

const unitDigests = new WeakMap<Unit, string>();

function declarationsOf(unit: Unit | undefined): string {
  if (unit && !unitDigests.has(unit)) unitDigests.set(unit, shortHash(JSON.stringify(unit.classes)));
  return unit ? unitDigests.get(unit)! : "";
}

/** For a top-level class, what an answer with tests or without must be kept under. */
export type DiscoveryKeys = (owner: string, hasTests: boolean) => string;

export function discoveryKeys(built: Built, launch: Launch): DiscoveryKeys {
  const setup = setupOf(launch);
  const units = new Map(launch.sets.flatMap((id) => [...(built.outputOf(id)?.units ?? [])]));
  const sources = new Map(built.classesOf(launch.own).map(({ name, source }) => [name, source]));
  let whole: string | undefined;
  return (owner, hasTests) =>
    setup +
    (hasTests
      ? declarationsOf(units.get(sources.get(owner) ?? ""))
      : (whole ??= shortHash([...units.values()].map(declarationsOf).sort().join())));
}

export class TestDiscovery {
  /** By launch and top-level class. */
  private readonly known = new Map<string, FoundClass & { key: string }>();

  note(launch: Launch, keys: DiscoveryKeys, found: FoundClass): void {
    const [name, key] = [`${launch.id} ${found.owner}`, keys(found.owner, found.hasTests)];
    const before = this.known.get(name);
    // Several frameworks, or several classes in one file, may report for it.
    const isBounded = found.isBounded && (before?.key !== key || before.isBounded);
    this.known.set(name, { ...found, isBounded, key });
  }

  /** For each top-level class that the build looks at, what is known of it. */
  classesOf(built: Built, launch: Launch): Map<string, FoundClass | undefined> {
    const keys = discoveryKeys(built, launch);
    return new Map(
      [...admittedOf(built, launch).keys()].map((owner) => {
        const found = this.known.get(`${launch.id} ${owner}`);
        return [owner, found?.key === keys(owner, found?.hasTests ?? true) ? found : undefined];
      }),
    );
  }

  /** A class for which the JVM gives no answer counts as a test whose reach is unknown. */
  async discover(
    { programs, runFolder, signal }: { programs: Programs; runFolder: RunFolder; signal: AbortSignal },
    prepared: Prepared,
    step: TestSelection,
  ): Promise<void> {
    const unanswered = new Set(step.owners.keys());
    let jvm: Jvm | undefined;
    try {
      const tuning = { jvmArgs: [], isShort: true, isRecorded: false };
      const started = (jvm = new Jvm(await commandOf(programs, runFolder, prepared, tuning), runFolder.work));
      const done = new Promise((resolve) => {
        started.ask({ ...requestOf(step, prepared), discover: "yes" }, [], (event) => {
          if (event.kind === "done") resolve(undefined);
          if (event.kind !== "found") return;
          this.note(step.launch, prepared.keys, event);
          unanswered.delete(event.owner);
        });
      });
      await settlesWithin(unlessAborted(Promise.race([done, started.ended]), signal), limits.discoverySeconds * 1000);
    } catch {
      // The run of these classes shows the cause.
    } finally {
      jvm?.kill();
      await jvm?.ended;
    }
    // A fault of the cache says nothing about the classes, so nothing is noted for them.
    if (unanswered.size > 0 && (!runFolder.isIntact || roomAt(runFolder.work).freeMb < 1))
      throw new Failure(
        "io_error",
        "The cache was cleared or its disk was full while tests were looked for. Ask again.",
      );
    for (const owner of unanswered) this.note(step.launch, prepared.keys, { owner, hasTests: true, isBounded: false });
  }
}
