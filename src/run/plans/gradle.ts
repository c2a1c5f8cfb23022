import { delimiter, join } from "node:path";
import { apiJars, versionOn, type Framework } from "../../build/frameworks.js";
import { quoteRegExp, type ReportedLaunch } from "../../build/launch.js";
import { antPattern } from "../../build/module.js";
import { bareLaunch, firstLine, unknownTests, type ToolAnswer } from "./answer.js";

/** A Test task, by Gradle's names for its properties. */
interface TestTask {
  classFolders: string[];
  classPath: string[];
  modulePath: string[];
  /** The class of its options. */
  framework: string;
  executable?: string;
  workingDir: string;
  temporaryDir: string;
  jvmArgs: string[];
  /** What differs from Gradle's own environment. */
  env: Record<string, string>;
  removedEnv: string[];
  includes: string[];
  excludes: string[];
  includePatterns: string[];
  excludePatterns: string[];
  tags?: string[];
  excludedTags?: string[];
  engines?: string[];
  excludedEngines?: string[];
  forkEvery: number;
  timeoutSeconds?: number;
  /** Those of its settings and extensions that a direct run does not follow. */
  settings: string[];
  /** The tasks and closures around it that are not known. */
  unknown: string[];
}

type Named = { name: string; path: string; isUsual: boolean };

/** One project, as src/jvm/gradle/plan.gradle describes it. */
export interface GradleProject {
  folder: string;
  /** How many projects the build has. */
  projects: number;
  unknown: string[];
  checks: string[];
  programs: { name: string; classFolders: string[]; classPath?: string[]; unknown?: string[]; failure?: string }[];
  tests: (Named & (TestTask | { failure: string }))[];
  copies: { from: string; to: string; isFiltered: boolean }[];
}

export function gradleAnswer(projects: GradleProject[], version: string): ToolAnswer {
  const launches = projects.flatMap(({ folder, programs, tests }): ReportedLaunch[] => [
    ...programs.map(({ name, classFolders, classPath = [], unknown = [], failure }) => ({
      ...bareLaunch(`${name} main`, folder, classFolders),
      classPath,
      differences: unknown,
      failure,
    })),
    ...tests.map((test) => ("failure" in test ? unreadTask(folder, test) : testLaunch(folder, test, version))),
  ]);
  const copies = projects.flatMap((project) => project.copies);
  const sources = new Map(copies.map(({ from, to, isFiltered }) => [to, isFiltered ? undefined : from]));
  const filtered = new Set(copies.flatMap(({ from, isFiltered }) => (isFiltered ? from : [])));
  return {
    launches,
    differences: projects.flatMap(({ unknown }) => unknown),
    checks: projects.flatMap(({ checks }) => checks),
    hasFailures: projects.some(({ tests }) => tests.some((test) => "failure" in test)),
    sourceOf: (output) => sources.get(output),
    feedsFilter: (source) => filtered.has(source),
  };
}

function unreadTask(folder: string, { name, path, isUsual, failure }: Named & { failure: string }): ReportedLaunch {
  const reason = `the task ${path}, which could not be read: ${firstLine(failure)}`;
  return { ...bareLaunch(name, folder), differences: [reason], failure: reason, tests: unknownTests(path, !isUsual) };
}

function testLaunch(folder: string, test: Named & TestTask, version: string): ReportedLaunch {
  const { name, path, classFolders, classPath, modulePath, executable, workingDir } = test;
  const { tags, excludedTags, engines, excludedEngines, timeoutSeconds } = test;
  const paths = [...modulePath, ...classPath];
  const kind = test.framework;
  const framework: Framework = kind.includes("JUnitPlatform")
    ? "platform"
    : kind.includes("TestNG")
      ? "testng"
      : "junit4";
  const platform = versionOn(paths, "junit-platform-engine");
  const lacksLauncher = framework === "platform" && !versionOn(paths, "junit-platform-launcher");
  const lacksFramework = apiJars(framework, paths).length === 0 || (lacksLauncher && !platform);
  const failure = lacksFramework ? `the task ${path}, whose test framework is not on its class path` : undefined;
  const modular = [`--module-path=${modulePath.join(delimiter)}`, "--add-modules=ALL-MODULE-PATH"];
  return {
    name,
    folder,
    classFolders,
    classPath,
    modulePath,
    executable,
    workingDir,
    jvmArgs: [
      `-Dorg.gradle.internal.worker.tmpdir=${join(test.temporaryDir, "work")}`,
      // Gradle adds this limit only when it starts the JVM.
      "-Xmx512m",
      ...test.jvmArgs,
      "-Dorg.gradle.test.worker=1",
      ...(modulePath.length > 0 ? modular : []),
    ],
    env: { ...Object.fromEntries(test.removedEnv.map((each) => [each, undefined])), ...test.env },
    differences: [
      ...(failure ? [failure] : []),
      ...test.unknown,
      ...test.settings.map((setting) => `${setting} in ${path}`),
      // Up to version 8, Gradle supplies JUnit's launcher.
      ...(lacksLauncher && parseInt(version, 10) >= 9 ? [`the task ${path}, which lacks junit-platform-launcher`] : []),
    ],
    failure,
    tests: {
      task: path,
      isOnlyNamed: !test.isUsual,
      hasOtherTests:
        test.unknown.length > 0 || test.settings.some((each) => /^(suiteXml|testDefinitionDirs)/.test(each)),
      needsTests: parseInt(version, 10) >= 9 || test.includePatterns.length > 0,
      frameworks: failure ? [] : [framework],
      extraJars: lacksLauncher && platform ? [`org.junit.platform:junit-platform-launcher:${platform}`] : [],
      includeClasses: test.includes.map(antPattern),
      // A pattern that names a folder leaves out all that is in it.
      excludeClasses: test.excludes.map((pattern) => `${antPattern(pattern)}(/.*)?`),
      includeTests: test.includePatterns.map(filterPattern),
      excludeTests: test.excludePatterns.map(filterPattern),
      tags,
      excludedTags,
      engines,
      excludedEngines,
      orderOf: classFolders,
      isolatesClasses: test.forkEvery === 1,
      timeoutSeconds,
    },
  };
}

/** A filter names a class or a method. One that starts with a capital needs no package. */
function filterPattern(given: string): string {
  const pattern = given.split("*").map((part) => quoteRegExp(part).replaceAll("\\.", "[.#]"));
  return `${/^\p{Lu}/u.test(given) ? "(.*\\.)?" : ""}${pattern.join(".*")}([#$].*)?`;
}
