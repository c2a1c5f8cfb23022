// A change edits only Java, so it is held if it reaches code in Kotlin, Groovy or Scala. Their compilers report most of
// that as errors. These are the cases that compile: Groovy's dynamic calls, arguments that are now in another order, and
// calls that would run another method than before.
import { groupBy } from "../../../base/collections.js";
import { some } from "../../../base/words.js";
import type { MemberUse } from "../../../compile/class-facts.js";
import type { OtherCode } from "../../../compile/other-code.js";
import { languageOf } from "../../../files/languages.js";
import type { Draft } from "../../../session/draft.js";
import { placeText } from "../../symbols/identifiers.js";
import { erasedParameters, symbolOf } from "../../symbols/naming.js";
import { Classes } from "../../symbols/other-code.js";
import type { Declared } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { isType, type Declaration } from "../../syntax/declaration.js";
import { usesInOtherLanguages } from "../../uses/other-languages.js";
import { ownDeclarations, type Sides } from "./sides.js";

const visibilities = ["private", "", "protected", "public"];

function visibilityOf({ modifiers }: Declaration): number {
  return visibilities.indexOf(modifiers.find((each) => visibilities.includes(each)) ?? "");
}

/** Whether code that uses the one declaration uses the other in the same way. */
function standsFor(old: Declaration, now: Declaration): boolean {
  const headerOf = (each: Declaration): string =>
    [each.kind, each.name, each.modifiers.includes("static"), erasedParameters(each).map(lastSegment)].join();
  const [before, after] = [old, now].map(({ parameters = [] }) => parameters.map(({ name }) => name));
  const isReordered = before!.some((name, index) => after!.includes(name) && after![index] !== name);
  return headerOf(old) === headerOf(now) && !isReordered && visibilityOf(now) >= visibilityOf(old);
}

/** `before` is the code as it was compiled before the change. `isCompiled` tells whether the draft can be compiled. */
export async function otherLanguageHazards(
  draft: Draft,
  { types }: Sides,
  before: OtherCode | undefined,
  isCompiled: boolean,
): Promise<string[]> {
  if (draft.otherSources.length === 0) return [];
  const lost = types.flatMap(({ before: old, after: now }): Declared[] => {
    if (!old) return [];
    if (!now) return [old];
    const kept = ownDeclarations(now).map(({ declaration }) => declaration);
    const members = ownDeclarations(old).filter(
      ({ declaration }) => !isType(declaration) && !kept.some((each) => standsFor(declaration, each)),
    );
    return symbolOf(old) === symbolOf(now)
      ? members
      : [old, ...members.filter(({ declaration }) => declaration.kind !== "constructor")];
  });
  const classes = new Classes(draft, before ?? { units: new Map(), classes: new Map() });
  const hazards: string[] = [];
  for (const declared of lost) {
    const uses = await usesInOtherLanguages(draft, declared, classes);
    for (const [language, own] of groupBy(uses, ({ document }) => languageOf(document.path) ?? "Java")) {
      const verb = own.every(({ isPossible }) => isPossible) ? "may use" : "uses";
      const places = some([...new Set(own.map(placeText))], 12);
      hazards.push(`${language} code ${verb} ${symbolOf(declared)}, and is not edited. Edit by hand: ${places}.`);
    }
  }
  if (!before || !isCompiled || hazards.length > 0) return hazards;
  return reboundCalls(draft, before, (await draft.otherCode()) ?? before);
}

/** A new member can take over a call, as a method does from an extension function of its name. */
function reboundCalls(draft: Draft, before: OtherCode, after: OtherCode): string[] {
  const keyOf = ({ owner, name, parameters, line }: MemberUse): string =>
    `${line} ${owner} ${name} ${parameters?.join()}`;
  return [...after.units].flatMap(([path, unit]) => {
    const old = before.units.get(path);
    if (!old || old === unit || old.isStub || unit.isStub || !draft.files.has(path)) return [];
    const known = new Set(old.compiled!.flatMap(({ uses }) => uses.map(keyOf)));
    const fresh = unit
      .compiled!.flatMap(({ uses }) => uses)
      .filter((use) => !known.has(keyOf(use)) && after.classes.has(use.owner));
    const own = fresh.filter(({ fileOf }) => fileOf === undefined || after.classes.get(fileOf)?.path === path);
    return [
      ...new Set(
        own.map(({ owner, name, line }) => `${path}:${line} would use ${owner}#${name}, which it does not now.`),
      ),
    ];
  });
}
