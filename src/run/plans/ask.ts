/**
 * Makes a run plan, by having Maven or Gradle go through its test run in a copy that already holds javac's classes. The
 * known steps run for real, the compiler and the tests do not, and an agent records what the tool reads.
 */
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { messageOf } from "../../base/errors.js";
import { remove } from "../../base/files.js";
import { isInside, slashed } from "../../base/folders.js";
import { inJson } from "../../base/json.js";
import { clip } from "../../base/words.js";
import { toolNames } from "../../build/invocation/report.js";
import { pathsOf } from "../../build/launch.js";
import { summaryOf } from "../../build/maven/run.js";
import { recordReads, type Reads } from "../../build/reads.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import { failureOf } from "../../build/invocation/tool-run.js";
import { isToolState } from "../../files/exclusions.js";
import { requestLine } from "../../jdtls/facts.js";
import type { Built } from "../context/built.js";
import { ToolStart, type ToolSetting } from "../context/tool-start.js";
import type { Fingerprints } from "../jvm/fingerprints.js";
import { contentItem, type CopyLayout } from "../jvm/layout.js";
import type { Programs } from "../jvm/programs.js";
import type { RunFolder } from "../jvm/run-folders.js";
import type { ToolAnswer } from "./answer.js";
import { gradleAnswer, type GradleProject } from "./gradle.js";
import { knownSteps } from "./known-steps.js";
import { launchesOf, toolOnlyLaunch } from "./launches.js";
import { mavenAnswer, type MavenModule } from "./maven.js";
import { classesDigest, type PlannedItem, type RunPlan } from "./plan.js";
import type { Fork } from "./surefire.js";

export interface PlanRequest {
  setting: ToolSetting;
  programs: Programs;
  build: RuntimeBuild;
  built: Built;
  key: string;
  /** The user's files, which the run folder holds along with the classes, and their digests. */
  tree: CopyLayout;
  now: Fingerprints;
  runFolder: RunFolder;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
}

/** What the tools write for themselves in a build's output folder. */
const toolOutputs = /^(surefire[\w-]*|failsafe-reports|reports)([\\/]|$)/;

/** Reading these says where things are, and tells no secret. */
const harmlessVariables = /^(HOME|PATH|USER|USERNAME|USERPROFILE|LANG|CI|\w*_HOME(_\w+)?)$/;

export async function askForPlan(question: PlanRequest): Promise<RunPlan> {
  const { setting, build, built, key, tree, now, runFolder, env, signal } = question;
  const tool = new ToolStart(setting, build, runFolder, env);
  try {
    const recording = await recordReads(setting.config, setting.jdks, tool.folder);
    // The run is too short for the optimising compiler to pay.
    const jvmOptions = ["-XX:TieredStopAtLevel=1", ...recording.jvmOptions];
    const ask = build.kind === "maven" ? askMaven : askGradle;
    const answer = await ask(question, tool, jvmOptions).catch((error: unknown) => failedAnswer(build, error));
    signal.throwIfAborted();
    const reads = recording.finish();
    const { jdk } = build.report!;
    const { differences, checks, launches: reported } = answer;
    const launches = reported
      ? launchesOf(build, reported, jdk)
      : [toolOnlyLaunch(build, built.setsOfBuild(build.folder), jdk, differences[0]!)];
    const variables = reads?.variables ?? ["*"];
    const hasSecrets = variables.some((name) => name === "*" || (env[name] && !harmlessVariables.test(name)));
    const outputs = reported ? await outputsOf(question, answer, hasSecrets) : new Map<string, PlannedItem>();
    const copied = [...outputs.values()].flatMap((item) => (item.kind === "copy" ? item.of : []));
    const onlyCopied = new Set(copied.filter((path) => !answer.feedsFilter(join(setting.mirror.base, path))));
    const names = [
      ...inputNames(question, reads ?? everythingIn(tree, runFolder), onlyCopied),
      ...variables.map((name) => `env:${name.replace("*", "")}`),
    ];
    return {
      key,
      launches,
      differences,
      checks,
      outputs,
      inputs: new Map(names.map((name) => [name, now.digestOf(name)])),
      classes: classesDigest(built, launches),
      isStorable: !answer.hasFailures && !hasSecrets,
    };
  } finally {
    remove(tool.folder);
  }
}

function failedAnswer({ kind }: RuntimeBuild, error: unknown): ToolAnswer {
  const reason = `the whole build, as ${toolNames[kind]} could not describe its test run: ${messageOf(error)}`;
  return { differences: [reason], checks: [], hasFailures: true, sourceOf: () => undefined, feedsFilter: () => false };
}

/** The same data with the mirror's paths in place of the copy's. */
function inMirror<T>(data: T, { runFolder, setting }: PlanRequest): T {
  const [from, to] = [inJson(runFolder.copy.base), inJson(setting.mirror.base)];
  return JSON.parse(JSON.stringify(data).replaceAll(from, () => to)) as T;
}

/** The steps that compile other languages and need not run, since their classes are in the copy or they have no sources. */
function otherStepsOf({ report }: RuntimeBuild): string[] {
  return report!.projects.flatMap(({ others = [] }) => others.map(({ step }) => step));
}

async function askMaven(question: PlanRequest, tool: ToolStart, jvmOptions: string[]): Promise<ToolAnswer> {
  const { setting, programs, build, built, signal } = question;
  const agent = `-javaagent:${await programs.runner()}=${requestLine({ describe: tool.folder })}`;
  const compiled = otherStepsOf(build).map((step) => tool.inCopy(step));
  const command = await tool.maven({ plan: "yes", agent, compiled, ...knownSteps.maven }, jvmOptions, ["test"]);
  const said = await failureOf({ folder: tool.cwd, config: setting.config, signal }, command);
  const modules = tool.takeEvents<{ projects?: MavenModule[] }>()[0]?.projects;
  if (!modules) throw new Error(clip(summaryOf(said), 300));
  for (const step of modules.flatMap(({ tests }) => tests))
    step.forks = (step.forks as unknown as string[]).map((file) => JSON.parse(readFileSync(file, "utf8")) as Fork);
  const classesIn = (folder: string): string[] =>
    built
      .classesOf(build.steps.flatMap(({ reported, set }) => (reported.output === folder ? set.id : [])))
      .map(({ name }) => name);
  const answer = mavenAnswer(inMirror(modules, question), build, inMirror(command.env, question), classesIn);
  // Maven's script sets this, so tests can read it.
  const { MAVEN_PROJECTBASEDIR } = inMirror(command.env, question);
  for (const launch of answer.launches!) if (launch.tests) launch.env = { MAVEN_PROJECTBASEDIR, ...launch.env };
  return answer;
}

async function askGradle(question: PlanRequest, tool: ToolStart, jvmOptions: string[]): Promise<ToolAnswer> {
  const { setting, build, signal } = question;
  const jdks = setting.jdks.installed.map(({ major }) => major);
  const request = { ...knownSteps.gradle, jdks, compiled: otherStepsOf(build) };
  const command = tool.gradle("plan", request, jvmOptions, ["--no-build-cache", "javaLspPrepare", "javaLspPlan"]);
  const said = await failureOf({ folder: tool.cwd, config: setting.config, signal }, command);
  const projects = tool.takeEvents<GradleProject>();
  if (projects.length !== projects[0]?.projects) throw new Error(clip(summaryOf(said), 300));
  return gradleAnswer(inMirror(projects, question), build.report!.launcher.version);
}

/** What the steps wrote, but for sources, classes and the modules' jars, for which javac's classes stand. */
async function outputsOf(question: PlanRequest, answer: ToolAnswer, hasSecrets: boolean): Promise<RunPlan["outputs"]> {
  const { setting, build, built, tree, runFolder } = question;
  const { base } = runFolder.copy;
  const jars = new Set(build.steps.flatMap(({ reported }) => reported.products ?? []));
  const exists = (absolute: string): boolean => tree.has(built.placeOf(absolute) ?? "");
  const paths = answer.launches!.flatMap(pathsOf);
  const isNeeded = (absolute: string): boolean =>
    !jars.has(absolute) &&
    !absolute.endsWith(".class") &&
    (!absolute.endsWith(".java") || paths.some((entry) => isInside(entry, absolute))) &&
    !built.runtime.buildDirs.some((folder) => toolOutputs.test(relative(folder, absolute)));
  const outputs: RunPlan["outputs"] = new Map();
  for (const { path, stats } of await runFolder.copy.written()) {
    const absolute = join(setting.mirror.base, path);
    const source = stats.isFile() ? built.placeOf(answer.sourceOf(absolute, exists) ?? "") : undefined;
    const isCopy = source !== undefined && tree.get(source)?.kind === "file";
    if (source === undefined && (isToolState(path) || !isNeeded(absolute))) continue;
    if (stats.isDirectory()) outputs.set(path, { kind: "folder" });
    if (!stats.isFile()) continue;
    const content = readFileSync(join(base, path));
    if (isCopy && content.equals(readFileSync(join(base, source)))) outputs.set(path, { kind: "copy", of: source });
    else outputs.set(path, { ...contentItem(content, base), isTemporary: hasSecrets });
  }
  return outputs;
}

type PathReads = Pick<Reads, "files" | "probed" | "listed" | "passed">;

/** For when recording has failed. */
function everythingIn(tree: CopyLayout, { copy }: RunFolder): PathReads {
  const ofKind = (wanted: string): string[] =>
    [...tree].flatMap(([path, { kind }]) => (kind === wanted ? join(copy.base, path) : []));
  return { files: ofKind("file"), listed: ofKind("folder"), probed: [], passed: [] };
}

/** Of the files in `copied`, only their existence counts. */
function inputNames({ built, runFolder }: PlanRequest, reads: PathReads, copied: Set<string>): Set<string> {
  const { base } = runFolder.copy;
  const buildDirs = built.runtime.buildDirs.map((folder) => built.pathIn(base, folder));
  const named = (paths: string[], kind: string): string[] =>
    paths
      .filter((path) => isInside(base, path) && !buildDirs.some((folder) => isInside(folder, path)))
      .map((path) => slashed(relative(base, path)) || ".")
      // Every `git status` may write the index.
      .filter((path) => !/(^|\/)\.git\/index$/.test(path))
      .map((path) => `${kind === "file" && copied.has(path) ? "stat" : kind}:${path}`);
  return new Set([
    ...named([...reads.files, ...reads.passed], "file"),
    ...named(reads.probed, "stat"),
    ...named(reads.listed, "list"),
  ]);
}
