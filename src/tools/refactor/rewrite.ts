import * as z from "zod";
import { limits } from "../../base/limits.js";
import { rewriteByRule } from "../../java/refactor/operations/rule/index.js";
import { text } from "../kit/arguments.js";
import { queryOf, searching } from "../kit/search-query.js";
import { defineChange } from "./define.js";

export const rewrite = defineChange({
  name: "java_rewrite",
  description:
    "Replace all code that fits a java_search pattern, fixing imports and parentheses and keeping comments. It may change behaviour.",
  input: {
    ...searching,
    replacement: z.string().max(limits.argumentLength).describe("Like $s.isEmpty(). Qualified types get imported"),
    imports: z.array(text).optional().describe("Full names of the types and static members that it calls by name"),
  },
  step: (args) => (edits) =>
    rewriteByRule(edits, { ...queryOf(edits.draft, args), replacement: args.replacement, imports: args.imports ?? [] }),
});
