// Compares what a member does before and after a change, by the traces of its symbolic execution
// (../../flow/statements.ts). Methods and constants that only one side declares are expanded in place. If the traces
// still differ, a second attempt also expands those that one side names more often, as after inlining a single call.
import { groupBy } from "../../../base/collections.js";
import { some } from "../../../base/words.js";
import { is, labelOf, part, variableOf, within, type Code, type Referent } from "../../flow/code.js";
import { isCall, type Effects } from "../../flow/effects.js";
import type { TraceOptions } from "../../flow/machine.js";
import { traceOf } from "../../flow/statements.js";
import type { Account } from "../../flow/trace.js";
import { Values } from "../../flow/values.js";
import { placeText } from "../../symbols/identifiers.js";
import { exposedRisk, firstDifference, swappedOperands } from "./differences.js";
import type { PairedMember, Pairing, Side } from "./pairing.js";
import { ownCode } from "./rebinding.js";

export interface MemberComparison {
  difference: string | undefined;
  /** It took the code of methods or constants that both sides have. */
  isLookedThrough: boolean;
}

/** Whether a member does the same before and after: the same effects, in the same order, on the same values. */
export class FlowComparison {
  private readonly values: Values;

  constructor(
    private readonly pairing: Pairing,
    private readonly effects: Effects,
    private readonly reshaped: { id: string | undefined; slots: number[]; isRetyped: boolean },
  ) {
    this.values = new Values(!reshaped.isRetyped);
  }

  compare(before: PairedMember, after: PairedMember): MemberComparison {
    const [old, now] = [ownCode(before), ownCode(after)];
    // Code that compiles on one side only is for the compiler to report, or is broken between the steps of a batch.
    if (unbound(now) !== unbound(old)) return { difference: undefined, isLookedThrough: false };
    const plain = this.attempt(before, after, () => 0);
    if (plain.difference === undefined) return plain;
    const [had, has] = [this.counts("before", old), this.counts("after", now)];
    const lost = (id: string): number => (had.get(id)?.length ?? 0) - (has.get(id)?.length ?? 0);
    const deeper = this.attempt(before, after, lost);
    return deeper.difference === undefined || deeper.isBlocked ? { ...deeper, isLookedThrough: true } : plain;
  }

  /** All that is asked of the flow where it is rebuilt on purpose. */
  swaps(before: PairedMember, after: PairedMember): string[] {
    const accountOf = (side: Side, { code }: PairedMember): Account =>
      traceOf(
        code,
        this.reading(side, () => undefined),
      ).account;
    return swappedOperands(accountOf("before", before), accountOf("after", after));
  }

  private counts(side: Side, all: Code[]): Map<string, Code[]> {
    const names = all.filter(({ kind, referent }) => kind === "SimpleName" && referent?.type !== undefined);
    return groupBy(names, ({ referent }) => this.pairing.identify(side, referent!));
  }

  /** Looks through what only one side declares, and through what `lost` says that one side names more often. */
  private attempt(
    before: PairedMember,
    after: PairedMember,
    lost: (id: string) => number,
  ): MemberComparison & { isBlocked: boolean } {
    let blocked: string | undefined;
    const expansion =
      (side: Side): TraceOptions["expansionOf"] =>
      (referent, isDispatched) => {
        const known = this.pairing.memberOf(side, referent);
        const [isAlone, surplus] = [known?.partners.length === 0, lost(this.pairing.identify(side, referent))];
        const code = isAlone ? known!.code : surplus === 0 ? undefined : this.effects.declarationOf(referent);
        if (!code || referent.kind === "field") return code;
        const below = isDispatched ? this.overriderOf(side, referent, isAlone) : undefined;
        if (below && side === "before" && (isAlone || surplus > 0))
          blocked ??= `${labelOf(referent)} is overridden by ${labelOf(below)}, which a call would no longer reach.`;
        return below || !part(code, "body") ? undefined : code;
      };
    const first = traceOf(before.code, this.reading("before", expansion("before")));
    const second = traceOf(after.code, this.reading("after", expansion("after")));
    const misordered = some([...new Set(second.account.misordered.map(placeText))]);
    const difference = misordered
      ? `The method reference at ${misordered} would get its arguments in the wrong places.`
      : first.whole === second.whole
        ? exposedRisk(first.account, second.account)
        : (blocked ?? firstDifference(first.account, second.account));
    return { difference, isLookedThrough: false, isBlocked: blocked !== undefined };
  }

  private overriderOf(side: Side, method: Referent, isAlone: boolean): Referent | undefined {
    const { pairing } = this;
    if (is("private", method) || is("static", method) || is("final", method)) return undefined;
    if (!isAlone) return this.effects.overridersOf(method)?.[0]?.referent;
    const id = pairing.identify(side, method);
    const overrides = ({ kind, referent }: Code): boolean =>
      kind === "MethodDeclaration" && !!referent?.overrides.some((each) => pairing.identify(side, each) === id);
    return pairing.members[side].flatMap(({ code, owner }) => (owner ? [] : within(code))).find(overrides)?.referent;
  }

  private reading(side: Side, expansionOf: TraceOptions["expansionOf"]): TraceOptions {
    const { pairing, values, effects } = this;
    const { id, slots } = this.reshaped;
    const identify = (referent: Referent): string => pairing.identify(side, referent);
    const isNew = (field: Referent): boolean =>
      side === "after" && pairing.memberOf(side, field)?.partners.length === 0;
    return {
      values,
      effects,
      identify,
      expansionOf,
      skipsNewArguments: side === "after",
      identifyType: (name) => pairing.identifyType(side, name),
      isTemporary: (field) => isNew(field) && !(is("static", field) && is("final", field)),
      slotsOf: (method) => {
        if (!id || !method || ![method, ...method.overrides].some((each) => identify(each) === id)) return undefined;
        return side === "after" ? slots : method.parameters!.map((_, at) => (slots.includes(at) ? at : -1));
      },
    };
  }
}

function unbound(all: Code[]): number {
  const isValue = ({ kind, role, parent }: Code): boolean => {
    if (kind !== "SimpleName" || role === "qualifier" || role === "label") return false;
    return (
      role !== "name" ||
      parent!.kind === "FieldAccess" ||
      (parent!.kind === "QualifiedName" && !!variableOf(parent!.parts[0]!))
    );
  };
  return all.filter((each) => !each.referent && (isCall(each) || isValue(each))).length;
}
