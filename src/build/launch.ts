import type { Jdk } from "../base/jdks.js";
import type { Framework } from "./frameworks.js";

/** Which tests a task of the build runs. Patterns are regular expressions that must match whole. */
export interface TestSettings {
  /** Gradle's path for the task, Maven's `goal@execution`, or `wholeBuild`. */
  task: string;
  /** The Maven module that has the task. */
  module?: { folder: string; artifactId: string };
  /** Integration tests, and others that the build's `test` leaves out. */
  isOnlyNamed: boolean;
  /** Maven runs it in a phase after `test`. */
  isLater?: boolean;
  /** It may run tests that are not among our classes: those of a jar, a suite file or another language. */
  hasOtherTests?: boolean;
  /** The build may fail if the task finds no test to run. */
  needsTests?: boolean;
  frameworks: Framework[];
  /** Jars that the build tool would supply, as group:artifact:version. */
  extraJars?: string[];
  /** For the paths of class files, such as a/BTest.class. */
  includeClasses: string[];
  excludeClasses: string[];
  /** Gradle's filters, for a binary class name, "#" and a method's name. */
  includeTests?: string[];
  excludeTests?: string[];
  /** Gradle's tag expressions for JUnit 5, categories for JUnit 4 or groups for TestNG. */
  tags?: string[];
  excludedTags?: string[];
  engines?: string[];
  excludedEngines?: string[];
  /** What Surefire gives its provider. Surefire's own classes turn these into filters inside the test JVM. */
  providerProperties?: Record<string, string>;
  /** Classes run in the order in which these folders list them, and otherwise by name. */
  orderOf?: string[];
  /** Each class gets a JVM of its own. */
  isolatesClasses?: boolean;
  timeoutSeconds?: number;
}

/** The task that stands for all that `mvn test` or `gradle test` runs. */
export const wholeBuild = "*";

/** One way in which the build starts a JVM on the project's code. Paths are absolute, in the mirror. */
export interface Launch {
  id: string;
  /** The folder of its Maven or Gradle build, relative to the root. Absent in a plain folder. */
  build?: string;
  /** The source sets whose tests or programs it runs. */
  own: string[];
  /** All source sets on its paths. */
  sets: string[];
  classPath: string[];
  /** What `jvmArgs` put on the module path or patch into a module. */
  modulePath?: string[];
  jdk: Jdk;
  workingDir: string;
  jvmArgs: string[];
  /** What Surefire sets inside the running JVM. */
  late?: { properties: Record<string, string>; assertions: boolean };
  /** Variables that override the caller's. Undefined removes a variable. */
  env: Record<string, string | undefined>;
  /** What the build does and a direct run does not. With any of these, the build tool runs the tests. */
  differences: string[];
  /** Why its JVM cannot be started directly at all. */
  failure?: string;
  /** Absent where it runs a `main`. */
  tests?: TestSettings;
}

/** A launch as a build tool reports it, before its class folders are mapped to our source sets. */
export interface ReportedLaunch extends Omit<Launch, "id" | "build" | "own" | "sets" | "jdk"> {
  name: string;
  /** The folder of its module. */
  folder: string;
  classFolders: string[];
  /** The java that the build names. */
  executable?: string;
}

export function quoteRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Whether the task would look for tests in a class, given by its binary name. */
export function admitsClass(
  { includeClasses, excludeClasses }: Pick<TestSettings, "includeClasses" | "excludeClasses">,
  name: string,
): boolean {
  const path = `${name.replaceAll(".", "/")}.class`;
  const matches = (pattern: string): boolean => new RegExp(`^(?:${pattern})$`).test(path);
  return (includeClasses.length === 0 || includeClasses.some(matches)) && !excludeClasses.some(matches);
}

/** The class path and the module path. */
export function pathsOf({ classPath, modulePath = [] }: Pick<Launch, "classPath" | "modulePath">): string[] {
  return [...modulePath, ...classPath];
}
