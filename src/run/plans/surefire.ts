/**
 * Turns what Surefire did into a launch. Surefire ran for real up to the start of its JVM, so the command, the paths,
 * the provider and the system properties are its own. This module only decides whether each setting is one that a
 * direct run follows; any other becomes a difference, and Maven then runs the tests.
 */
import { delimiter } from "node:path";
import { javaOf } from "../../base/jdks.js";
import { shellVariables } from "../jvm/fingerprints.js";
import { apiJars, type Framework } from "../../build/frameworks.js";
import { admitsClass, type ReportedLaunch, type TestSettings } from "../../build/launch.js";
import { antPattern } from "../../build/module.js";
import { bareLaunch, firstLine, modulePathIn, type ClassesIn } from "./answer.js";

type Properties = Record<string, string>;

/** A JVM that Surefire started, as src/jvm/runner/BuildFork.java describes it. */
export interface Fork {
  javaHome: string;
  jvmArgs: string[];
  classPath: string;
  workingDir: string;
  env: Properties;
  /** Surefire's settings for its provider, and the system properties. */
  files: Properties[];
}

/** An execution of Surefire or Failsafe. */
export interface TestStep {
  /** As `plugin:goal@execution`. */
  name: string;
  /** Its phase comes after `test`. */
  isLater: boolean;
  /** The parameters that the pom or a property sets. */
  given: Properties;
  classFolder: string;
  /** Surefire's patterns for classes, with its defaults. Versions before 2.19 write them into the fork's file. */
  includes?: string[];
  excludes?: string[];
  forks: Fork[];
  failure?: string;
}

const providers: Record<string, Framework | undefined> = {
  JUnitPlatformProvider: "platform",
  JUnit4Provider: "junit4",
  JUnitCoreProvider: "junit4",
  TestNGProvider: "testng",
};

const words = (...lines: string[]): Set<string> => new Set(lines.join(" ").split(" "));

/** Parameters whose whole effect shows in the JVM's command and files, and those that only shape reports and logs. */
const followed = words(
  "argLine jvm jdkToolchain workingDirectory environmentVariables excludedEnvironmentVariables enableAssertions",
  "systemProperties systemPropertyVariables systemPropertiesFile promoteUserPropertiesToSystemProperties properties",
  "classesDirectory testClassesDirectory testSourceDirectory additionalClasspathElements additionalClasspathDependencies",
  "classpathDependencyExcludes classpathDependencyScopeExclude useModulePath useManifestOnlyJar useSystemClassLoader",
  "includes excludes includesFile excludesFile groups excludedGroups includeJUnit5Engines excludeJUnit5Engines",
  "junitArtifactName testNGArtifactName junitPlatformArtifactName runOrder reuseForks",
  "rerunFailingTestsCount skipAfterFailureCount parallel threadCount perCoreThreadCount useUnlimitedThreads",
  "skip skipTests skipExec skipITs forkedProcessTimeoutInSeconds forkedProcessExitTimeoutInSeconds",
  "testFailureIgnore failIfNoTests failIfNoSpecifiedTests shutdown enableProcessChecker forkNode tempDir encoding",
  "redirectTestOutputToFile reportFormat reportsDirectory reportNameSuffix printSummary useFile trimStackTrace",
  "disableXmlReport statelessTestsetReporter statelessTestsetInfoReporter consoleOutputReporter summaryFile",
  "enableOutErrElements enablePropertiesElement reportTestTimestamp stackTraceFilterPrefixes stackTraceMaxFrames",
  "basedir localRepository projectBuildDirectory",
);

/** Parameters that a direct run follows at these values. Several forks may share the classes out in any way. */
const followedAt: Record<string, RegExp | undefined> = {
  forkCount: /^(?!0+(\.0*)?C?$)/,
  forkMode: /^(once|always|pertest)$/,
  childDelegation: /^false$/,
};

const anyOf = (...lines: string[]): RegExp => new RegExp(`^(${lines.join(" ").replaceAll(" ", "|")})$`);

/** The settings in the fork's file that are read elsewhere in this module, or say nothing of which tests run or how. */
const incidental = anyOf(
  "(classPathUrl|surefireClassPathUrl|tc)\\.\\d+ (includes|excludes|mainCliOptions)\\d+ providerConfiguration",
  "enableAssertions useManifestOnlyJar testClassesDirectory testSuiteDefinitionTestSourceDirectory testFwJar\\w+",
  "pluginPid processChecker forkNumber forkNodeConnectionString shutdown systemExitTimeout failIfNoTests",
  "reportsDirectory enable\\w+elements? .*[sS]tack\\.?[tT]race.* runOrderRandomSeed runStatisticsFile",
  "testng\\.configurator testng\\.test\\.classpath",
  // These count only beside `parallel`.
  "threadcount\\w* paralleltimeout\\w* paralleloptimization perCoreThreadCount useUnlimitedThreads",
);

/** Settings that Surefire's own classes read in the test JVM, to make the filters and configure the engines. */
const forProvider = anyOf(
  "groups excludegroups includejunit5engines excludejunit5engines configurationParameters",
  "junit\\..* junit4\\.only\\.detected testng\\.(version|groups|excludedGroups)",
);

/** Settings at the values that ask for nothing special. */
const usual: Record<string, RegExp | undefined> = {
  childDelegation: /^false$/,
  preferTestsFromInStream: /^false$/,
  useSystemClassLoader: /^true$/,
  failFastCount: /^0$/,
  rerunFailingTestsCount: /^0$/,
  parallel: /^(none)?$/,
  runOrder: /^(filesystem|alphabetical|random)$/,
  requestedTest: /^[^#]*$/,
};

/** `env` is Maven's own environment. */
export function surefireLaunch(
  step: TestStep,
  module: { folder: string; artifactId: string },
  env: NodeJS.ProcessEnv,
  classesIn: ClassesIn,
): ReportedLaunch {
  const { name, isLater, given, classFolder, forks } = step;
  const task = name.slice(name.indexOf(":") + 1);
  const parameters = Object.keys(given).filter((key) => !followed.has(key) && !followedAt[key]?.test(given[key]!));
  const differences = parameters.map((key) => `Surefire's ${key}`);
  const isSkipped = ["skip", "skipTests", "skipExec", "skipITs"].some((key) => given[key] === "true");
  const tests: TestSettings = {
    task,
    module,
    isOnlyNamed: isLater || isSkipped,
    isLater,
    hasOtherTests: "dependenciesToScan" in given || "suiteXmlFiles" in given,
    needsTests: given.failIfNoTests === "true",
    frameworks: [],
    includeClasses: [],
    excludeClasses: [],
    isolatesClasses: given.reuseForks === "false" || /always|pertest/.test(given.forkMode ?? ""),
    timeoutSeconds: Number(given.forkedProcessTimeoutInSeconds) || undefined,
  };
  const bare = bareLaunch(task, module.folder, [classFolder]);
  const [fork] = forks;
  const booter = fork?.files.find((file) => "providerConfiguration" in file);
  if (!fork || !booter) {
    const failure = step.failure && `Surefire did not start its JVM: ${firstLine(step.failure)}`;
    // Without a failure, it found no class to run.
    const excludeClasses = failure ? [] : [".*"];
    const reason = failure ?? "a class that Surefire's includes leave out";
    return {
      ...bare,
      differences: failure ? [failure] : differences,
      failure: reason,
      tests: { ...tests, excludeClasses },
    };
  }

  const jvmArgs = fork.jvmArgs.slice(fork.jvmArgs.findIndex((each) => /^-javaagent:.*=describe=/.test(each)) + 1);
  const modulePath = modulePathIn(jvmArgs);
  const testClassPath = listIn(booter, "classPathUrl.");
  const classPath =
    modulePath.length > 0
      ? fork.classPath.split(delimiter)
      : [...testClassPath, ...listIn(booter, "surefireClassPathUrl.")];
  const provider = booter.providerConfiguration!.replace(/.*\./, "");
  const framework = providers[provider];
  const failure = framework ? undefined : `Surefire's ${provider}`;
  // Surefire's provider for TestNG runs the classes of JUnit 4 too.
  const hasJUnit4 = framework === "testng" && apiJars("junit4", classPath).length > 0;
  const settings = Object.entries(booter).filter(([key]) => !incidental.test(key));
  const unknown = settings.filter(([key, value]) => !forProvider.test(key) && !usual[key]?.test(value));
  const { includes = listIn(booter, "includes"), excludes = listIn(booter, "excludes") } = step;
  const namesMethods = [...includes, ...excludes].some((each) => each.includes("#"));
  Object.assign(tests, {
    frameworks: [...(framework ? [framework] : []), ...(hasJUnit4 ? (["junit4"] as const) : [])],
    providerProperties: Object.fromEntries(settings),
    orderOf: booter.runOrder === "alphabetical" ? [] : [classFolder],
    includeClasses: includes.map(classPattern),
    excludeClasses: excludes.filter((each) => !each.includes("#")).map(classPattern),
  } satisfies Partial<TestSettings>);
  // Classes that are added later go by the patterns, so those must give Surefire's own list today.
  const listed = new Set(listIn(booter, "tc."));
  const misjudged = classesIn(classFolder).find((each) => listed.has(each) !== admitsClass(tests, each));
  const classPathText = testClassPath.map((entry) => entry + delimiter).join("");
  const paths = { "surefire.test.class.path": classPathText, "java.class.path": classPathText };
  return {
    ...bare,
    classPath: [...new Set(classPath)],
    modulePath,
    executable: javaOf(fork.javaHome),
    workingDir: fork.workingDir,
    jvmArgs,
    late: {
      properties: { ...fork.files.find((file) => file !== booter), ...(modulePath.length > 0 ? {} : paths) },
      assertions: booter.enableAssertions === "true",
    },
    env: differenceBetween(env, fork.env),
    differences: [
      ...(failure ? [failure] : []),
      ...differences,
      ...unknown.map(([key]) => `Surefire's ${key.replace(/\d+$/, "")}`),
      ...(forks.length > 1 ? ["several providers of Surefire"] : []),
      ...(hasJUnit4 && (booter.groups ?? booter.excludegroups) ? ["groups over both TestNG and JUnit 4"] : []),
      ...(namesMethods ? ["Surefire's includes and excludes of methods"] : []),
      ...(misjudged ? [`Surefire's includes and excludes, as they apply to ${misjudged}`] : []),
    ],
    failure,
    tests,
  };
}

function listIn(properties: Properties, prefix: string): string[] {
  const items: string[] = [];
  while (prefix + items.length in properties) items.push(properties[prefix + items.length]!);
  return items;
}

/** Surefire takes Ant patterns for sources, class names with wildcards, and regular expressions for class files. */
function classPattern(given: string): string {
  const regex = /^%regex\[([^#]*).*\]$/.exec(given)?.[1];
  if (regex !== undefined) return regex;
  const name = given.replace(/#.*/, "").replace(/\.(java|class|\*)$/, "");
  return `${antPattern(`**/${(name.replaceAll(".", "/") || "*").replace(/^(\*\*)?\//, "")}`)}\\.class`;
}

/** Surefire starts its JVM through a shell, which sets a few variables and drops those whose names it cannot hold. */
function differenceBetween(before: NodeJS.ProcessEnv, after: Properties): ReportedLaunch["env"] {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])];
  const isShells = (name: string): boolean => shellVariables.has(name) || name === "JAVA_LSP_MCP_TOKEN";
  const changed = names.filter((name) => before[name] !== after[name] && !isShells(name));
  return Object.fromEntries(
    changed.flatMap((name) => (name in after || /^\w+$/.test(name) ? [[name, after[name]]] : [])),
  );
}
