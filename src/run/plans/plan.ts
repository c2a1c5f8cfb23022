/**
 * A run plan says how one Maven or Gradle build starts its JVMs, and holds the files that its resource steps made. It
 * is valid while all that the tool read for it is the same. Java sources and classes are no such input, so an edit of
 * code needs no new plan, and neither does an edit of a resource that is copied without a filter.
 */
import { existsSync } from "node:fs";
import { posix } from "node:path";
import { pathsOf, type Launch } from "../../build/launch.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import type { Built } from "../context/built.js";
import { Fingerprints, shortHash, unsteady } from "../jvm/fingerprints.js";
import type { CopyLayout, FileItem } from "../jvm/layout.js";

/** What the build tool left at a path of the copy: a folder, a file, or the unchanged copy of another path. */
export type PlannedItem = { kind: "folder" } | FileItem | { kind: "copy"; of: string };

export interface RunPlan {
  /** A digest of the build model, the module descriptors and our own programs. */
  key: string;
  launches: Launch[];
  /** Every step of `mvn test` or `gradle test` that is not known. */
  differences: string[];
  /** Those that check the code, which a direct run leaves out. */
  checks: string[];
  outputs: Map<string, PlannedItem>;
  /** Each a name as in a test's record (`file:`, `stat:`, `list:` or `env:` before a path or variable), with its digest. */
  inputs: Map<string, string>;
  /** A digest of what the tool made use of in javac's classes. */
  classes: string;
  /** False if it may hold the value of a variable, or if a failure may pass. */
  isStorable: boolean;
}

/** The digests of a plan's inputs, for the user's files without the Java sources that javac compiles. */
export function inputDigests(built: Built, tree: CopyLayout, env: NodeJS.ProcessEnv): Fingerprints {
  const layout = new Map(tree);
  const top = built.placeOf(built.mirror.root)!;
  for (const source of built.units().keys()) layout.delete(posix.join(top, source));
  return new Fingerprints(layout, new Map(), env);
}

/** Module descriptors decide what goes on the module path, and some steps look whether there are classes at all. */
export function descriptorsOf(built: Built, build: RuntimeBuild): unknown[] {
  return built.setsOfBuild(build.folder).map(({ id }) => {
    const units = [...(built.outputOf(id)?.units ?? [])];
    const descriptors = units.filter(([path]) => path.endsWith("module-info.java"));
    return [id, units.length > 0, descriptors.map(([, { hash, isStub }]) => [hash, isStub])];
  });
}

/** Surefire opens each package of a modular test set, and starts no JVM at all until it finds a class to run. */
export function classesDigest(built: Built, launches: Launch[]): string {
  const names = launches.map(({ own, modulePath = [], tests, failure }) => {
    if (!tests || (!failure && modulePath.length === 0)) return [];
    const all = built
      .classesOf(own)
      .map(({ name }) => (failure ? name.replace(/\$\d.*/, "") : name.replace(/[^.]*$/, "")));
    return [...new Set(all)].sort();
  });
  return shortHash(JSON.stringify(names));
}

export function isCurrent(plan: RunPlan, key: string, built: Built, now: Fingerprints): boolean {
  // The tools clean their caches from time to time.
  const isLost = (path: string): boolean =>
    path.endsWith(".jar") && built.placeOf(path) === undefined && !existsSync(path);
  return (
    plan.key === key &&
    plan.classes === classesDigest(built, plan.launches) &&
    [...plan.inputs].every(([name, digest]) => digest !== unsteady && now.digestOf(name) === digest) &&
    !(plan.isStorable && [...new Set(plan.launches.flatMap(pathsOf))].some(isLost))
  );
}
