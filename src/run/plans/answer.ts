import { delimiter } from "node:path";
import type { ReportedLaunch, TestSettings } from "../../build/launch.js";

/** What a build tool said in a run's copy of how it runs the project's code. Paths are absolute, in the mirror. */
export interface ToolAnswer {
  /** Absent if the tool failed as a whole. */
  launches?: ReportedLaunch[];
  /** Every step of `mvn test` or `gradle test` that is not known, also in modules without tests. */
  differences: string[];
  /** The plugins or tasks among them that check the code, such as Checkstyle. */
  checks: string[];
  /** Whether the tool failed in some part. The cause may pass, as a network fault does. */
  hasFailures: boolean;
  /** The file that a resource step copied to this path without a filter. `exists` is for the user's files. */
  sourceOf: (output: string, exists: (path: string) => boolean) => string | undefined;
  /** Whether a resource step also filters this file, or takes values from it. */
  feedsFilter: (source: string) => boolean;
}

/** The binary names of the classes that javac has put into a folder of the build. */
export type ClassesIn = (folder: string) => string[];

/** A launch of which no more than its place is known yet. */
export function bareLaunch(name: string, folder: string, classFolders: string[] = []): ReportedLaunch {
  return { name, folder, classFolders, classPath: [], workingDir: folder, jvmArgs: [], env: {}, differences: [] };
}

/** The tests of a task that only the build tool can list and run. */
export function unknownTests(task: string, isOnlyNamed: boolean): TestSettings {
  return { task, isOnlyNamed, hasOtherTests: true, frameworks: [], includeClasses: [], excludeClasses: [] };
}

export function firstLine(text: string): string {
  return text.trim().split("\n", 1)[0]!.slice(0, 200);
}

/** The entries that JVM options put on the module path or patch into a module. */
export function modulePathIn(jvmArgs: string[]): string[] {
  return jvmArgs.flatMap(
    (option) => /^--(?:module-path|patch-module=[^=]*)=(.*)$/s.exec(option)?.[1]!.split(delimiter) ?? [],
  );
}
