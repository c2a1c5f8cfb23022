import type { Identify } from "../../flow/code.js";
import {
  assignedBy,
  initializersOf,
  is,
  isClass,
  isDeferred,
  labelOf,
  part,
  within,
  type Code,
} from "../../flow/code.js";
import { isCall, type Effects } from "../../flow/effects.js";
import { places } from "../../flow/library-effects.js";
import { quoted } from "./differences.js";
import type { PairedMember, Pairing } from "./pairing.js";

/** What goes with a member that is deleted or changes its class: the time at which initializers run, if at all. */
export function initializationHazards(pairing: Pairing, effects: Effects): string[] {
  const identify: Identify = (referent) => pairing.identify("before", referent);
  /** It does more than fill the class's own fields. */
  const isNoticeable = ({ code }: PairedMember, side: "before" | "after"): boolean => {
    const initializers = initializersOf(code, true);
    const own = new Set([
      places.contents,
      ...initializers.flatMap(({ referent }) => (referent ? pairing.identify(side, referent) : [])),
    ]);
    // A block is there for its effects. A field's value that comes from a library is taken to be just that.
    const isKnown = (place: string, { kind }: Code): boolean => place !== places.anything || kind === "Initializer";
    return initializers.some((each) =>
      [...effects.of(each).writes].some((place) => !own.has(place) && place !== places.outcome && isKnown(place, each)),
    );
  };
  return pairing.members.before.flatMap(({ code, owner, partners: [now] }) => {
    const { referent } = code;
    if (!referent || !owner?.partners[0] || isClass(code) || now?.owner?.id === owner.id) return [];
    const isConstant = code.kind === "EnumConstantDeclaration";
    const value = isConstant
      ? { ...code, kind: "ClassInstanceCreation", referent: code.called }
      : part(code, "initializer");
    const label = labelOf(referent);
    const { reads, writes } = value ? effects.of(value) : { reads: new Set<string>(), writes: new Set<string>() };
    if (!now)
      return writes.size > 0
        ? `The initial value of ${label}, ${quoted(value!)}, may have side effects, which would go with it.`
        : [];
    if (writes.size > 0 || reads.size > 0)
      return `The initial value of ${label}, ${quoted(value!)}, would be worked out at another time.`;
    if (!is("static", referent)) return [];
    const stays = (each: Code): boolean => each.referent?.kind === "field" && each.referent.type === referent.type;
    const waits = value && within(value, isDeferred).some((each) => stays(each) && !isCompileTime(pairing, each));
    const isAwaited = initializersOf(owner.code, true).some(
      (each) =>
        each !== code &&
        within(each, isDeferred).some((name) => name.referent && identify(name.referent) === identify(referent)),
    );
    if (waits && isAwaited)
      return `${label} and ${labelOf(owner.code.referent!)} would each wait for the other to be initialized.`;
    if (value && isCompileTime(pairing, code)) return [];
    const loud = [
      isNoticeable(owner, "before") && owner,
      now.owner && isNoticeable(now.owner, "after") && now.owner,
    ].find(Boolean);
    return loud
      ? `A use of ${label} decides when ${labelOf(loud.code.referent!)} is initialized, which may have side effects.`
      : [];
  });
}

/** A constant that the compiler copies to its uses, so that no class is initialized for it. */
function isCompileTime(pairing: Pairing, { referent }: Code): boolean {
  const field = referent && pairing.memberOf("before", referent)?.code;
  const value = field && part(field, "initializer");
  const isPlain = /^([a-z]+|java\.lang\.String)$/.test(field?.type ?? "") && is("final", referent);
  return isPlain && value !== undefined && !within(value).some((each) => isCall(each) || assignedBy(each));
}
