import { setImmediate } from "node:timers/promises";

/** The mirror, javac's sources, or a run's folder. Each knows its own way to write a file. */
export interface CopyWriter<Item> {
  /** It does nothing if the copy holds the item already. */
  write(path: string, item: Item): void;
  remove(path: string): void;
}

/** How long work on files goes on before the event loop gets a turn. */
const turnMs = 4;

/** Calls `step` for each value in order, without holding up other calls. */
export async function inTurns<T>(values: Iterable<T>, step: (value: T) => void): Promise<void> {
  let turnEnd = performance.now() + turnMs;
  for (const value of values) {
    step(value);
    if (performance.now() < turnEnd) continue;
    await setImmediate();
    turnEnd = performance.now() + turnMs;
  }
}

/** Makes a copy equal to `wanted` at these paths, among which a folder must come before its content. */
export async function updateCopy<Item>(
  paths: string[],
  wanted: ReadonlyMap<string, Item>,
  copy: CopyWriter<Item>,
): Promise<void> {
  const changes = paths.map((path) => ({ path, item: wanted.get(path) }));
  // Deletions go first: a file may have been replaced by a folder, or by a name that differs only in case.
  const deletions = changes.filter(({ item }) => item === undefined).reverse();
  await inTurns([...deletions, ...changes.filter(({ item }) => item !== undefined)], ({ path, item }) =>
    item === undefined ? copy.remove(path) : copy.write(path, item),
  );
}
