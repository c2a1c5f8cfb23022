import * as z from "zod";
import { changeSignature as changeTo } from "../../java/refactor/operations/signature.js";
import { pointerOf, target, text } from "../kit/arguments.js";
import { defineChange } from "./define.js";

const parameter = z.strictObject({
  name: text,
  type: text.optional(),
  oldName: text.optional().describe("To rename"),
  defaultValue: text.optional().describe("What callers pass for a new one"),
});

export const changeSignature = defineChange({
  name: "java_change_signature",
  description:
    "Add, remove, reorder, rename or retype a method's or constructor's parameters, or change its return type or visibility, with every caller and override.",
  input: {
    ...target,
    parameters: z.array(parameter).optional().describe("The whole new list, in order; a kept one needs only name"),
    returnType: text.optional(),
    visibility: z.enum(["public", "protected", "package", "private"]).optional(),
  },
  step: (args) => (rewrite) => changeTo(rewrite, pointerOf(args), args),
});
