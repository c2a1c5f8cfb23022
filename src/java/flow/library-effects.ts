// Looks a library's method up in library-table.ts, and turns its entry into a footprint. A library's code is never read.
import type { Referent } from "./code.js";
import { footprint, places, type Footprint } from "./footprint.js";
import { behaviours, immutableRows, rows, type Behaviour, type Row } from "./library-table.js";
import { isPrimitive, stringType } from "./types.js";

export type LibraryMethod = Behaviour & Pick<Row, "state" | "onlyHolds">;

const table = new Map<string, LibraryMethod>();
for (const { types, state, onlyHolds, methods } of rows) {
  for (const [kind, names] of Object.entries(methods)) {
    const entry = { ...behaviours[kind as keyof typeof behaviours], state, onlyHolds };
    for (const key of types.flatMap((type) => names.split(/\s+/).map((name) => `${type}#${name}`)))
      if (!table.has(key)) table.set(key, entry);
  }
}

const immutableTypes = new Set(immutableRows.flatMap(({ types }) => types));

export function isImmutable(type: string | undefined): boolean {
  return isPrimitive(type) || type === "null" || immutableTypes.has(type!);
}

export function isFunction(type = ""): boolean {
  const others = ["java.util.Comparator", "java.util.stream.Collector", "java.lang.Runnable"];
  return type.startsWith("java.util.function.") || others.includes(type);
}

export function isStream(type = ""): boolean {
  return type.startsWith("java.util.stream.") && type.endsWith("Stream");
}

/** It may work on the contents of an argument, and not only on its receiver's. */
export function takesContainer({ parameters = [] }: Referent): boolean {
  return parameters.some((type) => type.endsWith("[]") || type === "java.util.Collection" || type === "java.util.Map");
}

/** Undefined for a method that may do anything. */
export function libraryMethod(method: Referent): LibraryMethod | undefined {
  const { kind, name, parameters = [], type, path } = method;
  if (path !== undefined || method.isUnpredictable) return undefined;
  const own = kind === "constructor" ? "new" : name;
  // The `toString` of a stream or a writer shows what was printed, which counts as output and not as state.
  const entry = [method, ...(type?.startsWith("java.io.") && type !== "java.io.File" ? [] : method.overrides)]
    .map((each) => table.get(`${each.type}#${own}/${parameters.length}`) ?? table.get(`${each.type}#${own}`))
    .find(Boolean);
  if (!entry || (parameters.some(isFunction) && !entry.runsFunctions)) return undefined;
  if (type !== stringType && own === "valueOf" && parameters[0] === stringType) return behaviours.checks;
  return isImmutable(type) ? { ...entry, state: undefined } : entry;
}

/** `given` are the types of the arguments. A null argument is not counted as a way to fail. */
export function libraryFootprint(method: Referent, entry: LibraryMethod, given: (string | undefined)[]): Footprint {
  const { state = [], onlyHolds, writes, rejects, canFail, creates } = entry;
  const isMaking = method.kind === "constructor" || method.name === "of";
  const takesOnlyValues = given.every(isImmutable);
  const isCopying = method.kind === "constructor" ? !takesOnlyValues : given.length === 1 && given[0]?.endsWith("[]");
  const reads = [...(isMaking && !isCopying ? [] : state), ...(onlyHolds || takesOnlyValues ? [] : [places.anything])];
  const written = [...(writes ? state.slice(0, 1) : []), ...(rejects ? [places.outcome] : [])];
  return footprint(reads, written, canFail, creates);
}

function jdkMethod(type: string, name: string, result: string, ...parameters: string[]): Referent {
  return { kind: "method", type, name, result, parameters, modifiers: 1, path: undefined, overrides: [] };
}

// The methods that statements and operators call without naming them.
export const toStringMethod = jdkMethod("java.lang.Object", "toString", stringType);
export const lengthMethod = {
  ...jdkMethod(stringType, "length", "int"),
  overrides: [jdkMethod("java.lang.CharSequence", "length", "int")],
};
export const sizeMethod = jdkMethod("java.util.Collection", "size", "int");
export const getMethod = jdkMethod("java.util.List", "get", "java.lang.Object", "int");
export const hasNextMethod = jdkMethod("java.util.Iterator", "hasNext", "boolean");
export const nextMethod = jdkMethod("java.util.Iterator", "next", "java.lang.Object");
