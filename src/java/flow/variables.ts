// The part of the symbolic execution (see trace.ts) that reads and writes locals, fields and elements.
import { bare, is, isKind, isObject, part, variableOf, type Code, type Referent } from "./code.js";
import { places } from "./footprint.js";
import { failures, NotUnderstood, type Machine } from "./machine.js";
import { State } from "./state.js";
import { no, yes, type Value } from "./values.js";

/** A variable, field or element whose holder has been worked out. */
export interface Cell {
  get: () => Value;
  set: (value: Value) => void;
}

const sharedContents = "contents that were there before";

export function cellOf(machine: Machine, written: Code): Cell {
  const code = bare(written);
  const { values } = machine;
  if (code.kind === "ArrayAccess") {
    const array = machine.value(code.parts[0]!);
    return elementOf(machine, code, array, machine.valueAs(code.parts[1]!, "int"));
  }
  const variable = variableOf(code);
  if (!variable) return unresolved(machine, code);
  const holder = isKind(code, "QualifiedName", "FieldAccess") && isObject(code.parts[0]) ? code.parts[0] : undefined;
  if (variable.kind === "variable" && !holder) return localCell(machine, variable);
  const given = holder && machine.value(holder);
  if (variable.kind === "variable") return { get: () => lengthOf(machine, code, given!), set: () => undefined };
  if (is("static", variable)) return fieldOf(machine, code, variable, "");
  const object = given ?? machine.outer((part(code, "name") ?? code).outer);
  const cell = fieldOf(machine, code, variable, object);
  const checked = <T>(work: () => T): T => {
    machine.failIf(code, values.isNull(object), failures.null);
    return work();
  };
  return { get: () => checked(cell.get), set: (value) => checked(() => cell.set(value)) };
}

export function lengthOf(machine: Machine, code: Code, array: Value): Value {
  machine.dereference(code, array);
  return machine.values.of("length", array);
}

export function elementOf(machine: Machine, code: Code, array: Value, index: Value): Cell {
  const { values } = machine;
  const check = (): void => checkIndex(machine, code, index, lengthOf(machine, code, array));
  return {
    get: () => {
      check();
      return values.of("element", array, index, ...machine.state.versionsOf(contentsRead(machine, array)));
    },
    set: (value) => {
      check();
      machine.step(code.parent!, "write an element", [array, index, value], contentsWritten(machine, array));
    },
  };
}

export function checkIndex(machine: Machine, code: Code, index: Value, length: Value): void {
  const { values } = machine;
  const isNatural = values.operands(index, "index") !== undefined || Number(values.constants.get(index)) >= 0;
  const below = isNatural ? no : values.test(values.of("<", index, values.literal("int", "0")));
  machine.failIf(code, values.or(below, values.not(values.test(values.of("<", index, length)))), failures.index);
}

/**
 * Collections and arrays can be views of each other. One that the member has made with `new` is none, and no view of
 * it can be among the parameters and fields that were there before.
 */
export function contentsRead(machine: Machine, object: Value): string[] {
  const own = machine.body.containers.get(object);
  if (own !== undefined) return [own, sharedContents];
  const [, holder, written] = machine.values.operands(object, "final field") ?? [];
  const isOld = object.startsWith("parameter ") || ((holder === "this" || holder === "") && written === undefined);
  return [isOld ? sharedContents : places.contents];
}

export function contentsWritten(machine: Machine, object: Value): string[] {
  return [places.contents, machine.body.containers.get(object) ?? sharedContents];
}

/** The key among the locals for a field of a class that is looked through. */
export function partKey(machine: Machine, field: Referent, object: Value): string {
  return `${machine.options.identify(field)} of ${object}`;
}

export function fieldOf(machine: Machine, code: Code, field: Referent, object: Value): Cell {
  const { values, options } = machine;
  const role = options.roleOfField(field);
  if (role === "enclosing") return { get: () => machine.outer(1, object), set: () => undefined };
  if (role === "temporary") return temporaryCell(machine, field, object);
  const key = partKey(machine, field, object);
  if (role === "part" && (!machine.labels.has(field) || machine.state.locals.has(key))) return localCell(machine, key);
  const id = machine.idOf(field);
  const place = machine.placeOf(options.identify(field), is("final", field));
  const isStatic = is("static", field);
  const get = (): Value => {
    const constant = isStatic && is("final", field) ? options.expansionOf(field, false) : undefined;
    if (isStatic && code.constant === undefined) machine.initialize(code, field);
    if (constant) return constantValue(machine, constant);
    if (is("volatile", field)) return machine.step(code, `read ${id}`, [object], [places.anything]);
    const kind = place === options.identify(field) ? "field" : "final field";
    const value = values.of(kind, id, object, ...machine.state.versionsOf([place]));
    if (code.constant !== undefined && isStatic) values.constants.set(value, code.constant);
    if (isObject(code) && options.effects.isNeverNull(code)) values.objects.add(value);
    return value;
  };
  const set = (value: Value): void => {
    if (isStatic) machine.initialize(code, field);
    machine.step(code.parent!, `write ${id}`, [object, value], [is("volatile", field) ? places.anything : place]);
  };
  return { get, set };
}

function localCell(machine: Machine, key: object | string): Cell {
  return {
    get: () => machine.state.locals.get(key) ?? "unset",
    set: (value) => void machine.state.locals.set(key, value),
  };
}

/** It holds its value until code runs that could set it again, as a recursive call would. */
function temporaryCell(machine: Machine, field: Referent, object: Value): Cell {
  const { values } = machine;
  const cell = localCell(machine, partKey(machine, field, object));
  const version = (): Value => machine.state.versionOf(machine.options.identify(field));
  return {
    get: () => {
      const [value, since] = values.operands(cell.get(), "held") ?? [];
      return since === version() ? value! : "overwritten";
    },
    set: (value) => cell.set(values.of("held", value, version())),
  };
}

/** A name that the compiler could not resolve, on both sides of the change. */
function unresolved(machine: Machine, code: Code): Cell {
  if (!isKind(code, "SimpleName", "QualifiedName", "FieldAccess", "SuperFieldAccess")) throw new NotUnderstood(code);
  const holder = code.kind === "FieldAccess" || code.kind === "QualifiedName" ? [machine.value(code.parts[0]!)] : [];
  const name = machine.options.oldSpelling((part(code, "name") ?? code).text!);
  return {
    get: () => machine.values.of("unresolved", name, ...holder, ...machine.state.versionsOf([places.anything])),
    set: (value) => void machine.step(code, `write ${name}`, [...holder, value], [places.anything]),
  };
}

/**
 * A constant is worked out once, when its class is initialized. So it sees other state than its use does, and if it
 * has effects or can throw, these happen at another time.
 */
function constantValue(machine: Machine, field: Code): Value {
  const initializer = part(field, "initializer");
  const { frame, state, body, values } = machine;
  if (!initializer || frame.expanding.includes(field))
    return values.of("final field", machine.idOf(field.referent), "");
  const start = new State(yes, "class initialization");
  start.initialized = new Set([machine.options.identifyType(field.referent!.type), ...machine.options.initialized]);
  machine.state = start;
  machine.frame = { ...frame, expanding: [...frame.expanding, field] };
  machine.body = { ...body, jumps: [], loops: ["once"], tries: 0 };
  const value = machine.inside("once", () => machine.valueAs(initializer, field.type));
  const isQuiet = machine.state.last === "class initialization" && machine.body.jumps.length === 0;
  Object.assign(machine, { frame, state, body });
  return isQuiet ? value : values.of("once", machine.idOf(field.referent), value);
}
