// Compares what a member does before and after a change, by the traces of its symbolic execution
// (../../flow/trace.ts). Methods and constants that only one side declares are looked through. If the traces differ,
// further attempts follow, each of which is as strict as the first:
//
// - Those that one side names more often are looked through too, as after inlining a single call.
// - An enhanced `for` over a list is read as a loop with an index.
// - Streams and optionals are taken to do anything, as after a function of theirs has gone into a variable.
// - The condition at which the traces part is taken to be true, and then to be false, and each case is compared.
import { groupBy } from "../../../base/collections.js";
import { is, isKind, labelOf, part, variableOf, type Code, type Referent } from "../../flow/code.js";
import { libraryMethod } from "../../flow/library-effects.js";
import { NotUnderstood } from "../../flow/machine.js";
import type { TraceOptions } from "../../flow/options.js";
import { plainBuilders } from "../../flow/texts.js";
import { traceOf, type Trace } from "../../flow/trace.js";
import { isBox, isPrimitive, stringType } from "../../flow/types.js";
import { TooComplex, Values, yes, type Value } from "../../flow/values.js";
import { firstDifference, quoted, referenceDifference } from "./differences.js";
import type { PairedMember, Side } from "./pairing.js";
import type { Reading } from "./reading.js";
import { ownCode } from "./rebinding.js";

const mostCases = 40;

export interface MemberComparison {
  difference: string | undefined;
  /** It took the code of methods or constants that both sides have. */
  isLookedThrough: boolean;
}

interface Attempt {
  looksDeeper: boolean;
  indexesLists: boolean;
  distrustsPipelines: boolean;
}

/** Whether a member does the same before and after: the same effects, in the same order, on the same values. */
export class FlowComparison {
  private readonly values = new Values();
  private readonly members: Record<Side, PairedMember>;
  private readonly code: Record<Side, Code[]>;
  private readonly uses: Record<Side, Map<string, Code[]>>;
  /** Why a method that was inlined cannot be looked through. */
  private blocked: string | undefined;
  private cases = 0;

  constructor(
    private readonly reading: Reading,
    before: PairedMember,
    after: PairedMember,
  ) {
    this.members = { before, after };
    this.code = { before: ownCode(before), after: ownCode(after) };
    const uses = (side: Side): Map<string, Code[]> =>
      groupBy(
        this.code[side].filter(({ kind, referent }) => kind === "SimpleName" && referent?.type !== undefined),
        ({ referent }) => reading.pairing.identify(side, referent!),
      );
    this.uses = { before: uses("before"), after: uses("after") };
  }

  compare(): MemberComparison {
    const { code } = this.members.before;
    try {
      const attempts = this.attempts();
      const passed =
        attempts.find((attempt) => this.isSame(attempt, yes, false)) ??
        attempts.find((each) => this.isSame(each, yes, true));
      if (passed) return { difference: undefined, isLookedThrough: passed.looksDeeper };
      const wording = attempts.findLast((each) => !each.looksDeeper && !each.distrustsPipelines)!;
      const [before, after] = this.traces(wording, yes);
      const isReshaped = (method: Referent | undefined): boolean => this.reading.slotsOf("after", method) !== undefined;
      const cause = this.blocked ?? referenceDifference(this.code.before, this.code.after, isReshaped);
      return { difference: cause ?? firstDifference(code, before.events, after.events), isLookedThrough: false };
    } catch (error) {
      return { difference: whyNotCompared(code, error), isLookedThrough: false };
    }
  }

  private attempts(): Attempt[] {
    const loopsIn = (side: Side): number =>
      this.code[side].filter(({ kind }) => kind === "EnhancedForStatement").length;
    const ids = [...this.uses.before.keys(), ...this.uses.after.keys()];
    const depths = ids.some((id) => this.surplusOf(id) !== 0) ? [false, true] : [false];
    const forms = loopsIn("before") === loopsIn("after") ? [false] : [false, true];
    const hasPipeline = this.code.before.some(({ referent }) => referent && libraryMethod(referent)?.runsFunctions);
    return (hasPipeline ? [false, true] : [false]).flatMap((distrustsPipelines) =>
      depths.flatMap((looksDeeper) => forms.map((indexesLists) => ({ looksDeeper, indexesLists, distrustsPipelines }))),
    );
  }

  private surplusOf(id: string): number {
    return (this.uses.before.get(id)?.length ?? 0) - (this.uses.after.get(id)?.length ?? 0);
  }

  private isSame(attempt: Attempt, assumption: Value, splits: boolean): boolean {
    const { values } = this;
    const [before, after] = this.traces(attempt, assumption);
    if (before.whole === after.whole) return true;
    const atom = splits ? values.partingOf(before.whole, after.whole, assumption) : undefined;
    if (atom === undefined || (this.cases += 2) > mostCases) return false;
    return [atom, values.not(atom)].every((each) => this.isSame(attempt, values.and(assumption, each), true));
  }

  private traces({ looksDeeper, ...attempt }: Attempt, assumption: Value): [Trace, Trace] {
    const { reading, members, values } = this;
    const sides = ["before", "after"] as const;
    const shared = {
      values,
      assumption,
      ...attempt,
      tellsObjects: sides.some((side) => this.code[side].some(comparesObjects)) || this.repeatsBoxing(),
      // Whether a member that moves still initializes its old class shows where it is used.
      initialized: sides.flatMap((side) => reading.initializedFor(side, members[side])),
    };
    const traceFor = (side: Side, other: Side): Trace => {
      const known = new Set(this.code[other].map(({ referent }) => referent?.kind === "variable" && referent.name));
      const builders = plainBuilders(members[side].code).filter(({ name }) => side === "after" && !known.has(name));
      const [own, expansionOf] = [reading.optionsFor(side), this.expansions(side, looksDeeper)];
      const fields = this.localFieldsOnlyIn(side, other);
      const isConstant = (field: Referent): boolean => is("static", field) && is("final", field);
      return traceOf(members[side].code, {
        ...own,
        ...shared,
        roleOfField: (field) => (fields.has(field) && !isConstant(field) ? "temporary" : own.roleOfField(field)),
        expansionOf: (referent, isDispatched) => fields.get(referent) ?? expansionOf(referent, isDispatched),
        isNewBuilder: (variable) => builders.includes(variable),
      });
    };
    return [traceFor("before", "after"), traceFor("after", "before")];
  }

  /** A variable that holds a box is inlined into several uses, which a callee may compare. */
  private repeatsBoxing(): boolean {
    const usesIn = (side: Side): Map<string, Code[]> =>
      groupBy(
        this.code[side].filter((each) => each.kind === "SimpleName" && isBox(each.type) && variableOf(each)),
        ({ text }) => text!,
      );
    const kept = usesIn("after");
    return [...usesIn("before")].some(([name, uses]) => uses.length > 1 && !kept.has(name));
  }

  /** The constants and the fields without a value that a local class has on one side only. */
  private localFieldsOnlyIn(side: Side, other: Side): Map<Referent, Code> {
    const fieldsIn = (all: Code[]): Code[] =>
      all.filter(
        ({ role, referent }) => role === "fragments" && referent?.kind === "field" && referent.start !== undefined,
      );
    const [own, others] = [fieldsIn(this.code[side]), fieldsIn(this.code[other])];
    const isAdded = (field: Code): boolean =>
      !others.some(({ referent }) => referent!.name === field.referent!.name) &&
      (is("static", field.referent) ? is("final", field.referent) : !part(field, "initializer"));
    return new Map(own.length > others.length ? own.filter(isAdded).map((each) => [each.referent!, each]) : []);
  }

  private expansions(side: Side, looksDeeper: boolean): TraceOptions["expansionOf"] {
    const { pairing, effects } = this.reading;
    return (referent, isDispatched) => {
      const isAlone = pairing.isOneSided(side, referent);
      const surplus = looksDeeper ? this.surplusOf(pairing.identify(side, referent)) : 0;
      const code = isAlone
        ? pairing.memberOf(side, referent)!.code
        : surplus === 0
          ? undefined
          : effects.declarations.of(referent);
      if (!code || code.isSkipped) return undefined;
      if (referent.kind === "field") return code;
      const below = isDispatched ? this.overriderOf(side, referent, isAlone) : undefined;
      if (below && side === "before" && (isAlone || surplus > 0) && below !== referent)
        this.blocked ??= `${labelOf(referent)} is overridden by ${labelOf(below)}, which a call would no longer reach.`;
      return below || !part(code, "body") ? undefined : code;
    };
  }

  /** The method itself while its overriders have not been looked for. */
  private overriderOf(side: Side, method: Referent, isAlone: boolean): Referent | undefined {
    if (is("private", method) || is("static", method) || is("final", method)) return undefined;
    if (isAlone) return this.reading.overriderOf(side, method);
    const overriders = this.reading.effects.declarations.overridersOf(method);
    return overriders ? overriders[0]?.referent : method;
  }
}

function whyNotCompared(member: Code, error: unknown): string {
  if (error instanceof NotUnderstood)
    return `The check cannot follow ${quoted(error.code)} (${error.code.kind}), so the change may alter what it does.`;
  if (!(error instanceof TooComplex || error instanceof RangeError)) throw error;
  return `${quoted(part(member, "name") ?? member)} has too many paths or levels to be compared.`;
}

/** `==` on objects that may be boxes or strings. */
function comparesObjects(code: Code): boolean {
  const wide = [stringType, "java.lang.Object", "java.lang.Number", "java.lang.CharSequence", "java.lang.Comparable"];
  const mayBeValue = ({ type }: Code): boolean => !isPrimitive(type) && (isBox(type) || wide.includes(type!));
  return isKind(code, "InfixExpression") && (code.text === "==" || code.text === "!=") && code.parts.every(mayBeValue);
}
