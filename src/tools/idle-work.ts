import { storeDescription } from "../java/application/model/described.js";
import { hasFramework } from "../java/application/model/program.js";
import { fillStore } from "../java/store/fill.js";
import { nameIndex } from "../java/symbols/declared-names.js";
import { wordIndex } from "../java/symbols/words.js";
import type { Workspace } from "../session/workspace.js";

/** Gives the workspace the work for its idle time that needs more than its own layer knows. */
export function assignIdleWork(workspace: Workspace): void {
  workspace.fillStoreWith(async (view) => {
    // With these indexes, a restart finds the files that a question is about without reading any other.
    await fillStore(view, [nameIndex, wordIndex]);
    // With a framework, hierarchies and unused code also depend on what it calls.
    if (hasFramework(view)) await storeDescription(view);
  });
}
