// The part of the symbolic execution (see trace.ts) that carries out a call whose operands have been worked out. A call
// with side effects is a step. Any other call is a value, which depends on the state that it reads, and may fail.
import { isDelegation, part, parts, type Code, type Referent } from "./code.js";
import { hasEffects, places, unknownFootprint, type Footprint } from "./footprint.js";
import { isImmutable, lengthMethod, libraryMethod, sizeMethod, takesContainer } from "./library-effects.js";
import type { Machine } from "./machine.js";
import { isAppend, joined } from "./texts.js";
import { isBox, isPrimitive, stringType } from "./types.js";
import type { Value } from "./values.js";
import { checkIndex, contentsRead, contentsWritten } from "./variables.js";

export function perform(machine: Machine, code: Code, action: string, receiver: Value, given: Value[]): Value {
  const { values, options } = machine;
  const isNew = code.kind === "ClassInstanceCreation";
  const entry = code.referent && libraryMethod(code.referent);
  const effects =
    entry?.runsFunctions && options.distrustsPipelines ? unknownFootprint() : options.effects.ofCall(code);
  const isOnReceiver = entry !== undefined && receiver !== "" && !entry.runsFunctions;
  const placesOf = (all: Set<string>, contents: typeof contentsRead): string[] =>
    [...all].flatMap((place) => {
      if (place !== places.contents) return machine.placeOf(place, false);
      const isAlone = isOnReceiver && !takesContainer(code.referent!);
      return isAlone ? contents(machine, receiver) : contents === contentsRead ? place : contents(machine, "");
    });
  if (isEqualityOfValues(code))
    return values.and(values.not(values.isNull(given[0]!)), equalValues(machine, receiver, given[0]!));
  if (isAppend(code) && !effects.writes.has(places.anything))
    return append(machine, code, receiver, given[0]!, effects);
  if (hasEffects(effects) || isDelegation(code)) {
    const writes = isDelegation(code) ? [places.anything] : placesOf(effects.writes, contentsWritten);
    const step = machine.step(code, action, [receiver, ...given], writes);
    if (effects.canFail || effects.writes.has(places.outcome)) machine.mayThrow(step);
    if (isNew || (entry && !entry.mayGiveNull)) values.objects.add(step);
    return step;
  }
  const reads = [
    ...placesOf(effects.reads, contentsRead),
    ...[...effects.finals].map((id) => machine.placeOf(id, true)),
  ];
  const value = values.of(action, receiver, ...given, ...machine.state.versionsOf(reads));
  checkOperands(machine, code, effects, value, receiver, given);
  if (entry && !entry.mayGiveNull) values.objects.add(value);
  if (isNew && entry?.state?.includes(places.contents)) return machine.createContainer(code, value);
  const isDistinct = isImmutable(code.type) ? options.tellsObjects && !isPrimitive(code.type) : effects.creates;
  if (!isDistinct && !(isNew && effects.creates)) return value;
  const made = machine.create(value);
  // What a method gives may be null, although it makes objects.
  return isNew || values.objects.has(value) ? made : values.of("result", made);
}

/** `equals` on two strings or two boxes, whose order makes no difference. */
function isEqualityOfValues(call: Code): boolean {
  const { name, type } = call.referent ?? {};
  return name === "equals" && (type === stringType || isBox(type)) && parts(call, "arguments")[0]?.type === type;
}

/** For two strings or boxes that are not null. */
export function equalValues({ values }: Machine, a: Value, b: Value): Value {
  return values.test(values.of("equal", ...[a, b].sort()));
}

/** The ways in which a call without effects can throw. */
function checkOperands(
  machine: Machine,
  code: Code,
  effects: Footprint,
  call: Value,
  receiver: Value,
  given: Value[],
): void {
  const { values } = machine;
  const callee = code.referent;
  const entry = callee && libraryMethod(callee);
  if (entry?.needsArguments) {
    const checked = given.filter((_, at) => !isPrimitive(callee!.parameters![at]));
    for (const each of checked) machine.dereference(code, each);
  }
  const size = entry && sizeMethodFor(callee);
  if (size) {
    const object = machine.standIn(code, "expression", part(code, "expression")?.type, receiver);
    return checkIndex(machine, code, given[0]!, machine.impliedCall(code, size, object));
  }
  const rejects = effects.writes.has(places.outcome);
  // A pattern, a number or a duration that is built from literals fails always or never.
  const isLiteral = entry && receiver === "" && given.every((each) => values.constants.has(each));
  if (!rejects && (!effects.canFail || (isLiteral && machine.body.tries === 0))) return;
  machine.failIf(code, values.test(values.of("fails", call)), call, !rejects);
}

/** For `List.get` and `String.charAt`, the method that gives the limit of the index. */
function sizeMethodFor(method: Referent): Referent | undefined {
  const isOf = (type: string): boolean => [method, ...method.overrides].some((each) => each.type === type);
  if (method.name === "get" && isOf("java.util.List")) return sizeMethod;
  return method.name === "charAt" && method.type === stringType ? lengthMethod : undefined;
}

/** Appending a concatenation is the same as appending its parts. */
function append(machine: Machine, code: Code, builder: Value, given: Value, effects: Footprint): Value {
  const { values } = machine;
  const { type } = parts(code, "arguments")[0]!;
  const versions = machine.state.versionsOf([...machine.options.effects.ofText(type).reads]);
  const isPlain = isImmutable(type) || ["literal", "join"].some((operator) => values.operands(given, operator));
  const text = joined(machine, [() => (isPlain ? given : values.of("text", given, ...versions, "until", ...versions))]);
  for (const each of values.operands(text, "join") ?? [text])
    machine.step(code, "call append", [builder, each], [...effects.writes]);
  if (!isPlain) machine.mayThrow(machine.state.last);
  return builder;
}
