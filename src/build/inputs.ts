/**
 * What a build's model depends on. The record of the tool's run says which paths it read, probed and listed. Each is
 * kept with its state at the time, and the model stays valid for as long as every state is the same.
 *
 * Where the record cannot be complete, because it failed or the tool started another program, whole folders count as
 * well: every file in them but the Java sources.
 */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { hashOfJson } from "../base/hash.js";
import { isJava, isProcessorOutput } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import { statOrNothing } from "../files/stamp.js";
import { canBeWanted, type LookedAt } from "../files/wanted.js";
import { isArtifact, stateOnDisk, type MirrorState, type ReadKind } from "./input-states.js";
import type { Reads } from "./reads.js";
import type { BuildReport, Refusal, ReportedSet } from "./invocation/report.js";

export type Input = [look: ReadKind, path: string, state: string];

/** Folders in which every file counts, apart from the Java sources and documents and what lies in `except`. */
interface Trees {
  folders: string[];
  except: string[];
}

export interface Inputs {
  /** In the mirror, relative to the root. */
  inside: Input[];
  /** Elsewhere, by absolute path. */
  outside: Input[];
  trees: Trees;
  treesState: string;
}

/** What a run of a build tool left in the mirror. Paths are relative to the root. */
export interface Leftovers {
  /** The build's output folders. */
  outputs: string[];
  /** The folders that its generators and other compilers filled. */
  filled: string[];
}

/** What a build tool said about one build, and what that depends on. */
export interface CachedBuildModel extends Partial<Refusal>, Leftovers {
  /** Each run of the tool gets a new one. */
  key: string;
  /** A hash of how the tool was started. */
  setup: string;
  inputs: Inputs;
  /** The names of the environment variables that it depends on. `differingVariables` compares their values. */
  variables: string[];
  /** False if what the tool read could not be recorded. Such a model is not used after a restart. */
  isRecorded: boolean;
  /** After a failure, this is the last good report, if there is one. */
  report?: BuildReport;
}

/** One finished run of a build tool. */
export interface FinishedRun extends Leftovers {
  /** The build's folder. */
  folder: string;
  reads: Reads;
  /** Whether `reads` lacks something. */
  isPartial: boolean;
  /** After a failure, this is the last good report. */
  report?: BuildReport;
  /** The mirror as the tool found it. */
  before: MirrorState;
  /** A file outside the mirror that changed after this time may have been read before the change. */
  startedAt: number;
}

export function inputsOf(run: FinishedRun, mirror: Mirror): Inputs {
  const { reads, before, outputs, startedAt } = run;
  const mixed = rootsOfOtherCompilers(run, mirror);
  const looks = [
    ...reads.files.map((path) => ["read", path] as const),
    ...reads.probed.map((path) => ["probed", path] as const),
    ...reads.listed.map((path) => ["listed", path] as const),
  ];
  const written = new Set(reads.written);
  const around = foldersAround([...reads.files, ...reads.written]);
  const [inside, outside]: [Input[], Input[]] = [[], []];
  for (const [look, absolute] of looks) {
    const [path] = mirror.pathsAmong([absolute]);
    if (path === undefined) {
      if (written.has(absolute) || (look === "probed" && around.has(absolute))) continue;
      const isNewer = look === "read" && (statOrNothing(absolute)?.ctimeMs ?? 0) > startedAt && !isArtifact(absolute);
      outside.push([look, absolute, isNewer ? "changed meanwhile" : stateOnDisk(look, absolute)]);
    } else if (canBeWanted(path) && !/^\.\.(\/\.\.)*$/.test(path)) {
      const isOutput = !before.hashes.has(path) && outputs.some((folder) => isUnder(folder, path));
      const isMixed = mixed.some((root) => isUnder(root, path));
      if (!isOutput && !isMixed) inside.push([look, path, before.stateOf(look, path)]);
    }
  }
  const trees = run.isPartial ? wholeBuild(run, mirror) : { folders: mixed, except: [] };
  return { inside, outside, trees, treesState: stateOfTrees(trees, before) };
}

export function stillHold({ inside, outside, trees, treesState }: Inputs, now: MirrorState): boolean {
  return (
    inside.every(([look, path, state]) => now.stateOf(look, path) === state) &&
    stateOfTrees(trees, now) === treesState &&
    outside.every(([look, path, state]) => stateOnDisk(look, path) === state)
  );
}

/** What the mirror must hold: all that the tool looked at, and the source roots in places that it usually leaves out. */
export function lookedAt({ inputs, report }: { inputs: Inputs; report?: BuildReport }, mirror: Mirror): LookedAt {
  const pathsOf = (isListed: boolean): string[] =>
    inputs.inside.flatMap(([look, path]) => ((look === "listed") === isListed ? path : []));
  const roots = mirror
    .pathsAmong(
      [...setsIn(report), ...(report?.projects ?? []).flatMap(({ others = [] }) => others)].flatMap((set) => set.roots),
    )
    .filter((root) => /(^|\/)\./.test(root) && !/^[./]+$/.test(root) && canBeWanted(root) && !isProcessorOutput(root));
  return { paths: pathsOf(false), listed: [...pathsOf(true), ...roots] };
}

/**
 * The inputs outside the mirror that are worth a `stat` before every call. What was downloaded never changes, and the
 * jars on a class path are watched as libraries.
 */
export function changeable({ outside }: Inputs): Input[] {
  const isInstalled = (path: string): boolean => existsSync(join(dirname(dirname(path)), "maven-metadata-local.xml"));
  return outside.filter(([, path]) =>
    isArtifact(path) ? path.includes("-SNAPSHOT") || isInstalled(path) : !/[\\/]lib[\\/].*\.(jar|license)$/.test(path),
  );
}

/** Whether the inputs hold the content of this Java source. */
export function includeSource({ inside, trees }: Inputs, path: string): boolean {
  return (
    inside.some(([look, each]) => look === "read" && each === path) || (trees.folders.length > 0 && isBuildLogic(path))
  );
}

function isBuildLogic(path: string): boolean {
  return /(^|\/)(buildSrc|build-logic)\//.test(path);
}

function stateOfTrees({ folders, except }: Trees, state: MirrorState): string {
  if (folders.length === 0) return "";
  const counts = (path: string): boolean =>
    (isJava(path) ? isBuildLogic(path) : !/\.(md|adoc)$/.test(path)) &&
    folders.some((folder) => isUnder(folder, path)) &&
    !except.some((folder) => isUnder(folder, path));
  return hashOfJson([...state.hashes].flatMap(([path, hash]) => (counts(path) ? `${path} ${hash}` : [])).sort());
}

/**
 * The folders that count when the record is incomplete. A program that a generator starts is assumed not to read other
 * modules' resources, unless its arguments name them.
 */
function wholeBuild({ folder, report, reads }: FinishedRun, mirror: Mirror): Trees {
  const projects = report?.projects ?? [];
  const idle = projects.some(({ hasGenerators }) => hasGenerators)
    ? projects.filter((each) => !each.hasGenerators)
    : [];
  const passed = mirror.pathsAmong(reads.passed);
  const except = mirror
    .pathsAmong(idle.flatMap(({ sets }) => sets.flatMap(({ resources }) => resources)))
    .filter((resources) => !passed.some((path) => isUnder(path, resources) || isUnder(resources, path)));
  const outer = mirror.pathsAmong(projects.map((project) => project.folder)).filter((each) => !isUnder(folder, each));
  return { folders: [folder, ...outer], except };
}

/**
 * Generators for other languages, such as kapt and KSP, read the Java sources beside their own to resolve names. Running
 * them after every edit of Java would make each call take as long as a build.
 */
function rootsOfOtherCompilers({ report, filled, reads }: FinishedRun, mirror: Mirror): string[] {
  const hasRun = reads.written.some((path) => /[\\/](kapt\w*|ksp\w*)[\\/]/.test(path));
  const isMixed = ({ foreignOutputs, output }: ReportedSet): boolean =>
    hasRun || mirror.pathsAmong(foreignOutputs ?? [output]).some((each) => filled.includes(each));
  return mirror.pathsAmong(
    setsIn(report)
      .filter(isMixed)
      .flatMap(({ roots }) => roots),
  );
}

function setsIn(report: BuildReport | undefined): ReportedSet[] {
  return (report?.projects ?? []).flatMap(({ sets }) => sets);
}

function foldersAround(paths: string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) for (let up = dirname(path); !folders.has(up); up = dirname(up)) folders.add(up);
  return folders;
}
