import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { View } from "../../workspace/view.js";
import { foundInLibrary, foundOf, type Found } from "../findings.js";
import { targetOf, type Target } from "../locate.js";
import { libraryTypeName, placeOf } from "../lsp.js";
import { refuseObject } from "../navigation.js";
import { outlineOf, type Declared } from "../source.js";
import { typeNode } from "../supertypes.js";
import { lastSegment } from "../symbol-name.js";
import { isType, lineage } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { growTree, type Branch, type Tree } from "./tree.js";

export type TypeDirection = "supertypes" | "subtypes";

/** The type itself, or the one that declares a member. */
export function typeOf({ declared, label }: Target): Declared {
  const declaration = lineage(declared?.declaration).find(isType);
  if (declared && declaration) return { document: declared.document, declaration };
  throw new Failure("invalid_arguments", `${label} is a variable. java_type_definition gives its type.`);
}

export function typeTree(view: View, type: Declared, direction: TypeDirection, depth: number): Promise<Tree> {
  const found = foundOf(targetOf(type));
  return view.cached(`${direction} ${depth} ${type.document.uri} ${found.symbol}`, async () => {
    if (direction === "subtypes") refuseObject(found.symbol);
    const item = (await typeNode(view, type))?.item;
    if (!item)
      throw new Failure("language_server_failed", `jdtls does not know ${found.symbol}; does its file compile?`);
    return growTree(view, { found, expand: () => branches(view, item, direction) }, depth);
  });
}

function extendedIn(text: string): string {
  const names = parseOutline(text).all.flatMap(({ supertypes }) => supertypes.map(lastSegment));
  return ["", ...new Set(names), ""].join("\n");
}

/** Whether any source extends or implements a type of this simple name. */
export function mayHaveSubtypes(view: View, name: string): boolean {
  return view.sources.some((path) => view.perFile(path, extendedIn).includes(`\n${name}\n`));
}

async function branches(view: View, item: TypeHierarchyItem, direction: TypeDirection): Promise<Branch[]> {
  const items = await view.request<TypeHierarchyItem[] | null>(`typeHierarchy/${direction}`, { item });
  const found: Branch[] = [];
  for (const each of items ?? []) {
    const type = await foundOfItem(view, each);
    if (!type || type.symbol === "java.lang.Object") continue;
    // Each search for subtypes builds a whole hierarchy, so those that can find nothing are spared.
    const isLeaf = /\$\d+$/.test(type.symbol) || (!type.library && !mayHaveSubtypes(view, each.name));
    found.push({
      found: type,
      expand: direction === "subtypes" && isLeaf ? undefined : () => branches(view, each, direction),
    });
  }
  return uniqueBy(found, ({ found: { path, symbol } }) => `${path} ${symbol}`);
}

async function foundOfItem(view: View, { uri, kind, selectionRange }: TypeHierarchyItem): Promise<Found | undefined> {
  if (view.pathOf(uri) === undefined) {
    return foundInLibrary(uri, libraryTypeName(uri), kind === 11 ? "interface" : "class", selectionRange);
  }
  const { document, start, end } = await placeOf(view, { uri, range: selectionRange });
  const declaration = outlineOf(document).all.find(
    (type) => isType(type) && start <= type.nameStart && type.nameEnd <= end,
  );
  return declaration && foundOf(targetOf({ document, declaration }));
}
