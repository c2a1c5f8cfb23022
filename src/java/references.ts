import type { Location } from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import type { Place } from "../workspace/document.js";
import type { View } from "../workspace/view.js";
import { compareSpots, spotKey, useOf, type Use } from "./findings.js";
import type { Target } from "./locate.js";
import { at, placeOf } from "./lsp.js";
import { isInComment, textOf } from "./source.js";
import { tokenize } from "./syntax/tokens.js";

export interface References {
  /** In the workspace's code, imports included. */
  uses: Use[];
  /** Links in Javadoc, which no compiler checks. */
  docLinks: Use[];
}

export function findReferences(view: View, target: Target): Promise<References> {
  const { document, start } = target.place;
  return view.cached(`references ${document.uri} ${start} ${textOf(target.origin)}`, async () => {
    const places = await usePlaces(view, target);
    const sorted = (some: Place[]): Use[] => uniqueBy(some.map(useOf), spotKey).sort(compareSpots);
    return {
      uses: sorted(places.filter((place) => !isInComment(place))),
      docLinks: sorted(places.filter(isInComment)),
    };
  });
}

/** The identifier of each use in the workspace, Javadoc links included. */
export async function usePlaces(view: View, target: Target): Promise<Place[]> {
  // At a use, jdtls would search for that one instance of a generic type or method.
  const isGenerated = !["this", "super", textOf(target.place)].includes(textOf(target.origin));
  const from = isGenerated ? target.origin : target.place;
  const params = { ...at(from), context: { includeDeclaration: false } };
  const locations = (await view.request<Location[] | null>("textDocument/references", params)) ?? [];
  const places: Place[] = [];
  for (const location of locations) {
    if (view.pathOf(location.uri) !== undefined) places.push(identifierIn(await placeOf(view, location), textOf(from)));
  }
  return places;
}

/** jdtls's range may run from a qualifier or `new` to the closing bracket of a call. */
export function identifierIn(place: Place, name: string): Place {
  const { texts, starts } = tokenize(textOf(place));
  const call = texts.indexOf("(");
  const head = call < 0 ? texts : texts.slice(0, call);
  const typeArguments = head[0] === "new" ? head.indexOf("<") : -1;
  const named = head.lastIndexOf(name, typeArguments > 1 ? typeArguments : undefined);
  const delegation = head.findLastIndex((text) => text === "this" || text === "super");
  const index =
    named >= 0
      ? named
      : texts.includes("new") && call >= 0 && texts.includes(name)
        ? texts.indexOf(name)
        : Math.max(0, delegation);
  const start = place.start + (starts[index] ?? 0);
  return { document: place.document, start, end: start + (texts[index]?.length ?? 0) };
}
