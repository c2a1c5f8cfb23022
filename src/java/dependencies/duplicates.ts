import { basename } from "node:path";
import { remembered } from "../../base/collections.js";
import { classPathsOf, idOf, jarsOf, type ModuleGraph } from "../../build/dependencies/graph.js";
import { contentsOf, type JarContents } from "../../build/dependencies/jars.js";
import { sourceName } from "./names.js";

/** Two jars of one class path that hold classes of the same names. */
export interface Duplicate {
  /** The first is the one that comes first on the class path, so its classes are used. */
  libraries: [string, string];
  classes: string[];
  /** How many of those have other bytes in the second jar. */
  differing: number;
  modules: string[];
}

type Pair = [first: string, second: string, classes: string[]];

export async function duplicatesIn(graphs: ModuleGraph[]): Promise<Duplicate[]> {
  const found = new Map<string, Duplicate>();
  const contents = new Map<string, JarContents>();
  for (const graph of graphs) {
    for (const libraries of classPathsOf(graph).values()) {
      const jars = new Map(libraries.flatMap((library) => jarsOf(library).map((jar) => [jar, library] as const)));
      const nameOf = (jar: string): string => {
        const library = jars.get(jar)!;
        const classifier = library.classifier ?? (jarsOf(library).length > 1 ? basename(jar) : undefined);
        return idOf(library) + (classifier ? `:${classifier}` : "");
      };
      const [holders, pairs] = [new Map<string, string>(), new Map<string, Pair>()];
      for (const jar of inClassPathOrder([...jars.keys()], graph)) {
        if (!contents.has(jar)) contents.set(jar, await contentsOf(jar));
        for (const name of contents.get(jar)!.classes.keys()) {
          const first = remembered(holders, name, () => jar);
          if (first !== jar) remembered(pairs, `${first} ${jar}`, (): Pair => [first, jar, []])[2].push(name);
        }
      }
      for (const [key, [first, second, classes]] of pairs) {
        const differs = (name: string): boolean =>
          contents.get(first)!.classes.get(name) !== contents.get(second)!.classes.get(name);
        const { modules } = remembered(found, key, (): Duplicate => ({
          libraries: [nameOf(first), nameOf(second)],
          classes: classes.sort().map(sourceName),
          differing: classes.filter(differs).length,
          modules: [],
        }));
        if (!modules.includes(graph.module)) modules.push(graph.module);
      }
    }
  }
  return [...found.values()].sort((a, b) => b.differing - a.differing || b.classes.length - a.classes.length);
}

/** Both tools list a graph in the order of the class path, apart from what Gradle moves forward. javac's path settles that. */
function inClassPathOrder(jars: string[], { sets, build }: ModuleGraph): string[] {
  if (build.kind === "maven") return jars;
  const known = sets
    .at(-1)!
    .classPath.flatMap((entry) => ("file" in entry && jars.includes(entry.file) ? entry.file : []));
  return [...new Set([...known, ...jars])];
}
