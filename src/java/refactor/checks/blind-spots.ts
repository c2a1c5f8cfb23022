import { groupBy } from "../../../base/collections.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../files/document.js";
import { isJava } from "../../../files/exclusions.js";
import { keyOf, occurrences, placeText } from "../../symbols/identifiers.js";
import { resolve, type Target } from "../../symbols/locate.js";
import { isInImport, outlineOf, textOf } from "../../symbols/source.js";
import { enclosing } from "../../syntax/declaration.js";
import { useSpans } from "../../uses/references.js";
import { errorsOf } from "../engine/errors.js";
import type { Rewrite } from "../engine/rewrite.js";

/**
 * Where a declaration's name stands in code that does not compile, and so may be a use that jdtls cannot see. No new
 * error would show that it was missed.
 */
export async function unsureUses({ draft, startsBroken }: Rewrite, target: Target): Promise<Span[]> {
  if (!startsBroken) return [];
  const known = new Set([target.place, ...(await useSpans(draft, target))].map(keyOf));
  const errors = (await errorsOf(draft)).filter(({ path }) => isJava(path));
  const suspects = [...groupBy(errors, ({ path }) => path)].flatMap(([path, problems]) => {
    if (!draft.text(path).includes(textOf(target.place))) return [];
    const document = draft.document(path);
    const outline = outlineOf(document);
    const broken = new Set(problems.map(({ range }) => enclosing(outline, document.offsetAt(range.start))));
    const scope = target.declared ? undefined : enclosing(outlineOf(target.place.document), target.place.start);
    return occurrences(document, textOf(target.place)).filter((place) => {
      const member = enclosing(outline, place.start);
      const isBroken = outline.damaged || broken.has(member);
      return isBroken && (!scope || member === scope) && !known.has(keyOf(place)) && !isInImport(place);
    });
  });
  const unsure: Span[] = [];
  for (const [index, place] of suspects.entries()) {
    const meant = index < 50 ? await resolve(draft, place) : [];
    const mayBeIt = meant.some((each) => known.has(keyOf(each.place)));
    if (meant.length === 0 || mayBeIt) unsure.push(place);
  }
  return unsure;
}

export function unsureText(places: Span[]): string {
  const where = some([...new Set(places.map(placeText))]);
  return `${textOf(places[0]!)} also stands in code that does not compile, where a use may be missed: ${where}.`;
}

export async function warnOfUnsureUses(rewrite: Rewrite, target: Target): Promise<void> {
  const unsure = await unsureUses(rewrite, target);
  if (unsure.length > 0) rewrite.draft.warn("code_has_errors", unsureText(unsure));
}
