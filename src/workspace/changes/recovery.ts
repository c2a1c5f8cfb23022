import { existsSync, rmSync } from "node:fs";
import type { Site } from "../site.js";
import { History } from "./history.js";
import { contentAt, inverse, isSame, perform, temporaryOf } from "./transition.js";

/** Takes back what an unfinished change wrote. A file that someone has edited since then is left alone. */
export function rollBack({ config: { root }, stateFolder, log }: Site): void {
  const history = new History(stateFolder);
  const entry = history.unfinished;
  if (!entry) return;
  for (const { path } of entry.files) if (existsSync(temporaryOf(root, path))) rmSync(temporaryOf(root, path));
  const touched = entry.files.filter(({ path, before }) => !isSame(contentAt(root, path), before));
  const written = touched.filter(({ path, after }) => isSame(contentAt(root, path), after));
  perform(root, inverse({ ...entry, files: written }));
  const edited = touched.filter((file) => !written.includes(file)).map(({ path }) => path);
  if (edited.length === 0) history.abandon();
  const kept = edited.length > 0 ? { edited, journal: history.setAside(entry) } : {};
  log.warn({ change: entry.title, restored: written.length, ...kept }, "took back an unfinished change");
}

/** For the start of the daemon. Should this fail, questions can still be answered, and the next change tries again. */
export function recoverInterruptedChange(site: Site): void {
  try {
    if (!site.config.settings.JAVA_LSP_MCP_READ_ONLY) rollBack(site);
    else if (new History(site.stateFolder).unfinished) {
      site.log.warn("a change was interrupted; start once without --read-only to take it back");
    }
  } catch (error) {
    site.log.error({ err: error }, "could not take back an unfinished change");
  }
}
