import { posix } from "node:path";
import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import { count, some } from "../../base/words.js";
import type { HierarchyTree, TreeNode } from "../../java/hierarchy/tree.js";
import type { SymbolSummary } from "../../java/symbols/findings.js";
import type { Paging } from "./arguments.js";
import type { Answer } from "./define.js";
import { flowchart } from "./mermaid.js";
import { listAnswer, pageOf } from "./pages.js";
import { declarationData, declarationShape, lineNumber, locatedData, locatedShape, withoutPackage } from "./shapes.js";

export const treeShape = pageOf(
  declarationShape.extend({
    direction: z.string(),
    depth: z.number(),
    parent: z.string(),
    calls: z.array(locatedShape).optional(),
    note: z.string().optional(),
    endpoints: z.array(z.string()).optional(),
    mark: z.enum(["cycle", "repeated", "cut"]).optional(),
  }),
).extend({
  symbol: z.string(),
  truncated: z.boolean(),
  endpoints: z.array(z.string()).optional(),
  diagram: z.string().optional(),
});

export type Direction = "callers" | "callees" | "supertypes" | "subtypes";

type Row = TreeNode & { direction: Direction; endpoints: string[] | undefined };

function endpointsText(endpoints: string[] | undefined): string {
  return endpoints ? ` [${some(endpoints, 3)}]` : "";
}

const markText = { cycle: " (cycle)", repeated: " (repeated)", cut: " …" };

/**
 * A file's path is printed the first time that it appears on the page. When the file appears again later, only its name
 * is.
 */
function rowText({ found, calls, note, mark, depth, direction, endpoints }: Row, printed: string[]): string {
  const lines = some([...new Set(calls?.map(lineNumber))].map(String), 12);
  const path =
    printed.at(-1) === found.path ? "" : printed.includes(found.path) ? posix.basename(found.path) : found.path;
  if (found.library === undefined) printed.push(found.path);
  const place = found.library === undefined ? ` ${path}:${direction === "callers" ? lines : lineNumber(found)}` : "";
  const from = direction === "callees" && lines ? ` from line ${lines}` : "";
  const tail = `${endpointsText(endpoints)}${note ? ` (${note})` : ""}${mark ? markText[mark] : ""}`;
  return `${"  ".repeat(depth)}${withoutPackage(found)}${place}${from}${tail}`;
}

/** Takes the calls of accessors and of the JDK out of a tree of callees, and names them in a line each. */
function withoutTrivia(rows: Row[]): [Row[], string[]] {
  const kindOf = ({ direction, isAccessor, found: { library } }: Row): string | undefined => {
    if (direction !== "callees") return undefined;
    return isAccessor
      ? "accessors"
      : /^((java|jdk)\.[a-z.]+(?<!\.jar)|rt\.jar)$/.test(library ?? "")
        ? "JDK"
        : undefined;
  };
  const lines = [...groupBy(rows, kindOf)].flatMap(([kind, group]) => {
    const names = new Set(group.map(({ found }) => withoutPackage(found).replace(/^(\p{Ll}\w*\.)+|\(.*/gu, "")));
    return kind
      ? `Folded, ${count(group.length, "call")} of ${kind === "JDK" ? "the JDK" : kind}: ${some([...names], 8)}`
      : [];
  });
  return [rows.filter((row) => !kindOf(row)), lines.length > 0 ? [...lines, "Give limit to list those too."] : []];
}

function diagramOf(root: SymbolSummary, rows: Row[]): string {
  const edges = rows.map(({ found, parent, direction }): [string, string] =>
    direction === "callers" || direction === "subtypes"
      ? [found.symbol, parent!.symbol]
      : [parent!.symbol, found.symbol],
  );
  return flowchart(rows[0]?.direction.endsWith("types") ? "BT" : "LR", [root.symbol], edges);
}

/** One or two trees from one root, as a paged list of their nodes or as a diagram. */
export function treeAnswer(
  root: SymbolSummary,
  trees: [Direction, HierarchyTree][],
  args: Paging & { diagram?: boolean | undefined; to?: string | undefined; depth?: number | undefined },
  endpointsAt: (found: SymbolSummary) => string[] | undefined = () => undefined,
): Answer<z.input<typeof treeShape>> {
  const rows = trees.flatMap(([direction, { nodes }]) =>
    nodes.map((node): Row => ({ ...node, direction, endpoints: endpointsAt(node.found) })),
  );
  const truncated = trees.some(([, tree]) => tree.truncated);
  const counts = trees.map(([direction, { nodes }]) => {
    const [direct, all] = [nodes.filter(({ depth }) => depth === 1), new Set(nodes.map(({ found }) => found.symbol))];
    return `${count(direct.length, direction.slice(0, -1))}${all.size > direct.length ? ` (${all.size} with indirect ones)` : ""}`;
  });
  const heading = `${root.symbol}${endpointsText(endpointsAt(root))}: ${counts.join(", ")}${args.to ? ` on the way to ${args.to}` : ""}`;
  const limit = ` The tree stopped at the limit of ${limits.treeSearches} searches or ${limits.treeNodes} nodes.`;
  const [inText, folded] = args.to || args.limit ? [rows, []] : withoutTrivia(rows);
  // Whoever asks for one level knows that nothing was followed further.
  const shownMark = ({ mark }: Row): Row["mark"] =>
    mark === "cut" && args.depth === 1 && !truncated ? undefined : mark;
  const cuts = inText.filter((row) => shownMark(row) === "cut").length;
  const notes = [
    ...(args.diagram ? [] : folded),
    ...(args.to && truncated ? ["There may be more paths, beyond the depth or the limit of searches."] : []),
    ...(!args.to && cuts > 0
      ? [`${args.diagram ? `${cuts} were` : "… marks what was"} not followed further.${truncated ? limit : ""}`]
      : []),
  ];
  const diagram = args.diagram ? diagramOf(root, rows) : undefined;
  const printed: string[] = [];
  const list = listAnswer(rows, args, {
    heading,
    inText,
    group: trees.length > 1 ? ({ direction }) => direction : undefined,
    line: (row) => rowText({ ...row, mark: shownMark(row) }, printed).slice(trees.length > 1 ? 2 : 0),
    notes,
    item: ({ found, direction, depth, parent, calls, note, mark, endpoints }) => ({
      ...declarationData(found),
      direction,
      depth,
      parent: parent!.symbol,
      calls: calls?.map(locatedData),
      note,
      endpoints,
      mark,
    }),
    extra: { symbol: root.symbol, truncated, diagram, endpoints: endpointsAt(root) },
  });
  return diagram ? { ...list, text: () => [heading, "```mermaid", diagram, "```", ...notes].join("\n") } : list;
}
