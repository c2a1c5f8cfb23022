import { inTurns } from "../base/turns.js";

/** The mirror, javac's sources, or a run's folder. Each knows its own way to write a file. */
export interface CopyWriter<Item> {
  /** It does nothing if the copy holds the item already. */
  write(path: string, item: Item): void;
  remove(path: string): void;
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
