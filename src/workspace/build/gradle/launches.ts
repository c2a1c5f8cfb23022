import { existsSync } from "node:fs";
import { join } from "node:path";
import { noModulePath, quoteRegExp, type ReportedLaunch, type ResourceCopy } from "../launch.js";
import { antPattern } from "../module.js";
import { descriptorName } from "../plain.js";
import type { GradleTest, ReportedProject, ReportedSet } from "../report.js";

export function gradleCopies({ resources, resourcesOutput: to, resourcePatterns }: ReportedSet): ResourceCopy[] {
  return to === undefined ? [] : resources.map((from) => ({ from, to, ...resourcePatterns }));
}

/** One for the programs of each source set, and one for each Test task. */
export function gradleLaunches({ folder, sets, tests = [] }: ReportedProject): ReportedLaunch[] {
  const rewritten = sets
    .filter(({ rewritesResources }) => rewritesResources)
    .map(({ name }) => `what the build filters into or adds to the resources of ${name}`);
  const programs = sets.flatMap(({ name, output, runtime }): ReportedLaunch[] => {
    const launch = { name: `${name} main`, classFolders: [output], workingDir: folder, jvmArgs: [], env: {} };
    return runtime
      ? [{ ...launch, classPath: runtime.classPath, failure: lackOf(runtime), notHonoured: rewritten }]
      : [];
  });
  const modular = sets.filter(
    (set) => !set.avoidsModulePath && set.roots.some((root) => existsSync(join(root, descriptorName))),
  );
  const lacks = ({ classFolders }: GradleTest): string[] =>
    modular.some(({ output }) => classFolders.includes(output)) ? [...rewritten, noModulePath] : rewritten;
  return [...programs, ...tests.map((test) => testLaunch(test, lacks(test)))];
}

function lackOf({ missing }: Pick<GradleTest, "missing">): string | undefined {
  return Object.entries(missing).map(([name, reason]) => `Missing dependency ${name}: ${reason}`)[0];
}

function testLaunch(test: GradleTest, lacking: string[]): ReportedLaunch {
  const { name, classFolders, classPath, executable, workingDir, jvmArgs, env } = test;
  const { framework, tags, excludedTags, engines, excludedEngines, timeoutSeconds } = test;
  return {
    ...{ name, classFolders, classPath, executable, workingDir, jvmArgs, env, failure: lackOf(test) },
    notHonoured: [
      ...lacking,
      ...test.needs.map((task) => `the task ${task}`),
      ...(test.hasActions ? [`the doFirst and doLast of ${test.path}`] : []),
      ...(test.forkEvery > 1 ? ["forkEvery"] : []),
      ...test.testNg.map((option) => `TestNG's ${option}`),
    ],
    tests: {
      task: test.path,
      isOnlyNamed: name !== "test" || !test.isEnabled,
      framework: framework.includes("JUnitPlatform") ? "platform" : framework.includes("TestNG") ? "testng" : "junit4",
      includeClasses: test.includes.map(antPattern),
      // A pattern that names a folder leaves out all that is in it.
      excludeClasses: test.excludes.map((pattern) => `${antPattern(pattern)}(/.*)?`),
      includeTests: test.includePatterns?.map(filterPattern),
      excludeTests: test.excludePatterns?.map(filterPattern),
      ...{ tags, excludedTags, engines, excludedEngines, timeoutSeconds, isolatesClasses: test.forkEvery === 1 },
    },
  };
}

/** A filter names a class or a method. One that starts with a capital needs no package. */
function filterPattern(given: string): string {
  const pattern = given.split("*").map((part) => quoteRegExp(part).replaceAll("\\.", "[.#]"));
  return `${/^\p{Lu}/u.test(given) ? "(.*\\.)?" : ""}${pattern.join(".*")}([#$].*)?`;
}
