import { tidy } from "../engine/tidy.js";
import type { Refactoring } from "./step.js";

/** The refactoring with `tidy` applied to its edits, and to those of its second attempt. */
export function tidied(refactoring: Refactoring): Refactoring {
  return async (rewrite) => {
    const start = rewrite.mark();
    const proposal = await refactoring(rewrite);
    tidy(rewrite, start);
    const { mend } = proposal;
    if (!mend) return proposal;
    return {
      ...proposal,
      mend: async (altered) => {
        const mended = await mend(altered);
        tidy(rewrite, start);
        return mended;
      },
    };
  };
}
