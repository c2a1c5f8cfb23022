import type { Target } from "../../symbols/locate.js";

/** Where a move has put its declaration. */
export interface Arrival {
  /** The package's name, or the type's symbol. */
  destination: string;
  /** Finds the declaration in the staged files. */
  find: () => Target | undefined;
  hazards?: string[];
}
