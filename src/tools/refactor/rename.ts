import * as z from "zod";
import { rename as renameSymbol } from "../../java/refactor/operations/rename.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineChange } from "./define.js";

export const rename = defineChange({
  name: "java_rename",
  description:
    "Rename a variable, field, method (with overrides), type (with its file) or package everywhere. Lists mentions left in strings and resources.",
  input: {
    ...target,
    newName: text,
    keepNames: z.boolean().optional().describe("Keep its column or JSON name"),
  },
  step: (args) => (rewrite) => renameSymbol(rewrite, pointerOf(args), args.newName, args.keepNames),
});
