import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { count } from "../../base/words.js";
import type { ActionInput } from "../../java/refactor/operations/actions/action.js";
import { listActions, runAction } from "../../java/refactor/operations/actions/index.js";
import type { Extent } from "../../java/refactor/operations/actions/selection.js";
import { ordinal, paging, pointerOf, target, text } from "../kit/arguments.js";
import { defineTool, type ToolArguments } from "../kit/define.js";
import { listAnswer, pageOf } from "../kit/pages.js";
import { change, changeShape, changing } from "./change.js";
import type { ChangeTool } from "./define.js";

const listShape = pageOf(z.object({ action: z.string(), group: z.string() }));

const selecting = {
  ...target,
  code: text.optional().describe("Select this code, on that line or in that symbol"),
  endLine: ordinal.optional(),
  endCharacter: ordinal.optional(),
};

function extentOf(args: ToolArguments<typeof selecting>): Extent {
  const { code, endLine, endCharacter } = args;
  return { ...pointerOf(args), code, endLine: endLine && endLine - 1, endCharacter: endCharacter && endCharacter - 1 };
}

const tool = defineTool({
  name: "java_code_action",
  description:
    "Quick fixes, extract, inline, pull up, push down, encapsulate, convert to a record, generate, clean up. Without action, lists those for a file, line, selection or symbol.",
  needs: "draft",
  input: {
    ...selecting,
    action: text.optional().describe("Like extract_method, extract_class, inline"),
    newName: text.optional().describe("For what is extracted"),
    members: z.array(text).optional().describe("Fields, methods or parameters to work on"),
    to: text.optional().describe("For pull_up and move_method"),
    keepDeclaration: z.boolean().optional().describe("For inline"),
    ...changing,
    limit: paging.limit,
  },
  output: changeShape.extend(listShape.shape).partial(),
  run: async (args, draft) => {
    const [{ action }, extent] = [args, extentOf(args)];
    if (action !== undefined) return change(draft, args, (rewrite) => runAction(rewrite, extent, action, args));
    if (args.apply)
      throw new Failure("invalid_arguments", "action: required with apply. Call without both to list them.");
    const { where, actions } = await listActions(draft, extent);
    return listAnswer(actions, args, {
      heading: `${where}: ${count(actions.length, "action")}. Call again with one as action.`,
      defaultLimit: 200,
      group: ({ group }) => group,
      line: ({ name }) => name,
      item: ({ name, group }) => ({ action: name, group }),
    });
  },
});

export const codeAction: ChangeTool = {
  ...tool,
  step: (args: ToolArguments<typeof selecting> & ActionInput & { action?: string }) => {
    const { action } = args;
    if (action === undefined) throw new Failure("invalid_arguments", "action: required in a batch.");
    return (rewrite) => runAction(rewrite, extentOf(args), action, args);
  },
};
