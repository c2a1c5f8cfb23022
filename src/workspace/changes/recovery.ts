import { existsSync, rmSync } from "node:fs";
import { messageOf } from "../../base/errors.js";
import { some } from "../../base/words.js";
import type { Site } from "../site.js";
import { History, type Entry } from "./history.js";
import { contentAt, inverse, isSame, perform, temporaryOf } from "./transition.js";
import { Witness } from "./witness.js";

export function witnessOf({ config, stateFolder, ownFolders }: Site): Witness {
  return new Witness(config.root, stateFolder, ownFolders);
}

function reachedBy(root: string, { files }: Entry): Entry["files"] {
  return files.filter(({ path, after }) => isSame(contentAt(root, path), after));
}

function removeTemporaries(root: string, { files }: Entry): void {
  for (const { path } of files) if (existsSync(temporaryOf(root, path))) rmSync(temporaryOf(root, path));
}

/** Takes back what a change has written so far. The caller must know that nobody else wrote it. */
export function rollBack(site: Site, entry: Entry): void {
  const { root } = site.config;
  removeTemporaries(root, entry);
  perform(root, inverse({ ...entry, files: reachedBy(root, entry) }));
  new History(site.stateFolder).abandon();
  witnessOf(site).dismiss();
}

/** Settles a change that a kill cut short. It is taken back only if nothing at all was touched since. */
export function settleUnfinished(site: Site): void {
  const { config, stateFolder, log } = site;
  const history = new History(stateFolder);
  const entry = history.unfinished;
  if (!entry) return;
  const reached = reachedBy(config.root, entry).map(({ path }) => path);
  const witness = witnessOf(site);
  if (reached.length === 0 || witness.vouchesFor(entry)) {
    rollBack(site, entry);
    return log.warn({ change: entry.title, restored: reached }, "took back an unfinished change");
  }
  removeTemporaries(config.root, entry);
  const journal = history.setAside(entry);
  witness.dismiss();
  const others = entry.files.map(({ path }) => path).filter((path) => !reached.includes(path));
  const rest = others.length > 0 ? `, and ${some(others)} do not` : "";
  const cause = "The project has changed since, so nothing was taken back";
  site.notices.add(`"${entry.title}" was interrupted. ${cause}: ${some(reached)} hold it${rest}. See ${journal}.`);
  log.warn({ change: entry.title, reached, others, journal }, "left an unfinished change as it is");
}

/** For the start of the daemon. Should this fail, questions can still be answered, and the next change tries again. */
export function recoverInterruptedChange(site: Site): void {
  try {
    if (!site.config.settings.JAVA_LSP_MCP_READ_ONLY) settleUnfinished(site);
    else if (new History(site.stateFolder).unfinished) {
      site.log.warn("a change was interrupted; start once without --read-only to settle it");
    }
  } catch (error) {
    site.log.error({ err: error }, "could not take back an unfinished change");
    site.notices.add(`An interrupted change could not be taken back: ${messageOf(error)}`);
  }
}
