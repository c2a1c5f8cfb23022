import { hashOfJson } from "../base/hash.js";
import { admits } from "../build/module.js";
import type { Project } from "../build/project/project.js";
import type { SourceSet } from "../build/source-set.js";
import { isJava, isProcessorOutput } from "../files/exclusions.js";
import type { MirrorFiles } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";

/** A source set with its files at one moment. Maps go from path to content hash. */
export interface Assignment {
  set: SourceSet;
  files: Map<string, string>;
  /**
   * The files that the set's patterns exclude. Under Maven, javac still compiles such a file if another one needs it.
   */
  spare: Map<string, string>;
  /** A digest of its resources, which processors may read. */
  resources: string;
}

export interface Assignments {
  sets: Assignment[];
  /** The lombok.config files. Lombok finds them by going up from each source. */
  configs: Map<string, string>;
  /** In a project with other languages, all that its build tool may read. Otherwise empty. */
  buildFiles: Map<string, string>;
}

export function assignmentsOf(project: Project, { files: all }: MirrorFiles): Assignments {
  const { sets } = project.plan.model;
  const sources = new Map(
    sets.map((set) => [set, { files: new Map<string, string>(), spare: new Map<string, string>() }]),
  );
  const configs = new Map<string, string>();
  const others: [string, string][] = [];
  const buildFiles = new Map<string, string>();
  const { otherSets } = project;
  for (const [path, { hash }] of all) {
    if (otherSets.length > 0 && !path.endsWith(".class") && !isProcessorOutput(path)) buildFiles.set(path, hash);
    if (otherSets.length > 0) for (const set of project.otherSetsOf(path)) sources.get(set)!.files.set(path, hash);
    if (/(^|\/)lombok\.config$/.test(path)) configs.set(path, hash);
    if (!isJava(path)) {
      others.push([path, hash]);
      continue;
    }
    for (const set of project.setsAround(path)) {
      const { files, spare } = sources.get(set)!;
      if (set.roots.some((root) => isUnder(root.folder, path) && admits(root, path))) files.set(path, hash);
      else if (set.kind === "maven") spare.set(path, hash);
    }
  }
  const resourcesOf = ({ resources }: SourceSet): string =>
    hashOfJson(resources.flatMap((folder) => others.filter(([path]) => path.startsWith(folder))).sort());
  return { configs, buildFiles, sets: sets.map((set) => ({ set, ...sources.get(set)!, resources: resourcesOf(set) })) };
}
