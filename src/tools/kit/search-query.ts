import * as z from "zod";
import type { Query } from "../../java/uses/search.js";
import type { Sources } from "../../session/sources.js";
import { text } from "./arguments.js";
import type { ToolArguments } from "./define.js";

export const searching = {
  pattern: text.describe("A Java expression or statement"),
  where: z.record(z.string(), text).optional().describe('Types of holes: {"$s": "java.lang.String"}'),
  path: text.optional().describe("Only in this file or folder"),
};

export function queryOf(view: Sources, { pattern, where = {}, path }: ToolArguments<typeof searching>): Query {
  return { pattern, where, folder: path === undefined ? "" : view.existingPath(path) };
}
