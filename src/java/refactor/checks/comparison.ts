import type { Span } from "../../../files/document.js";
import { isClass, part, type Code, type Referent } from "../../flow/code.js";
import type { Effects } from "../../flow/effects.js";
import { eagerReceivers } from "./differences.js";
import { FlowComparison } from "./flow.js";
import { initializationHazards } from "./initialization.js";
import type { PairedMember, Pairing } from "./pairing.js";
import { changedOverrides, reboundNames } from "./rebinding.js";

/** What a change promises, and what the check cannot see for itself. */
export interface Intent {
  /**
   * `behaviour`, the default: names, overrides and the order of effects. `bindings`: names and overrides, for a change
   * that rebuilds statements or types. `nothing`: it is there to change what the code does, or touches only white space.
   */
  keeps?: "behaviour" | "bindings" | "nothing";
  /** Its new methods are there to override. */
  overrides?: boolean;
  /** A method gets another `this`, so it is compared where it is called, as if the old one went and a new one came. */
  changesReceiver?: boolean;
  /** A method with new parameters: the old place of each or -1, and the files with lambdas that stand for it. */
  reshapes?: { name: Span; slots: number[]; functionFiles: string[]; isRetyped: boolean };
}

export interface ComparisonResult {
  hazards: string[];
  /** The members that would do something else, as they were before. */
  altered: Code[];
}

/** Compares the two sides of a change, member by member. */
export class Comparison {
  private readonly flow: FlowComparison;

  constructor(
    private readonly pairing: Pairing,
    private readonly effects: Effects,
    private readonly intent: Intent,
  ) {
    const { name, slots = [], isRetyped = false } = intent.reshapes ?? {};
    const isIt = ({ code }: PairedMember): boolean =>
      code.document.path === name?.document.path && part(code, "name")?.start === name.start;
    this.flow = new FlowComparison(pairing, effects, { id: pairing.members.before.find(isIt)?.id, slots, isRetyped });
  }

  findings(): ComparisonResult {
    const { pairing, effects, intent } = this;
    const overrides = changedOverrides(pairing, intent.overrides ?? false);
    const hazards = [...overrides, ...initializationHazards(pairing, effects)];
    const altered: Code[] = [];
    for (const before of pairing.members.before.filter(
      ({ code, owner }) => !code.isGenerated && !owner?.code.isGenerated,
    )) {
      for (const after of before.partners) {
        if (isClass(before.code) || intent.keeps === "bindings") {
          hazards.push(...this.bindingHazards(before, after));
          continue;
        }
        const { difference, isLookedThrough } = this.flow.compare(before, after);
        // Where the flow is the same, a name may well have given way to a variable or to the code behind it.
        const isWanted = (side: "before" | "after", name: Referent): boolean =>
          difference !== undefined ||
          name.kind === "type" ||
          (name.kind === "method" && !isLookedThrough && pairing.memberOf(side, name)?.partners.length !== 0);
        const names = reboundNames(pairing, before, after, isWanted);
        hazards.push(...names);
        if (difference !== undefined) altered.push(before.code);
        if (difference !== undefined && names.length + overrides.length === 0) hazards.push(difference);
      }
    }
    return { hazards: [...new Set(hazards)], altered };
  }

  private bindingHazards(before: PairedMember, after: PairedMember): string[] {
    const isStable = (code: Code): boolean => {
      const { reads, writes, creates } = this.effects.of(code);
      return reads.size + writes.size === 0 && !creates;
    };
    const names = reboundNames(this.pairing, before, after, () => true);
    return isClass(before.code)
      ? names
      : [...names, ...eagerReceivers(before.code, after.code, isStable), ...this.flow.swaps(before, after)];
  }
}
