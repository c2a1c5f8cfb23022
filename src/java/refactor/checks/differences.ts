import { groupBy } from "../../../base/collections.js";
import { clip } from "../../../base/words.js";
import { around, isDeferred, part, variableOf, within, type Code } from "../../flow/code.js";
import { isCall } from "../../flow/effects.js";
import { covers, type Account, type TraceStep } from "../../flow/trace.js";
import { placeText } from "../../symbols/identifiers.js";
import { textOf } from "../../symbols/source.js";

export function quoted(code: Code): string {
  return `\`${clip(textOf(code).replace(/\s+/g, " "), 70)}\` at ${placeText(code)}`;
}

const frameOf = ({ guards }: TraceStep): string => guards.map((guard) => guard.split(" ")[0]).join();

/** Words for the first way in which two traces of a member differ. Places are those of the code before, where it has one. */
export function firstDifference(before: Account, after: Account): string {
  const [old, now] = [before, after].map(({ steps }) => groupBy(steps, ({ action }) => action));
  for (const action of new Set([...old!.keys(), ...now!.keys()])) {
    const [had = [], has = []] = [old!.get(action), now!.get(action)];
    if (had.length === has.length) continue;
    const { code } = had.at(-1) ?? has[0]!;
    if (action === "lock")
      return `The lock of ${quoted(code)} would ${had.length > has.length ? "not be" : "newly be"} held.`;
    if (had.length === 0) return `${quoted(code)} would newly run.`;
    return `${quoted(code)} would ${has.length === 0 ? "no longer run" : has.length > had.length ? "run more often" : "run less often"}.`;
  }
  for (const [action, had] of old!) {
    const has = now!.get(action)!;
    const at = had.findIndex((step, index) => frameOf(step) !== frameOf(has[index]!));
    if (at >= 0) return `${quoted(had[at]!.code)} would run at another time, or under other conditions.`;
  }
  for (const [index, step] of before.steps.entries()) {
    const other = after.steps[index]!;
    const isSwapped = step.action !== other.action;
    const earlier = isSwapped && before.steps.slice(index).find(({ action }) => action === other.action);
    if (earlier) return `${quoted(earlier.code)} would run before ${quoted(step.code)}, and now runs after it.`;
    if (step.guards.join() !== other.guards.join())
      return `The condition under which ${quoted(step.code)} runs may turn out otherwise.`;
    if (step.operands.join() === other.operands.join()) continue;
    if (step.action === "lock") return `${quoted(step.code)} would hold another lock.`;
    const causes = "one is worked out at another time, more or less often, in another type or in another grouping";
    return `${quoted(step.code)} may get other values: ${causes}.`;
  }
  return `${quoted(before.steps[0]!.code)} may do something else.`;
}

/** An operation that was reached only behind a condition or inside a `try`, and can throw. */
export function exposedRisk(before: Account, after: Account): string | undefined {
  for (const [operation, risks] of after.risks) {
    const known = before.risks.get(operation);
    const isExposed = risks.some((risk) => !risk.guards.includes("once") && !known?.some((each) => covers(each, risk)));
    if (known && isExposed && !known.some(({ guards }) => guards.includes("once")))
      return `${quoted(known[0]!.code)} can throw, and would run under other conditions.`;
  }
  return undefined;
}

/** For changes that rebuild the flow on purpose: the effects within one statement still keep their order. */
export function swappedOperands(before: Account, after: Account): string[] {
  const sequences = ({ steps }: Account): TraceStep[][] => {
    const holderOf = ({ code }: TraceStep): Code | undefined =>
      around(code).find((each) => each.kind.endsWith("Statement") || each.parent?.kind === "ConditionalExpression");
    return [...groupBy(steps, holderOf).values()];
  };
  const actions = (steps: TraceStep[]): string[] =>
    steps.map(({ action, code }) => action + textOf(code).replace(/\s/g, ""));
  const later = sequences(after).map((steps) => actions(steps).filter((each) => each.startsWith("call")));
  const [exact, mixed] = [new Set(later.map(String)), new Set(later.map((each) => String(each.toSorted())))];
  return sequences(before).flatMap((steps) => {
    const calls = steps.filter(({ action }) => action.startsWith("call"));
    const isSwapped = !exact.has(String(actions(calls))) && mixed.has(String(actions(calls).sort()));
    return isSwapped && calls[1] ? `${quoted(calls[0]!.code)} and the calls beside it would run in another order.` : [];
  });
}

/** For those too: a method reference works out its receiver at once, and a lambda does not. */
export function eagerReceivers(before: Code, after: Code, isStable: (receiver: Code) => boolean): string[] {
  const spelled = (code: Code): string => textOf(code).replace(/\s/g, "");
  const references = (member: Code): Code[] =>
    within(member).filter(({ kind }) => kind === "ExpressionMethodReference");
  const deferredCalls = (member: Code): Set<string> => {
    const calls = within(member).filter(
      (each) => isCall(each) && around(each).slice(0, around(each).indexOf(member)).some(isDeferred),
    );
    return new Set(
      calls.flatMap((call) =>
        part(call, "expression") ? `${spelled(part(call, "expression")!)}::${part(call, "name")?.text}` : [],
      ),
    );
  };
  const changed = (one: Code, other: Code): Code[] => {
    const [kept, calls] = [new Set(references(other).map(spelled)), deferredCalls(other)];
    return references(one).filter((each) => {
      const receiver = each.parts[0]!;
      const isType = receiver.kind.endsWith("Name") && !variableOf(receiver);
      return !kept.has(spelled(each)) && calls.has(spelled(each)) && !isType && !isStable(receiver);
    });
  };
  return [
    ...changed(after, before).map(
      (each) => `${quoted(each)} would work out its receiver once and at once, and no longer at each call.`,
    ),
    ...changed(before, after).map(
      (each) => `${quoted(each)} would work out its receiver at each call, and no longer once.`,
    ),
  ];
}
