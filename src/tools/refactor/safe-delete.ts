import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { safeDelete as deleteUnused } from "../../java/refactor/operations/safe-delete.js";
import type { Use } from "../../java/symbols/findings.js";
import { pointerOf, target } from "../kit/arguments.js";
import { defineTool, type ToolArguments } from "../kit/define.js";
import { pageText, tally } from "../kit/pages.js";
import { fileText, useData, useText } from "../kit/shapes.js";
import { change, changeShape, changing } from "./change.js";
import type { ChangeTool } from "./define.js";

const tool = defineTool({
  name: "java_safe_delete",
  description: "Delete a type, method or field with its Javadoc and imports, or list the uses that block it.",
  needs: "draft",
  input: { ...target, ...changing },
  output: changeShape,
  run: (args, draft) => {
    const blocked = (label: string, uses: Use[]): void => {
      const heading = `${label} still has ${tally(uses, "use")}`;
      if (args.force) return draft.warn("check_behaviour", `${heading}.`);
      const layout = { heading: `${heading}, so it was not deleted.`, group: fileText, line: useText };
      const details = { uses: uses.slice(0, limits.pageItems).map(useData) };
      throw new Failure("would_break_build", pageText(uses, args, layout), details);
    };
    return change(draft, args, (rewrite) => deleteUnused(rewrite, pointerOf(args), blocked));
  },
});

/**
 * In a batch, uses do not block a deletion, since later steps may delete them too. Those that stay show as a compile
 * error or a hazard.
 */
export const safeDelete: ChangeTool = {
  ...tool,
  step: (args: ToolArguments<typeof target>) => (rewrite) => deleteUnused(rewrite, pointerOf(args), () => undefined),
};
