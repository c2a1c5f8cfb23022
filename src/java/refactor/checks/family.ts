import { compareText } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import type { Span } from "../../../workspace/mirror/document.js";
import type { Resolver } from "../../../workspace/resolver.js";
import { targetAt, type Target } from "../../symbols/locate.js";
import { at, narrowToName, spanOf } from "../../symbols/lsp.js";
import { symbolOf } from "../../symbols/naming.js";
import { declaredAt, type Declared } from "../../symbols/source.js";
import { allSupertypes } from "../../hierarchy/supertypes.js";
import { keyOf } from "../engine/names.js";

export function isOverridable({ declared }: Target): boolean {
  const { kind, modifiers } = declared?.declaration ?? {};
  return kind === "method" && !modifiers?.some((word) => word === "static" || word === "private");
}

/** The method that this one overrides or implements. */
export async function overridden(view: Resolver, method: Span): Promise<Span | undefined> {
  const params = { type: "superImplementation", position: at(method) };
  const [link] = (await view.request("links", params)) ?? [];
  return link && narrowToName(await spanOf(view, link), link.uri);
}

/** The workspace's methods that override this one, without lambdas, each with the nearest method above it. */
export async function overriders(view: Resolver, method: Span): Promise<{ place: Span; above: Span }[]> {
  const locations = (await view.request("implementations", at(method))) ?? [];
  const candidates: { place: Span; above: Span }[] = [];
  for (const location of locations.filter(({ uri }) => view.pathOf(uri) !== undefined)) {
    const place = await spanOf(view, location);
    const isOther = keyOf(place) !== keyOf(method) && declaredAt(place)?.declaration.kind === "method";
    const above = isOther && (await overridden(view, place));
    if (above) candidates.push({ place, above });
  }
  // jdtls also gives unrelated methods of the same signature, if they share a file with a subtype.
  const family = new Set([method, ...candidates.map(({ place }) => place)].map(keyOf));
  const ownerOf = (place: Span): Declared => ({
    document: place.document,
    declaration: declaredAt(place)!.declaration.parent!,
  });
  const found: typeof candidates = [];
  for (const each of candidates) {
    const isRelated =
      family.has(keyOf(each.above)) ||
      (await allSupertypes(view, ownerOf(each.place))).map(symbolOf).includes(symbolOf(ownerOf(method)));
    if (isRelated) found.push(each);
  }
  return found.sort(
    (a, b) => compareText(a.place.document.path, b.place.document.path) || a.place.start - b.place.start,
  );
}

/** The declaration that a method's overrides start from. Anything else is its own. */
export async function topOf(view: Resolver, target: Target): Promise<Target> {
  if (!isOverridable(target)) return target;
  const above = await overridden(view, target.place);
  if (!above) return target;
  const { library } = above.document;
  if (library === undefined) return topOf(view, targetAt(above));
  const cause = `${target.label} overrides ${targetAt(above).label} of ${library}`;
  throw new Failure("refused", `${cause}, and has to keep its name and signature.`);
}
