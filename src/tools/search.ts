import { z } from "zod";
import { searchCode } from "../java/uses/search.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf, tally } from "./kit/pages.js";
import { fileText, useData, useShape, useText } from "./kit/shapes.js";

export const search = defineTool({
  name: "java_search",
  description:
    'Find code by its shape and types, such as $s.equals("") where $s is a String. $x is one expression, $xs... any number of arguments.',
  effect: "read",
  input: {
    pattern: text.describe("A Java expression or statement"),
    where: z.record(z.string(), text).optional().describe('Types of holes: {"$s": "java.lang.String"}'),
    path: text.optional().describe("Only in this file or folder"),
    ...paging,
  },
  output: pageOf(useShape),
  run: async (args, view) => {
    const { pattern, where = {}, path } = args;
    const found = await searchCode(view, { pattern, where, folder: path === undefined ? "" : view.existingPath(path) });
    const heading = `${pattern.replace(/\s+/g, " ")}: ${tally(found, "match", "matches")}`;
    return listAnswer(found, args, { heading, group: fileText, line: useText, item: useData });
  },
});
