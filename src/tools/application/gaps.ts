import { groupBy } from "../../base/collections.js";
import { some } from "../../base/words.js";
import { lineOf, type Gap } from "../../java/application/model/places.js";
import type { Sources } from "../../session/sources.js";

/** Says what could not be read, and where, since the list may be short by it. */
export function warnOfGaps(view: Sources, gaps: Gap[]): void {
  for (const [what, all] of groupBy(gaps, (gap) => gap.what)) {
    const places = [...new Set(all.flatMap(({ place }) => (place ? lineOf(view, place) : [])))];
    view.warn(
      "partial_answer",
      `The list may be short. Not read: ${what}${places.length > 0 ? `, at ${some(places, 8)}` : ""}.`,
    );
  }
}
