import { basename } from "node:path";
import { Failure } from "../../base/errors.js";
import { jdkAt } from "../../base/jdks.js";
import { nearNames } from "../../base/near-names.js";
import { some } from "../../base/words.js";
import { admits, type Module } from "../../build/module.js";
import { bareSet } from "../../build/plain.js";
import { ownProcessorsOf, processorKindOf } from "../../build/processors.js";
import type { PathEntry, SourceSet } from "../../build/source-set.js";
import { isUnder } from "../../files/source-roots.js";
import type { Sources } from "../../session/sources.js";
import { locate } from "../symbols/locate.js";

export interface ClasspathQuery {
  file?: string | undefined;
  module?: string | undefined;
  symbol?: string | undefined;
}

/** Where a library's type comes from. */
export interface Supplier {
  symbol: string;
  /** The name of the jar or of the JDK's module. */
  library: string;
  /** Absent for the JDK. */
  entry?: Extract<PathEntry, { file: string }>;
}

/**
 * The source sets that compile a file or a symbol, belong to a module, or see a library's type. With an empty query,
 * all of them.
 */
export async function sourceSetsFor(
  view: Sources,
  { file, module, symbol }: ClasspathQuery,
): Promise<{ sets: SourceSet[]; supplier?: Supplier }> {
  if ([file, module, symbol].filter((given) => given !== undefined).length > 1) {
    throw new Failure("invalid_arguments", "Give one of file, module and symbol.");
  }
  const sets = [
    ...view.project.plan.model.sets,
    ...view.project.modules.filter(({ kind }) => kind === "eclipse").map((each) => setOfEclipse(view, each)),
  ];
  if (module !== undefined) return { sets: inModule(sets, module) };
  if (file !== undefined) return { sets: compiling(view, sets, view.existingPath(file) || ".") };
  if (symbol === undefined) return { sets };
  const { place, label } = await locate(view, { symbol });
  const { library, path } = place.document;
  if (library === undefined) return { sets: compiling(view, sets, path) };
  const entryIn = ({ classPath }: SourceSet): Supplier["entry"] =>
    classPath.flatMap((entry) => ("file" in entry && basename(entry.file) === library ? entry : []))[0];
  const seeing = sets.filter(entryIn);
  return {
    sets: seeing.length > 0 ? seeing : sets,
    supplier: { symbol: label, library, entry: seeing[0] && entryIn(seeing[0]) },
  };
}

export function inModule(sets: SourceSet[], wanted: string): SourceSet[] {
  const found = sets.filter(({ id, module, folder, gradlePath }) => [id, module, folder, gradlePath].includes(wanted));
  if (found.length > 0) return found;
  const names = [...new Set(sets.map(({ module }) => module))];
  const near = nearNames(wanted, names);
  throw new Failure(
    "invalid_arguments",
    `There is no module ${wanted}. ${near.length > 0 ? `Did you mean ${some(near)}?` : `There are ${some(names, 20)}.`}`,
  );
}

function compiling(view: Sources, sets: SourceSet[], path: string): SourceSet[] {
  const holds = ({ roots, resources, generatedSources, buildFile }: SourceSet): boolean =>
    roots.some(
      (root) =>
        (isUnder(root.folder, path) && (!view.files.has(path) || admits(root, path))) || isUnder(path, root.folder),
    ) ||
    [...resources, generatedSources, buildFile].some(
      (folder) => isUnder(folder, path) && (folder !== buildFile || path === buildFile),
    );
  const others = view.project.otherSetsOf(path);
  const found = others.length > 0 ? others : sets.filter(holds);
  if (found.length > 0) return found;
  throw new Failure(
    "file_not_covered",
    `No source set compiles ${path}. Without arguments, java_classpath lists them all.`,
  );
}

/** An Eclipse project has no build tool to ask, so its source set is made from what jdtls reports. */
function setOfEclipse(
  view: Sources,
  { name, folder, sources, level, jdk = "", libraries, processors, dependsOn }: Module,
): SourceSet {
  return {
    ...bareSet({ home: jdk, major: jdkAt(jdk)?.major ?? level }, name, folder, []),
    roots: sources,
    level,
    compiler: "eclipse",
    encoding: view.project.encodingOf(`${sources[0]?.folder}/A.java`),
    classPath: [...dependsOn.map((other) => ({ set: `${other}:main` })), ...libraries.map((file) => ({ file }))],
    processorPath: processors.map((file) => ({ file })),
  };
}

/** The path entries that provide annotation processors, going by their service files. */
export function processorsOf(view: Sources, set: SourceSet): PathEntry[] {
  const own = ownProcessorsOf(view.files, set, view.project.plan.model.sets);
  const offersOne = (entry: PathEntry): boolean =>
    "file" in entry ? processorKindOf(entry.file) !== "none" : own.includes(entry.set);
  return set.options.includes("-proc:none") ? [] : set.processorPath.filter(offersOne);
}
