import type { CompileContext } from "./context.js";
import type { Unit } from "./units.js";

/** What one compile knows of a project with other languages, for questions about uses. Later compiles do not change it. */
export interface OtherCode {
  /** The sources that the other compilers are given, by path. */
  units: Map<string, Unit>;
  /** Every class of the project, Java's too, by binary name. Supertypes from the JDK may be missing. */
  classes: Map<string, { path: string; supertypes: string[] }>;
}

/** Undefined for a project with Java alone. */
export function otherCodeOf({ assignments, states }: CompileContext): OtherCode | undefined {
  const sets = [...assignments.values()].map(({ set }) => set);
  if (!sets.some(({ other }) => other)) return undefined;
  const code: OtherCode = { units: new Map(), classes: new Map() };
  // The others come last, since javac may have compiled stubs of their classes.
  for (const { id, other } of sets.toSorted((a, b) => Number(Boolean(a.other)) - Number(Boolean(b.other)))) {
    for (const [path, unit] of states.get(id)?.units ?? []) {
      if (other) code.units.set(path, unit);
      for (const { name, supertypes } of unit.compiled ?? unit.classes) code.classes.set(name, { path, supertypes });
    }
  }
  return code;
}
