import { Failure } from "../../base/errors.js";
import { historyLimits, type HistoryEntry, type UndoHistory } from "./history.js";

/** The change with this id, or else the newest that has not been undone and is not an undo itself. */
export function undoable(history: UndoHistory, wanted: string | undefined): HistoryEntry {
  const { ids } = history;
  if (wanted !== undefined && !ids.includes(wanted)) {
    const newest = ids
      .slice(0, 5)
      .filter((id) => history.isReadable(id))
      .map((id) => `\n${id}: ${history.entry(id).title}`);
    const known = ids.length > 0 ? `The last ${historyLimits.changes} are kept. The newest:` : "None has been applied.";
    throw new Failure("invalid_arguments", `There is no change ${wanted}. ${known}${newest.join("")}`);
  }
  const undoneBy = new Map<string, string>();
  for (const id of ids) {
    if (id === wanted && undoneBy.has(id)) {
      throw new Failure("conflict", `${id} is already undone. To redo it, undo ${undoneBy.get(id)}.`);
    }
    if (undoneBy.has(id)) continue;
    // A damaged change must not stand in the way of one that is asked for by name.
    if (wanted !== undefined && id !== wanted && !history.isReadable(id)) continue;
    const entry = history.entry(id);
    if (wanted === undefined ? entry.undoes === undefined : id === wanted) return entry;
    if (entry.undoes !== undefined) undoneBy.set(entry.undoes, id);
  }
  throw new Failure("refused", "There is no change left to undo.");
}
