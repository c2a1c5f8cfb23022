// The part of the symbolic execution (see trace.ts) that evaluates operators and assignments, in Java's order of
// evaluation and with its numeric conversions.
import { assignedBy, type Code } from "./code.js";
import { failures, NotUnderstood, type Machine } from "./machine.js";
import { joined, partOfText, type TextPart } from "./texts.js";
import { isPrimitive, promoted, stringType, unboxed } from "./types.js";
import { no, yes, type Value } from "./values.js";
import { cellOf } from "./variables.js";

interface Operand {
  value: Value;
  type: string | undefined;
}

export function infix(machine: Machine, code: Code): Value {
  const [first, ...rest] = code.parts as [Code, ...Code[]];
  let left: Operand = { value: machine.value(first), type: first.type };
  for (const [at, right] of rest.entries()) {
    if (code.text === "+" && (left.type === stringType || right.type === stringType))
      return concatenation(machine, code, left, rest.slice(at));
    left = operation(machine, code, code.text!, left, right);
  }
  return left.value;
}

export function prefix(machine: Machine, code: Code): Value {
  const { values } = machine;
  const operand = code.parts[0]!;
  if (code.text === "!") return values.not(machine.condition(operand));
  const value = machine.valueAs(operand, code.type);
  if (code.constant !== undefined && values.operands(value, "literal"))
    return values.literal(code.type!, code.constant);
  return code.text === "+" ? value : values.of(code.text!, value);
}

export function assignment(machine: Machine, code: Code): Value {
  const target = assignedBy(code)!;
  const cell = cellOf(machine, target);
  const given = code.parts[1] ?? machine.standIn(code, "operand", "int", machine.values.literal("int", "1"));
  if (code.text === "=") {
    const value = machine.valueAs(given, target.type);
    cell.set(value);
    return value;
  }
  const old = { value: cell.get(), type: target.type };
  const operator = code.text!.slice(0, -1);
  const result =
    operator === "+" && (old.type === stringType || given.type === stringType)
      ? { value: concatenation(machine, code, old, [given]), type: stringType }
      : operation(machine, code, operator, old, given);
  const value = machine.converted(code, result.value, result.type, target.type);
  cell.set(value);
  return code.kind === "PostfixExpression" ? old.value : value;
}

function concatenation(machine: Machine, code: Code, left: Operand, rest: Code[]): Value {
  const parts: TextPart[] = [partOfText(machine, code, left.value, left.type)];
  for (const each of rest) parts.push(partOfText(machine, each, machine.value(each), each.type));
  const text = joined(machine, parts);
  return machine.options.tellsObjects && code.constant === undefined ? machine.create(text) : text;
}

function operation(machine: Machine, code: Code, operator: string, left: Operand, rightCode: Code): Operand {
  const { values } = machine;
  const as = ({ value, type }: Operand, wanted: string | undefined): Value =>
    machine.converted(code, value, type, wanted);
  if (operator === "&&" || operator === "||") {
    const condition = values.test(as(left, "boolean"));
    const right = (): Value => machine.condition(rightCode);
    const value =
      operator === "&&" ? machine.branch(condition, right, () => no) : machine.branch(condition, () => yes, right);
    return { value: value || no, type: "boolean" };
  }
  const isEquality = operator === "==" || operator === "!=";
  const isIdentity = isEquality && !isPrimitive(left.type) && !isPrimitive(rightCode.type);
  const isShift = ["<<", ">>", ">>>"].includes(operator);
  const type = isIdentity ? undefined : promoted(left.type, ...(isShift ? [] : [rightCode.type]));
  const a = as(left, type);
  const b = as({ value: machine.value(rightCode), type: rightCode.type }, isShift ? unboxed(rightCode.type) : type);
  if (type === "boolean") return { value: logic(machine, code, operator, values.test(a), values.test(b)), type };
  const isWhole = type === "int" || type === "long";
  if (isEquality) {
    const same = isWhole || isIdentity ? values.same(a, b) : values.test(values.of("==", a, b));
    return { value: operator === "==" ? same : values.not(same), type: "boolean" };
  }
  if (["<", ">", "<=", ">="].includes(operator))
    return { value: comparison(machine, operator, a, b, isWhole), type: "boolean" };
  if (isWhole && (operator === "/" || operator === "%") && !Number(values.constants.get(b)))
    machine.failIf(code, values.same(b, values.literal(type, "0")), failures.arithmetic);
  const isGroupable = isWhole && ["+", "*", "&", "|", "^"].includes(operator);
  return { value: isGroupable ? values.chain(operator, [a, b]) : values.of(`${operator} ${isWhole}`, a, b), type };
}

/** Because of NaN, `a <= b` is the opposite of `b < a` only for whole numbers. */
function comparison({ values }: Machine, operator: string, a: Value, b: Value, isWhole: boolean): Value {
  const [low, high] = operator.startsWith("<") ? [a, b] : [b, a];
  if (operator.length === 1) return values.test(values.of("<", low, high));
  return isWhole ? values.not(values.test(values.of("<", high, low))) : values.test(values.of("<=", low, high));
}

function logic({ values }: Machine, code: Code, operator: string, a: Value, b: Value): Value {
  if (operator === "&") return values.and(a, b);
  if (operator === "|") return values.or(a, b);
  if (operator === "==") return values.choose(a, b, values.not(b));
  if (operator === "!=" || operator === "^") return values.choose(a, values.not(b), b);
  throw new NotUnderstood(code);
}
