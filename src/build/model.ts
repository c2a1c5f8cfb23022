import { basename } from "node:path";
import { remembered } from "../base/collections.js";
import type { Jdks } from "../base/jdks.js";
import { buildJdk } from "../base/levels.js";
import type { Logger } from "../base/log.js";
import { clip } from "../base/words.js";
import type { Build, ToolBuild } from "../files/builds.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import type { Sync } from "../files/sync.js";
import type { CachedBuildModel } from "./inputs.js";
import type { BuildModelCache } from "./model-cache.js";
import type { ImportFault } from "./module.js";
import { withOtherSets } from "./other-sets.js";
import { bareSet, plainSets, rootsAmong } from "./plain.js";
import { setsOfReport } from "./reported-sets.js";
import { addRuntime, plainRuntime, type Runtime } from "./runtime.js";
import { inBuildOrder, type SourceSet } from "./source-set.js";
import { toolNames, type ReportedProject } from "./invocation/report.js";

/** How the project is built, as its build tools tell it. */
export interface BuildModel {
  /** In the order of the build. */
  sets: SourceSet[];
  faults: ImportFault[];
  /** Notes for the status, such as which tool read each build. */
  notes: string[];
  /** Where missing dependencies will lie once they are installed. */
  awaited: string[];
  runtime: Runtime;
}

export interface ModelInputs {
  mirror: Mirror;
  jdks: Jdks;
  sync: Sync;
  buildModels: BuildModelCache;
  log: Logger;
}

/** Reads the model of all builds. It runs the tool of each build whose inputs have changed; the rest is quick. */
export async function readModel(
  { mirror, jdks, sync, buildModels, log }: ModelInputs,
  builds: Build[],
  signal: AbortSignal,
  onPhase: (phase: string) => void,
): Promise<BuildModel> {
  const plain = plainSets(mirror, buildJdk(jdks), builds);
  const model: BuildModel = {
    sets: plain,
    faults: [],
    notes: [],
    awaited: [],
    runtime: plainRuntime(mirror, plain),
  };
  const taken = new Set(model.sets.map(({ module }) => module.toLowerCase()));
  const nameFor = (wanted: string): string => {
    let name = wanted;
    for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
    taken.add(name.toLowerCase());
    return name;
  };
  const read: (CachedBuildModel & { build: ToolBuild })[] = [];
  for (const { kind, folder: own, file } of builds) {
    if (kind === "eclipse") continue;
    const folder = kind === "gradle" ? (sync.outside.gradleBuild ?? own) : own;
    const announce = (): void => {
      log.info({ folder }, `running ${toolNames[kind]}`);
      onPhase(`importing: running ${toolNames[kind]} in ${folder === "." ? "the root" : folder}`);
    };
    const build = { kind, folder, file };
    const cached = await buildModels.read(build, signal, announce);
    read.push({ build, ...cached, report: cached.report && withOtherSets(mirror, cached.report) });
  }
  await buildModels.keepOnly(read.map(({ build }) => build.folder));
  for (const { build, report, isRecorded } of read) {
    if (report && !isRecorded)
      model.notes.push(`What ${toolNames[build.kind]} read could not be recorded, so it runs again after most edits.`);
  }
  // A build that another includes is imported as a part of that one, so the largest go first.
  read.sort((a, b) => (b.report?.projects.length ?? 0) - (a.report?.projects.length ?? 0));
  const nameAt = new Map<string, string>();
  for (const { build, key, variables, report, filled, failure, errors } of read) {
    const runtime = { ...build, key, variables, report, hasFailed: failure !== undefined };
    const title = `${toolNames[build.kind]} build${build.folder === "." ? "" : ` in ${build.folder}`}`;
    const failed = `the ${toolNames[build.kind]} build failed`;
    const guess = (name: string, folder: string, doubt: string, others: string[] = []): void => {
      const isOwn = (path: string): boolean => isUnder(folder, path) && !others.some((other) => isUnder(other, path));
      const roots = rootsAmong(mirror, (path) => isOwn(path) && !/(^|\/)src\/.*resources\//.test(path));
      if (roots.length === 0 || model.sets.some(({ id }) => id === `${name}:sources`)) return;
      const set = bareSet(buildJdk(jdks), name, folder, roots, "sources");
      model.sets.push({ ...set, kind: build.kind, buildFolder: build.folder, buildFile: build.file, doubt });
    };
    if (failure !== undefined) {
      const meanwhile = report ? "its last good import is used" : "its dependencies are unknown";
      model.faults.push({
        code: "import_failed",
        message: `The ${title} failed, so ${meanwhile}: ${clip(mirror.translate(failure), 500)}`,
        cause: { title: failed, folder: build.folder },
        errors: errors?.map(({ file, line, message }) => ({
          path: [...mirror.pathsAmong([file ?? ""]).filter((path) => mirror.files.has(path)), build.file][0]!,
          line,
          message: mirror.translate(message),
        })),
      });
    }
    if (!report) {
      if (nameAt.has(build.folder)) continue;
      addRuntime(model.runtime, runtime, new Map(), []);
      guess(nameFor(basename(mirror.absolute(build.folder))), build.folder, failed);
      continue;
    }
    const names = new Map<ReportedProject, string>();
    const folders = mirror.pathsAmong(report.projects.map(({ folder }) => folder));
    for (const project of report.projects) {
      const [folder] = mirror.pathsAmong([project.folder]);
      if (folder === undefined || (project.sets.length === 0 && !project.unread)) continue;
      const name = remembered(nameAt, folder, () => nameFor(project.name));
      model.faults.push(...faultsOf(mirror, project, folder));
      model.awaited.push(...(project.awaited ?? []));
      if (!project.unread) names.set(project, name);
      else
        guess(
          name,
          folder,
          `the build of ${project.name} is unknown`,
          folders.filter((other) => !isUnder(other, folder)),
        );
    }
    const known = new Set(model.sets.map(({ id }) => id));
    const sets = setsOfReport(mirror, jdks, { build, report, filled, names }).filter(({ id }) => !known.has(id));
    model.sets.push(...sets);
    addRuntime(model.runtime, runtime, names, sets);
    if (report.refusesUsualJdk) {
      const message = `The ${title} was read by ${report.note}, because that version does not run on Java ${buildJdk(jdks).major}. Your own build fails unless JAVA_HOME names such a JDK.`;
      model.faults.push({ code: "borrowed_jdk", message });
    }
    model.notes.push(`The ${title} was read by ${report.note}.`);
  }
  return { ...model, sets: inBuildOrder(model.sets) };
}

function faultsOf(mirror: Mirror, project: ReportedProject, folder: string): ImportFault[] {
  const { name, unread, missing, failed, buildFile } = project;
  const brief = (reason: string): string => clip(mirror.translate(reason).split("\n", 1)[0]!, 300);
  const [path = folder] = mirror.pathsAmong([buildFile]).filter((each) => mirror.files.has(each));
  return [
    ...(unread ? [{ message: `How ${name} is compiled is unknown, so its libraries are too: ${brief(unread)}` }] : []),
    ...Object.entries(missing).map(([dependency, reason]): ImportFault => {
      const message = `Missing dependency ${dependency}: ${brief(reason)}`;
      return {
        code: "missing_dependency",
        message,
        cause: { title: `missing dependency ${dependency}`, folder },
        errors: [{ path, message }],
      };
    }),
    ...Object.entries(failed).map(([step, reason]) => ({
      message: `What ${step} generates for ${name} may be missing or old: ${brief(reason)}`,
      cause: { title: `${step} did not run`, folder, hidesAnyName: true },
      // This plugin cannot unpack a sibling module, since we never package one, and it reads nothing that an edit could
      // break.
      isQuiet: step.startsWith("maven-dependency-plugin:"),
    })),
  ];
}
