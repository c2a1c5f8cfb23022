/**
 * Writes a change to the user's tree, all of it or none.
 * 1. The files must still hold the bytes that the change was worked out from.
 * 2. The whole change, with each file's old and new content, is written to a journal (history.ts).
 * 3. The files are replaced one by one (transition.ts). Each step is first noted in the recovery log.
 * 4. The journal is renamed, and so becomes an entry of the undo history.
 *
 * If a step fails, the files written so far are restored. If the daemon is killed, the journal remains, and recovery.ts
 * deals with it at the next start or change.
 */
import { accessSync, constants, lstatSync } from "node:fs";
import { join, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { Failure, messageOf } from "../../base/errors.js";
import { some } from "../../base/words.js";
import { guardPath } from "../../files/path-guard.js";
import { UndoHistory, type HistoryEntry } from "./history.js";
import { rollBack, settleUnfinished, recoveryLogOf, type WriteSetting } from "./recovery.js";
import { contentAt, isSame, Overtaken, perform, type FileChange } from "./transition.js";

export function requireWritable({ config }: WriteSetting): void {
  if (!config.settings.JAVA_LSP_MCP_READ_ONLY) return;
  throw new Failure("read_only", "This server was started with --read-only: it previews changes and never writes.");
}

/** Names each file by where it really lies, so that a symlink is written through and not replaced. */
export function throughLinks(root: string, files: FileChange[]): FileChange[] {
  const real = files.map((file) => {
    const { path, before, after } = file;
    const inFolder = posix.join(guardPath(root, join(root, posix.dirname(path))), posix.basename(path));
    if (!lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink()) return { ...file, path: inFolder };
    if (before && after) return { ...file, path: guardPath(root, join(root, path)) };
    throw new Failure("refused", `${path} is a symlink, which would have to be moved, replaced or deleted.`);
  });
  return [...groupBy(real, ({ path }) => path).values()].map(([file, ...twins]) => {
    if (twins.every(({ after }) => isSame(after, file!.after))) return file!;
    throw new Failure("refused", `${file!.path} is linked from several places, which need different edits.`);
  });
}

export function requireUnchanged(root: string, files: FileChange[], since: string): void {
  const differing = files
    .filter(({ path, before }) => !isSame(contentAt(root, path), before))
    .map(({ path }) => path)
    .sort();
  if (differing.length === 0) return;
  throw new Failure("conflict", `${some(differing)} changed ${since}. Nothing was written.`, { files: differing });
}

/** Writes a change and returns its id. It is synchronous, so no other call sees the change half done. */
export function commit(setting: WriteSetting, change: Omit<HistoryEntry, "id" | "at">): string {
  const { root } = setting.config;
  requireWritable(setting);
  settleUnfinished(setting);
  requireUnchanged(root, change.files, "while the change was being worked out");
  // Replacing a file would succeed where writing to it is forbidden.
  for (const { path, before } of change.files) if (before) accessSync(join(root, path), constants.W_OK);
  const history = new UndoHistory(setting.stateFolder);
  const entry = history.begin(change);
  const recoveryLog = recoveryLogOf(setting);
  const begun = new Set<string>();
  try {
    recoveryLog.begin(entry);
    perform(root, entry, (path, replacement) => {
      begun.add(path);
      recoveryLog.note(path, replacement);
    });
    history.finish(entry);
  } catch (error) {
    if (error instanceof Overtaken) {
      const isOwn = (path: string): boolean => begun.has(path) && path !== error.path;
      const outcome = takeBack(setting, entry, isOwn).replace("Every file", "That edit stands, and every other file");
      throw new Failure("conflict", `${error.path} changed while the change was being written. ${outcome}`, {
        files: [error.path],
      });
    }
    throw new Failure("io_error", `Writing failed (${messageOf(error)}). ${takeBack(setting, entry)}`);
  }
  try {
    recoveryLog.dismiss();
    history.trim();
  } catch (error) {
    // The change has been applied, so its id must reach the caller despite this error.
    setting.log.warn({ err: error }, "could not tidy the history");
  }
  return entry.id;
}

function takeBack(setting: WriteSetting, entry: HistoryEntry, isOwn?: (path: string) => boolean): string {
  try {
    rollBack(setting, entry, isOwn);
    return "Every file is as it was.";
  } catch (error) {
    return `So did taking it back (${messageOf(error)}). The next change or start tries again.`;
  }
}
