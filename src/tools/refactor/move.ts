import * as z from "zod";
import { move as moveSymbol } from "../../java/refactor/operations/move.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineChange } from "./define.js";

export const move = defineChange({
  name: "java_move",
  description:
    "Move a type to another package or static members to another type, created if need be. Updates all uses.",
  input: {
    ...target,
    to: text.describe("Package, folder or type"),
    members: z.array(text).optional().describe("Of the target, to move together"),
  },
  step: (args) => (rewrite) => moveSymbol(rewrite, pointerOf(args), args.to, args.members),
});
