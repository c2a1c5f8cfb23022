import type { Jdk } from "../../base/jdks.js";
import type { Language } from "../../files/languages.js";
import type { GradleInstallation } from "./gradle-launchers.js";
import type { MavenInstallation } from "./maven-launchers.js";

export const toolNames = { maven: "Maven", gradle: "Gradle" } as const;

/** One compile step, as our Maven extension and our Gradle script report it. Paths are absolute. */
export interface ReportedSet {
  name: string;
  test: boolean;
  roots: string[];
  including?: string[];
  excluding?: string[];
  resources: string[];
  /** javac's command line, without the sources. */
  arguments: string[];
  /** The javac that the build names, if it is not that of the build tool's JDK. */
  executable?: string;
  /** The version of Gradle's toolchain. Another JDK may have stood in for it. */
  toolchain?: number;
  compiler?: string;
  output: string;
  /** The jars and other folders by which class paths refer to it. */
  products?: string[];
  /** The folders that compilers of other languages write for it. */
  foreignOutputs?: string[];
  generatedSources?: string;
  isVersioned?: boolean;
  avoidsModulePath?: boolean;
  /** Where Gradle puts its resources. */
  resourcesOutput?: string;
  /** Set where it stands for a step that compiles another language. No tool reports such a set (../other-sets.ts). */
  other?: ReportedOther & { partner: string; isFirst: boolean };
}

/** A step that compiles Kotlin, Groovy or Scala. */
export interface ReportedOther {
  language: Language;
  /** The name by which its tool runs it. */
  step: string;
  roots: string[];
  output: string;
  /** Gradle's: the set of Java sources that it belongs to, whether it runs before javac does, and its class path. */
  partner?: string;
  isFirst?: boolean;
  classPath?: string[];
  /** Maven's: whether it compiles tests, and how many of the project's sets come before it. */
  test?: boolean;
  setsBefore?: number;
  /** Kotlin's command line without the sources, and the jars of its Build Tools API, if these could be had. */
  resident?: { arguments: string[]; jars: string[] };
}

/** A Maven plugin, or a Gradle task, that may format sources. */
export interface FormatPlugin {
  id: string;
  /** Maven's configuration as XML, or the names of a Spotless task's steps. */
  settings: string;
  /** The Maven profile that brings it. */
  profile?: string;
}

/** One library in a module's dependency graph, in the version that the build tool chose. */
export interface ReportedLibrary {
  /** group:artifact */
  name: string;
  version: string;
  files: string[];
  /** These three are Maven's. `setAt` is the `<version>` that decides, unless another library's request does. */
  classifier?: string;
  scope?: string;
  setAt?: { pom: string; file?: string; line: number; column: number };
  /** These three are Gradle's: the configurations that hold it, why it has this version, and its project if it is one. */
  classPaths?: string[];
  reasons?: string[];
  project?: string;
}

/** A request for a library. Numbers are indexes of libraries, and -1 is the module itself. */
export interface ReportedEdge {
  from: number;
  to: number;
  /** The version that was asked for, which may have lost. Empty if the request names none. */
  asked: string;
  /** It only bears on the version, and does not bring the library. */
  isConstraint?: boolean;
}

export interface ReportedPom {
  /** group:artifact:version */
  id: string;
  file?: string;
  profiles: string[];
}

export interface ReportedProject {
  name: string;
  /** Gradle's name for it. */
  path?: string;
  folder: string;
  buildFile: string;
  buildDir: string;
  /** Its name as a Java module, or the folder of its descriptor, where it gets these only as a jar. */
  moduleName?: string;
  descriptorRoot?: string;
  sets: ReportedSet[];
  others?: ReportedOther[];
  /** Whether a step that is not among `others` may compile another language. */
  hasUnknownCompiler?: boolean;
  formatPlugins?: FormatPlugin[];
  /** group:artifact:version, by path. */
  coordinates: Record<string, string>;
  /** `unresolved` is like `missing`, but also for what Gradle needs only at run time. */
  graph?: { libraries: ReportedLibrary[]; edges: ReportedEdge[]; unresolved?: Record<string, string> };
  /** Maven's alone: its pom and the parents of that, nearest first. */
  poms?: ReportedPom[];
  /** In answer to a request for them: the versions that the repositories offer, oldest first, by library. */
  versions?: Record<string, string[]>;
  /** Dependencies that could not be resolved, each with the reason. */
  missing: Record<string, string>;
  /** Where the missing dependencies will lie once they are installed. */
  awaited?: string[];
  /** Steps ahead of the compiler that failed or could not be run, each with the reason. */
  failed: Record<string, string>;
  /** Whether it has any such step. */
  hasGenerators: boolean;
  /** Why its compile steps are unknown. */
  unread?: string;
}

export interface BuildReport {
  projects: ReportedProject[];
  /** The JDK that the build tool ran on. */
  jdk: Jdk;
  /** The Maven or Gradle that read the build. A wrapper's jar lies in the mirror. */
  launcher: MavenInstallation | GradleInstallation;
  /** Maven's alone: the folder that may hold .mvn, and the poms that make up the reactor. Both are in the mirror. */
  top?: string;
  poms?: string[];
  /** Whether the tool that the user would run does not accept the JDK that their shell gives it. */
  refusesUsualJdk?: boolean;
  /** Which tool that was, for the status. */
  note: string;
}

/** Why a build tool gave no report. */
export interface Refusal {
  failure: string;
  /** What it found wrong in build files. The user's own build fails on these too. */
  errors?: { file?: string; line?: number; message: string }[];
}
