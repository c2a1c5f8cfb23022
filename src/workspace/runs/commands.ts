import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { writeWhole } from "../../base/files.js";
import { requestLine } from "../../jdtls/facts.js";
import { shortHash } from "../../runs/fingerprints.js";
import { apiJars, frameworksOn, platformJars, type Framework } from "../../runs/frameworks.js";
import type { JvmCommand } from "../../runs/jvm.js";
import { stampOf } from "../../runs/layout.js";
import type { Programs } from "../../runs/programs.js";
import type { Stage } from "../../runs/stages.js";
import type { Launch } from "../build/launch.js";
import { statOrNothing } from "../mirror/stamp.js";
import type { ClassFile } from "./code.js";

/** A launch with what a run must know of it once the mirror has moved on. */
export interface Prepared {
  launch: Launch;
  /** In the run's copy. */
  classPath: string[];
  workingDir: string;
  /** Rewrites the mirror's paths to the copy's. */
  relocate: (text: string) => string;
  classes: ClassFile[];
  /** Resolves jars through its build's repositories. */
  fetch: (wanted: string[]) => Promise<string[]>;
  isPlain: boolean;
}

export interface Tuning {
  /** The caller's, after the build's. */
  jvmArgs: string[];
  /** A short run ends before the optimising compiler pays. */
  isShort: boolean;
  isRecorded: boolean;
}

/** What decides a test's outcome besides the project's own files. */
export function setupOf({ jdk, jvmArgs, env, workingDir, classPath, tests }: Launch): string {
  const jars = classPath.filter((entry) => entry.endsWith(".jar")).map((jar) => statOrNothing(jar));
  return shortHash(
    JSON.stringify([jdk, jvmArgs, env, workingDir, classPath, tests, jars.map((each) => each?.mtimeMs)]),
  );
}

/** Empty where no test can run. */
export function frameworksOf({ tests, classPath }: Launch): Framework[] {
  const named = tests?.framework;
  if (!named) return frameworksOn(classPath);
  return apiJars(named, classPath).length > 0 ? [named] : [];
}

/** The JVM for a launch: the build's own, with our runner behind the project's class path. */
export async function commandOf(
  programs: Programs,
  stage: Stage,
  prepared: Prepared,
  tuning: Tuning,
): Promise<JvmCommand> {
  const { launch, relocate } = prepared;
  const runner = await programs.runner();
  const [tools, bytecode] = await Promise.all([
    launch.tests ? testTools(programs, prepared) : [],
    tuning.isRecorded && programs.bytecode(),
  ]);
  const file = join(stage.work, shortHash(launch.id));
  const agent =
    bytecode && requestLine({ tool: bytecode, own: ownClasses(`${file}.own`, prepared), base: stage.copy.base });
  const classPath = [...prepared.classPath, ...tools];
  return {
    jdk: launch.jdk,
    options: [
      ...(tuning.isShort ? ["-XX:TieredStopAtLevel=1"] : []),
      `-XX:ErrorFile=${join(stage.work, "crash.log")}`,
      `-Xbootclasspath/a:${runner}`,
      ...launch.jvmArgs.map(relocate),
      ...tuning.jvmArgs,
      ...(agent ? [`-javaagent:${runner}=${agent}`] : []),
      ...["-cp", classPath.join(delimiter)],
    ],
    cwd: prepared.workingDir,
    env: Object.fromEntries(Object.entries(launch.env).map(([name, value]) => [name, value && relocate(value)])),
    preload: `${file}.loaded`,
    stamp: shortHash(classPath.map((entry) => entry.endsWith(".jar") && stampOf(statOrNothing(entry))).join()),
  };
}

async function testTools(programs: Programs, { launch, fetch, isPlain }: Prepared): Promise<string[]> {
  const frameworks = frameworksOf(launch);
  const extra = launch.tests!.extraJars ?? [];
  const jars = await fetch(frameworks.includes("platform") ? platformJars(launch.classPath, extra, isPlain) : []);
  const drivers = frameworks.map((each) => programs.driver(each, [...launch.classPath, ...jars]));
  return [...jars, ...(await Promise.all(drivers))];
}

/** Tells the agent which classes are the project's. A JVM that was started ahead may be reading the file. */
function ownClasses(file: string, { classes }: Prepared): string {
  const text = classes.map(({ name }) => name.replaceAll(".", "/")).join("\n");
  if (!existsSync(file) || readFileSync(file, "utf8") !== text) writeWhole(file, text, { fsync: false });
  return file;
}
