import { move as moveSymbol } from "../../java/refactor/operations/move.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { change, changeShape, changing } from "./change.js";

export const move = defineTool({
  name: "java_move",
  description:
    "Move a type to another package (created if need be), or a static member to another type, updating every import and use. Compiled first.",
  effect: "change",
  input: { ...target, to: text.describe("Package, folder or type"), ...changing },
  output: changeShape,
  run: (args, draft) => change(draft, args, (rewrite) => moveSymbol(rewrite, pointerOf(args), args.to)),
});
