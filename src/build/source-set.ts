import type { Jdk } from "../base/jdks.js";
import type { Language } from "../files/languages.js";
import type { SourceRoot } from "./module.js";
import type { FormatPlugin } from "./invocation/report.js";

/** A jar or folder by its absolute path, or what another source set compiles to. */
export type PathEntry = { file: string; coordinates?: string } | { set: string };

/** A step of the build that compiles Kotlin, Groovy or Scala. */
export interface OtherStep {
  language: Language;
  /** The name by which its tool runs it. */
  step: string;
  roots: string[];
  /** The id of the set of Java sources that it belongs to. */
  partner: string;
  /** It runs before javac compiles that set, and reads its sources. Otherwise it sees javac's classes. */
  isFirst: boolean;
  /** Set where we can call Kotlin's compiler ourselves. */
  resident?: { jars: string[]; options: string[]; classPath: PathEntry[]; friends: PathEntry[] };
}

/**
 * One run of javac in the project's build. The list of these is the build model: our compiles, jdtls's projects and
 * java_classpath all derive from it. Folders are relative to the root, which is ".".
 */
export interface SourceSet {
  /** The module's name and its own, such as "core:test". */
  id: string;
  name: string;
  module: string;
  kind: "maven" | "gradle" | "plain";
  /** The module's folder. */
  folder: string;
  /** The outermost build that holds it. */
  buildFolder: string;
  /** Where errors about its options are shown. */
  buildFile: string;
  gradlePath?: string;
  test: boolean;
  roots: SourceRoot[];
  resources: string[];
  encoding: string;
  level: number;
  jdk: Jdk;
  /** Set when the build would not get that JDK: the version that it would compile with, or the toolchain that it lacks. */
  insteadOf?: { major: number; isToolchain: boolean };
  /** The compiler that the build uses, such as "javac" or "eclipse". */
  compiler: string;
  /** javac's options, without the paths and the encoding. */
  options: string[];
  classPath: PathEntry[];
  /** Where javac looks for processors and plugins. Empty if it does not. */
  processorPath: PathEntry[];
  /** With a module-info.java, what moves to the module path: what it requires, whatever has a module name, or nothing. */
  modulePath: "required" | "named" | "none";
  /** The earlier sets whose Java module it adds to. */
  patches: string[];
  /** The name that its jar's manifest gives it as a Java module. */
  moduleName?: string;
  /** It holds the version-specific classes of a multi-release jar. */
  isVersioned?: boolean;
  /** It is a descriptor that the build adds to the jar without javac. Its problems are not the build's. */
  isPackaging?: boolean;
  /** Where the build puts its classes, as an absolute path in the mirror. */
  output?: string;
  /** Where the build has processors write. */
  generatedSources: string;
  formatPlugins?: FormatPlugin[];
  /** Set when the build could not be asked, so that all of the above is a guess. */
  doubt?: string;
  /** Set if another language's compiler makes its classes in place of javac. It then has no `roots`. */
  other?: OtherStep;
}

export function filesOn(path: PathEntry[]): string[] {
  return path.flatMap((entry) => ("file" in entry ? entry.file : []));
}

export function setsOn(path: PathEntry[]): string[] {
  return path.flatMap((entry) => ("set" in entry ? entry.set : []));
}

/** The sets that one is compiled against. The jar of another module holds its versioned classes too. */
export function upstreamOf({ module, patches, classPath }: SourceSet, sets: SourceSet[]): string[] {
  const direct = new Set([...patches, ...setsOn(classPath)]);
  const jars = sets.filter((set) => direct.has(set.id) && set.module !== module).map((set) => set.module);
  return [...direct, ...sets.filter((set) => set.isVersioned && jars.includes(set.module)).map(({ id }) => id)];
}

/** Each set after those that it is compiled against. */
export function inBuildOrder(sets: SourceSet[]): SourceSet[] {
  const waiting = new Map(sets.map((set) => [set.id, set]));
  const take = (id: string): SourceSet[] => {
    const set = waiting.get(id);
    waiting.delete(id);
    return set ? [...[...upstreamOf(set, sets), ...setsOn(set.processorPath)].flatMap(take), set] : [];
  };
  return sets.flatMap(({ id }) => take(id));
}
