// Pairs each declaration before a change with the one that it has become. Types are paired first, and then members. The
// tests go from the strictest to the loosest: the same owner, name and parameters; other parameters; another owner;
// another name. Paired declarations share one id, so that the other checks can compare the two sides.
import { groupBy } from "../../../base/collections.js";
import { is, isClass, membersOf, type Code, type Referent } from "../../flow/code.js";

export type Side = "before" | "after";

/** A type or member outside any code, with the one or ones that it is on the other side. */
export interface PairedMember {
  code: Code;
  owner: PairedMember | undefined;
  id: string;
  /** The id of its owner, or the path that its file has afterwards. */
  home: () => string;
  partners: PairedMember[];
  /** A type's members. */
  children: PairedMember[];
}

/** A hazard, and the member before the change that would do something else. */
export interface Finding {
  hazard: string | undefined;
  altered?: Code;
}

function keyOf({ kind, path, type, name, parameters, start }: Omit<Referent, "overrides" | "modifiers">): string {
  return kind === "type"
    ? `${path} ${type ?? start}`
    : `${path} ${type ?? start}#${name}(${parameters?.join() ?? "-"})`;
}

/** A method that becomes static gets other callers, so the two are no pair. */
const kindOf = ({ code: { referent, kind } }: PairedMember): string =>
  referent?.kind === "method" && is("static", referent) ? "static method" : (referent?.kind ?? kind);
const nameOf = (member: PairedMember): string =>
  kindOf(member) === "constructor" ? "" : (member.code.referent?.name ?? "");
const shapeOf = ({ code }: PairedMember): string =>
  code.referent?.parameters?.map((type) => type.replace(/.*\./, "")).join() ?? "";

/** What makes two declarations the same one, from the surest sign to the weakest. */
const signs: ((member: PairedMember) => string)[] = [
  (member) => [member.home(), kindOf(member), nameOf(member), shapeOf(member)].join(" "),
  // Its parameters changed, or their types were renamed.
  (member) => [member.home(), kindOf(member), nameOf(member)].join(" "),
  // It moved, perhaps into several subtypes or out of them.
  (member) => ["", kindOf(member), nameOf(member), shapeOf(member)].join(" "),
  // It was renamed.
  (member) => [member.home(), kindOf(member)].join(" "),
];

/** Tells which declaration before a change is which after it. No refactoring has to say so. */
export class Pairing {
  readonly members: Record<Side, PairedMember[]>;
  private readonly byKey: Record<Side, Map<string, PairedMember>>;
  private readonly typeIds: Record<Side, Map<string, string>>;

  constructor(
    before: Code[],
    after: Code[],
    pathAfter: (path: string) => string | undefined,
    changesReceiver: boolean,
  ) {
    const listed = (side: Side, code: Code, owner?: PairedMember): PairedMember[] => {
      const { referent, document, start } = code;
      const path = (side === "before" && pathAfter(document.path)) || document.path;
      const id = `${side} ${referent ? keyOf(referent) : `${document.path} ${start}`}`;
      const member: PairedMember = { code, owner, id, home: () => owner?.id ?? path, partners: [], children: [] };
      owner?.children.push(member);
      return [member, ...(isClass(code) ? membersOf(code).flatMap((each) => listed(side, each, member)) : [])];
    };
    const both = <T>(make: (side: Side) => T): Record<Side, T> => ({ before: make("before"), after: make("after") });
    this.members = both((side) => ({ before, after })[side].flatMap((type) => listed(side, type)));
    this.pair(isClassMember, signs);
    this.pair((member) => !isClassMember(member), changesReceiver ? signs.slice(0, 1) : signs);
    const named = (side: Side): [Referent, PairedMember][] =>
      this.members[side].flatMap((member) => (member.code.referent ? [[member.code.referent, member]] : []));
    this.byKey = both((side) => new Map(named(side).map(([referent, member]) => [keyOf(referent), member])));
    this.typeIds = both(
      (side) => new Map(named(side).flatMap(([{ kind, type }, { id }]) => (kind === "type" ? [[type!, id]] : []))),
    );
  }

  memberOf(side: Side, referent: Referent): PairedMember | undefined {
    return this.byKey[side].get(keyOf(referent));
  }

  /** The declaration is among those that are compared, and the other side lacks it. */
  isOneSided(side: Side, referent: Referent): boolean {
    return this.memberOf(side, referent)?.partners.length === 0;
  }

  identify(side: Side, referent: Referent): string {
    const member = this.memberOf(side, referent);
    if (member) return member.id;
    const { kind, name, type, parameters } = referent;
    if (type === undefined) return `${side} ${keyOf(referent)}`;
    // A record's accessor follows its component.
    const field = parameters?.length === 0 && this.memberOf(side, { ...referent, parameters: undefined });
    const own = field ? field.id : kind === "constructor" || kind === "type" ? kind : name;
    return `${this.identifyType(side, type)}#${own}(${parameters?.map((each) => this.identifyType(side, each)).join()})`;
  }

  identifyType(side: Side, name: string | undefined): string {
    return (name ?? "?").replace(/^[^[]+/, (element) => this.typeIds[side].get(element) ?? element);
  }

  /** A type's pairing settles the homes of those in it, so each success starts over with the surest sign. */
  private pair(isWanted: (member: PairedMember) => boolean, allowed: typeof signs): void {
    const open = (side: Side): PairedMember[] =>
      this.members[side].filter((each) => isWanted(each) && !each.partners[0]);
    for (let level = 0; level < allowed.length; level++) {
      const sign = allowed[level]!;
      const later = groupBy(open("after"), sign);
      let isPaired = false;
      for (const [key, earlier] of groupBy(open("before"), sign)) {
        const others = later.get(key) ?? [];
        const isSpread = key.startsWith(" ") && Math.min(earlier.length, others.length) === 1;
        if (earlier.length !== others.length && !isSpread && level > 0) continue;
        for (let at = 0; at < Math[isSpread ? "max" : "min"](earlier.length, others.length); at++) {
          const [old, now] = [earlier[at] ?? earlier[0]!, others[at] ?? others[0]!];
          old.partners.push(now);
          now.partners.push(old);
          old.id = now.id = (earlier[isSpread ? 0 : at] ?? old).id;
          isPaired = true;
        }
      }
      if (isPaired) level = -1;
    }
  }
}

function isClassMember({ code }: PairedMember): boolean {
  return isClass(code);
}
