// Tells the symbolic execution how to read each side of a change, so that what a refactoring is meant to alter makes no
// difference: the order of parameters, the class of a method, a new field or a new class.
import {
  classOf,
  is,
  isClass,
  membersOf,
  ownerOf,
  part,
  parts,
  typeNamedBy,
  within,
  type Code,
  type Referent,
} from "../../flow/code.js";
import type { Span } from "../../../files/document.js";
import type { Effects } from "../../flow/effects.js";
import type { Slot, TraceOptions } from "../../flow/options.js";
import type { PairedMember, Pairing, Side } from "./pairing.js";

type SideOptions = Omit<
  TraceOptions,
  | "values"
  | "expansionOf"
  | "tellsObjects"
  | "indexesLists"
  | "distrustsPipelines"
  | "isNewBuilder"
  | "initialized"
  | "assumption"
>;

export class Reading {
  /** By the id of a method whose parameters change. */
  private readonly slots = new Map<string, Record<Side, Slot[] | undefined>>();
  private readonly oldNames = new Map<string, string>();
  private readonly finals = new Set<string>();
  /** By the id of a class that is no longer an inner one, the field that now holds its enclosing instance, if any. */
  private readonly freed = new Map<string, Referent | undefined>();

  constructor(
    readonly pairing: Pairing,
    readonly effects: Effects,
    private readonly reshapes: { name: Span; slots: number[]; isRetyped: boolean } | undefined,
  ) {
    for (const { code, id } of [...pairing.members.before, ...pairing.members.after])
      if (code.referent?.kind === "field" && is("final", code.referent)) this.finals.add(id);
    for (const before of pairing.members.before) {
      const { code, id, partners } = before;
      const [name, newName] = [code, partners[0]?.code].map((each) => each?.referent?.name);
      if (name && newName && name !== newName) this.oldNames.set(newName, name);
      if (
        reshapes &&
        code.document.path === reshapes.name.document.path &&
        part(code, "name")?.start === reshapes.name.start
      ) {
        this.slots.set(id, {
          before: code.referent!.parameters!.map((_, at) => (reshapes.slots.includes(at) ? at : "none")),
          after: reshapes.slots.map((slot) => (slot < 0 ? "none" : slot)),
        });
      } else if (partners[0] && isClass(code)) this.noteFreed(before, partners[0]);
      else if (partners[0]) this.noteBundled(before, partners[0]);
    }
  }

  slotsOf(side: Side, method: Referent | undefined): Slot[] | undefined {
    if (!method?.parameters || this.slots.size === 0) return undefined;
    return [method, ...method.overrides]
      .map((each) => this.slots.get(this.pairing.identify(side, each)))
      .findLast(Boolean)?.[side];
  }

  /** The first method that overrides one, among those that are compared. */
  overriderOf(side: Side, method: Referent): Referent | undefined {
    const { pairing } = this;
    const id = pairing.identify(side, method);
    const overrides = ({ kind, referent }: Code): boolean =>
      kind === "MethodDeclaration" && !!referent?.overrides.some((each) => pairing.identify(side, each) === id);
    return pairing.members[side].flatMap(({ code, owner }) => (owner ? [] : within(code))).find(overrides)?.referent;
  }

  /** The classes that are initialized wherever the code of a member runs. */
  initializedFor(side: Side, { code }: PairedMember): string[] {
    const names: string[] = [];
    for (let type = classOf(code); type; type = isInner(type) ? classOf(type) : undefined)
      names.push(...(type.supertypes ?? []));
    return names.map((name) => this.pairing.identifyType(side, name));
  }

  optionsFor(side: Side): SideOptions {
    const { pairing, effects } = this;
    return {
      effects,
      identify: (referent) => pairing.identify(side, referent),
      identifyType: (name) => pairing.identifyType(side, name),
      calleeOf: (method, isDispatched) => this.calleeOf(side, method, isDispatched),
      newClassOf: (type) =>
        side === "after" && pairing.isOneSided(side, type) ? pairing.memberOf(side, type)!.code : undefined,
      roleOfField: (field) => (side === "after" ? this.roleOfField(field) : undefined),
      oldSpelling: (name) => this.oldNames.get(name) ?? name,
      isFinal: (id) => this.finals.has(id),
      slotsOf: (method) => this.slotsOf(side, method),
      losesEnclosing: ({ type }) => {
        const id = pairing.identifyType(side, type);
        return this.freed.has(id) && !this.freed.get(id);
      },
      skipsNewArguments: side === "after",
      tellsTypes: !this.reshapes?.isRetyped,
    };
  }

  /** Calls through a type and through its subtype run the same method, so both go by the one that is overridden. */
  private calleeOf(side: Side, method: Referent, isDispatched: boolean): string {
    const { pairing } = this;
    const isShared = (each: Referent): boolean => !pairing.isOneSided(side, each);
    // A constructor that is written out on one side may be implied on the other.
    const isImplied = method.kind === "constructor" && !pairing.memberOf(side, method)?.partners[0];
    if (isImplied && pairing.memberOf(side, ownerOf(method))) return `new ${pairing.identifyType(side, method.type)}`;
    const below = is("abstract", method) && !isShared(method) ? this.overriderOf(side, method) : undefined;
    if (below) return this.calleeOf(side, below, isDispatched);
    const tops = isDispatched
      ? method.overrides.filter((each) => isShared(each) && !each.overrides.some(isShared))
      : [];
    const idOf = (each: Referent): string => (each.start === undefined ? pairing.identify(side, each) : each.name);
    return tops.map(idOf).sort()[0] ?? idOf(method);
  }

  private roleOfField(field: Referent): ReturnType<TraceOptions["roleOfField"]> {
    const member = this.pairing.memberOf("after", field);
    if (!member || member.partners.length > 0 || (is("static", field) && is("final", field))) return undefined;
    if (this.freed.get(member.owner!.id) === member.code.referent) return "enclosing";
    return member.owner!.partners.length === 0 && !is("static", field) ? "part" : "temporary";
  }

  /** An inner class that moves out gets a field for its enclosing instance, and a first parameter to fill it. */
  private noteFreed(before: PairedMember, after: PairedMember): void {
    if (!isInner(before.code) || isInner(after.code)) return;
    const isOuter = (type: string | undefined): boolean =>
      this.pairing.identifyType("after", type) === before.owner!.id;
    const field = after.children.find(
      ({ code, partners }) => !partners[0] && code.referent?.kind === "field" && isOuter(code.type),
    );
    this.freed.set(before.id, field?.code.referent);
    for (const { code, id } of field ? after.children : []) {
      if (code.referent?.kind !== "constructor") continue;
      this.slots.set(id, {
        before: undefined,
        after: code.referent.parameters!.map((_, at) => (at === 0 ? "enclosing" : at - 1)),
      });
    }
  }

  /** Some parameters have become the fields of a new class, in their order. */
  private noteBundled(before: PairedMember, after: PairedMember): void {
    const [old, now] = [before, after].map(({ code }) => parts(code, "parameters")) as [Code[], Code[]];
    const nameOf = ({ referent }: Code): string | undefined => referent?.name;
    const newClassOf = (parameter: Code): Code | undefined => {
      const type = typeNamedBy(part(parameter, "type"));
      return type && this.optionsFor("after").newClassOf(type);
    };
    const holder = now.find(newClassOf);
    if (!holder || this.slots.has(before.id)) return;
    const kept = now.filter((each) => each !== holder).map(nameOf);
    const bundled = [...old.keys()].filter((at) => !kept.includes(nameOf(old[at]!)));
    const fields = membersOf(newClassOf(holder)!).flatMap(({ referent }) =>
      referent?.kind === "field" ? referent : [],
    );
    if (fields.length !== bundled.length || fields.length === 0) return;
    const slotOf = (each: Code): Slot =>
      each === holder
        ? fields.map((field, at) => ({ field, slot: bundled[at]! }))
        : old.map(nameOf).indexOf(nameOf(each));
    this.slots.set(before.id, { before: undefined, after: now.map(slotOf) });
  }
}

function isInner(type: Code): boolean {
  const owner = classOf(type);
  const isClassMember = type.kind === "TypeDeclaration" && owner !== undefined && !owner.referent?.isInterface;
  return isClassMember && !type.referent?.isInterface && !is("static", type.referent);
}
