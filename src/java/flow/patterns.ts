// The part of the symbolic execution (see trace.ts) that tests types: casts, `instanceof`, patterns and `catch`.
import { part, parts, typeNamedBy, type Code } from "./code.js";
import { places } from "./footprint.js";
import { failures, NotUnderstood, type Machine } from "./machine.js";
import { isBox, isPrimitive } from "./types.js";
import { no, yes, type Value } from "./values.js";

const catchAll = ["java.lang.Throwable", "java.lang.Exception", "java.lang.RuntimeException"];

/** For a value that is not null. */
function hasType(machine: Machine, value: Value, type: Code): Value {
  const { values, options } = machine;
  const local = typeNamedBy(type);
  const id = local?.start === undefined ? options.identifyType(type.type) : machine.idOf(local);
  return values.map(value, (leaf) => values.test(values.of("has type", leaf, id)));
}

export function instanceOf(machine: Machine, value: Value, type: Code): Value {
  const { values } = machine;
  if (isPrimitive(type.type)) throw new NotUnderstood(type);
  return values.and(values.not(values.isNull(value)), hasType(machine, value, type));
}

export function cast(machine: Machine, code: Code): Value {
  const { values } = machine;
  const [type, operand] = code.parts as [Code, Code];
  const value = machine.value(operand);
  const isChecked = code.canFail && !isPrimitive(operand.type) && !(isBox(operand.type) && isPrimitive(code.type));
  if (isChecked) {
    const fits = values.or(values.isNull(value), hasType(machine, value, type));
    machine.failIf(code, values.not(fits), failures.cast);
  }
  return machine.converted(code, value, operand.type, code.type);
}

/** Binds the variables of a pattern, and gives whether it matches. */
export function match(machine: Machine, pattern: Code, subject: Value, isNested = false): Value {
  const { values } = machine;
  switch (pattern.kind) {
    case "TypePattern": {
      const variable = pattern.parts[0]!;
      if (variable.referent) machine.state.locals.set(variable.referent, subject);
      // Whether a component's pattern takes null depends on the component's type.
      if (isNested) return values.test(values.of("matches", subject, machine.options.identifyType(variable.type)));
      return instanceOf(machine, subject, part(variable, "type") ?? variable);
    }
    case "RecordPattern":
      return parts(pattern, "patterns").reduce(
        (all, each, at) => {
          const component = values.of("component", subject, String(at), ...machine.state.versionsOf([places.anything]));
          return values.and(all, match(machine, each, component, true));
        },
        instanceOf(machine, subject, part(pattern, "patternType")!),
      );
    case "EitherOrMultiPattern":
      return pattern.parts.reduce((any, each) => values.or(any, match(machine, each, subject)), no);
    case "GuardedPattern": {
      const guard = (): Value => machine.condition(part(pattern, "expression")!);
      return machine.branch(match(machine, part(pattern, "pattern")!, subject), guard, () => no) || no;
    }
    default:
      throw new NotUnderstood(pattern);
  }
}

/** Whether a `catch` with this type takes an exception. */
export function catches(machine: Machine, type: Code, exception: Value): Value {
  const { values } = machine;
  if (type.kind === "UnionType")
    return type.parts.reduce((any, each) => values.or(any, catches(machine, each, exception)), no);
  if (type.type === catchAll[0]) return yes;
  return values.map(exception, (leaf) => {
    const [name] = values.operands(leaf, "exception") ?? [];
    const isExact = name === failures.null || name === failures.cast || name === failures.arithmetic;
    if (!isExact && (name !== failures.index || type.type?.endsWith("IndexOutOfBoundsException")))
      return hasType(machine, leaf, type);
    return name === type.type || catchAll.includes(type.type!) ? yes : no;
  });
}
