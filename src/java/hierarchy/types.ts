import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { Resolver } from "../../workspace/resolver.js";
import type { Sources } from "../../workspace/sources.js";
import { declaredIn } from "../symbols/declared-names.js";
import { summaryInLibrary, summaryOf, type SymbolSummary } from "../symbols/findings.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { libraryTypeName, spanOf } from "../symbols/lsp.js";
import { symbolOf } from "../symbols/naming.js";
import { refuseObject } from "../uses/implementations.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { parentsOf, related, typeNode, type TypeDirection, type TypeNode } from "./supertypes.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, lineage } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { growTree, type Branch, type Tree } from "./tree.js";

/** The type itself, or the one that declares a member. */
export function typeOf({ declared, label }: Target): Declared {
  const declaration = lineage(declared?.declaration).find(isType);
  if (declared && declaration) return { document: declared.document, declaration };
  throw new Failure("invalid_arguments", `${label} is a variable. java_type_definition gives its type.`);
}

export function typeTree(view: Resolver, type: Declared, direction: TypeDirection, depth: number): Promise<Tree> {
  const found = summaryOf(targetOf(type));
  return view.cached(`${direction} ${depth} ${type.document.uri} ${found.symbol}`, async () => {
    if (direction === "subtypes") refuseObject(found.symbol);
    const node = await typeNode(view, type);
    if (!node)
      throw new Failure("language_server_failed", `jdtls does not know ${found.symbol}; does its file compile?`);
    const expand = (): Promise<Branch[]> =>
      type.declaration.name === "" ? anonymousBranches(view, node, direction) : branches(view, node.item, direction);
    return growTree(view, { found, expand }, depth);
  });
}

async function anonymousBranches(view: Resolver, node: TypeNode, direction: TypeDirection): Promise<Branch[]> {
  if (direction === "subtypes") return [];
  return (await parentsOf(view, node))
    .map((parent) => ({ found: summaryOf(targetOf(parent)), expand: () => branches(view, parent.item, direction) }))
    .filter(({ found }) => found.symbol !== "java.lang.Object");
}

function extendedIn(text: string): string {
  const names = parseOutline(text).all.flatMap(({ supertypes }) => supertypes.map(lastSegment));
  return ["", ...new Set(names), ""].join("\n");
}

function extendsIn(view: Sources, path: string, name: string): boolean {
  return view.perFile(path, extendedIn).includes(`\n${name}\n`);
}

/** Whether any source extends or implements a type of this simple name. */
export function mayHaveSubtypes(view: Sources, name: string): boolean {
  return view.sources.some((path) => extendsIn(view, path, name));
}

/** The source types that extend or implement a type of this simple name. */
function typesExtending(view: Sources, name: string): Declared[] {
  return view.sources
    .filter((path) => extendsIn(view, path, name))
    .flatMap((path) => declaredIn(view, path))
    .filter(({ declaration }) => declaration.supertypes.map(lastSegment).includes(name));
}

/** A type's relative, with the item that leads on from it. An anonymous class may lack one. */
interface Relative {
  found: SymbolSummary;
  item: TypeHierarchyItem | undefined;
}

/**
 * jdtls answers with no subtypes at all when it trips over one of them. So each source type that names this one as a
 * supertype, and that jdtls did not list, is asked for its supertypes.
 */
async function missedSubtypes(view: Resolver, item: TypeHierarchyItem, listed: Relative[]): Promise<Relative[]> {
  const known = new Set(listed.map(({ found }) => keyOf(found)));
  const parent = (await summaryOfItem(view, item))?.symbol;
  const missed: Relative[] = [];
  for (const type of typesExtending(view, simpleNameOf(item))) {
    const found = summaryOf(targetOf(type));
    if (known.has(keyOf(found))) continue;
    const node = await typeNode(view, type);
    const parents = node ? await parentsOf(view, node) : [];
    if (parents.some((each) => symbolOf(each) === parent))
      missed.push({ found, item: type.declaration.name === "" ? undefined : node?.item });
  }
  return missed;
}

/** jdtls calls a nested type `Outer$Inner`. */
function simpleNameOf({ name }: TypeHierarchyItem): string {
  return name.replace(/.*\$(?=\D)/, "");
}

function keyOf({ path, symbol }: SymbolSummary): string {
  return `${path} ${symbol}`;
}

async function branches(view: Resolver, item: TypeHierarchyItem, direction: TypeDirection): Promise<Branch[]> {
  const relatives: Relative[] = [];
  for (const each of await related(view, item, direction)) {
    const found = await summaryOfItem(view, each);
    if (found && found.symbol !== "java.lang.Object") relatives.push({ found, item: each });
  }
  if (direction === "subtypes") relatives.push(...(await missedSubtypes(view, item, relatives)));
  return uniqueBy(relatives, ({ found }) => keyOf(found)).map(({ found, item: next }) => {
    // Each search for subtypes builds a whole hierarchy, so those that can find nothing are spared.
    const isLeaf =
      !next ||
      (direction === "subtypes" &&
        (/\$\d+$/.test(found.symbol) || (!found.library && !mayHaveSubtypes(view, simpleNameOf(next)))));
    return { found, expand: isLeaf ? undefined : () => branches(view, next, direction) };
  });
}

async function summaryOfItem(
  view: Resolver,
  { uri, kind, selectionRange }: TypeHierarchyItem,
): Promise<SymbolSummary | undefined> {
  if (view.pathOf(uri) === undefined) {
    return summaryInLibrary(uri, libraryTypeName(uri), kind === 11 ? "interface" : "class", selectionRange);
  }
  const { document, start, end } = await spanOf(view, { uri, range: selectionRange });
  const declaration = outlineOf(document).all.find(
    (type) => isType(type) && start <= type.nameStart && type.nameEnd <= end,
  );
  return declaration && summaryOf(targetOf({ document, declaration }));
}
