// The part of the symbolic execution (see statements.ts) that handles calls, lambdas and local classes. A call with
// side effects becomes a step of the trace, and any other call is just a value. If the other side of the change has a
// method's body in place of the call, as after extracting or inlining, the body is executed in place of the call.
import { bare, is, isClass, membersOf, part, parts, type Code, type Referent } from "./code.js";
import { isCall } from "./effects.js";
import { Expressions } from "./expressions.js";
import { isImmutable, places } from "./library-effects.js";
import type { CallFrame } from "./machine.js";
import type { Value } from "./values.js";

/** Calls, and the methods, lambdas and classes that they run. */
export abstract class Calls extends Expressions {
  /** Follows a member from its start. */
  member(code: Code): void {
    const initializer = part(code, "initializer");
    if (initializer) this.trace.jump(initializer, "return", [this.valueAs(initializer, code.type)]);
    else if (code.kind === "EnumConstantDeclaration")
      this.trace.jump(code, "return", [this.call({ ...code, kind: "ClassInstanceCreation", referent: code.called })!]);
    else if (isClass(code)) this.trace.step(code, "declare", [this.classBody(code)]);
    else this.body(code, code.referent, code.type);
  }

  protected override value(code: Code): Value {
    if (isCall(code)) return this.call(code)!;
    if (code.kind === "LambdaExpression") {
      const does = this.later({}, () => this.body(code, code.called, code.called?.result));
      return this.trace.create(code, does, false);
    }
    if (!code.kind.endsWith("Reference")) return super.value(code);
    const { referent, called: implemented } = code;
    const written = part(code, "expression");
    const receiver = written && this.receiver(code, written, referent);
    const orders = [referent, implemented].map((method) => this.reading.slotsOf(method) ?? []);
    const isMisordered = orders.some((slots) => slots.some((slot, at) => slot >= 0 && slot !== at));
    if (isMisordered && orders[0]!.join() !== orders[1]!.join()) this.account.misordered.push(code);
    const method = referent
      ? this.calleeOf(referent, code.kind !== "SuperMethodReference")
      : this.typeOf(code.parts[0]!);
    const reference = this.values.of("reference", method, receiver ?? "");
    return this.trace.create(code, reference, false);
  }

  /** `return value;`. A method that is looked through returns in the caller's place. */
  protected giveBack(statement: Code, code: Code): void {
    const { frame } = this;
    const value = isCall(bare(code)) ? this.call(bare(code), true) : this.value(code);
    if (value === undefined) return;
    if (frame.slot) this.locals.set(frame.slot, frame.result(value, code.type));
    else this.trace.jump(statement, "return", [frame.result(value, code.type)]);
  }

  protected classBody(type: Code): Value {
    const members = membersOf(type);
    [type, ...members].forEach(
      ({ referent }, at) => referent && this.labels.set(referent, this.trace.name(`member ${at}`)),
    );
    const [{ self }, own] = [this.frame, this.trace.name("self")];
    const frame = { self: (outer: number) => (outer === 0 ? own : self(outer - 1)) };
    const described = members
      .filter(({ isGenerated }) => !isGenerated)
      .map((member) => {
        const overridden = member.referent?.overrides.map((each) => this.idOf(each)) ?? [];
        return this.values.of(
          this.later(frame, () => this.member(member)),
          ...overridden.sort(),
        );
      });
    return this.values.of("class body", ...described);
  }

  private body(code: Code, method: Referent | undefined, result: string | undefined): void {
    const slots = this.reading.slotsOf(method);
    parts(code, "parameters").forEach(({ referent }, at) => {
      if (referent) this.locals.set(referent, this.trace.name(`parameter ${slots ? slots[at] : at}`));
    });
    this.frame = { ...this.frame, result: (value, type) => this.values.converted(value, type, result) };
    const body = part(code, "body");
    if (body?.kind === "Block") this.locked(code, () => this.run(body, "return"));
    else if (body && result === "void") this.value(body);
    else if (body) this.giveBack(body, body);
  }

  private locked(method: Code, work: () => void): void {
    const { referent } = method;
    if (!is("synchronized", referent)) return work();
    const owner = this.reading.identifyType(referent!.type);
    this.holding(
      part(method, "name")!,
      is("static", referent) ? this.values.of("class", owner) : this.frame.self(0),
      work,
    );
  }

  protected holding(code: Code, lock: Value, work: () => void): void {
    this.trace.under(`lock ${this.trace.step(code, "lock", [lock], [places.anything])}`, work);
    this.trace.touch([places.anything]);
  }

  /** Calls through a type and through its subtype run the same method. */
  private calleeOf(method: Referent, isDispatched: boolean): string {
    const tops = isDispatched ? method.overrides.filter(({ overrides }) => overrides.length === 0) : [];
    return tops.map((each) => this.idOf(each)).sort()[0] ?? this.idOf(method);
  }

  /** Undefined if the callee has returned for the caller. */
  private call(code: Code, isReturned = false): Value | undefined {
    const { values, trace, reading } = this;
    const { referent: callee, kind } = code;
    const isNew = kind === "ClassInstanceCreation";
    const written = part(code, "expression");
    const receiver = isNew && !written ? undefined : this.receiver(code, written, callee);
    const given = this.argumentsOf(code);
    const isDispatched = kind === "MethodInvocation";
    const expansion = callee?.kind === "method" && reading.expansionOf(callee, isDispatched);
    if (expansion && !this.frame.expanding.includes(expansion))
      return this.expand(code, expansion, receiver, given, isReturned);
    const body = part(code, "anonymousClassDeclaration");
    const made = body ? `${this.typeOf(part(code, "type") ?? code)} ${this.classBody(body)}` : undefined;
    const action = `call ${made ?? (callee ? this.calleeOf(callee, isDispatched) : "?")}`;
    const operands = [receiver ?? "", ...given];
    const { reads, writes, canFail, creates } = reading.effects.ofCall(code);
    const onlyThrows = writes.size === 1 && writes.has(places.outcome);
    if ((writes.size > 0 && !onlyThrows) || kind.endsWith("ConstructorInvocation"))
      return trace.step(code, action, operands, writes);
    const value = values.of(action, ...operands, trace.version(reads));
    const isFirst = (canFail || onlyThrows) && trace.risk(code, value);
    if (isFirst && onlyThrows) trace.step(code, action, operands, writes);
    return creates && (isNew || !isImmutable(code.type)) ? trace.create(code, value) : value;
  }

  /** In the order of the parameters before the change, with variable arguments as one array. */
  private argumentsOf(code: Code): Value[] {
    const { referent: callee } = code;
    const [given, types] = [parts(code, "arguments"), callee?.parameters];
    const slots = this.reading.slotsOf(callee);
    const last = given.at(-1)?.type ?? "";
    const isSpread = callee?.isVarargs && !(given.length === types!.length && /\[\]$|^null$/.test(last));
    const found: Value[] = [];
    for (let at = 0; at < (isSpread ? types!.length : given.length); at++) {
      const slot = slots?.[at] ?? at;
      if (slot < 0 && this.reading.skipsNewArguments) continue;
      const isRest = isSpread && at === types!.length - 1;
      const value = isRest
        ? this.array(code, types![at], given.slice(at))
        : given[at] && this.valueAs(given[at]!, types?.[at]);
      if (slot >= 0) found[slot] = value ?? "?";
    }
    return found.flat();
  }

  private expand(
    call: Code,
    method: Code,
    receiver: Value | undefined,
    given: Value[],
    isReturned: boolean,
  ): Value | undefined {
    const { frame, values } = this;
    parts(method, "parameters").forEach(({ referent }, at) => referent && this.locals.set(referent, given[at] ?? "?"));
    const level = [0, 1, 2, 3].find((outer) => frame.self(outer) === receiver);
    const self: CallFrame["self"] = (outer) =>
      level !== undefined
        ? frame.self(level + outer)
        : outer === 0
          ? receiver!
          : values.of("outer", receiver!, String(outer));
    const own: CallFrame["result"] = (value, type) => values.converted(value, type, method.type);
    const isHandedOn = isReturned && !frame.slot;
    const result: CallFrame["result"] = isHandedOn ? (value, type) => frame.result(own(value, type), call.type) : own;
    this.frame = { self, result, slot: isHandedOn ? undefined : method, expanding: [...frame.expanding, method] };
    this.locals.set(method, "unset");
    this.locked(method, () => this.run(part(method, "body")!, "return"));
    this.frame = frame;
    return isHandedOn ? undefined : this.locals.get(method)!;
  }
}
