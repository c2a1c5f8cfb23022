/**
 * Recovers from a change that was interrupted, which shows as a journal left in the history's folder. If the change
 * wrote nothing, or the recovery log proves that nobody has touched the project since, the change is rolled back.
 * Otherwise a rollback could destroy someone's work, so the files stay as they are, the journal is set aside, and the
 * next answer tells the user which files hold the change.
 */
import { existsSync } from "node:fs";
import type { Config } from "../../base/config.js";
import { messageOf } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import type { Logger } from "../../base/log.js";
import type { Warnings } from "../../base/warnings.js";
import { some } from "../../base/words.js";
import { UndoHistory, type HistoryEntry } from "./history.js";
import { RecoveryLog } from "./recovery-log.js";
import { contentAt, inverse, isSame, perform, temporaryOf } from "./transition.js";

/** What it takes to write to the user's tree. */
export interface WriteSetting {
  config: Config;
  /** Holds the undo history. */
  stateFolder: string;
  /** The daemon's folders, which are no part of the project. */
  ownFolders: string[];
  /** Takes the warnings that the next answer must carry. */
  notices: Warnings;
  log: Logger;
}

export function recoveryLogOf({ config, stateFolder, ownFolders }: WriteSetting): RecoveryLog {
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
  setting: WriteSetting,
  entry: HistoryEntry,
  isOwn: (path: string) => boolean = () => true,
): void {
  const { root } = setting.config;
  removeTemporaries(root, entry);
  perform(root, inverse({ ...entry, files: reachedBy(root, entry).filter(({ path }) => isOwn(path)) }));
  new UndoHistory(setting.stateFolder).abandon();
  recoveryLogOf(setting).dismiss();
}

/** Deals with a change that a kill interrupted. The change is rolled back only if nothing was touched since. */
export function settleUnfinished(setting: WriteSetting): void {
  const { config, stateFolder, log } = setting;
  const history = new UndoHistory(stateFolder);
  const entry = history.unfinished;
  if (!entry) return;
  const reached = reachedBy(config.root, entry).map(({ path }) => path);
  const recoveryLog = recoveryLogOf(setting);
  if (reached.length === 0 || recoveryLog.vouchesFor(entry)) {
    rollBack(setting, entry);
    return log.warn({ change: entry.title, restored: reached }, "took back an unfinished change");
  }
  removeTemporaries(config.root, entry);
  const journal = history.setAside(entry);
  recoveryLog.dismiss();
  const others = entry.files.map(({ path }) => path).filter((path) => !reached.includes(path));
  const rest = others.length > 0 ? `, and ${some(others)} do not` : "";
  const cause = "The project has changed since, so nothing was taken back";
  setting.notices.add(
    "interrupted_change",
    `"${entry.title}" was interrupted. ${cause}: ${some(reached)} hold it${rest}. See ${journal}.`,
  );
  log.warn({ change: entry.title, reached, others, journal }, "left an unfinished change as it is");
}

/** For the start of the daemon. Should this fail, questions can still be answered, and the next change tries again. */
export function recoverInterruptedChange(setting: WriteSetting): void {
  try {
    if (!setting.config.settings.JAVA_LSP_MCP_READ_ONLY) settleUnfinished(setting);
    else if (new UndoHistory(setting.stateFolder).unfinished) {
      setting.log.warn("a change was interrupted; start once without --read-only to settle it");
    }
  } catch (error) {
    setting.log.error({ err: error }, "could not take back an unfinished change");
    setting.notices.add("interrupted_change", `An interrupted change could not be taken back: ${messageOf(error)}`);
  }
}
