/**
 * Chooses the files of a source set that javac must compile, and which of them must be compiled together.
 *
 * The first batch holds the edited files, and those affected by API changes in upstream source sets. Compiling a batch
 * may change the API of its classes, and the files that this affects (units.ts) form the next batch. All other files
 * are represented by their class files.
 *
 * Where a class file cannot stand for a source, the source joins the batch: module-info.java, files that declare the
 * same class, and files with an unresolved type in their API. If a batch holds any input of an annotation processor, it
 * gets all of them. A "spare" file is one that Maven's patterns exclude; it is compiled only if another file needs it.
 */
import { posix } from "node:path";
import { groupBy } from "../base/collections.js";
import type { Assignment } from "./assignments.js";
import { descriptorAmong } from "./module-path.js";
import { isJavacError, type SetState } from "./set-state.js";
import { has, isAffected, isClaimed, simpleName, type ApiChange, type Unit } from "./units.js";

/** Chooses the batches for one compile of one source set. */
export class Batches {
  private regenerates = false;
  private readonly triedSpares = new Set<string>();

  constructor(
    private readonly assignment: Assignment,
    private readonly state: SetState,
  ) {}

  /** The units whose files are no longer compiled. */
  gone(): string[] {
    const { files, spare } = this.assignment;
    const isNeeded = (path: string, unit: Unit): boolean =>
      this.where((other) => other !== unit && unit.classes.some(({ name }) => has(other.uses, name))).some((other) =>
        files.has(other),
      ) && spare.has(path);
    return this.where((unit, path) => !unit.isGenerated && !files.has(path) && !isNeeded(path, unit));
  }

  /** The files that were edited, and those that the API changes affect. */
  first(changes: ApiChange[]): Set<string> {
    const { assignment, state } = this;
    const { files, spare, resources } = assignment;
    const edited = [...files, ...[...spare].filter(([path]) => state.units.has(path))].filter(
      ([path, hash]) => state.units.get(path)?.hash !== hash,
    );
    if (state.claims.length > 0 && resources !== state.resources) this.regenerate();
    const due = new Set([...edited.map(([path]) => path), ...this.affectedBy(changes), ...this.awaitedSpares()]);
    // An error without a position cannot be traced to a file, so every file is compiled again.
    const isAllDue = (due.size > 0 || changes.length > 0) && state.problems.some(isJavacError);
    return isAllDue ? new Set([...due, ...this.where((unit) => !unit.syntax)]) : due;
  }

  affectedBy(changes: ApiChange[]): Set<string> {
    // A processor may look at any member of a class, not only at those that the source names.
    const whole = changes.map((change) => ({ ...change, isWhole: true }));
    const due = this.where((unit) => isAffected(unit, this.feedsProcessors(unit) ? whole : changes));
    // Removing an input must clear what was generated for it, even if no other is left.
    return new Set(this.regenerates ? [...due, ...this.where((unit) => this.feedsProcessors(unit))] : due);
  }

  /** The files to compile after `batch`, which caused these API changes. */
  next(batch: Set<string>, changes: ApiChange[]): Set<string> {
    const { units } = this.state;
    const isNew = (path: string): boolean =>
      !batch.has(path) && !(units.get(path)?.isGenerated && this.inputs().every((each) => batch.has(each)));
    const compiled = [...batch].flatMap((path) => units.get(path) ?? []).filter(({ syntax }) => !syntax);
    const partners = this.partnersOf(compiled).filter(isNew);
    const again = partners.length > 0 || this.regenerates ? [...batch, ...partners] : [];
    return new Set([...[...this.affectedBy(changes)].filter(isNew), ...again, ...this.awaitedSpares()]);
  }

  /** The `due` files, together with all that javac must compile in the same batch. */
  completed(due: Iterable<string>): Set<string> {
    const { units } = this.state;
    const batch = new Set(due);
    const descriptor = descriptorAmong(this.assignment);
    if (descriptor) batch.add(descriptor);
    for (let size = 0; size !== batch.size;) {
      size = batch.size;
      const known = [...batch].flatMap((path) => units.get(path) ?? []);
      if (known.some((unit) => this.feedsProcessors(unit))) this.regenerate();
      for (const path of [...this.partnersOf(known), ...(this.regenerates ? this.inputs() : [])]) batch.add(path);
    }
    const { files, spare } = this.assignment;
    return new Set([...batch].filter((path) => files.has(path) || spare.has(path)));
  }

  stubs(): Set<string> {
    return new Set(this.where(({ isStub }) => isStub));
  }

  /**
   * Whether processors read the file or wrote it. A processor that asks for all annotations counts as reading every
   * file once something has been generated.
   */
  feedsProcessors(unit: Unit): boolean {
    const { claims, generated } = this.state;
    if (claims.includes("*") && generated.length > 0) return true;
    return (
      Boolean(unit.isGenerated) ||
      isClaimed(
        unit,
        claims.filter((claim) => claim !== "*"),
      )
    );
  }

  /** A processor may write one file from many, so the next batch holds all of their inputs, and replaces all output. */
  regenerate(): void {
    this.regenerates = true;
  }

  regenerateUnless(batch: Set<string>): void {
    if (!this.inputs().every((path) => batch.has(path))) this.regenerate();
  }

  takeRegeneration(): boolean {
    const was = this.regenerates;
    this.regenerates = false;
    return was;
  }

  private inputs(): string[] {
    return this.where((unit) => !unit.isGenerated && !unit.syntax && this.feedsProcessors(unit));
  }

  /** Files that class files cannot stand for: those that declare the same class, and those whose API has an error. */
  private partnersOf(compiled: Unit[]): string[] {
    const owners = groupBy(
      [...this.state.units].flatMap(([path, unit]) =>
        unit.syntax ? [] : unit.classes.map(({ name }) => ({ name, path })),
      ),
      ({ name }) => name,
    );
    const twins = compiled
      .flatMap(({ classes }) => classes.map(({ name }) => owners.get(name) ?? []))
      .filter((same) => same.length > 1);
    // javac enters only the first of two classes of one name, so the second file seems to declare none.
    const shadowed = this.where(({ problems }) => problems.some(({ code }) => code === "compiler.err.duplicate.class"));
    const isUsed = ({ classes }: Unit): boolean =>
      classes.some(({ name }) => compiled.some(({ uses, names }) => has(uses, name) || has(names, simpleName(name))));
    const unsound = this.where((unit) => unit.isUnsound && !unit.syntax && isUsed(unit));
    return [...twins.flat().map(({ path }) => path), ...shadowed, ...unsound];
  }

  /** The spare files that are named like a class that javac could not find. */
  private awaitedSpares(): string[] {
    const { units } = this.state;
    const { spare } = this.assignment;
    if (spare.size === 0) return [];
    const missing = new Set([...units.values()].flatMap(({ problems }) => problems.map(({ subject }) => subject)));
    const isMissed = (path: string): boolean =>
      missing.has(posix.basename(path, ".java")) ||
      [...missing].some(
        (name) =>
          name &&
          posix.dirname(path).endsWith(name.replaceAll(".", "/")) &&
          this.isNamed(posix.basename(path, ".java")),
      );
    return [...spare.keys()].filter(
      (path) => !units.has(path) && !this.triedSpares.has(path) && isMissed(path) && this.triedSpares.add(path),
    );
  }

  private isNamed(name: string): boolean {
    return this.where(({ names, hasErrors }) => hasErrors && has(names, name)).length > 0;
  }

  private where(holds: (unit: Unit, path: string) => boolean): string[] {
    return [...this.state.units].filter(([path, unit]) => holds(unit, path)).map(([path]) => path);
  }
}
