import type { Place } from "../../workspace/document.js";
import type { View } from "../../workspace/view.js";
import { targetAt, type Target } from "../locate.js";
import { usePlaces } from "../references.js";
import { isInComment, isInImport } from "../source.js";
import { isOverridable, overridden, overriders } from "./family.js";

/** What a declaration is tied to. A refactoring must keep every tie, and make no new one. */
export interface Ties {
  target: Target;
  uses: Place[];
  /** The methods that it overrides or that override it, and those that these override. */
  relatives: Place[];
}

/** Each takes a request, so a method with a great many overrides has only the first ones looked at. */
const overridersFollowed = 60;

export async function tiesOf(view: View, { place }: Target): Promise<Ties> {
  const target = targetAt(place);
  const uses = (await usePlaces(view, target)).filter((use) => !isInComment(use) && !isInImport(use));
  if (!isOverridable(target)) return { target, uses, relatives: [] };
  const below = await overriders(view, place);
  const relatives = [place, ...below];
  for (const method of [place, ...below.slice(0, overridersFollowed)]) {
    const above = await overridden(view, method);
    if (above) relatives.push(above);
  }
  return { target, uses, relatives };
}
