import { groupBy } from "../../../base/collections.js";
import type { Span } from "../../../files/document.js";
import { occurrences, tokensAround, wordPattern } from "../../symbols/identifiers.js";
import { targetOf, type Target } from "../../symbols/locate.js";
import { isMain, isVirtual } from "../../symbols/roles.js";
import { nameSpan, textOf, type Declared } from "../../symbols/source.js";
import { isType, lineage } from "../../syntax/declaration.js";
import { mayHaveSubtypes } from "../../uses/implementations.js";
import { useSpans } from "../../uses/references.js";
import type { Rewrite } from "../engine/rewrite.js";

/** The component, if the target is one or is the accessor that a record declares for one. */
export function componentOf({ declared }: Target): Declared | undefined {
  if (!declared || declared.declaration.parameters?.length) return undefined;
  const { name, parent, kind } = declared.declaration;
  const component = parent?.children.find((each) => each.kind === "recordComponent" && each.name === name);
  return component && (kind === "method" || kind === "recordComponent")
    ? { ...declared, declaration: component }
    : undefined;
}

/** jdtls's own rename fails on a record that declares its canonical constructor. */
export async function renameComponent(rewrite: Rewrite, component: Declared, newName: string): Promise<void> {
  const { document, declaration } = component;
  const { name } = declaration;
  const record = declaration.parent!;
  const places: Span[] = [];
  for (const member of record.children) {
    const target = targetOf({ document, declaration: member });
    if (componentOf(target)?.declaration === declaration) {
      places.push(nameSpan(target.declared!), ...(await useSpans(rewrite.draft, target)));
    }
    const isCanonical =
      member.kind === "constructor" && JSON.stringify(member.parameters) === JSON.stringify(record.parameters);
    if (!isCanonical) continue;
    const isParameter = (place: Span): boolean => {
      const [before, after] = tokensAround(place);
      return member.start <= place.start && place.start < member.end && before !== "." && after !== "(";
    };
    places.push(...occurrences(document, name).filter(isParameter), ...tagsOf({ document, declaration: member }, name));
  }
  places.push(...tagsOf({ document, declaration: record }, name));
  replaceNames(rewrite, places, name, newName);
}

/** jdtls's own rename fails on a field of a record, and on a class inside a lambda. */
export function needsOwnRename({ declaration }: Declared): boolean {
  const { kind, parent } = declaration;
  return isType(declaration) ? !lineage(parent).every(isType) : kind === "field" && parent?.kind === "record";
}

/** For a field, or a type that has no file of its own. */
export async function renameByUses(rewrite: Rewrite, target: Target, newName: string): Promise<void> {
  const { document, declaration } = target.declared!;
  const constructors = declaration.children.filter(({ kind }) => kind === "constructor");
  const own = [declaration, ...constructors].map((each) => nameSpan({ document, declaration: each }));
  replaceNames(rewrite, [...own, ...(await useSpans(rewrite.draft, target))], declaration.name, newName);
}

/**
 * Renames a static or private method from its uses, which are usually stored, and so saves jdtls's search. It returns false and
 * edits nothing unless the name stands for this method alone, in code that compiles.
 */
export async function renamePlainMethod(rewrite: Rewrite, target: Target, newName: string): Promise<boolean> {
  const { draft, startsBroken } = rewrite;
  const method = target.declared?.declaration;
  if (method?.kind !== "method" || isVirtual(method) || isMain(method) || method.modifiers.includes("native"))
    return false;
  const { children, supertypes } = method.parent!;
  const hasNamesake = children.some((each) => each !== method && [method.name, newName].includes(each.name));
  if (hasNamesake || startsBroken || draft.project.plan.usesLombok) return false;
  const uses = await useSpans(draft, target);
  // A static import may also stand for a relative's members of that name.
  const hasRelatives = supertypes.length > 0 || mayHaveSubtypes(draft, method.parent!.name);
  if (hasRelatives && uses.some(({ kind }) => kind === "import")) return false;
  if (uses.some(({ document }) => document.generated)) return false;
  replaceNames(rewrite, [target.place, ...uses], method.name, newName);
  return true;
}

function replaceNames(rewrite: Rewrite, places: Span[], name: string, newName: string): void {
  const named = places.filter((place) => textOf(place) === name);
  for (const [path, inFile] of groupBy(named, (place) => place.document.path)) {
    rewrite.edit(
      path,
      inFile.map(({ start, end }) => ({ start, end, text: newName })),
    );
  }
}

function tagsOf({ document, declaration: { docStart, start } }: Declared, name: string): Span[] {
  const tag = new RegExp(`(?<=@param\\s+)${wordPattern([name]).source}`, "gu");
  return [...document.text.slice(docStart, start).matchAll(tag)].map(({ index }) => {
    return { document, start: docStart + index, end: docStart + index + name.length };
  });
}
