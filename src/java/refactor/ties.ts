import { compareText, uniqueBy } from "../../base/collections.js";
import type { Place } from "../../workspace/document.js";
import type { View } from "../../workspace/view.js";
import { targetAt, type Target } from "../locate.js";
import { exactUsePlaces, usePlaces } from "../references.js";
import { isInComment, isInImport } from "../source.js";
import { isOverridable, overridden, overriders } from "./family.js";

/** What a declaration is tied to. A refactoring must keep every tie, and make no new one. */
export interface Ties {
  target: Target;
  uses: Place[];
  /** The methods that it overrides or that override it, and those that these override. */
  relatives: Place[];
}

/** Each takes a search, so of a great many overrides only the first ones are looked at. */
const overridersFollowed = 25;

export async function tiesOf(view: View, { place }: Target): Promise<Ties> {
  const target = targetAt(place);
  const found: Place[] = await exactUsePlaces(view, target);
  const relatives: Place[] = [];
  if (isOverridable(target)) {
    const below = await overriders(view, place);
    below.sort((a, b) => compareText(a.document.path, b.document.path) || a.start - b.start);
    relatives.push(place, ...below);
    for (const method of relatives.slice(0, overridersFollowed + 1)) {
      const above = await overridden(view, method);
      if (above) relatives.push(above);
      // The search for a method leaves out the calls that go straight to an override.
      if (method !== place && !method.document.library) found.push(...(await usePlaces(view, targetAt(method))));
    }
  }
  const uses = found.filter((use) => !isInComment(use) && !isInImport(use));
  return { target, uses: uniqueBy(uses, keyOf), relatives };
}

export function keyOf({ document, start }: Place): string {
  return `${document.path} ${start}`;
}
