import { storeDescription } from "../java/application/model/described.js";
import { hasFramework } from "../java/application/model/program.js";
import { fillStore } from "../java/store/fill.js";
import type { Workspace } from "../session/workspace.js";

/** Gives the workspace the work for its idle time that needs more than its own layer knows. */
export function assignIdleWork(workspace: Workspace): void {
  workspace.fillStoreWith(async (view) => {
    await fillStore(view);
    // With a framework, hierarchies and unused code also depend on what it calls.
    if (hasFramework(view)) await storeDescription(view);
  });
}
