import { fillStore } from "../java/store/fill.js";
import type { Workspace } from "../session/workspace.js";

/** Gives the workspace the work for its idle time that needs more than its own layer knows. */
export function assignIdleWork(workspace: Workspace): void {
  workspace.fillStoreWith(fillStore);
}
