// The part of the symbolic execution (see trace.ts) that works out a call's operands and finds what it runs. If the other
// side of the change has a method's body in place of the call, as after extracting or inlining, the body is executed.
import { perform } from "./call-effects.js";
import { is, isDelegation, isObject, ownerOf, part, parts, type Code, type Referent } from "./code.js";
import { places } from "./footprint.js";
import { NotUnderstood, type Machine } from "./machine.js";
import { builtText, formatted } from "./texts.js";
import type { Value } from "./values.js";
import { fieldOf, partKey } from "./variables.js";

/** `action` names what is called, where that is not the call's own method. */
export function call(machine: Machine, code: Code, action?: string): Value {
  const text = builtText(machine, code) ?? formatted(machine, code);
  if (text !== undefined) return text;
  const { options } = machine;
  const { referent: callee } = code;
  const written = part(code, "expression");
  const object = isObject(written) ? machine.value(written) : undefined;
  const isMaking = code.kind === "ClassInstanceCreation" || isDelegation(code);
  if (isMaking && object !== undefined) machine.dereference(code, object);
  if (callee && isMaking && !isDelegation(code)) machine.initialize(code, callee);
  const implicit = isMaking ? code.enclosing : (part(code, "name")?.outer ?? 0);
  const hasReceiver = !is("static", callee) && !(callee && isMaking && options.losesEnclosing(callee));
  const own = !hasReceiver ? "" : (object ?? (implicit === undefined ? "" : machine.outer(implicit)));
  const { given, enclosing } = argumentsOf(machine, code);
  const receiver = enclosing ?? own;
  if (!isMaking && hasReceiver) machine.dereference(code, receiver);
  if (callee && is("static", callee)) machine.initialize(code, callee);
  const isDispatched = code.kind === "MethodInvocation";
  const method = callee?.kind === "method" ? callee : undefined;
  const expansion = method && (machine.localMethods.get(method) ?? options.expansionOf(method, isDispatched));
  if (expansion && !machine.frame.expanding.includes(expansion)) return expand(machine, expansion, receiver, given);
  if (method && machine.localMethods.has(method)) throw new NotUnderstood(code);
  const component = method && componentOf(machine, method);
  if (component) return fieldOf(machine, code, component, receiver).get();
  const isLocal =
    callee &&
    (callee.start !== undefined || machine.labels.has(callee)) &&
    (!isDispatched || callee.overrides.length === 0);
  const name = !callee
    ? options.oldSpelling(part(code, "name")?.text ?? "")
    : isLocal
      ? machine.idOf(callee)
      : options.calleeOf(callee, isDispatched);
  return perform(
    machine,
    code,
    action ?? `${code.kind === "SuperMethodInvocation" ? "call super" : "call"} ${name}`,
    receiver,
    given,
  );
}

/** Gives a method's parameters the values by which both sides know them. */
export function nameParameters(machine: Machine, code: Code, method: Referent | undefined): void {
  const { values, state, body } = machine;
  const slots = machine.options.slotsOf(method);
  const named = (slot: number | string): Value => `parameter ${slot} ${body.depth}`;
  parts(code, "parameters").forEach(({ referent }, at) => {
    const slot = slots?.[at] ?? at;
    const value = Array.isArray(slot) ? values.object("parameters", String(body.depth)) : named(slot);
    if (referent) state.locals.set(referent, slot === "enclosing" ? machine.outer(1) : value);
    if (Array.isArray(slot))
      for (const each of slot) state.locals.set(partKey(machine, each.field, value), named(each.slot));
  });
}

/** Runs the body of a method or a lambda. Its results are left among the jumps. */
export function runBody(machine: Machine, code: Code): void {
  const { values, options, frame } = machine;
  const body = part(code, "body");
  if (body?.kind !== "Block") return body && giveBack(machine, body, body);
  const { referent } = code;
  if (!is("synchronized", referent)) return machine.run(body);
  const lock = is("static", referent) ? values.object("class", options.identifyType(referent!.type)) : frame.self;
  holding(machine, part(code, "name")!, lock, () => machine.run(body));
}

export function giveBack(machine: Machine, statement: Code, code: Code | undefined): void {
  const { resultType, expanding } = machine.frame;
  const value = code ? machine.valueAs(code, resultType) : "";
  if (code && resultType !== "void" && expanding.length === 0) machine.note(statement, "return", [value]);
  machine.jump("return", resultType === "void" ? "" : value);
}

export function holding(machine: Machine, code: Code, lock: Value, work: () => void): void {
  machine.dereference(code, lock);
  machine.step(code, "lock", [lock], [places.anything]);
  machine.finally(
    () => machine.inside("lock", work),
    () => machine.step(code, "unlock", [lock], [places.anything]),
  );
}

export function array(machine: Machine, code: Code, type: string | undefined, elements: Code[]): Value {
  const given = elements.map((each) => machine.valueAs(each, type?.slice(0, -2)));
  const value = machine.values.object("array", machine.options.identifyType(type), ...given);
  return elements.length === 0 ? value : machine.createContainer(code, value);
}

export function expand(machine: Machine, method: Code, receiver: Value, given: Value[]): Value {
  const { frame } = machine;
  parts(method, "parameters").forEach(
    ({ referent }, at) => referent && machine.state.locals.set(referent, given[at] ?? "?"),
  );
  machine.frame = { self: receiver || frame.self, resultType: method.type, expanding: [...frame.expanding, method] };
  const returns = machine.jumpsOf(
    () => runBody(machine, method),
    ({ kind }) => kind === "return",
  );
  machine.frame = frame;
  return machine.land(returns);
}

/** In the order that both sides know them by, with variable arguments as one array. */
export function argumentsOf(machine: Machine, code: Code): { given: Value[]; enclosing: Value | undefined } {
  const { referent: callee } = code;
  const [written, types] = [parts(code, "arguments"), callee?.parameters];
  const slots = machine.options.slotsOf(callee);
  const last = written.at(-1)?.type ?? "";
  const isSpread = callee?.isVarargs && !(written.length === types!.length && (last.endsWith("[]") || last === "null"));
  const found: Value[] = [];
  let enclosing: Value | undefined;
  for (let at = 0; at < (isSpread ? types!.length : written.length); at++) {
    const slot = slots?.[at] ?? at;
    if (slot === "none" && machine.options.skipsNewArguments) continue;
    const isRest = isSpread && at === types!.length - 1;
    const value = isRest
      ? array(machine, code, types![at], written.slice(at))
      : ((written[at] && machine.valueAs(written[at]!, types?.[at])) ?? "?");
    if (typeof slot === "number") found[slot] = value;
    else if (slot === "enclosing") enclosing = value;
    else if (slot !== "none")
      for (const each of slot) found[each.slot] = machine.state.locals.get(partKey(machine, each.field, value)) ?? "?";
  }
  return { given: found.flat(), enclosing };
}

/** The field behind a record's accessor that nobody wrote. */
function componentOf({ options }: Machine, method: Referent): Referent | undefined {
  const { declarations } = options.effects;
  if (method.parameters!.length > 0 || !declarations.isRead(method) || declarations.of(method)) return undefined;
  const record = declarations.of(ownerOf(method));
  return record && parts(record, "recordComponents").find(({ referent }) => referent?.name === method.name)?.referent;
}
