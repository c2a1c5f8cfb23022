/**
 * Recovers from a change that was interrupted, which shows as a journal left in the history's folder. If the change
 * wrote nothing, or the recovery log proves that nobody has touched the project since, the change is rolled back.
 * Otherwise a rollback could destroy someone's work, so the files stay as they are, the journal is set aside, and the
 * next answer tells the user which files hold the change.
 */
import { existsSync } from "node:fs";
import { messageOf } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { some } from "../../base/words.js";
import type { RootState } from "../state/root-state.js";
import { UndoHistory, type HistoryEntry } from "./history.js";
import { RecoveryLog } from "./recovery-log.js";
import { contentAt, inverse, isSame, perform, temporaryOf } from "./transition.js";

export function recoveryLogOf({ config, stateFolder, ownFolders }: RootState): RecoveryLog {
  return new RecoveryLog(config.root, stateFolder, ownFolders);
}

function reachedBy(root: string, { files }: HistoryEntry): HistoryEntry["files"] {
  return files.filter(({ path, after }) => isSame(contentAt(root, path), after));
}

function removeTemporaries(root: string, { files }: HistoryEntry): void {
  for (const { path } of files) if (existsSync(temporaryOf(root, path))) remove(temporaryOf(root, path));
}

/**
 * Restores the files that a change has written so far. `isOwn` must exclude those that someone else may have written.
 */
export function rollBack(
  rootState: RootState,
  entry: HistoryEntry,
  isOwn: (path: string) => boolean = () => true,
): void {
  const { root } = rootState.config;
  removeTemporaries(root, entry);
  perform(root, inverse({ ...entry, files: reachedBy(root, entry).filter(({ path }) => isOwn(path)) }));
  new UndoHistory(rootState.stateFolder).abandon();
  recoveryLogOf(rootState).dismiss();
}

/** Deals with a change that a kill interrupted. The change is rolled back only if nothing was touched since. */
export function settleUnfinished(rootState: RootState): void {
  const { config, stateFolder, log } = rootState;
  const history = new UndoHistory(stateFolder);
  const entry = history.unfinished;
  if (!entry) return;
  const reached = reachedBy(config.root, entry).map(({ path }) => path);
  const recoveryLog = recoveryLogOf(rootState);
  if (reached.length === 0 || recoveryLog.vouchesFor(entry)) {
    rollBack(rootState, entry);
    return log.warn({ change: entry.title, restored: reached }, "took back an unfinished change");
  }
  removeTemporaries(config.root, entry);
  const journal = history.setAside(entry);
  recoveryLog.dismiss();
  const others = entry.files.map(({ path }) => path).filter((path) => !reached.includes(path));
  const rest = others.length > 0 ? `, and ${some(others)} do not` : "";
  const cause = "The project has changed since, so nothing was taken back";
  rootState.notices.add(
    "interrupted_change",
    `"${entry.title}" was interrupted. ${cause}: ${some(reached)} hold it${rest}. See ${journal}.`,
  );
  log.warn({ change: entry.title, reached, others, journal }, "left an unfinished change as it is");
}

/** For the start of the daemon. Should this fail, questions can still be answered, and the next change tries again. */
export function recoverInterruptedChange(rootState: RootState): void {
  try {
    if (!rootState.config.settings.JAVA_LSP_MCP_READ_ONLY) settleUnfinished(rootState);
    else if (new UndoHistory(rootState.stateFolder).unfinished) {
      rootState.log.warn("a change was interrupted; start once without --read-only to settle it");
    }
  } catch (error) {
    rootState.log.error({ err: error }, "could not take back an unfinished change");
    rootState.notices.add("interrupted_change", `An interrupted change could not be taken back: ${messageOf(error)}`);
  }
}
