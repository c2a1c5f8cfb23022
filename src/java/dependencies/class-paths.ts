/** The class paths that an upgrade changes, each as it was and as it will be. */
import { existsSync } from "node:fs";
import { classPathsOf, jarsOf, type ModuleGraph } from "../../build/dependencies/graph.js";
import { filesOn } from "../../build/source-set.js";
import { isJar } from "../../files/exclusions.js";

export interface JarChange {
  /** The source set or the module whose class path it is. */
  owner: string;
  before: string[];
  after: string[];
  leaving: string[];
  arriving: string[];
}

/** Rewrites the mirrors' paths to the user's, so that a jar in the project is the same on both sides. */
type Translate = (path: string) => string;

function changeOf(owner: string, old: string[], now: string[], translate: Translate): JarChange[] {
  const present = (files: string[]): string[] => files.filter((file) => isJar(file) && existsSync(file));
  const before = present(old);
  const byPlace = new Map(before.map((jar) => [translate(jar), jar]));
  const after = present(now).map((jar) => byPlace.get(translate(jar)) ?? jar);
  const [leaving, arriving] = [
    before.filter((jar) => !after.includes(jar)),
    after.filter((jar) => !before.includes(jar)),
  ];
  return leaving.length + arriving.length > 0 ? [{ owner, before, after, leaving, arriving }] : [];
}

/** What javac sees, for each source set. */
export function compileChanges(before: ModuleGraph[], after: ModuleGraph[], translate: Translate): JarChange[] {
  const next = new Map(after.flatMap(({ sets }) => sets.map((set) => [set.id, set])));
  return before
    .flatMap(({ sets }) => sets)
    .flatMap(({ id, classPath }) =>
      changeOf(id, filesOn(classPath), filesOn(next.get(id)?.classPath ?? classPath), translate),
    );
}

/** What the JVM sees, for each module. */
export function runtimeChanges(before: ModuleGraph[], after: ModuleGraph[], translate: Translate): JarChange[] {
  return before.flatMap((graph) => {
    const next = classPathsOf(after.find(({ module }) => module === graph.module) ?? graph);
    return [...classPathsOf(graph)].flatMap(([name, libraries]) =>
      changeOf(graph.module, libraries.flatMap(jarsOf), (next.get(name) ?? []).flatMap(jarsOf), translate),
    );
  });
}
