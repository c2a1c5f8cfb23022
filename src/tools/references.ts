import { z } from "zod";
import { count } from "../base/words.js";
import { compareSpots, useOf, type Use } from "../java/findings.js";
import { locate } from "../java/locate.js";
import { findReferences } from "../java/references.js";
import { paging, pointerOf, target, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { listAnswer, pageOf, tally } from "./kit/pages.js";
import { fileText, useData, useShape, useText } from "./kit/shapes.js";

export const references = defineTool({
  name: "java_references",
  description:
    "Find who calls or uses a type, method, field or variable, each with its caller and line of code. Exact for overloads and same-named methods, unlike text search.",
  effect: "read",
  input: {
    ...target,
    includeDeclaration: z.boolean().optional(),
    scope: z.enum(["all", "main", "test"]).optional(),
    path: text.optional().describe("Only in this file or folder"),
    ...paging,
  },
  output: pageOf(useShape).extend({ symbol: z.string() }),
  run: async (args, view) => {
    const { scope = "all" } = args;
    const folder = args.path === undefined ? "" : view.existingPath(args.path);
    const located = await locate(view, pointerOf(args));
    const found = await findReferences(view, located);
    const isWanted = ({ path }: Use): boolean =>
      (folder === "" || `${path}/`.startsWith(`${folder}/`)) &&
      (scope === "all" || view.project.isTest(path) === (scope === "test"));
    const all = args.includeDeclaration ? [useOf(located.place), ...found.uses].sort(compareSpots) : found.uses;
    const uses = all.filter(isWanted);
    const left = all.length - uses.length;
    const docLinks = found.docLinks.filter(isWanted).length;
    return listAnswer(uses, args, {
      heading: `${located.label}: ${tally(uses, "use")}${left > 0 ? ` (${left} more outside the filter)` : ""}`,
      group: fileText,
      line: useText,
      notes: docLinks > 0 ? [`Not listed: ${count(docLinks, "Javadoc link")}.`] : [],
      item: useData,
      extra: { symbol: located.label },
    });
  },
});
