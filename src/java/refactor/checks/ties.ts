import { uniqueBy } from "../../../base/collections.js";
import type { Span } from "../../../workspace/mirror/document.js";
import type { Resolver } from "../../../workspace/resolver.js";
import { targetAt, type Target } from "../../symbols/locate.js";
import { useSpans } from "../../uses/references.js";
import { isInComment, isInImport } from "../../symbols/source.js";
import { isOverridable, overridden, overriders } from "./family.js";
import { keyOf } from "../engine/names.js";

/** What a declaration is tied to. A refactoring must keep every tie, and make no new one. */
export interface Ties {
  target: Target;
  uses: Span[];
  /** The methods that it overrides or that override it, and those that these override. */
  relatives: Span[];
  searchesOverrides?: boolean;
}

/** Each takes a search, so of a great many overrides only the first ones are looked at. */
const overridersSearched = 25;

/** Without `searchesOverrides`, calls that go straight to an override are left out, as jdtls's search leaves them. */
export async function tiesOf(view: Resolver, { place }: Target, searchesOverrides = true): Promise<Ties> {
  const target = targetAt(place);
  const found: Span[] = await useSpans(view, target);
  const relatives: Span[] = [];
  if (isOverridable(target)) {
    const [above, below] = [await overridden(view, place), await overriders(view, place)];
    relatives.push(place, ...(above ? [above] : []), ...below.flatMap((each) => [each.place, each.above]));
    for (const each of searchesOverrides ? below.slice(0, overridersSearched) : []) {
      found.push(...(await useSpans(view, targetAt(each.place))));
    }
  }
  const uses = found.filter((use) => !isInComment(use) && !isInImport(use));
  return { target, uses: uniqueBy(uses, keyOf), relatives: uniqueBy(relatives, keyOf), searchesOverrides };
}
