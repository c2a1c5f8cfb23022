// The part of the symbolic execution (see trace.ts) that makes functions and objects of local classes. Their value is
// what their code does. So a lambda, a method reference and an anonymous class with the same code are the same.
import { argumentsOf, call, expand, giveBack, nameParameters, runBody } from "./calls.js";
import {
  around,
  assignedBy,
  initialValueOf,
  is,
  isClass,
  isDelegation,
  isObject,
  membersOf,
  ownerOf,
  part,
  parts,
  typeNamedBy,
  variableOf,
  within,
  type Code,
  type Referent,
} from "./code.js";
import { NotUnderstood, type Machine } from "./machine.js";
import type { Value } from "./values.js";
import { partKey } from "./variables.js";

/** Follows a member from its start. */
export function member(machine: Machine, code: Code): void {
  const value = initialValueOf(code) ?? part(code, "default");
  machine.frame = { ...machine.frame, resultType: value || code.kind === "MethodDeclaration" ? code.type : "void" };
  if (code.referent?.kind === "constructor") machine.frame.resultType = "void";
  if (value) return giveBack(machine, value, value);
  if (isClass(code)) return machine.jump("return", classBody(machine, code));
  nameParameters(machine, code, code.referent);
  runBody(machine, code);
}

export function lambda(machine: Machine, code: Code): Value {
  const does = machine.later({ resultType: code.signature?.[0] }, () => {
    nameParameters(machine, code, code.called);
    runBody(machine, code);
  });
  return functionOf(machine, code.called, does);
}

/** A lambda that makes one call, except that the receiver is worked out and checked at once. */
export function methodReference(machine: Machine, code: Code): Value {
  const { referent: callee, called, kind } = code;
  const [resultType, ...types] = code.signature ?? [];
  const written = part(code, "expression");
  const object = isObject(written) ? machine.value(written) : undefined;
  if (object !== undefined) machine.dereference(code, object);
  const does = machine.later({ resultType }, () => {
    const slots = machine.options.slotsOf(called);
    const given = types.map((type, at) => {
      const slot = slots?.[at];
      const value = `parameter ${typeof slot === "object" ? "object" : (slot ?? at)} ${machine.body.depth}`;
      return machine.standIn(code, "arguments", type, value);
    });
    const type = kind === "CreationReference" ? code.parts[0]!.type : callee?.result;
    if (object !== undefined) given.unshift(machine.standIn(code, "expression", written!.type, object));
    else if (callee?.kind === "method" && !is("static", callee) && kind !== "SuperMethodReference" && given[0])
      given[0].role = "expression";
    const made = { ...code, type, parts: given };
    if (type?.endsWith("[]") && kind === "CreationReference") {
      given[0]!.role = "dimensions";
      return giveBack(machine, code, { ...made, kind: "ArrayCreation" });
    }
    const callKind =
      kind === "CreationReference"
        ? "ClassInstanceCreation"
        : kind === "SuperMethodReference"
          ? "SuperMethodInvocation"
          : "MethodInvocation";
    giveBack(machine, code, { ...made, kind: callKind });
  });
  return functionOf(machine, called, does);
}

export function creation(machine: Machine, code: Code): Value {
  const base = part(code, "type");
  const body = part(code, "anonymousClassDeclaration");
  if (body) return anonymous(machine, code, body, membersOf(body), typeNamedBy(base));
  const added = code.referent && machine.options.newClassOf(ownerOf(code.referent));
  return added ? ofNewClass(machine, code, added) : call(machine, code);
}

/** A local class runs nothing where it is declared. Its code becomes part of the names of its members. */
export function declareClass(machine: Machine, type: Code): void {
  const whole = classBody(machine, type);
  const own = within(type).flatMap(({ referent }) => (referent && machine.labels.has(referent) ? referent : []));
  for (const each of new Set(own)) {
    if (type.start <= each.start! && each.start! < type.end)
      machine.labels.set(each, machine.values.of(whole, machine.labels.get(each)!));
  }
  // What nobody wrote, such as a default constructor, has the place of its class.
  for (const { referent } of within(type.parent!.parent!)) {
    const isImplied = referent?.start !== undefined && type.start <= referent.start && referent.start < type.end;
    if (isImplied && !machine.labels.has(referent))
      machine.labels.set(referent, machine.values.of(whole, referent.kind === "constructor" ? "new" : referent.name));
  }
}

function functionOf(machine: Machine, implemented: Referent | undefined, does: Value): Value {
  const method = implemented ? machine.options.calleeOf(implemented, true) : "?";
  return machine.create(machine.values.of("function", method, does), false);
}

function anonymous(machine: Machine, code: Code, type: Code, all: Code[], base: Referent | undefined): Value {
  const [method, ...others] = neededMembers(machine, type, all);
  const isFunction = base?.isInterface && others.length === 0 && type.called !== undefined;
  const implemented = isFunction && method?.referent?.overrides.map((each) => machine.options.identify(each));
  if (implemented && implemented.includes(machine.options.identify(type.called!)))
    return functionOf(machine, type.called, memberOf(machine, method!));
  const name = base ? machine.options.identifyType(base.type) : "";
  return call(machine, code, `new ${name} ${classBody(machine, type, all)}`);
}

/**
 * A new class either takes the place of an anonymous one, or only holds values together. The fields that its
 * constructor fills are read like locals.
 */
function ofNewClass(machine: Machine, code: Code, type: Code): Value {
  const { given } = argumentsOf(machine, code);
  const members = membersOf(type);
  const constructor = members.find(
    ({ referent }) => referent === code.referent || isSame(machine, referent, code.referent),
  );
  const base = typeNamedBy(part(type, "superclassType") ?? part(type, "superInterfaceTypes"));
  if (!base) {
    const object = machine.create(machine.options.identifyType(type.referent!.type));
    if (members.some((each) => part(each, "initializer") || each.kind === "Initializer")) throw new NotUnderstood(type);
    if (constructor) expand(machine, constructor, object, given);
    else
      parts(type, "recordComponents").forEach(({ referent }, at) =>
        machine.state.locals.set(partKey(machine, referent!, object), given[at]!),
      );
    return object;
  }
  const statements = constructor ? part(constructor, "body")!.parts : [];
  const parameters = constructor ? parts(constructor, "parameters").map(({ referent }) => referent) : [];
  const valueOf = (use: Code): Value => given[parameters.indexOf(variableOf(use))] ?? unknown(use);
  const captured = statements
    .filter((each) => !isDelegation(each))
    .map((statement) => {
      const assignment = statement.parts[0];
      const field = assignment?.text === "=" ? variableOf(assignedBy(assignment)!) : undefined;
      if (!is("final", field)) throw new NotUnderstood(statement);
      machine.state.locals.set(partKey(machine, field!, selfName(machine)), valueOf(assignment!.parts[1]!));
      return field;
    });
  const delegation = statements.find(isDelegation);
  const passed = (delegation ? parts(delegation, "arguments") : []).map((each) =>
    machine.standIn(code, "arguments", each.type, valueOf(each)),
  );
  const rest = members.filter((each) => each !== constructor && !captured.includes(each.referent));
  const body: Code = { ...type, role: "anonymousClassDeclaration", parts: [...new Set(rest.map(declarationOf))] };
  const written: Code = { ...code, kind: "SimpleName", role: "type", referent: base, parts: [] };
  const made = { ...code, enclosing: undefined, referent: delegation?.referent, parts: [written, ...passed, body] };
  return anonymous(machine, made, type, rest, base);
}

function declarationOf(member: Code): Code {
  return member.role === "fragments" ? member.parent! : member;
}

function unknown(code: Code): never {
  throw new NotUnderstood(code);
}

function isSame({ options }: Machine, a: Referent | undefined, b: Referent | undefined): boolean {
  return a !== undefined && b !== undefined && options.identify(a) === options.identify(b);
}

function selfName(machine: Machine): Value {
  return machine.values.object("self", String(machine.body.depth + 1));
}

/** Leaves out what nothing uses, and the helper methods, which are looked through where they are called. */
function neededMembers(machine: Machine, type: Code, all: Code[]): Code[] {
  const scope = around(type).findLast((each) => each.role === "bodyDeclarations") ?? type;
  const usesIn = (code: Code, referent: Referent | undefined): boolean =>
    within(code).some((each) => each.kind === "SimpleName" && each.referent === referent);
  return all.filter((each) => {
    const { kind, referent, isGenerated } = each;
    const { roleOfField, expansionOf } = machine.options;
    const isLookedThrough = referent?.start !== undefined && (roleOfField(referent) ?? expansionOf(referent, false));
    if (isGenerated || isLookedThrough) return false;
    if (kind === "VariableDeclarationFragment")
      return part(each, "initializer") !== undefined || usesIn(scope, referent);
    if (referent?.kind !== "method" || referent.overrides.length > 0) return true;
    const isHelper = (is("private", referent) || type.kind === "AnonymousClassDeclaration") && !usesIn(each, referent);
    if (isHelper) machine.localMethods.set(referent, each);
    return !isHelper && usesIn(scope, referent);
  });
}

function memberOf(machine: Machine, code: Code): Value {
  const self = selfName(machine);
  machine.enclosing.set(self, machine.frame.self);
  return machine.later({ self, expanding: [] }, () => member(machine, code));
}

function classBody(machine: Machine, type: Code, all = membersOf(type)): Value {
  const { values, options, labels, body } = machine;
  const members = neededMembers(machine, type, all);
  [type, ...members].forEach(({ referent }, at) => referent && labels.set(referent, `member ${at} ${body.depth}`));
  const described = members.map((each) => {
    const overridden = each.referent?.overrides.length ? options.calleeOf(each.referent, true) : "";
    return values.of(memberOf(machine, each), overridden);
  });
  const named = type.kind === "TypeDeclaration" && type.referent?.start !== undefined;
  const above = named ? (type.supertypes ?? []).slice(1).map((name) => options.identifyType(name)) : [];
  return values.of("class body", ...above, ...described);
}
