import { compareText, uniqueBy } from "../../base/collections.js";
import { contentsOf } from "../../build/dependencies/jars.js";
import type { SetUses, MemberUse } from "../../compile/uses.js";
import type { ClassesView } from "../../session/view.js";

/** The uses of the classes in these jars, for each source set. javac analyses only the files that depend on one of them. */
export async function usesOfJars(view: ClassesView, jars: Iterable<string>): Promise<SetUses[]> {
  const [wanted, classes] = [new Set(jars), new Set<string>()];
  for (const jar of wanted) for (const name of (await contentsOf(jar)).classes.keys()) classes.add(name);
  const all = await view.memberUses(({ uses }) => uses.split(" ").some((name) => classes.has(name)));
  const isWanted = ({ member, kind }: MemberUse): boolean => wanted.has(member.jar ?? "") && !isDeprecation(kind);
  return all.map(({ set, uses }) => ({ set, uses: uses.filter(isWanted) }));
}

export function isDeprecation(kind: MemberUse["kind"]): boolean {
  return kind === "deprecated" || kind === "forRemoval";
}

export type Place = Pick<MemberUse, "path" | "at" | "length">;

/** In the order of the text, with one for each place: `new T()` uses both a type and a constructor. */
export function distinctPlaces<T extends Place>(uses: T[]): T[] {
  return uniqueBy(uses, ({ path, at }) => `${at.line} ${at.character} ${path}`).sort(
    (a, b) => compareText(a.path, b.path) || a.at.line - b.at.line || a.at.character - b.at.character,
  );
}
