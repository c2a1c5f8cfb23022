import * as z from "zod";
import { limits } from "../base/limits.js";
import { endpointFinder, endpointText } from "../java/application/endpoints.js";
import { callTree, type CallDirection } from "../java/hierarchy/calls.js";
import type { HierarchyTree } from "../java/hierarchy/tree.js";
import { typeOf, typeTree } from "../java/hierarchy/types.js";
import { summaryOf } from "../java/symbols/findings.js";
import { locate, targetOf } from "../java/symbols/locate.js";
import { isCallable } from "../java/syntax/declaration.js";
import { findReferences } from "../java/uses/references.js";
import { unresolvedUses } from "../java/uses/unresolved.js";
import { paging, pointerOf, target, text } from "./kit/arguments.js";
import { defineTool } from "./kit/define.js";
import { tally } from "./kit/pages.js";
import { treeAnswer, treeShape, type Direction } from "./kit/tree-answer.js";

const depth = z.int().min(1).max(limits.depth).optional();
const diagram = z.boolean().optional().describe("Answer in Mermaid");

export const callHierarchy = defineTool({
  name: "java_call_hierarchy",
  description:
    "Trace who calls a method, and who calls them (or what it calls), through lambdas, method references and interfaces.",
  needs: "bindings",
  input: {
    ...target,
    direction: z.enum(["callers", "callees", "incoming", "outgoing"]).optional().describe("Default callers"),
    to: text.optional().describe("Only the paths that reach this symbol"),
    depth: depth.describe("Default 2"),
    diagram,
    ...paging,
  },
  output: treeShape,
  run: async (args, view) => {
    const located = await locate(view, pointerOf(args));
    const to = args.to === undefined ? undefined : await locate(view, { symbol: args.to });
    const follow = (way: CallDirection): Promise<HierarchyTree> =>
      callTree(view, located, way, args.depth ?? (to ? limits.depth : 2), to);
    const asked =
      args.direction && (args.direction === "callees" || args.direction === "outgoing" ? "callees" : "callers");
    // Without a direction, paths lead from the symbol down to `to`, unless there are only paths the other way.
    const goesDown = async (): Promise<boolean> =>
      located.declared !== undefined &&
      isCallable(located.declared.declaration) &&
      ((await follow("callees")).nodes.length > 0 || (await follow("callers")).nodes.length === 0);
    const direction = asked ?? (to && (await goesDown()) ? "callees" : "callers");
    const tree = await follow(direction);
    if (direction === "callers") {
      const broken = await unresolvedUses(view, located, await findReferences(view, located));
      if (broken.length)
        view.warn(
          "code_has_errors",
          `Left out: ${tally(broken, "call")} that do not compile. java_references lists them.`,
        );
    }
    const endpointsAt = await endpointFinder(view);
    return treeAnswer(summaryOf(located), [[direction, tree]], { ...args, to: to?.label }, (found) => {
      const texts = endpointsAt(found).map(endpointText);
      return texts.length > 0 ? [...new Set(texts)] : undefined;
    });
  },
});

export const typeHierarchy = defineTool({
  name: "java_type_hierarchy",
  description: "Show what a type extends and implements, and what extends it, as trees.",
  needs: "bindings",
  input: {
    ...target,
    direction: z.enum(["both", "supertypes", "subtypes"]).optional(),
    depth: depth.describe("Default 5"),
    diagram,
    ...paging,
  },
  output: treeShape,
  run: async (args, view) => {
    const { direction: wanted = "both" } = args;
    const type = typeOf(await locate(view, pointerOf(args)));
    const trees: [Direction, HierarchyTree][] = [];
    for (const direction of wanted === "both" ? (["supertypes", "subtypes"] as const) : [wanted]) {
      trees.push([direction, await typeTree(view, type, direction, args.depth ?? 5)]);
    }
    return treeAnswer(summaryOf(targetOf(type)), trees, args);
  },
});
