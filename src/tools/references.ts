import { z } from "zod";
import { count } from "../base/words.js";
import { compareSpots, useOf, type Use } from "../java/findings.js";
import { locate } from "../java/locate.js";
import { findReferences } from "../java/references.js";
import { unresolvedUses } from "../java/unresolved.js";
import { paging, pointerOf, target, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { page, pageOf, pageText, tally } from "./kit/pages.js";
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
  output: pageOf(useShape).extend({
    symbol: z.string(),
    coverage: z.string(),
    unresolved: z.array(useShape).optional(),
    totalUnresolved: z.number().optional(),
  }),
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
    const unresolved = (await unresolvedUses(view, located, found.uses))?.filter(isWanted);
    const coverage = coverageOf(found.docLinks.filter(isWanted).length, unresolved !== undefined);
    const filtered = all.length > uses.length ? ` (${all.length - uses.length} more outside the filter)` : "";
    const indirect = uses.filter(({ via }) => via).length;
    const broken = new Set(unresolved);
    const suspects = broken.size > 0 ? `, and ${broken.size} of that name in code that does not compile` : "";
    return {
      data: () => {
        const [exact, others] = [page(uses, args), page([...broken], args)];
        const { hasMore, nextOffset } = others.hasMore ? others : exact;
        const apart = unresolved && { unresolved: others.items.map(useData), totalUnresolved: broken.size };
        const items = exact.items.map(useData);
        return { symbol: located.label, ...exact, items, hasMore, nextOffset, ...apart, coverage };
      },
      text: () =>
        pageText([...uses, ...broken], args, {
          heading: `${located.label}: ${tally(uses, "use")}${indirect > 0 ? `, ${indirect} of them via a related type's method` : ""}${filtered}${suspects}`,
          group: (use) => `${broken.has(use) ? "Unresolved in " : ""}${fileText(use)}`,
          line: useText,
          notes: [coverage],
        }),
    };
  },
});

function coverageOf(docLinks: number, coversBrokenCode: boolean): string {
  const gaps = [
    "reflection",
    "strings",
    ...(docLinks > 0 ? [count(docLinks, "Javadoc link")] : []),
    ...(coversBrokenCode ? [] : ["calls that do not compile (until the first compile ends)"]),
  ];
  return `Covers the workspace's Java code; not ${gaps.join(", ")}.`;
}
