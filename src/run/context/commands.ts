import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { writeWhole } from "../../base/files.js";
import { isInside } from "../../base/folders.js";
import { drivers } from "../../build/frameworks.js";
import { admitsClass, pathsOf, type Launch } from "../../build/launch.js";
import { lastingStampOf, stampOf, statOrNothing } from "../../files/stamp.js";
import { requestLine } from "../../jdtls/facts.js";
import type { TestRequest } from "../jvm/facts.js";
import { shortHash } from "../jvm/fingerprints.js";
import type { JvmCommand } from "../jvm/jvm.js";
import { classPathOptions } from "../jvm/long-commands.js";
import type { Programs } from "../jvm/programs.js";
import type { RunFolder } from "../jvm/run-folders.js";
import type { ClassFile } from "./code.js";
import { patternOf, type TestSelection } from "./run.js";

/** A launch with what a run must know of it once the mirror has moved on. */
export interface Prepared {
  launch: Launch;
  /** In the run's copy. */
  classPath: string[];
  workingDir: string;
  /** The caller's environment. */
  env: NodeJS.ProcessEnv;
  /** Rewrites the mirror's paths to the copy's. */
  relocate: (text: string) => string;
  classes: ClassFile[];
  /** The project's Java modules, if they run on the module path. */
  modules: string[];
  /** Under which key the discovery of a top-level class is kept. */
  keys: (owner: string, hasTests: boolean) => string;
  /** Resolves jars through its build's repositories. */
  fetch: (wanted: string[]) => Promise<string[]>;
}

export interface Tuning {
  /** The caller's, after the build's. */
  jvmArgs: string[];
  /** A short run ends before the optimising compiler pays. */
  isShort: boolean;
  isRecorded: boolean;
  /** The build's own JaCoCo agent stays. Coverage and the debugger need the classes as javac wrote them. */
  keepsJacoco?: boolean;
}

/**
 * The JIT compiler would copy the probes' rare paths into each of the project's basic blocks, and then have no room to
 * inline the project's own calls. In tests that compute a lot, that doubles the time.
 */
const probeOptions = [
  "quiet",
  ...["Probe::note", "Probe::enter", "Probe::leave", "SharedState::resolve"].map(
    (method) => `dontinline,javalspmcp.${method}`,
  ),
].map((command) => `-XX:CompileCommand=${command}`);

/** What decides a test's outcome besides the project's own files. */
export function setupOf(launch: Launch): string {
  const { jdk, jvmArgs, late, env, workingDir, tests } = launch;
  const jars = pathsOf(launch).map((entry) =>
    entry.endsWith(".jar") ? [entry, lastingStampOf(statOrNothing(entry))] : entry,
  );
  const properties = Object.entries(late?.properties ?? {}).sort();
  const provider = Object.entries(tests?.providerProperties ?? {}).sort();
  const settings = { ...tests, providerProperties: provider };
  return shortHash(JSON.stringify([jdk, jvmArgs, properties, late?.assertions, env, workingDir, jars, settings]));
}

/** The packages of the project's classes, as JaCoCo's agent takes them. */
export function jacocoIncludes({ classes }: Prepared): string {
  const packages = new Set(classes.map(({ name }) => (name.includes(".") ? name.replace(/[^.]*$/, "*") : name)));
  return `includes=${[...packages].join(":")}`;
}

/** A test can notice the members that JaCoCo adds to the project's classes. Its work on libraries only takes time. */
function withJacoco(option: string, prepared: Prepared, keeps: boolean | undefined): string[] {
  if (!/^-javaagent:[^=]*(org\.jacoco\.agent|jacocoagent)[^=]*\.jar=/.test(option)) return [option];
  return keeps ? [option.includes("includes=") ? option : `${option},${jacocoIncludes(prepared)}`] : [];
}

/** The JVM for a launch: the build's own, with our runner behind the project's class path. */
export async function commandOf(
  programs: Programs,
  runFolder: RunFolder,
  prepared: Prepared,
  tuning: Tuning,
): Promise<JvmCommand> {
  const { launch, relocate, workingDir } = prepared;
  const runner = await programs.runner();
  const [tools, bytecode] = await Promise.all([
    launch.tests ? testTools(programs, prepared) : [],
    tuning.isRecorded && programs.bytecode(),
  ]);
  const file = join(runFolder.work, shortHash(launch.id));
  const agent =
    bytecode && requestLine({ tool: bytecode, own: ownClasses(`${file}.own`, prepared), base: runFolder.copy.base });
  const classPath = [...prepared.classPath, ...tools];
  const given = launch.jvmArgs.flatMap((option) => withJacoco(relocate(option), prepared, tuning.keepsJacoco));
  const late = launch.late && {
    name: Object.keys(launch.late.properties),
    // The caller's own properties win over the build's.
    value: Object.entries(launch.late.properties).map(
      ([name, value]) =>
        tuning.jvmArgs.findLast((each) => each.startsWith(`-D${name}=`))?.slice(name.length + 3) ?? relocate(value),
    ),
    assertions: String(
      launch.late.assertions && !tuning.jvmArgs.some((each) => /^-(da|disableassertions)$/.test(each)),
    ),
  };
  const overlay = Object.entries(launch.env).map(([name, value]) => [name, value && relocate(value)] as const);
  const named = [...given, ...Object.values(launch.late?.properties ?? {})].flatMap((text) =>
    text.split(/[=,]|:(?!\\)/),
  );
  const files = [...classPath, ...named.map((text) => resolve(workingDir, relocate(text).replace(/^@/, "")))];
  return {
    jdk: launch.jdk,
    options: [
      ...(tuning.isShort ? ["-XX:TieredStopAtLevel=1"] : []),
      `-XX:ErrorFile=${join(runFolder.work, "crash.log")}`,
      `-Xbootclasspath/a:${runner}`,
      // Ours goes before the build's agents, to see the classes as javac wrote them.
      ...(agent ? [`-javaagent:${runner}=${agent}`, ...probeOptions] : []),
      ...given,
      ...tuning.jvmArgs,
      ...(late ? [`-Djavalspmcp.late=${requestLine(late)}`] : []),
      ...(await classPathOptions(launch.jdk, classPath, runFolder.work)),
    ],
    cwd: workingDir,
    env: { ...prepared.env, ...Object.fromEntries(overlay) },
    preload: `${file}.loaded`,
    stamp: shortHash(
      [...new Set(files)]
        // The run folder sees the changes in its copy. There an agent such as JaCoCo's also makes files as the JVM starts.
        .filter((file) => !isInside(runFolder.copy.base, file))
        .map((file) => statOrNothing(file))
        .map((stats) => stats?.isFile() && stampOf(stats))
        .join(),
    ),
  };
}

export function requestOf({ launch, owners }: TestSelection, { relocate }: Prepared): TestRequest {
  const tests = launch.tests!;
  // Surefire 3.6 applies its includes a second time, inside the JVM. A class that the caller names runs regardless.
  const isAdmitted = [...owners.values()].every(({ classes }) => classes.every((name) => admitsClass(tests, name)));
  const provider = Object.entries(tests.providerProperties ?? {}).filter(
    ([name]) => isAdmitted || !/scan\.?list/i.test(name),
  );
  return {
    framework: tests.frameworks.map((each) => drivers[each]),
    class: [...owners].map(([owner, { classes }]) => [owner, ...classes].join(" ")),
    partial: [...owners].flatMap(([owner, { only }]) => (only ? owner : [])),
    only: [...owners.values()].flatMap(({ only = [] }) => only.map(patternOf)),
    include: tests.includeTests,
    exclude: tests.excludeTests,
    tag: tests.tags,
    excludedTag: tests.excludedTags,
    engine: tests.engines,
    excludedEngine: tests.excludedEngines,
    provider: provider.map(([name, value]) => `${name}=${relocate(value)}`),
    orderOf: tests.orderOf?.map(relocate),
  };
}

async function testTools(programs: Programs, { launch, fetch }: Prepared): Promise<string[]> {
  const { frameworks, extraJars = [] } = launch.tests!;
  const jars = await fetch(extraJars);
  const compiled = frameworks.map((each) => programs.driver(each, [...pathsOf(launch), ...jars]));
  return [...jars, ...(await Promise.all(compiled))];
}

/** Tells the agent which classes are the project's. A JVM that was started ahead may be reading the file. */
function ownClasses(file: string, { classes }: Prepared): string {
  const text = classes.map(({ name }) => name.replaceAll(".", "/")).join("\n");
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeWhole(file, text, { fsync: false });
  return file;
}
