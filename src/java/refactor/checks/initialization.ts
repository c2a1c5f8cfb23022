// What a change does to initializers. The traces show where code initializes a class (../../flow/machine.ts). This
// module covers the rest: initial values that come, go or change their place, and fields that are read too early.
import {
  classOf,
  initialValueOf,
  initializersOf,
  is,
  isCall,
  isClass,
  isDeferred,
  labelOf,
  membersOf,
  part,
  typeNamedBy,
  within,
  type Code,
  type Referent,
} from "../../flow/code.js";
import type { Effects } from "../../flow/effects.js";
import { quoted } from "./differences.js";
import { InitializationRun } from "./early-reads.js";
import type { Finding, PairedMember, Pairing, Side } from "./pairing.js";

export function initializationHazards(pairing: Pairing, effects: Effects): Finding[] {
  const sides = ["before", "after"] as const;
  const types = pairing.members.before.filter(({ code, partners }) => isClass(code) && partners[0]);
  const hazards = [
    ...sides.flatMap((side) => pairing.members[side].map((member) => ofDisplaced(member, side, effects))),
    ...types.flatMap((type) => [ofOrder(type), ofDefaultMethods(type, effects)]),
    ...pairing.members.after.map((type) => ofCapturedValues(type, effects)),
  ];
  return [...hazards.flatMap((hazard) => (hazard ? { hazard } : [])), ...earlyReads(pairing, effects)];
}

/** A member of a class that stays, which is new, is deleted or goes to another class. */
function isDisplaced({ code, owner, partners: [other] }: PairedMember): boolean {
  return owner?.partners[0] !== undefined && !isClass(code) && !code.isGenerated && other?.owner?.id !== owner.id;
}

function ofDisplaced(member: PairedMember, side: Side, effects: Effects): string | undefined {
  const { code, owner, partners } = member;
  const [{ referent }, now] = [code, partners[0]];
  if (!isDisplaced(member) || (now && side === "after")) return undefined;
  const value = code.kind === "Initializer" ? code : initialValueOf(code);
  const { reads, writes } = value && !isDeferred(value) ? effects.of(value) : { reads: new Set(), writes: new Set() };
  const subject = (): string =>
    referent ? `The initial value of ${labelOf(referent)}, ${quoted(value!)},` : quoted(code);
  const fate = side === "before" ? "go with it" : "newly happen";
  if (!now) return writes.size > 0 ? `${subject()} may have side effects, which would ${fate}.` : undefined;
  if (writes.size + reads.size > 0) return `${subject()} would be worked out at another time.`;
  // The traces show this for the uses in the workspace. Others can use what is public.
  const isExported = (is("public", referent) || is("protected", referent)) && is("public", owner!.code.referent);
  if (!isExported || !is("static", referent) || code.constant !== undefined) return undefined;
  const loud = [owner!, now.owner!].find((type) => effects.ofInitialization(type.code.referent!).writes.size > 0);
  return (
    loud &&
    `A use of ${labelOf(referent!)} decides when ${labelOf(loud.code.referent!)} is initialized, which may have side effects.`
  );
}

function ofOrder(type: PairedMember): string | undefined {
  const idsOf = (owner: PairedMember, isStatic: boolean): string[] => {
    const all = new Set(initializersOf(owner.code, isStatic));
    const isRun = (code: Code): boolean =>
      !code.referent || (initialValueOf(code) !== undefined && code.constant === undefined);
    const stays = ({ partners }: PairedMember): boolean =>
      partners.some((each) => each.owner?.id === owner.id && isRun(each.code));
    return owner.children.filter((each) => all.has(each.code) && isRun(each.code) && stays(each)).map(({ id }) => id);
  };
  const isReordered = [true, false].some(
    (isStatic) => idsOf(type, isStatic).join() !== idsOf(type.partners[0]!, isStatic).join(),
  );
  return isReordered ? `The initializers of ${labelOf(type.code.referent!)} would run in another order.` : undefined;
}

/** An interface is initialized with the classes that implement it only if it has a method with a body. */
function ofDefaultMethods({ code, partners }: PairedMember, effects: Effects): string | undefined {
  const isDefault = (member: Code): boolean =>
    member.parts.some(({ kind, text }) => kind === "Modifier" && text === "default");
  const [had, has] = [code, partners[0]!.code].map((type) => membersOf(type).some(isDefault));
  if (had === has || effects.ofInitialization(code.referent!).writes.size === 0) return undefined;
  const label = labelOf(code.referent!);
  return `${label} would ${had ? "no longer" : "newly"} be initialized with the classes that implement it, which may have side effects.`;
}

/**
 * An anonymous or inner class has what it captures before its superclass's constructor runs. A class that takes its place
 * keeps those values in fields, which are set afterwards.
 */
function ofCapturedValues({ code, partners, children }: PairedMember, { declarations }: Effects): string | undefined {
  const above = isClass(code) ? typeNamedBy(part(code, "superclassType")) : undefined;
  const field = children.find(
    ({ code: { referent }, partners: [old] }) => !old && referent?.kind === "field" && !is("static", referent),
  );
  const isMadeOfAnother = !partners[0] || (classOf(partners[0].code) !== undefined && classOf(code) === undefined);
  if (!above || !field || !isMadeOfAnother) return undefined;
  const overridden = children.flatMap((each) => each.code.referent?.overrides ?? []);
  const callsDown = (type: Referent): boolean => {
    // The JDK's constructors call such methods to copy what they are given, and to fill an exception's stack trace.
    if (type.path === undefined)
      return !type.type?.startsWith("java.") || overridden.some(({ name }) => /^(add|put|fillIn|setSeed)/.test(name));
    const declaration = declarations.of(type);
    const constructors = declarations.named(type.name)?.filter(({ referent }) => referent!.kind === "constructor");
    if (!declaration || !constructors) return true;
    const usesThis = (each: Code): boolean =>
      (each.kind === "ThisExpression" && each.parent!.kind !== "FieldAccess") ||
      (each.referent?.kind === "method" && isCall(each) && !is("static", each.referent) && !part(each, "expression"));
    const next = typeNamedBy(part(declaration, "superclassType"));
    return (
      [...constructors, ...initializersOf(declaration, false)].some((each) => within(each).some(usesThis)) ||
      (next !== undefined && callsDown(next))
    );
  };
  return overridden.length > 0 && callsDown(above)
    ? `The constructor of ${labelOf(above)} may call a method of ${labelOf(code.referent!)} before ${field.code.referent!.name} is set.`
    : undefined;
}

/** Initialization is played through from each class whose static members change, and from each class that it gets to. */
function earlyReads(pairing: Pairing, { declarations }: Effects): Finding[] {
  const matters = (member: PairedMember): boolean => {
    const { code, partners } = member;
    if (!is("static", code.referent) || isClass(code) || !member.owner?.partners[0]) return false;
    if (code.referent!.kind === "method") return isDisplaced(member) && partners.length > 0;
    const isConstant = code.constant !== undefined;
    return isDisplaced(member)
      ? !isConstant
      : partners.some((each) => (each.code.constant !== undefined) !== isConstant);
  };
  const changed = [...pairing.members.before, ...pairing.members.after].filter(matters);
  const starts = new Map(changed.map(({ owner }) => [owner!.id, owner!.code.referent!]));
  for (const start of starts.values()) {
    const [before, after] = (["before", "after"] as const).map((side) => {
      const run = new InitializationRun(pairing.members[side], declarations);
      if (!pairing.isOneSided(side === "before" ? "after" : "before", start)) run.initialize(start);
      for (const [id, type] of run.types) if (!starts.has(id)) starts.set(id, type);
      return run;
    }) as [InitializationRun, InitializationRun];
    const lacking = (one: InitializationRun, other: InitializationRun): [string, ...string[]] | undefined => {
      const read = [...one.early].find(([key]) => !other.early.has(key))?.[1];
      return read && [declarations.identify(read.field), quoted(read.initializer), labelOf(read.field)];
    };
    const [gained, lost] = [lacking(after, before), lacking(before, after)];
    const altered = pairing.members.before.find(({ id }) => id === (gained ?? lost)?.[0])?.code;
    if (gained) return [{ hazard: `${gained[1]} would use ${gained[2]} before that is initialized.`, altered }];
    if (lost)
      return [{ hazard: `${lost[1]} uses ${lost[2]} before that is initialized, and would no longer.`, altered }];
    const unread = before.unread ?? after.unread;
    if (unread)
      return [{ hazard: `The initializers of ${labelOf(start)} could not be followed into ${labelOf(unread)}.` }];
  }
  return [];
}
