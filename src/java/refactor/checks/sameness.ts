// Finds the members that need no symbolic execution: those whose code is the same node for node, with each name meaning
// the same. That is all of them after most renames.
import { is, isCall, variableOf, type Code, type Referent } from "../../flow/code.js";
import type { PairedMember, Side } from "./pairing.js";
import type { Reading } from "./reading.js";
import { ownCode } from "./rebinding.js";

export function isUnchanged(reading: Reading, before: PairedMember, after: PairedMember): boolean {
  const [old, now] = [before, after].map((member) => ownCode(member).filter(({ kind }) => kind !== "Modifier"));
  if (old!.length !== now!.length || before.owner?.id !== after.owner?.id) return false;
  const [describeOld, describeNew] = [describer(reading, "before"), describer(reading, "after")];
  return old!.every((code, at) => describeOld(code) === describeNew(now![at]!));
}

function describer(reading: Reading, side: Side): (code: Code) => string {
  const { pairing } = reading;
  const locals = new Map<Referent, number>();
  const meaningOf = (referent: Referent | undefined): unknown => {
    if (!referent) return undefined;
    const traits = (["static", "synchronized", "volatile"] as const).filter((each) => is(each, referent));
    if (referent.start !== undefined && !locals.has(referent)) locals.set(referent, locals.size);
    const id = locals.get(referent) ?? pairing.identify(side, referent);
    const overridden = referent.start === undefined ? [] : referent.overrides.map(meaningOf);
    const isReshaped = reading.slotsOf(side, referent) && side;
    return [id, pairing.identifyType(side, referent.type), traits, overridden, isReshaped];
  };
  return (code) => {
    const { kind, role, text, constant, referent, called, outer, switchLabeledRule, parts, parent } = code;
    const isMeant =
      kind === "SimpleName" && (referent !== undefined || (role === "name" && parent!.referent !== undefined));
    const size = parts.filter((each) => each.kind !== "Modifier").length;
    const type = pairing.identifyType(side, code.type);
    const shape = [kind, role, isMeant || text, constant, outer, switchLabeledRule, size, type];
    return JSON.stringify([shape, meaningOf(referent), meaningOf(called)]);
  };
}

/** How many names and calls in a member the compiler could not resolve. */
export function unboundIn(member: PairedMember): number {
  const isValue = ({ kind, role, parent }: Code): boolean => {
    if (kind !== "SimpleName" || role === "qualifier" || role === "label") return false;
    return (
      role !== "name" ||
      parent!.kind === "FieldAccess" ||
      (parent!.kind === "QualifiedName" && !!variableOf(parent!.parts[0]!))
    );
  };
  return ownCode(member).filter((each) => !each.referent && (isCall(each) || isValue(each))).length;
}
