// Finds names and overrides that a change redirects. In each member, the uses of every declaration are counted on both
// sides. If one declaration loses uses while an unrelated one of the same name gains some, the second has captured the
// name. The methods that each method overrides are compared too.
import { groupBy } from "../../../base/collections.js";
import { some } from "../../../base/words.js";
import { is, isCall, isClass, labelOf, membersOf, within, type Code, type Referent } from "../../flow/code.js";
import { placeText } from "../../symbols/identifiers.js";
import type { PairedMember, Pairing, Side } from "./pairing.js";

/** A member's code with what its declaration shares with others, and without a type's members. */
export function ownCode({ code }: PairedMember): Code[] {
  const members = new Set(isClass(code) ? membersOf(code) : []);
  const isApart = (each: Code): boolean =>
    members.has(each) || (each.kind === "FieldDeclaration" && each.parent === code);
  const shared = code.role === "fragments" ? code.parent!.parts.filter(({ role }) => role !== "fragments") : [];
  return [...shared, code].flatMap((each) => within(each, isApart));
}

/** The names in a member that keep their spelling, or follow a rename, and come to mean something else. */
export function reboundNames(
  pairing: Pairing,
  before: PairedMember,
  after: PairedMember,
  isWanted: (side: Side, use: Code) => boolean,
): string[] {
  const idOf = (side: Side, referent: Referent): string =>
    referent.start === undefined ? pairing.identify(side, referent) : `local ${referent.kind} ${referent.name}`;
  const uses = (side: Side, member: PairedMember): Map<string, Code[]> => {
    const names = ownCode(member).filter((use) => use.kind === "SimpleName" && use.referent && isWanted(side, use));
    return groupBy(names, ({ referent }) => idOf(side, referent!));
  };
  const [old, now] = [uses("before", before), uses("after", after)];
  const surplus = (one: Map<string, Code[]>, other: Map<string, Code[]>): [string, Code[]][] =>
    [...one].filter(([id, names]) => names.length > (other.get(id)?.length ?? 0));
  const gained = surplus(now, old);
  return surplus(old, now).flatMap(([id, names]) => {
    const lost = names[0]!.referent!;
    const spelling = pairing.memberOf("before", lost)?.partners[0]?.code.referent?.name ?? lost.name;
    const family = [id, ...lost.overrides.map((each) => pairing.identify("before", each))];
    const kept = pairing.memberOf("before", lost)?.partners[0]?.code.referent?.overrides ?? [];
    family.push(...kept.map((each) => pairing.identify("after", each)));
    const taker = gained.find(([otherId, [other]]) => {
      const { name: otherName, kind, overrides } = other!.referent!;
      const relatives = [otherId, ...overrides.map((each) => pairing.identify("after", each))];
      const isRival = (kind === "method") === (lost.kind === "method") && (kind === "type") === (lost.kind === "type");
      return otherName === spelling && isRival && !relatives.some((each) => family.includes(each));
    })?.[1];
    // A method that moves to another receiver has no partner, and the traces show what becomes of its calls.
    if (!taker || (pairing.isOneSided("before", lost) && pairing.isOneSided("after", taker[0]!.referent!))) return [];
    const where = some([...new Set(names.map(placeText))], 3);
    const meant = (referent: Referent): string => (referent.type ? labelOf(referent) : `the local ${referent.name}`);
    return `${meant(taker[0]!.referent!)} would capture the name at ${where}, which means ${meant(lost)} today.`;
  });
}

/** `isMeant`: new methods are there to override. */
export function changedOverrides(pairing: Pairing, isMeant: boolean): string[] {
  const idsOf = (side: Side, { code }: PairedMember): Set<string> =>
    new Set(code.referent?.overrides.map((each) => pairing.identify(side, each)));
  const isCalled = (method: Referent): boolean =>
    pairing.members.after.some((member) => ownCode(member).some((each) => isCall(each) && each.referent === method));
  const differences = (
    side: Side,
    other: Side,
    wording: (own: string, above: string, isAlone: boolean) => string,
  ): string[] =>
    pairing.members[side].flatMap((member) => {
      const { code, partners, owner } = member;
      const isAlone = partners.length === 0;
      if (!code.referent || owner?.partners.length === 0 || (isAlone && side === "after" && isMeant)) return [];
      // A method that moves within its hierarchy still answers the same calls.
      if (partners.some((each) => each.owner?.id !== owner?.id && !is("static", code.referent))) return [];
      const kept = new Set(partners.flatMap((each) => [...idsOf(other, each)]));
      const above = code.referent.overrides.find((each) => {
        if (kept.has(pairing.identify(side, each))) return false;
        // An abstract method has no code that an override could take the place of.
        if (is("abstract", each) && (isAlone || side === "after")) return false;
        return !pairing.isOneSided(side, each) || (side === "after" && isCalled(each));
      });
      return above ? wording(labelOf(code.referent), labelOf(above), isAlone) : [];
    });
  return [
    ...differences("after", "before", (own, above) => `${own} would newly override ${above}.`),
    ...differences("before", "after", (own, above, isAlone) =>
      isAlone ? `Calls would run ${above}, which ${own} overrides.` : `${own} would no longer override ${above}.`,
    ),
  ];
}
