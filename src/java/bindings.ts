import type { DocumentHighlight } from "vscode-languageserver-protocol";
import { groupBy } from "../base/collections.js";
import type { Place } from "../workspace/document.js";
import type { View } from "../workspace/view.js";
import { resolve } from "./locate.js";
import { at } from "./lsp.js";
import type { Declared } from "./source.js";

/** From this many identifiers in a file, binding the whole file once is quicker than resolving each. */
const worthBinding = 4;

/**
 * The declaration that the compiler binds each identifier to. With `singly`, each is resolved by itself, which
 * constructors need: a whole-file binding takes their names for the type's.
 */
export async function bind(view: View, places: Place[], singly = false): Promise<Map<Place, Declared | undefined>> {
  const bound = new Map<Place, Declared | undefined>();
  for (let open of groupBy(places, ({ document }) => document.uri).values()) {
    view.call.progress(`resolved ${bound.size} of ${places.length} names`);
    for (let first; (first = open[0]); open = open.filter((place) => !bound.has(place))) {
      const alike = singly || open.length < worthBinding ? new Set<number>() : await sameBinding(view, first);
      const declared = (await resolve(view, first))[0]?.declared;
      for (const place of open) if (place === first || alike.has(place.start)) bound.set(place, declared);
    }
  }
  return bound;
}

async function sameBinding(view: View, place: Place): Promise<Set<number>> {
  const highlights = await view.request<DocumentHighlight[] | null>("textDocument/documentHighlight", at(place));
  return new Set(highlights?.map(({ range }) => place.document.offsetAt(range.start)));
}
