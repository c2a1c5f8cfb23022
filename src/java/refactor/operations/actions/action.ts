import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";

/** What the caller may add to an action's name. */
export interface ActionInput {
  newName?: string | undefined;
  members?: string[] | undefined;
  to?: string | undefined;
  keepDeclaration?: boolean | undefined;
}

/** A code action at a place. A later call finds it again by its name, since jdtls's ids do not last. */
export interface Action {
  name: string;
  /** The heading under which it is listed. */
  group: string;
  run(rewrite: Rewrite, input: ActionInput): Promise<Proposal>;
}
