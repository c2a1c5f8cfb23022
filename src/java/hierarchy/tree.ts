import { groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import type { Binder } from "../../session/resolver.js";
import { compareRanges, type FileRange, type SymbolSummary } from "../symbols/findings.js";

/** An edge of the tree, with the symbol that it leads to. */
export interface Branch {
  found: SymbolSummary;
  /** In a call hierarchy, the call sites of this edge. */
  calls?: FileRange[];
  /** How it relates to its parent, where that is not the tree's usual way. */
  note?: string;
  /** A getter or setter that does no more than that. */
  isAccessor?: boolean;
  /** Finds the children. Undefined for a leaf. */
  expand?: () => Promise<Branch[]>;
}

export interface TreeNode extends Omit<Branch, "expand"> {
  depth: number;
  parent: SymbolSummary | undefined;
  /**
   * Why it has no children here: it is one of its own ancestors, it is expanded elsewhere in the tree, or the depth or
   * the work limit was reached.
   */
  mark?: "cycle" | "repeated" | "cut";
}

export interface HierarchyTree {
  /** Each node before its children, without the root. */
  nodes: TreeNode[];
  /** Whether a limit other than the depth cut it. In a search for paths, the depth counts too. */
  truncated: boolean;
}

interface Growing extends Branch {
  ancestors: SymbolSummary[];
  children: Growing[];
  mark?: TreeNode["mark"];
}

/** Tells the symbols at which paths end. */
export type Goal = (found: SymbolSummary) => boolean;

function keyOf({ path, symbol }: SymbolSummary): string {
  return `${path} ${symbol}`;
}

/** Breadth first, so that each symbol is expanded once, where it is nearest to the root. */
export async function growTree(view: Binder, root: Branch, depth: number, isGoal?: Goal): Promise<HierarchyTree> {
  const top: Growing = { ...root, ancestors: [], children: [] };
  const queue = [top];
  const expanded = new Set<string>();
  let truncated = false;
  for (const node of queue) {
    if (!node.expand || (node !== top && isGoal?.(node.found))) continue;
    const key = keyOf(node.found);
    const isSpent = expanded.size >= limits.treeSearches || queue.length > limits.treeNodes;
    if (node.ancestors.some((found) => keyOf(found) === key)) node.mark = "cycle";
    else if (expanded.has(key)) node.mark = "repeated";
    else if (node.ancestors.length >= depth) node.mark = "cut";
    else if (isSpent) [node.mark, truncated] = ["cut", true];
    else {
      view.call.progress(`following ${node.found.symbol}`);
      expanded.add(key);
      const branches = (await node.expand()).sort((a, b) => compareRanges(a.found, b.found));
      node.children = branches.map((branch) => ({
        ...branch,
        ancestors: [node.found, ...node.ancestors],
        children: [],
      }));
      for (const child of node.children) queue.push(child);
    }
  }
  const flatten = ({ found, calls, note, isAccessor, mark, ancestors, children }: Growing): TreeNode[] => [
    { found, calls, note, isAccessor, mark, depth: ancestors.length, parent: ancestors[0] },
    ...children.flatMap(flatten),
  ];
  const nodes = top.children.flatMap(flatten);
  if (!isGoal) return { nodes, truncated };
  return { nodes: leadingTo(nodes, isGoal), truncated: nodes.some(({ mark }) => mark === "cut") };
}

/** The nodes from which a goal is reached, also through a node that is expanded elsewhere in the tree. */
function leadingTo(nodes: TreeNode[], isGoal: Goal): TreeNode[] {
  const leading = new Set(nodes.flatMap(({ found }) => (isGoal(found) ? keyOf(found) : [])));
  const byKey = groupBy(nodes, ({ found }) => keyOf(found));
  for (const key of leading) for (const { parent } of byKey.get(key) ?? []) leading.add(keyOf(parent!));
  return nodes.filter(({ found }) => leading.has(keyOf(found)));
}
