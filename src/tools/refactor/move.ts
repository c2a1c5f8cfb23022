import { move as moveSymbol } from "../../java/refactor/operations/move.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineChange } from "./define.js";

export const move = defineChange({
  name: "java_move",
  description:
    "Move a type to another package (created if need be), or a static member to another type, updating every import and use.",
  input: { ...target, to: text.describe("Package, folder or type") },
  step: (args) => (rewrite) => moveSymbol(rewrite, pointerOf(args), args.to),
});
