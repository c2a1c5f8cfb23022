import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { noModulePath, type ReportedLaunch, type TestSettings } from "../launch.js";
import { antPattern } from "../module.js";
import type { ReportedProject } from "../report.js";
import { Configuration, type MavenRuntime, type MavenStep } from "./configuration.js";
import { propertiesIn } from "./resources.js";

const usualIncludes: Record<string, string[]> = {
  test: ["Test*", "*Test", "*Tests", "*TestCase"],
  "integration-test": ["IT*", "*IT", "*ITCase"],
};

/** Parameters that change outcomes, each with the value at which it does not. */
const unsupported = {
  ...{ parallel: "none", rerunFailingTestsCount: "0", runOrder: "filesystem", skipAfterFailureCount: "0" },
  ...{ suiteXmlFiles: "", dependenciesToScan: "", classpathDependencyScopeExclude: "", objectFactory: "" },
  additionalClasspathDependencies: "",
};

/** Steps that alter or add to what tests see, where the pom does not give their phase. */
const altering = /aspectj|enhance|byte-?buddy|weave|jandex|:instrument|:copy-resources|:build-info/;

/** Steps in those phases that only check, or that serve the jar. */
const harmless =
  /sniffer|forbiddenapis|enforcer|checkstyle|format|licen[sc]e|bnd-|bundle|flatten|remote-resources|javadoc/;

/** A `main` runs with the project's own folder and no options. Surefire's and Failsafe's steps give the others. */
export function mavenLaunches(project: ReportedProject, maven: MavenRuntime): ReportedLaunch[] {
  const outputs = (isTest: boolean): string[] =>
    project.sets.filter(({ test }) => test === isTest).map((set) => set.output);
  const skipped = maven.others
    .filter(({ name, phase }) =>
      phase ? /^(generate|process)-(test-)?(classes|resources)$/.test(phase) : altering.test(name),
    )
    .filter(({ name }) => !harmless.test(name))
    .map(({ name }) => `the step ${name}`);
  const program = { workingDir: project.folder, jvmArgs: [], env: {}, notHonoured: [...new Set(skipped)] };
  const steps = maven.steps.filter(({ goal }) => goal in usualIncludes);
  const tests = steps.map((step) => {
    const launch = testLaunch(project, maven, step);
    return { ...launch, classFolders: outputs(true), notHonoured: [...launch.notHonoured, ...program.notHonoured] };
  });
  return [
    { ...program, name: "main", classFolders: outputs(false), classPath: maven.mainClassPath },
    { ...program, name: "test main", classFolders: outputs(true), classPath: maven.testClassPath },
    ...tests,
  ];
}

function testLaunch(
  project: ReportedProject,
  maven: MavenRuntime,
  step: MavenStep,
): Omit<ReportedLaunch, "classFolders"> {
  const given = new Configuration(step.configuration);
  const notHonoured = Object.entries(unsupported)
    .filter(([name, idle]) => given.at(name).isSet && given.at(name).text !== idle)
    .map(([name]) => name);
  const { configurationParameters = "", ...provider } = given.at("properties").map;
  notHonoured.push(...Object.keys(provider).map((name) => `the provider's property ${name}`));
  const isModular = project.sets.some(({ roots, excluding = [] }) =>
    roots.some((root) => existsSync(join(root, "module-info.java")) && !excluding.join().includes("module-info")),
  );
  if (isModular && given.at("useModulePath").text === "true") notHonoured.push(noModulePath);
  const properties = {
    ...{ basedir: project.folder, localRepository: maven.properties["settings.localRepository"] },
    ...given.at("systemProperties").map,
    ...propertiesIn(textOf(project, given.at("systemPropertiesFile"))),
    ...given.at("systemPropertyVariables").map,
    ...maven.userProperties,
  };
  const argLine = (given.at("argLine").text ?? "").replace(/[@$]\{([^}]*)\}/g, (whole, name: string) => {
    const value = maven.properties[name] ?? jarNamed(project, name);
    // JaCoCo's step sets such a property for its agent.
    if (value === undefined && !/argline|jacoco|coverage/i.test(name)) notHonoured.push(`${whole} in argLine`);
    return value ?? "";
  });
  const excludedJars = given
    .at("classpathDependencyExcludes")
    .list.map((each) => new RegExp(`^${antPattern(each)}(:|$)`));
  return {
    name: `${step.goal}@${step.id}`,
    classPath: [
      ...maven.testClassPath.filter((file) => !excludedJars.some((each) => each.test(project.coordinates[file] ?? ""))),
      ...given.at("additionalClasspathElements").list.map((file) => resolve(project.folder, file)),
    ],
    executable: given.at("jvm").text ?? project.sets.find(({ test }) => test)?.executable,
    workingDir: resolve(project.folder, given.at("workingDirectory").text ?? ""),
    jvmArgs: [
      ...(given.at("enableAssertions").text === "false" ? [] : ["-ea"]),
      ...(argLine.match(/(?:[^\s"']|"[^"]*"|'[^']*')+/g) ?? []).map((word) =>
        word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"),
      ),
      ...Object.entries(properties).map(([name, value]) => `-D${name}=${value}`),
    ],
    env: {
      ...Object.fromEntries(given.at("excludedEnvironmentVariables").list.map((name) => [name, undefined])),
      ...given.at("environmentVariables").map,
    },
    notHonoured: [...notHonoured, ...(given.at("jdkToolchain").isSet ? ["jdkToolchain"] : [])],
    failure: step.failure,
    tests: { ...selectionOf(project, step, given), parameters: pairs(propertiesIn(configurationParameters)) },
  };
}

function selectionOf(project: ReportedProject, { goal, dependencies }: MavenStep, given: Configuration): TestSettings {
  const listed = (name: string): string[] => [
    ...given.at(name).list,
    ...textOf(project, given.at(`${name}File`))
      .split("\n")
      .flatMap((line) => line.replace(/^#.*/, "").trim() || []),
  ];
  const [includes, excludes] = [listed("includes"), listed("excludes")];
  const wanted = includes.filter((each) => !each.startsWith("!"));
  const unwanted = [...excludes, ...includes.flatMap((each) => (each.startsWith("!") ? each.slice(1) : []))];
  const hasMethod = (each: string): boolean => each.includes("#");
  const tags = (name: string): string[] => given.at(name).list;
  return {
    task: goal,
    isOnlyNamed: goal !== "test" || ["skip", "skipTests", "skipExec"].some((name) => given.at(name).text === "true"),
    extraJars: dependencies.filter((each) => /-engine:/.test(each)),
    includeClasses: (wanted.length > 0 ? wanted : usualIncludes[goal]!).map(classPattern),
    excludeClasses: (excludes.length > 0 ? unwanted : [...unwanted, "*$*"])
      .filter((each) => !hasMethod(each))
      .map(classPattern),
    includeTests: wanted.some(hasMethod) ? wanted.map(testPattern) : [],
    excludeTests: unwanted.filter(hasMethod).map(testPattern),
    ...{ tags: tags("groups"), excludedTags: tags("excludedGroups") },
    ...{ engines: tags("includeJUnit5Engines"), excludedEngines: tags("excludeJUnit5Engines") },
    isolatesClasses: given.at("reuseForks").text === "false" || /always|pertest/.test(given.at("forkMode").text ?? ""),
    timeoutSeconds: Number(given.at("forkedProcessTimeoutInSeconds").text) || undefined,
  };
}

/** Surefire takes Ant patterns for sources, class names with wildcards, and regular expressions for class files. */
function classPattern(given: string): string {
  const regex = /^%regex\[([^#]*).*\]$/.exec(given)?.[1];
  if (regex !== undefined) return regex;
  const path =
    given
      .replace(/#.*/, "")
      .replace(/\.(java|class|\*)$/, "")
      .replaceAll(".", "/") || "*";
  return `${antPattern(`**/${path.replace(/^(\*\*)?\//, "")}`)}\\.class`;
}

function testPattern(given: string): string {
  const methods = (given.split("#")[1] ?? "*").split("+").map(antPattern);
  const type = classPattern(given)
    .replace(/\\\.class$/, "")
    .replace(/\\?\//g, "\\.");
  return `${type}(\\$.*)?#(${methods.join("|")})`;
}

/** What maven-dependency-plugin's `properties` would set, which is how builds name an agent's jar. */
function jarNamed({ coordinates }: ReportedProject, property: string): string | undefined {
  const [group, artifact] = property.split(":");
  return Object.keys(coordinates).find((file) => coordinates[file]!.startsWith(`${group}:${artifact}:`));
}

function textOf({ folder }: ReportedProject, { text }: Configuration): string {
  return text && existsSync(resolve(folder, text)) ? readFileSync(resolve(folder, text), "utf8") : "";
}

function pairs(values: Record<string, string>): string[] {
  return Object.entries(values).map(([name, value]) => `${name}=${value}`);
}
