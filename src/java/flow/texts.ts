// The part of the symbolic execution (see trace.ts) that puts text together. A concatenation, a simple format and a
// local string builder all give the same value: the list of the parts, with neighbouring literals joined.
import { bare, is, part, parts, variableOf, within, type Code, type Referent } from "./code.js";
import { hasEffects } from "./footprint.js";
import { isImmutable } from "./library-effects.js";
import type { Machine } from "./machine.js";
import { stringType, unboxed } from "./types.js";
import type { Value } from "./values.js";

/** An object is turned into text when its turn comes or at the end, depending on the compiler. Both times count. */
export type TextPart = () => Value;

const builderTypes = ["java.lang.StringBuilder", "java.lang.StringBuffer"];

export function partOfText(machine: Machine, code: Code, given: Value, type: string | undefined): TextPart {
  const { values, options } = machine;
  const value = values.map(given, (leaf) => machine.unwrapped(leaf) ?? leaf);
  const isPlain =
    machine.unwrapped(given) !== undefined || ["literal", "join"].some((operator) => values.operands(value, operator));
  if (isImmutable(type) || isPlain) return () => value;
  const effects = options.effects.ofText(type);
  const text = hasEffects(effects) ? machine.step(code, "call toString", [value], [...effects.writes]) : value;
  const versions = (): Value[] => machine.state.versionsOf([...effects.reads]);
  const first = versions();
  return () => values.of("text", text, ...first, "until", ...versions());
}

export function joined({ values }: Machine, given: TextPart[]): Value {
  // Which object a part is makes no difference to the text.
  const partsOf = (value: Value): Value[] | undefined =>
    values.operands(value, "join") ?? values.operands(values.operands(value, "new")?.[0] ?? "", "join");
  const all = given.map((each) => each()).flatMap((value) => partsOf(value) ?? value);
  const textOf = (value: Value | undefined): string | undefined =>
    value !== undefined && values.operands(value, "literal") ? values.constants.get(value) : undefined;
  const list: Value[] = [];
  for (const value of all.filter((each) => textOf(each) !== "")) {
    const text = textOf(value);
    const earlier = text !== undefined && textOf(list.at(-1)) !== undefined ? textOf(list.pop())! : "";
    list.push(text === undefined ? value : values.literal(stringType, earlier + text));
  }
  if (list.length === 0) return values.literal(stringType, "");
  return list.length === 1 && textOf(list[0]) !== undefined ? list[0]! : values.object("join", ...list);
}

/** The literal pieces of a pattern and the numbers of its arguments. Undefined if it does more than insert them. */
function piecesOf({ type }: Referent, pattern: string, types: (string | undefined)[]): (string | number)[] | undefined {
  const pieces: (string | number)[] = [];
  if (type === stringType) {
    const plain: Record<string, string[]> = { d: ["byte", "short", "int", "long"], c: ["char"], b: ["boolean"] };
    let next = 0;
    for (const [at, piece] of pattern.split(/%(.?)/s).entries()) {
      const isPlain = piece === "s" || plain[piece]?.includes(piece === "b" ? types[next]! : unboxed(types[next])!);
      if (at % 2 === 0 || piece === "%") pieces.push(piece);
      else if (isPlain) pieces.push(next++);
      else return undefined;
    }
  } else {
    for (const [at, piece] of pattern.split(/\{(\d+)\}/).entries()) {
      // MessageFormat groups the digits of a number, and writes a date in its own way.
      const isPlain = [stringType, "char", "boolean"].includes(types[Number(piece)]!);
      if (at % 2 === 1 ? !isPlain : /[{']/.test(piece.replaceAll("''", ""))) return undefined;
      pieces.push(at % 2 === 1 ? Number(piece) : piece.replaceAll("''", "'"));
    }
  }
  return pieces.every((piece) => typeof piece === "string" || piece < types.length) ? pieces : undefined;
}

/** `String.valueOf`, or `String.format` and `MessageFormat.format` where they give what a concatenation would. */
export function formatted(machine: Machine, call: Code): Value | undefined {
  const { referent: callee } = call;
  if (callee?.name === "valueOf" && callee.type === stringType && callee.parameters![0] !== "char[]") {
    const [given] = parts(call, "arguments") as [Code];
    return made(machine, [partOfText(machine, given, machine.value(given), given.type)]);
  }
  const isFormat = callee?.name === "format" && [stringType, "java.text.MessageFormat"].includes(callee.type!);
  if (!isFormat || !is("static", callee) || callee.parameters![0] !== stringType) return undefined;
  const [pattern, ...given] = parts(call, "arguments") as [Code, ...Code[]];
  const types = given.map(({ type }) => type);
  if (types.length === 1 && (types[0] === "null" || types[0]?.endsWith("[]"))) return undefined;
  const text = machine.trial(() => machine.values.constants.get(machine.value(pattern)));
  const pieces = text === undefined ? undefined : piecesOf(callee, text, types);
  if (!pieces) return undefined;
  machine.value(pattern);
  const operands = given.map((each) => machine.value(each));
  const all = pieces.map((piece): TextPart => {
    if (typeof piece === "string") return () => machine.values.literal(stringType, piece);
    return partOfText(machine, given[piece]!, operands[piece]!, types[piece]);
  });
  return made(machine, all);
}

function made(machine: Machine, all: TextPart[]): Value {
  const whole = joined(machine, all);
  return machine.options.tellsObjects ? machine.create(whole) : whole;
}

export function isAppend(call: Code): boolean {
  const { referent } = call;
  const isOne = referent?.parameters?.length === 1 && referent.parameters[0] !== "char[]";
  return (
    isOne && referent.name === "append" && builderTypes.includes(referent.type!) && call.kind === "MethodInvocation"
  );
}

/** The variables in a member that start as an empty builder, and are only appended to and turned into text. */
export function plainBuilders(member: Code): Referent[] {
  const all = within(member);
  const isStatement = (call: Code): boolean =>
    isAppend(call) &&
    (call.parent!.kind === "ExpressionStatement" || (call.role === "expression" && isStatement(call.parent!)));
  const isPlain = (use: Code): boolean =>
    use.role === "expression" && (isStatement(use.parent!) || use.parent!.referent?.name === "toString");
  return all.flatMap((code) => {
    const { referent, type } = code;
    const value = part(code, "initializer");
    const isEmpty = value?.kind === "ClassInstanceCreation" && parts(value, "arguments").length === 0;
    if (referent?.kind !== "variable" || !isEmpty || !builderTypes.includes(type!)) return [];
    const uses = all.filter((each) => each.kind === "SimpleName" && each.referent === referent);
    return uses.every(isPlain) ? referent : [];
  });
}

/** A call on a builder that is read as the text in it. Undefined for any other call. */
export function builtText(machine: Machine, call: Code): Value | undefined {
  let receiver = part(call, "expression");
  while (receiver && isAppend(receiver)) receiver = part(receiver, "expression");
  const variable = receiver && variableOf(bare(receiver));
  if (!variable || !machine.options.isNewBuilder(variable)) return undefined;
  machine.value(part(call, "expression")!);
  const [given] = parts(call, "arguments");
  const added = given && partOfText(machine, given, machine.value(given), given.type);
  const held = machine.state.locals.get(variable)!;
  if (!added) return machine.options.tellsObjects ? machine.create(held) : held;
  machine.state.locals.set(variable, joined(machine, [() => held, added]));
  return "";
}
