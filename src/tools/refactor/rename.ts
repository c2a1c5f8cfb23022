import { rename as renameSymbol } from "../../java/refactor/operations/rename.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { change, changeShape, changing } from "./change.js";

export const rename = defineTool({
  name: "java_rename",
  description:
    "Rename a variable, field, method (with overrides), type (with its file) or package everywhere. Compiled first: a clash is refused. Lists leftover mentions in strings and resources.",
  effect: "change",
  input: { ...target, newName: text, ...changing },
  output: changeShape,
  run: (args, draft) => change(draft, args, (rewrite) => renameSymbol(rewrite, pointerOf(args), args.newName)),
});
