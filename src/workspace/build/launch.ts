import type { Jdk } from "../../jdtls/jdks.js";
import type { Framework } from "../../runs/frameworks.js";

/** What Maven puts in place of the expressions in a resource. */
export interface ResourceFilter {
  values: Record<string, string>;
  /** Property files with further values. */
  files: string[];
  /** Pairs such as ["${", "}"]. */
  delimiters: string[][];
  escape?: string;
  encoding: string;
  /** Extensions of files that are copied as they are. */
  except: string[];
}

/** Resources that the build copies. The patterns are Ant's. */
export interface ResourceCopy {
  from: string;
  to: string;
  including?: string[];
  excluding?: string[];
  filter?: ResourceFilter;
}

/** Where the build puts what a source set makes. */
export interface Output {
  classes: string;
  copies: ResourceCopy[];
}

/** Which tests a task of the build runs. Patterns are regular expressions that must match whole. */
export interface TestSettings {
  /** Gradle's path for the task, or Maven's goal. */
  task: string;
  /** Integration tests, and others that the build's `test` leaves out. */
  isOnlyNamed: boolean;
  /** Where the class path does not decide it. */
  framework?: Framework;
  /** Engines that the build adds to the class path, as group:artifact:version. */
  extraJars?: string[];
  /** For the paths of class files, such as a/BTest.class. */
  includeClasses: string[];
  excludeClasses: string[];
  /** For a binary class name, "#" and a method's name. */
  includeTests?: string[];
  excludeTests?: string[];
  /** JUnit 5's tag expressions, JUnit 4's categories or TestNG's groups. */
  tags?: string[];
  excludedTags?: string[];
  engines?: string[];
  excludedEngines?: string[];
  /** The JUnit Platform's configuration, as name=value. */
  parameters?: string[];
  /** Each class gets a JVM of its own. */
  isolatesClasses?: boolean;
  timeoutSeconds?: number;
}

/** One way in which the build starts a JVM on the project's code. Paths are absolute, in the mirror. */
export interface Launch {
  id: string;
  /** The source sets whose tests or programs it runs. */
  own: string[];
  /** All source sets on its class path. */
  sets: string[];
  classPath: string[];
  jdk: Jdk;
  workingDir: string;
  jvmArgs: string[];
  /** Laid over the daemon's. Undefined removes a variable. */
  env: Record<string, string | undefined>;
  /** What the build does and a run of ours does not. */
  notHonoured: string[];
  /** Why it cannot be used. */
  failure?: string;
  /** Absent where it runs a `main`. */
  tests?: TestSettings;
}

/** How the project's code is run. It is a part of the build model. */
export interface Runtime {
  /** By source set. */
  outputs: Map<string, Output>;
  launches: Launch[];
  /** The builds' output folders, as absolute paths in the mirror. */
  buildDirs: string[];
}

/** A launch as a build tool's report gives it, before our source sets stand for its folders. */
export interface ReportedLaunch extends Omit<Launch, "id" | "own" | "sets" | "jdk"> {
  name: string;
  classFolders: string[];
  /** The java that the build names. */
  executable?: string;
}

export const noModulePath = "the module path (the class path is used)";

export function quoteRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Whether the task would look for tests in a class, given by its binary name. */
export function admitsClass({ includeClasses, excludeClasses }: TestSettings, name: string): boolean {
  const path = `${name.replaceAll(".", "/")}.class`;
  const matches = (pattern: string): boolean => new RegExp(`^(?:${pattern})$`).test(path);
  return (includeClasses.length === 0 || includeClasses.some(matches)) && !excludeClasses.some(matches);
}
