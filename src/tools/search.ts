import { z } from "zod";
import { searchCode, type Query } from "../java/uses/search.js";
import type { Sources } from "../workspace/sources.js";
import { paging, text } from "./kit/arguments.js";
import { defineTool, type Arguments } from "./kit/define.js";
import { listAnswer, pageOf, tally } from "./kit/pages.js";
import { fileText, useData, useShape, useText } from "./kit/shapes.js";

export const searching = {
  pattern: text.describe("A Java expression or statement"),
  where: z.record(z.string(), text).optional().describe('Types of holes: {"$s": "java.lang.String"}'),
  path: text.optional().describe("Only in this file or folder"),
};

export function queryOf(view: Sources, { pattern, where = {}, path }: Arguments<typeof searching>): Query {
  return { pattern, where, folder: path === undefined ? "" : view.existingPath(path) };
}

export const search = defineTool({
  name: "java_search",
  description:
    'Find code by its shape and types, such as $s.equals("") where $s is a String. $x is one expression, $xs... any number of arguments.',
  effect: "read",
  input: { ...searching, ...paging },
  output: pageOf(useShape),
  run: async (args, view) => {
    const found = await searchCode(view, queryOf(view, args));
    const heading = `${args.pattern.replace(/\s+/g, " ")}: ${tally(found, "match", "matches")}`;
    return listAnswer(found, args, { heading, group: fileText, line: useText, item: useData });
  },
});
