import type { TypeHierarchyItem } from "vscode-languageserver-protocol";
import type { Resolver } from "../../session/resolver.js";
import { isType, lineage } from "../syntax/declaration.js";
import { at, narrowToName, spanOf } from "./lsp.js";
import { symbolOf } from "./naming.js";
import { namedWithin, nameSpan, type Declared } from "./source.js";

/** A type in jdtls's hierarchy. The item leads on to its relatives. */
export interface TypeNode extends Declared {
  item: TypeHierarchyItem;
}

export async function typeNode(view: Resolver, type: Declared): Promise<TypeNode | undefined> {
  // jdtls has no item at the body of an enum constant, so its enum stands in as the supertype that it is written with.
  const { parent, nameStart } = type.declaration;
  const isConstant = parent?.kind === "enumConstant" && parent.nameStart === nameStart;
  const named = isConstant ? { document: type.document, declaration: parent.parent! } : type;
  const items = await view.request("typeItem", at(nameSpan(named)));
  return items?.[0] && { ...type, item: items[0] };
}

export type TypeDirection = "supertypes" | "subtypes";

/** The item's range may be that of a member, as it is that of `Base`'s constructor at `new Base() {}`. */
async function nodeOf(view: Resolver, item: TypeHierarchyItem): Promise<TypeNode | undefined> {
  const place = narrowToName(await spanOf(view, { uri: item.uri, range: item.selectionRange }));
  const named = namedWithin(place);
  const declaration = named.find(isType) ?? lineage(named[0]).find(isType);
  return declaration && { document: place.document, declaration, item };
}

/** The direct supertypes. */
export async function parentsOf(view: Resolver, node: TypeNode): Promise<TypeNode[]> {
  // An anonymous class is written with its supertype's name, so its item may be that supertype's.
  const written = node.declaration.name === "" ? await nodeOf(view, node.item) : undefined;
  if (written && written.declaration.name !== "") return [written];
  const found: TypeNode[] = [];
  for (const item of (await view.request("supertypes", { item: node.item })) ?? []) {
    const parent = await nodeOf(view, item);
    if (parent) found.push(parent);
  }
  return found;
}

/** Every supertype, superclasses first and nearer ones before farther ones. */
export async function allSupertypes(view: Resolver, type: Declared): Promise<Declared[]> {
  const start = await typeNode(view, type);
  const nodes = new Map(start ? [[symbolOf(type), start]] : []);
  for (const node of nodes.values()) {
    for (const parent of await parentsOf(view, node)) {
      if (!nodes.has(symbolOf(parent))) nodes.set(symbolOf(parent), parent);
    }
  }
  const rank = ({ declaration }: Declared): number => Number(declaration.kind === "interface");
  return [...nodes.values()].slice(1).sort((a, b) => rank(a) - rank(b));
}
