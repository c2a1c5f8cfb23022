// Finds the references to a declaration. A word index gives the files that hold its name, and those that cannot see the
// declaration are dropped. The compiler binds the rest (../symbols/bindings.ts), and each name that resolves to the
// declaration is a use. A call of an overridden or overriding method counts too if it may run this one, and is marked
// `via`.
import { remembered, uniqueBy } from "../../base/collections.js";
import type { Span } from "../../files/document.js";
import type { Binding, NameFact } from "../../jdtls/facts.js";
import type { Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import {
  bindingAt,
  bindName,
  declaredOf,
  fitsDeclared,
  isSameBinding,
  librarySymbolOf,
  overriddenBy,
  type BindingError,
  type Bound,
} from "../symbols/bindings.js";
import { compareRanges, rangeKey, useOf, type Use } from "../symbols/findings.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { identifierIn } from "../symbols/lsp.js";
import { symbolOf } from "../symbols/naming.js";
import { Classes, isInOtherLanguage } from "../symbols/other-code.js";
import { textOf } from "../symbols/source.js";
import { filesWithWord } from "../symbols/words.js";
import { isType, lineage } from "../syntax/declaration.js";
import { overriddenByOther, usesInOtherLanguages } from "./other-languages.js";

export interface References {
  /** In the workspace's code, imports included. */
  uses: Use[];
  /** The methods that override it. */
  overrides: Use[];
  /** Links in Javadoc, which no compiler checks. */
  docLinks: Use[];
  /** The errors in the code that holds the name. Undefined if no code had to be bound. */
  errors: BindingError[] | undefined;
}

export interface UsePlace extends Span, Partial<Pick<NameFact, "kind" | "reads" | "writes" | "receiver">> {
  /** For a call that names another method, which overrides this one or is overridden by it: that method. */
  via?: string | undefined;
  isPossible?: boolean;
}

export function findReferences(view: Binder, target: Target): Promise<References> {
  const { document, start } = target.place;
  return view.cached(`references ${document.uri} ${start} ${target.label} ${textOf(target.origin)}`, async () => {
    const { places: inJava, errors } = await placesAndOverrides(view, target);
    const places = [...inJava, ...(await placesAcrossLanguages(view, target))];
    const among = (isWanted: (kind: UsePlace["kind"]) => boolean): Use[] => {
      const uses = places
        .filter(({ kind }) => isWanted(kind))
        .map(({ via, kind, reads, writes, receiver, isPossible, ...place }) => ({
          ...useOf(place),
          isPossible,
          via,
          kind,
          reads,
          writes,
          receiver,
        }));
      return uniqueBy(uses, rangeKey).sort(compareRanges);
    };
    return {
      uses: among((kind) => kind !== "javadoc" && kind !== "override"),
      overrides: among((kind) => kind === "override"),
      docLinks: among((kind) => kind === "javadoc"),
      errors,
    };
  });
}

/**
 * The uses in Kotlin, Groovy and Scala. For a method in one of these, also the calls in Java that may run it since they
 * name a method that it overrides.
 */
export async function placesAcrossLanguages(view: Binder, { declared }: Target): Promise<UsePlace[]> {
  const places: UsePlace[] = await usesInOtherLanguages(view, declared);
  const classes = declared && isInOtherLanguage(declared) ? await Classes.of(view) : undefined;
  for (const above of classes ? overriddenByOther(view, classes, declared!) : []) {
    const calls = (await useSpans(view, targetOf(above))).filter(({ kind, via }) => kind !== "javadoc" && !via);
    places.push(...calls.map((each) => ({ ...each, via: symbolOf(above) })));
  }
  return places;
}

/** The identifier of each use in the workspace's Java, Javadoc links among them. */
export async function useSpans(view: Binder, target: Target): Promise<UsePlace[]> {
  return (await placesAndOverrides(view, target)).places.filter(({ kind }) => kind !== "override");
}

/** The files that could see a declaration and hold its name. */
function candidatesFor(view: Sources, { declared, place }: Target, name: string): string[] {
  const { path, library } = place.document;
  const around = lineage(declared?.declaration);
  const isGenerated = declared?.signature !== undefined || name !== declared?.declaration.name;
  const isPrivate = !isGenerated && around.some(({ modifiers }) => modifiers.includes("private"));
  // A member of a private class can still be reached through a subclass that is not.
  const staysInFile =
    !declared ||
    (isPrivate && around[0]!.modifiers.includes("private")) ||
    around.slice(1).some((each) => !isType(each) && around[0]!.kind !== "method");
  if (staysInFile) return library === undefined && !isInOtherLanguage(place) ? [path] : [];
  const isImplied = name === "value" && around[1]?.kind === "annotation";
  return [...new Set([...filesWithWord(view, isImplied ? around[1]!.name : name), ...filesWithWord(view, name)])];
}

/**
 * Tells whether a file's module can use the target. A call in any module may run an override, and anything else is used
 * only in its own module and those that depend on it.
 */
function canSee(view: Sources, { declared, place }: Target): (path: string) => boolean {
  const { modules } = view.project;
  const { kind, modifiers = [] } = declared?.declaration ?? {};
  const home = view.project.moduleOf(place.document.path);
  const mayOverride = (kind === "method" && !modifiers.includes("static")) || kind === "recordComponent";
  if (!home || place.document.library !== undefined || mayOverride || home.kind === "eclipse") return () => true;
  const seeing = new Set([home.name]);
  for (const name of seeing) for (const each of modules) if (each.dependsOn.includes(name)) seeing.add(each.name);
  return (path) => seeing.has(view.project.moduleOf(path)!.name);
}

async function placesAndOverrides(
  view: Binder,
  target: Target,
): Promise<{ places: UsePlace[]; errors?: BindingError[] }> {
  const { declared, place, origin } = target;
  if (declared?.use === null || declared?.declaration.name === "") return { places: [] };
  // jdtls leads from a call of a member that Lombok generates to the field that causes it.
  const isPointedAtOther =
    origin.document.library === undefined && !["this", "super", textOf(place)].includes(textOf(origin));
  const name = isPointedAtOther
    ? textOf(origin)
    : (declared?.declaration.name.replace(/^.+\$(?=\D)/, (outer) => (place.document.library ? "" : outer)) ??
      textOf(place));
  const candidates = candidatesFor(view, target, name).filter(canSee(view, target));
  const { facts, errors } = await bindName(view, name, candidates);
  const isComponent = declared?.declaration.kind === "recordComponent";
  const own = facts.find(
    (fact) => fact.kind === "declaration" && fact.start === place.start && fact.document.path === place.document.path,
  );
  const wanted = isPointedAtOther ? await bindingAt(view, origin) : isComponent ? undefined : own?.binding;
  const verdicts = new Map<Binding, boolean>();
  const isTarget = (binding: Binding): boolean =>
    remembered(verdicts, binding, () =>
      wanted ? isSameBinding(binding, wanted) : declared !== undefined && fitsDeclared(view, binding, declared),
    );
  const above = own ? overriddenBy(own) : [];
  const mayRunTarget = (fact: Bound<NameFact>): boolean =>
    place.document.library === undefined
      ? !fact.isDirect && above.some((each) => isSameBinding(each, fact.binding)) && mayBeOwn(fact, own!)
      : overriddenBy(fact).some(isTarget);
  const found: UsePlace[] = [];
  const names = new Map<Binding, string>();
  const placeOf = (fact: Bound<NameFact>): UsePlace => {
    const { document, start, end, kind, reads, writes, receiver, keyword } = fact;
    return { ...(keyword ? identifierIn(fact, keyword) : { document, start, end }), kind, reads, writes, receiver };
  };
  for (const fact of facts) {
    const { kind, binding } = fact;
    if (kind === "declaration") {
      if (overriddenBy(fact).some(isTarget)) found.push({ ...placeOf(fact), kind: "override" });
    } else if (isTarget(binding)) found.push(placeOf(fact));
    else if (kind !== "javadoc" && mayRunTarget(fact)) {
      if (!names.has(binding)) names.set(binding, await nameOf(view, binding));
      found.push({ ...placeOf(fact), via: names.get(binding) });
    }
  }
  return { places: found, errors };
}

/** A call that names an overridden method can run the override only on a receiver that its class could be. */
function mayBeOwn({ receiver = [] }: Bound<NameFact>, own: Bound<NameFact>): boolean {
  return receiver.length === 0 || (own.receiver ?? []).includes(receiver[0]!) || receiver[0] === "java.lang.Object";
}

async function nameOf(view: Binder, binding: Binding): Promise<string> {
  if (binding.written !== undefined && view.otherSources.length === 0) return librarySymbolOf(binding);
  const declared = await declaredOf(view, binding);
  return declared ? symbolOf(declared) : `${binding.type}#${binding.name}`;
}
