// The part of the symbolic execution (see trace.ts) that handles `switch`, as a row of conditions.
import { equalValues } from "./call-effects.js";
import { isKind, part, parts, type Code } from "./code.js";
import type { Machine } from "./machine.js";
import { match } from "./patterns.js";
import type { State } from "./state.js";
import { isPrimitive, promoted, stringType } from "./types.js";
import { no, type Value } from "./values.js";

const isPattern = (label: Code): boolean =>
  isKind(label, "TypePattern", "RecordPattern", "GuardedPattern", "EitherOrMultiPattern");

/** A statement or an expression. */
export function choose(machine: Machine, code: Code): Value {
  const { values } = machine;
  const written = part(code, "expression")!;
  const statements = parts(code, "statements");
  const cases = statements.filter(({ kind }) => kind === "SwitchCase");
  const labels = cases.flatMap((each) => each.parts);
  const isNull = (label: Code): boolean => isKind(label, "NullLiteral", "NullPattern");
  const type = labels.some((each) => isNull(each) || isPattern(each)) ? undefined : promoted(written.type);
  const subject = machine.valueAs(written, type);
  if (!isPrimitive(type ?? written.type) && !labels.some(isNull)) machine.dereference(written, subject);
  const conditionOf = (label: Code): Value => {
    if (isPattern(label)) return match(machine, label, subject);
    if (isNull(label) || label.kind === "CaseDefaultExpression") return isNull(label) ? values.isNull(subject) : no;
    const value = machine.valueAs(label, type);
    return written.type === stringType ? equalValues(machine, subject, value) : values.same(subject, value);
  };
  const entries = new Map<Code, State[]>();
  for (const each of cases)
    entries.set(each, [machine.split(each.parts.reduce((any, label) => values.or(any, conditionOf(label)), no))]);
  const fallback = cases.find((each) => each.parts.length === 0 || isKind(each.parts.at(-1), "CaseDefaultExpression"));
  const unmatched = machine.state;
  machine.state = unmatched.fork(no);
  const isExhaustive = labels.length === written.enumSize || code.kind === "SwitchExpression" || labels.some(isPattern);
  if (fallback) entries.get(fallback)!.push(unmatched);
  const run = (): void => {
    for (const each of statements) {
      if (each.kind !== "SwitchCase") machine.run(each);
      else {
        if (each.switchLabeledRule) machine.jump("break", "", code);
        machine.join([machine.state, ...entries.get(each)!]);
      }
    }
  };
  const breaks = machine.jumpsOf(
    () => machine.inside("if", run),
    ({ kind, target }) => kind === "break" && target === code,
  );
  if (!fallback && !isExhaustive) machine.join([machine.state, unmatched]);
  return machine.land(breaks);
}
