// The uses of a property in Java code: those of its field and of each accessor, whether written or generated.
import { uniqueBy } from "../../../base/collections.js";
import type { Binder } from "../../../session/resolver.js";
import { namesIn, overriddenBy } from "../../symbols/bindings.js";
import { compareRanges, rangeKey, useOf, type Use } from "../../symbols/findings.js";
import { targetOf } from "../../symbols/locate.js";
import { filesWithWord } from "../../symbols/words.js";
import { findReferences } from "../../uses/references.js";
import type { Member } from "../model/described.js";
import { declaredOf, symbolFor } from "../model/places.js";

/** A member that nobody wrote has no name in the source to search from, so its name is bound wherever it stands. */
export async function usesOfGenerated(
  view: Binder,
  owner: string,
  name: string,
  parameters: number | undefined,
): Promise<Use[]> {
  const facts = await namesIn(view, name, filesWithWord(view, name));
  return facts
    .filter(({ kind }) => kind !== "declaration" && kind !== "javadoc")
    .filter((fact) =>
      [fact.binding, ...overriddenBy(fact)].some(
        (each) => each.type === owner && each.parameters?.length === parameters,
      ),
    )
    .map((fact) => ({ ...useOf(fact), kind: fact.kind }));
}

/** The uses of some members, without those that lie in one of the `accessors`. */
export async function usesOfMembers(view: Binder, members: Member[], accessors: Member[]): Promise<Use[]> {
  const uses: Use[] = [];
  for (const member of members.filter(({ owner }) => owner.path !== undefined)) {
    const declared = declaredOf(view, member);
    // The search for a record's component finds the calls of its accessor too.
    if (declared) uses.push(...(await findReferences(view, targetOf(declared))).uses);
    else if (member.owner.kind !== "record")
      uses.push(...(await usesOfGenerated(view, member.owner.name, member.name, member.parameters?.length)));
  }
  const inside = accessors.filter(({ kind }) => kind === "method").map((each) => symbolFor(each).replace(/\(.*/, "("));
  const isOutside = ({ enclosing = "", kind }: Use): boolean =>
    kind !== "import" && !inside.some((start) => enclosing.startsWith(start));
  return uniqueBy(uses.filter(isOutside), rangeKey).sort(compareRanges);
}
