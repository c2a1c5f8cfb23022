// Compares the two sides of a change. Their declarations are paired (pairing.ts). In each pair, names must refer to the
// same declarations, methods must override the same methods, and the code must do the same (flow.ts). Classes must be
// initialized in the same way (initialization.ts).
import { inTurns } from "../../../base/turns.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../files/document.js";
import { around, isAnnotation, isClass, labelOf, within, type Code, type Referent } from "../../flow/code.js";
import { Declarations, type CodeSource, type Follow } from "../../flow/declarations.js";
import { Effects } from "../../flow/effects.js";
import { placeText } from "../../symbols/identifiers.js";
import { finalityHazards } from "./finality.js";
import { FlowComparison } from "./flow.js";
import { initializationHazards } from "./initialization.js";
import { Pairing, type Finding, type PairedMember, type Side } from "./pairing.js";
import { Reading } from "./reading.js";
import { changedOverrides, ownCode, reboundNames } from "./rebinding.js";
import { isUnchanged, unboundIn } from "./sameness.js";

/** What a change promises, and what the check cannot see for itself. */
export interface Intent {
  /** `behaviour` is the default. With `nothing` it is there to change what the code does, or touches only white space. */
  keeps?: "behaviour" | "nothing";
  /** Its new methods are there to override. */
  overrides?: boolean;
  /** A method gets another `this`, so it is compared where it is called, as if the old one went and a new one came. */
  changesReceiver?: boolean;
  /** A method with new parameters: the old place of each or -1, and the files with lambdas that stand for it. */
  reshapes?: { name: Span; slots: number[]; functionFiles: string[]; isRetyped: boolean };
  /** The name of a method whose uses are all edited, so that other code with this name cannot be affected. */
  retires?: string;
  /** For a batch: the members that neither have nor use these names have been compared step by step. */
  onlyCodeOf?: string[];
}

export interface ComparisonResult {
  hazards: string[];
  /** The members that would do something else, as they were before. */
  altered: Code[];
  /** The hazard that names the members which do not compile after the change. */
  unchecked?: string | undefined;
  /** The names of those members and of the altered ones, before and after. */
  suspects: string[];
}

export interface ChangedCode {
  /** The top-level types that the change can affect. */
  before: Code[];
  after: Code[];
  pathAfter: (path: string) => string | undefined;
  /** All other code, as it is after the change. */
  source: CodeSource;
  /** The sources that hold a word. */
  textsWith: (word: string) => string[];
}

export async function compareCode(change: ChangedCode, intent: Intent): Promise<ComparisonResult> {
  const { before, after, pathAfter, source } = change;
  const pairing = new Pairing(before, after, pathAfter, intent.changesReceiver ?? false);
  const older = new Set<Referent | undefined>();
  await inTurns(before, (type) => {
    for (const { referent, called, implied } of within(type)) older.add(referent).add(called).add(implied);
  });
  for (const each of older) each?.overrides.forEach((above) => older.add(above));
  // A type's referent may be made up from that of a member.
  const sideOf = (referent: Referent): Side =>
    older.has(referent) || (referent.kind === "type" && !pairing.memberOf("after", referent)) ? "before" : "after";
  const follow: Follow = (referent) => {
    const member = pairing.memberOf(sideOf(referent), referent);
    if (!member || sideOf(referent) === "after") return { now: referent };
    const now = member.partners[0]?.code.referent;
    return now ? { now } : { now: referent, gone: member.code };
  };
  const declarations = new Declarations(source, (referent) => pairing.identify(sideOf(referent), referent), follow);
  const comparison = new Comparison(change, pairing, new Effects(declarations), intent);
  return declarations.settle(
    () => comparison.result(),
    ({ hazards, unchecked }) => hazards.every((each) => each === unchecked),
  );
}

/** A method that becomes static is no pair for its callers, but its code can still be compared. */
function madeStatic({ code: { referent }, owner }: PairedMember): PairedMember[] {
  const isIt = ({ code, partners }: PairedMember): boolean =>
    partners.length === 0 &&
    code.referent?.name === referent?.name &&
    code.referent?.parameters?.join() === referent?.parameters?.join();
  return referent?.kind === "method" ? (owner?.partners[0]?.children.filter(isIt) ?? []) : [];
}

class Comparison {
  private readonly reading: Reading;
  /** What has been shown to be the same stays so when more code is read. */
  private readonly settled = new Set<PairedMember>();

  constructor(
    private readonly change: ChangedCode,
    private readonly pairing: Pairing,
    private readonly effects: Effects,
    private readonly intent: Intent,
  ) {
    this.reading = new Reading(pairing, effects, intent.reshapes);
  }

  async result(): Promise<ComparisonResult> {
    const { pairing, effects, intent } = this;
    const overrides = changedOverrides(pairing, intent.overrides ?? false);
    const findings = [...initializationHazards(pairing, effects), ...finalityHazards(pairing, this.change.textsWith)];
    const broken: PairedMember[] = [];
    await inTurns(pairing.members.before, (before) => {
      if (before.code.isGenerated || before.owner?.code.isGenerated || this.settled.has(before)) return;
      const known = findings.length + broken.length;
      for (const after of before.partners[0] ? before.partners : madeStatic(before)) {
        if (isUnchanged(this.reading, before, after)) continue;
        const gained = unboundIn(after) - unboundIn(before);
        if (gained > 0) broken.push(after);
        // Code that did not compile has no behaviour to keep.
        findings.push(...this.differences(before, after, gained === 0, overrides.length > 0));
      }
      if (findings.length + broken.length === known) this.settled.add(before);
    });
    const labels = broken.map(({ code }) => (code.referent ? labelOf(code.referent) : placeText(code)));
    const unchecked = broken.length > 0 ? [`${some(labels, 3)} would not compile, and so could not be compared.`] : [];
    const altered = [...new Set(findings.flatMap((each) => each.altered ?? []))];
    const suspects = [...broken, ...pairing.members.before.filter(({ code }) => altered.includes(code))];
    return {
      hazards: [...new Set([...overrides, ...findings.flatMap(({ hazard }) => hazard ?? []), ...unchecked])],
      altered,
      unchecked: unchecked[0],
      suspects: suspects.flatMap((each) => [each, ...each.partners].map(({ code }) => code.referent?.name ?? "")),
    };
  }

  /** A captured name or a changed override says more than the difference in flow that follows from it. */
  private differences(before: PairedMember, after: PairedMember, compiles: boolean, isExplained: boolean): Finding[] {
    const { pairing, intent } = this;
    const isNamed =
      !intent.onlyCodeOf ||
      [before, after]
        .flatMap(ownCode)
        .some((code) => intent.onlyCodeOf!.includes(code.referent?.name ?? (code.kind === "Initializer" ? "" : "?")));
    const isCompared = compiles && isNamed && !isClass(before.code);
    const flow = isCompared ? new FlowComparison(this.reading, before, after).compare() : undefined;
    const difference = flow?.difference;
    // Where the flow is the same, a name may well have given way to a variable or to the code behind it.
    const isWanted = (side: Side, use: Code): boolean => {
      const name = use.referent!;
      if (!flow || difference !== undefined || name.kind === "type") return true;
      if (name.kind === "field") return around(use).some(isAnnotation);
      return name.kind === "method" && !flow.isLookedThrough && pairing.memberOf(side, name)?.partners.length !== 0;
    };
    const names = reboundNames(pairing, before, after, isWanted).map((hazard): Finding => ({ hazard }));
    if (difference === undefined) return names;
    return [...names, { hazard: names.length > 0 || isExplained ? undefined : difference, altered: before.code }];
  }
}
