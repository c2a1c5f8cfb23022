// The state of the symbolic execution on one way through the code, and how two ways become one again.
import { isState, places } from "./footprint.js";
import { no, type Value, type Values } from "./values.js";

/** A place whose name starts like this is a final field, which unknown code cannot write. */
export const finalPrefix = "final ";

/** The key for the last write to any state at all. */
const everything = "everything";

export class State {
  constructor(
    /** The condition under which the code gets here. */
    public path: Value,
    /** The last step. It holds the one before it, and so stands for all that has been done. */
    public last: Value,
    readonly locals = new Map<object | string, Value>(),
    /** For each place, the last step that wrote it. A place without an entry has that of `places.anything`. */
    readonly versions = new Map<string, Value>([
      [places.anything, last],
      [everything, last],
    ]),
    /** The classes that are sure to have been initialized. */
    public initialized: ReadonlySet<string> = new Set(),
  ) {}

  get isReached(): boolean {
    return this.path !== no;
  }

  fork(path: Value): State {
    return new State(path, this.last, new Map(this.locals), new Map(this.versions), this.initialized);
  }

  versionOf(place: string): Value {
    return this.versions.get(place) ?? (place.startsWith(finalPrefix) ? "" : this.versions.get(places.anything)!);
  }

  /** What a read of these places depends on. A read may move as long as this stays the same. */
  versionsOf(reads: string[]): Value[] {
    const keys = reads.includes(places.anything) ? [everything] : reads;
    return [...new Set(keys.map((place) => this.versionOf(place)))].filter(Boolean).sort();
  }

  /** Notes that the last step wrote these places. */
  wrote(writes: string[]): void {
    if (writes.includes(places.anything)) {
      for (const place of this.versions.keys()) if (!place.startsWith(finalPrefix)) this.versions.delete(place);
    }
    for (const place of writes.filter(isState)) this.versions.set(place, this.last).set(everything, this.last);
  }
}

/** Joins ways that exclude each other. What differs between them becomes a choice. */
export function merged(values: Values, all: State[]): State {
  const states = all.filter(({ isReached }) => isReached);
  if (states.length < 2) return states[0] ?? all[0]!;
  const select = (valueOf: (state: State) => Value | undefined): Value =>
    values.select(
      states.flatMap((state): [Value, Value][] => {
        const value = valueOf(state);
        return value === undefined ? [] : [[state.path, value]];
      }),
    );
  const keys = <Key>(of: (state: State) => Map<Key, Value>): Key[] => [
    ...new Set(states.flatMap((state) => [...of(state).keys()])),
  ];
  return new State(
    states.reduceRight((rest, { path }) => values.or(path, rest), no),
    select(({ last }) => last),
    new Map(keys(({ locals }) => locals).map((key) => [key, select(({ locals }) => locals.get(key))])),
    new Map(keys(({ versions }) => versions).map((key) => [key, select((state) => state.versionOf(key))])),
    new Set([...states[0]!.initialized].filter((type) => states.every(({ initialized }) => initialized.has(type)))),
  );
}
