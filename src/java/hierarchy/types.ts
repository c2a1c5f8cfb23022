import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { Binding } from "../../jdtls/facts.js";
import { withIndex, type Binder, type Resolver } from "../../session/resolver.js";
import { bindFiles, declaredOf, type Relevance } from "../symbols/bindings.js";
import { compareRanges, summaryInLibrary, summaryOf, type SymbolSummary } from "../symbols/findings.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { lookUp } from "../symbols/lookup.js";
import { libraryTypeName, otherTypeAt, spanOf } from "../symbols/lsp.js";
import { binaryNameOf, Classes, isInOtherLanguage } from "../symbols/other-code.js";
import { declaredAt, namedWithin, type Declared } from "../symbols/source.js";
import { parentsOf, typeNode, type TypeDirection, type TypeNode } from "../symbols/supertypes.js";
import { isType, lineage } from "../syntax/declaration.js";
import { directSubtypes, mayHaveSubtypes, refuseObject } from "../uses/implementations.js";
import { growTree, type Branch, type HierarchyTree } from "./tree.js";

/** The type itself, or the one that declares a member. */
export function typeOf({ declared, label }: Target): Declared {
  const declaration = lineage(declared?.declaration).find(isType);
  if (declared && declaration) return { document: declared.document, declaration };
  throw new Failure("invalid_arguments", `${label} is a variable. java_type_definition gives its type.`);
}

export function typeTree(
  view: Binder,
  type: Declared,
  direction: TypeDirection,
  depth: number,
): Promise<HierarchyTree> {
  const found = summaryOf(targetOf(type));
  return view.cached(`${direction} ${depth} ${type.document.uri} ${found.symbol}`, async () => {
    if (direction === "subtypes") refuseObject(found.symbol);
    return growTree(view, branchOf(view, type, direction), depth);
  });
}

function branchOf(view: Binder, type: Declared, direction: TypeDirection): Branch & Required<Pick<Branch, "expand">> {
  const found = summaryOf(targetOf(type));
  const isBound = direction === "subtypes";
  const expand = async (): Promise<Branch[]> => {
    if (!isBound && isInOtherLanguage(type))
      return (await supertypesOfOther(view, type)).map((each) => branchOf(view, each, direction));
    const own = isBound ? await subtypeBranches(view, type) : [];
    if (isBound && type.document.library === undefined) return own;
    const above = isBound ? undefined : await supertypeBranches(view, type);
    if (above) return above;
    const resolver = withIndex(view);
    const node = await typeNode(resolver, type);
    if (!node)
      throw new Failure("language_server_failed", `jdtls does not know ${found.symbol}; does its file compile?`);
    const others =
      type.declaration.name === ""
        ? await anonymousBranches(resolver, node, direction)
        : await branches(resolver, node.item, direction);
    return uniqueBy([...own, ...others], (each) => `${each.found.path} ${each.found.symbol}`);
  };
  return { found, expand };
}

/** jdtls knows nothing of a type in another language, but its class file names what it extends. */
async function supertypesOfOther(view: Binder, type: Declared): Promise<Declared[]> {
  const classes = await Classes.of(view);
  const names = classes?.code.classes.get(binaryNameOf(type))?.supertypes ?? [];
  const found: Declared[] = [];
  for (const name of names.filter((each) => each !== "java.lang.Object"))
    found.push(classes!.declared(name) ?? (await lookUp(view, name)));
  return found;
}

/** The supertypes of a named type of the workspace, from bindings. Undefined for any other type, with errors, and beside other languages. */
async function supertypeBranches(view: Binder, { document, declaration }: Declared): Promise<Branch[] | undefined> {
  if (document.library !== undefined || declaration.name === "" || view.otherSources.length > 0) return undefined;
  const holds: Relevance = (_, { start, end }) => start <= declaration.start && declaration.start < end;
  const { facts, errors } = await bindFiles(view, "supertypes", {}, [document.path], holds);
  if (errors.length > 0) return undefined;
  const edges = facts
    .filter(({ start }) => start === declaration.nameStart)
    .map(({ binding, table, supertype }) => ({ below: binding, above: table[supertype]! }));
  const summaries = new Map<Binding, SymbolSummary>();
  for (const above of new Set(edges.map((edge) => edge.above))) {
    const { uri, type, isInterface } = above;
    if (uri !== undefined && view.pathOf(uri) === undefined) {
      summaries.set(above, summaryInLibrary(uri, type!, isInterface ? "interface" : "class"));
      continue;
    }
    const declared = await declaredOf(view, above);
    if (!declared) return undefined;
    summaries.set(above, summaryOf(targetOf(declared)));
  }
  const over = (type: Binding | undefined): Branch[] =>
    [...new Set(edges.filter(({ below }) => below === type).map(({ above }) => above))]
      .filter((above) => above.type !== "java.lang.Object")
      .map((above) => ({ found: summaries.get(above)!, expand: () => Promise.resolve(over(above)) }));
  return over(edges[0]?.below);
}

async function anonymousBranches(view: Resolver, node: TypeNode, direction: TypeDirection): Promise<Branch[]> {
  if (direction === "subtypes") return [];
  return (await parentsOf(view, node))
    .map((parent) => ({ found: summaryOf(targetOf(parent)), expand: () => branches(view, parent.item, direction) }))
    .filter(({ found }) => found.symbol !== "java.lang.Object");
}

/**
 * The subtypes in the workspace come from bindings, since jdtls returns no subtypes at all when it fails on one of
 * them.
 */
async function subtypeBranches(view: Binder, type: Declared): Promise<Branch[]> {
  const mayHave = (name: string): boolean => view.otherSources.length > 0 || mayHaveSubtypes(view, name);
  const found = mayHave(type.declaration.name) ? await directSubtypes(view, type) : [];
  return found.sort(compareRanges).map((subtype) => {
    const document = view.document(subtype.path);
    const start = document.offsetAt(subtype.range.start);
    const declared = declaredAt({ document, start, end: start });
    const mayGoOn = declared && isType(declared.declaration) && mayHave(declared.declaration.name);
    return { found: subtype, expand: mayGoOn ? () => subtypeBranches(view, declared) : undefined };
  });
}

async function branches(view: Resolver, item: TypeHierarchyItem, direction: TypeDirection): Promise<Branch[]> {
  const relatives: Branch[] = [];
  for (const each of (await view.request(direction, { item })) ?? []) {
    const found = await summaryOfItem(view, each);
    if (!found || found.symbol === "java.lang.Object") continue;
    // Each search for subtypes builds a whole hierarchy, so searches that can find nothing are skipped. jdtls calls a
    // nested type `Outer$Inner`.
    const mayGoOn =
      !/\$\d+$/.test(found.symbol) && (found.library || mayHaveSubtypes(view, each.name.replace(/.*\$(?=\D)/, "")));
    relatives.push({
      found,
      expand: direction === "subtypes" && !mayGoOn ? undefined : () => branches(view, each, direction),
    });
  }
  return relatives;
}

async function summaryOfItem(
  view: Resolver,
  { uri, kind, selectionRange }: TypeHierarchyItem,
): Promise<SymbolSummary | undefined> {
  if (view.pathOf(uri) === undefined) {
    const other = await otherTypeAt(view, uri);
    if (other) return summaryOf(targetOf(other));
    return summaryInLibrary(uri, libraryTypeName(uri), kind === 11 ? "interface" : "class", selectionRange);
  }
  const place = await spanOf(view, { uri, range: selectionRange });
  const declaration = namedWithin(place).find(isType);
  return declaration && summaryOf(targetOf({ document: place.document, declaration }));
}
