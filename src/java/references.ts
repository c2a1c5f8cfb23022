import type { CodeLens, Location } from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import { Rejected } from "../jdtls/client.js";
import type { Place } from "../workspace/document.js";
import type { View } from "../workspace/view.js";
import { bind } from "./bindings.js";
import { compareSpots, spotKey, useOf, type Use } from "./findings.js";
import { resolvedUsePlaces } from "./resolved-uses.js";
import type { Target } from "./locate.js";
import { at, placeOf } from "./lsp.js";
import { erasedParameters, symbolOf } from "./naming.js";
import { isOverride } from "./roles.js";
import { isInComment, isInImport, textOf } from "./source.js";
import type { Declaration } from "./syntax/declaration.js";
import { tokenize } from "./syntax/tokens.js";

export interface References {
  /** In the workspace's code, imports included. */
  uses: Use[];
  /** Links in Javadoc, which no compiler checks. */
  docLinks: Use[];
}

export interface UsePlace extends Place {
  /** For a call that names another method, which overrides this one or is overridden by it: that method. */
  via?: string | undefined;
}

export function findReferences(view: View, target: Target): Promise<References> {
  const { document, start } = target.place;
  return view.cached(`references ${document.uri} ${start} ${target.label} ${textOf(target.origin)}`, async () => {
    const places = await exactUsePlaces(view, target);
    const sorted = (some: UsePlace[]): Use[] =>
      uniqueBy(
        some.map((place) => ({ ...useOf(place), via: place.via })),
        spotKey,
      ).sort(compareSpots);
    return {
      uses: sorted(places.filter((place) => !isInComment(place))),
      docLinks: sorted(places.filter(isInComment)),
    };
  });
}

/**
 * Checks the search against the compiler's bindings where the two can differ. The search adds calls of an overridden
 * method without saying so, and takes overloads such as `<T extends Map> f(T)` and `<T extends List> f(T)` for one.
 */
export async function exactUsePlaces(view: View, target: Target): Promise<UsePlace[]> {
  const places = await usePlaces(view, target);
  const { declared, label, place } = target;
  if (!declared || declared.use || place.document.library !== undefined || places.length === 0) return places;
  const { declaration } = declared;
  const isGeneric = (member: Declaration): boolean =>
    erasedParameters(member).some((type, index) => type !== member.parameters?.[index]?.type);
  const isRival = (other: Declaration): boolean =>
    other !== declaration &&
    other.name === declaration.name &&
    other.parameters?.length === declaration.parameters?.length &&
    (isGeneric(other) || isGeneric(declaration));
  if (!declaration.parent?.children.some(isRival) && !(await isOverride(view, declared))) return places;
  const calls = places.filter((each) => !isInComment(each) && !isInImport(each));
  const bound = await bind(view, calls, declaration.kind === "constructor");
  return places.flatMap((each) => {
    const meant = bound.get(each);
    if (!meant || symbolOf(meant) === label) return each;
    return ownerIn(symbolOf(meant)) === ownerIn(label) ? [] : { ...each, via: symbolOf(meant) };
  });
}

function ownerIn(symbol: string): string {
  return symbol.split("#", 1)[0]!;
}

/** The identifier of each possible use in the workspace. Javadoc links are among them, except for a library's symbol. */
export async function usePlaces(view: View, target: Target): Promise<UsePlace[]> {
  if (target.declared?.use === null) return [];
  if (target.declared && target.place.document.library !== undefined) return resolvedUsePlaces(view, target.declared);
  // At a use, jdtls would search for that one instance of a generic type or method.
  const isGenerated = target.declared?.use ?? !["this", "super", textOf(target.place)].includes(textOf(target.origin));
  const from = isGenerated ? target.origin : target.place;
  let locations: Location[];
  try {
    locations = await search(view, from);
  } catch (error) {
    // One file that trips the search fails all of it, whereas its mentions can still be resolved one by one.
    if (error instanceof Rejected && target.declared && !isGenerated) return resolvedUsePlaces(view, target.declared);
    throw error;
  }
  const places: Place[] = [];
  for (const location of locations) {
    if (view.pathOf(location.uri) !== undefined) places.push(identifierIn(await placeOf(view, location), textOf(from)));
  }
  return places;
}

/**
 * A code lens runs the same search as `textDocument/references`, but on the sources alone. That request also reads every
 * jar that names the symbol, which for a method called `get` takes many seconds and can fail.
 */
async function search(view: View, from: Place): Promise<Location[]> {
  const { textDocument, position } = at(from);
  const lens = { range: { start: position, end: position }, data: [textDocument.uri, position, "references"] };
  const found = (await view.request<CodeLens>("codeLens/resolve", lens)).command?.arguments?.[2] as Location[];
  if (found.length > 0) return found;
  // The lens is also empty when the name does not select one element, as on a duplicate declaration.
  if ((await view.request<Location[] | null>("textDocument/definition", at(from)))?.length) return [];
  const params = { ...at(from), context: { includeDeclaration: false } };
  return (await view.request<Location[] | null>("textDocument/references", params)) ?? [];
}

/** jdtls's range may run from a qualifier or `new` to the closing bracket of a call. */
export function identifierIn(place: Place, name: string): Place {
  const { texts, starts } = tokenize(textOf(place));
  let depth = 0;
  const outer = texts.map((text, index) => {
    // Inside parentheses an angle bracket may be a comparison, so there it is not counted.
    if (text === "(" || text === "{") depth += 1000;
    else if (text === ")" || text === "}") depth -= 1000;
    else if (depth < 1000) depth += Number(text === "<") - Number(text === ">" && texts[index - 1] !== "-");
    return depth === 0 ? text : "";
  });
  const index = [name, "super", "this"].map((word) => outer.lastIndexOf(word)).find((found) => found >= 0) ?? 0;
  const start = place.start + (starts[index] ?? 0);
  return { document: place.document, start, end: start + (texts[index]?.length ?? 0) };
}
