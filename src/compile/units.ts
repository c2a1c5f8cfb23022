import type { ClassFacts } from "./class-facts.js";
import type { ClassApi, UnitFacts } from "./facts.js";
import type { Problem } from "./problem.js";

/** A source file as it was last compiled. */
export interface Unit extends Omit<UnitFacts, "path"> {
  hash: string;
  problems: Problem[];
  /** Whether javac found errors in it. A warning under -Werror does not count. */
  hasErrors: boolean;
  /** Its batch had an error, so its class files are stubs without code. */
  isStub: boolean;
  /** It has syntax errors. Its classes are those of an earlier text, or what the parser could make of this one. */
  syntax?: "outdated" | "recovered";
  isGenerated?: boolean;
  /** For a source in another language: what its class files hold. With `isStub`, they are those of an earlier compile. */
  compiled?: ClassFacts[];
}

/** A change to a class that other files can name. */
export interface ApiChange {
  name: string;
  /** The class was added or removed, or its shape changed. */
  isWhole: boolean;
  /** The names that may now mean something else: those of changed members, or of an added or removed class. */
  names: string[];
  cameOrWent?: boolean;
}

export function apisOf(units: Iterable<Unit | undefined>): Map<string, ClassApi> {
  return new Map([...units].flatMap((unit) => unit?.classes ?? []).map((api) => [api.name, api]));
}

export function changesBetween(before: Map<string, ClassApi>, after: Map<string, ClassApi>): ApiChange[] {
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name): ApiChange[] => {
    const [old, now] = [before.get(name), after.get(name)];
    if (!old || !now) return [{ name, isWhole: true, names: [simpleName(name)], cameOrWent: true }];
    const names = Object.keys({ ...old.members, ...now.members }).filter(
      (each) => old.members[each] !== now.members[each],
    );
    return old.shape !== now.shape || names.length > 0 ? [{ name, isWhole: old.shape !== now.shape, names }] : [];
  });
}

export function simpleName(binaryName: string): string {
  return binaryName.replace(/^.*\.(.*\$(?=.))?|^.*\$(?=.)/, "");
}

export function packageOfClass(binaryName: string): string {
  return binaryName.slice(0, Math.max(binaryName.lastIndexOf("."), 0));
}

export function has(words: string, word: string): boolean {
  return words.includes(` ${word} `);
}

/** Loops, try statements and implicit constructors call these without naming them. */
const implicit = ["iterator", "close", "<init>"];

/** Whether the changes may alter javac's result for a file. In doubt, the answer is yes. */
export function isAffected(unit: Unit, changes: ApiChange[]): boolean {
  if (unit.syntax || changes.length === 0) return false;
  if (unit.hasErrors) return true;
  return changes.some(({ name, isWhole, names, cameOrWent }) => {
    if (name === "module-info") return true;
    const usesClass = has(unit.uses, name) || has(unit.names, simpleName(name));
    // An import on demand needs its package to hold a class.
    if (cameOrWent) return usesClass || has(unit.names, `${packageOfClass(name)}.*`);
    return (
      usesClass &&
      (isWhole || has(unit.supertypes, name) || names.some((each) => implicit.includes(each) || has(unit.names, each)))
    );
  });
}

/** The changes that may matter to any of the files. Two versions of a jar can differ in thousands of classes. */
export function touching(units: Iterable<Unit>, changes: ApiChange[]): ApiChange[] {
  const all = [...units];
  const words = new Set(all.flatMap(({ uses, names }) => `${uses}${names}`.split(" ")));
  const isTouching = ({ name }: ApiChange): boolean =>
    [name, simpleName(name), `${packageOfClass(name)}.*`].some((word) => words.has(word));
  // Any change may mend a file with errors.
  return changes.filter((change, index) => index === 0 || isTouching(change));
}

/** Whether a processor asks for one of the file's annotations. */
export function isClaimed({ annotations }: Unit, claims: string[]): boolean {
  return claims.some((claim) => {
    const pattern = claim.replace(/^.*\//, "");
    return annotations.some((name) =>
      pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
    );
  });
}
