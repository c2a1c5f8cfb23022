import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import type { View } from "../workspace/view.js";
import { at, narrowToName, placeOf } from "./lsp.js";
import { symbolOf } from "./naming.js";
import { namePlace, outlineOf, type Declared } from "./source.js";
import { isType } from "./syntax/declaration.js";

/** A type in jdtls's hierarchy. The item leads on to its relatives. */
export interface TypeNode extends Declared {
  item: TypeHierarchyItem;
}

export async function typeNode(view: View, type: Declared): Promise<TypeNode | undefined> {
  const items = await view.request<TypeHierarchyItem[] | null>(
    "textDocument/prepareTypeHierarchy",
    at(namePlace(type)),
  );
  return items?.[0] && { ...type, item: items[0] };
}

export type TypeDirection = "supertypes" | "subtypes";

/** The direct supertypes or subtypes. */
export async function related(
  view: View,
  item: TypeHierarchyItem,
  direction: TypeDirection,
): Promise<TypeHierarchyItem[]> {
  return (await view.request<TypeHierarchyItem[] | null>(`typeHierarchy/${direction}`, { item })) ?? [];
}

async function parentsOf(view: View, node: TypeNode): Promise<TypeNode[]> {
  const found: TypeNode[] = [];
  for (const item of await related(view, node.item, "supertypes")) {
    const { document, start, end } = narrowToName(await placeOf(view, { uri: item.uri, range: item.selectionRange }));
    const declaration = outlineOf(document).all.find((each) => {
      return isType(each) && start <= each.nameStart && each.nameEnd <= end;
    });
    if (declaration) found.push({ document, declaration, item });
  }
  return found;
}

/** Every supertype, superclasses first and nearer ones before farther ones. */
export async function allSupertypes(view: View, type: Declared): Promise<Declared[]> {
  const isAnonymous = type.declaration.name === "";
  const start = await typeNode(view, type);
  const nodes = new Map(start ? [[isAnonymous ? "" : symbolOf(type), start]] : []);
  for (const node of nodes.values()) {
    for (const parent of await parentsOf(view, node)) {
      if (!nodes.has(symbolOf(parent))) nodes.set(symbolOf(parent), parent);
    }
  }
  const rank = ({ declaration }: Declared): number => Number(declaration.kind === "interface");
  return [...nodes.values()].slice(1).sort((a, b) => rank(a) - rank(b));
}
