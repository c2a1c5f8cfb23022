import { signatureOf } from "../symbols/naming.js";
import { isPublicApi } from "../symbols/roles.js";
import type { Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import type { MemberChange } from "./changes.js";

function isAbstract({ document, declaration }: Declared): boolean {
  const { kind, modifiers, parent, start, end } = declaration;
  if (kind !== "method" || !["interface", "annotation"].includes(parent!.kind)) return modifiers.includes("abstract");
  return !/\bdefault\b|\{/.test(document.text.slice(start, end).replace(/@\w+\s*\([^]*?\)/g, ""));
}

function thrownBy(declared: Declared): string[] {
  return (/\)\s*throws\s+(.*)/.exec(signatureOf(declared))?.[1] ?? "")
    .split(",")
    .flatMap((each) => lastSegment(each.trim()) || []);
}

/** How a change to the public API stops code that we cannot see from compiling or linking. */
export function apiBreakOf({ before, after, oldOwner: owner }: MemberChange): string | undefined {
  // The callers of an override get the inherited method.
  if (!after) return before!.declaration.annotations.includes("Override") ? undefined : "removed";
  if (!before) {
    const { kind, parent } = after.declaration;
    if (kind === "method") return isAbstract(after) ? "new abstract method" : undefined;
    const replaces =
      kind === "constructor" && owner && hasDefaultConstructor(owner.declaration) && !takesNothing(parent!);
    return replaces ? "replaces the default constructor" : undefined;
  }
  const [old, now] = [before.declaration, after.declaration];
  const gained = (modifier: string): boolean => now.modifiers.includes(modifier) && !old.modifiers.includes(modifier);
  const lost = old.supertypes.map(lastSegment).filter((name) => !now.supertypes.map(lastSegment).includes(name));
  const thrown = isType(now) ? [] : thrownBy(after).filter((name) => !thrownBy(before).includes(name));
  const breaks = [
    !isPublicApi(now) && isPublicApi({ ...now, modifiers: old.modifiers }) && "no longer public",
    gained("protected") && old.modifiers.includes("public") && "now protected",
    old.kind !== now.kind && `now ${now.kind}`,
    lastSegment(old.type ?? "") !== lastSegment(now.type ?? "") && `type was ${old.type}, now ${now.type}`,
    gained("final") && "now final",
    gained("sealed") && "now sealed",
    gained("static") && "now static",
    old.modifiers.includes("static") && !now.modifiers.includes("static") && "no longer static",
    !isAbstract(before) && isAbstract(after) && "now abstract",
    lost.length > 0 && `no longer extends ${lost.join(", ")}`,
    thrown.length > 0 && `now throws ${thrown.join(", ")}`,
    old.typeParameters.length > 0 && old.typeParameters.length !== now.typeParameters.length && "other type parameters",
    old.kind === "record" && componentsOf(old) !== componentsOf(now) && "other components",
  ];
  return breaks.filter(Boolean).join("; ") || undefined;
}

function componentsOf({ parameters = [] }: Declaration): string {
  return parameters.map(({ type, name }) => `${lastSegment(type)} ${name}`).join();
}

function hasDefaultConstructor({ kind, children }: Declaration): boolean {
  return kind === "class" && !children.some((each) => each.kind === "constructor");
}

function takesNothing(type: Declaration): boolean {
  return (
    hasDefaultConstructor(type) ||
    type.children.some((each) => each.kind === "constructor" && each.parameters?.length === 0 && isPublicApi(each))
  );
}
