import { join } from "node:path";
import type { ToolBuild } from "../files/builds.js";
import type { Mirror } from "../files/mirror.js";
import { frameworksOn, platformJars } from "./frameworks.js";
import type { Launch } from "./launch.js";
import { filesOn, setsOn, type SourceSet } from "./source-set.js";
import type { BuildReport, ReportedProject, ReportedSet } from "./invocation/report.js";

/** A Maven or Gradle build, with what a run needs to know of its model. */
export interface RuntimeBuild extends ToolBuild {
  /** It changes whenever the build's model does. */
  key: string;
  /** The environment variables that its model depends on. */
  variables: string[];
  /** After a failure, the last good one if there is any. */
  report: BuildReport | undefined;
  hasFailed: boolean;
  /** Its compile steps, each with the source set that stands for it. */
  steps: { project: ReportedProject; reported: ReportedSet; set: SourceSet }[];
}

/** The part of the build model that runs start from. How a build tool launches its JVMs is asked later, in a run's copy. */
export interface Runtime {
  /** By source set, the folder in which the build puts its classes. */
  outputs: Map<string, string>;
  /** Those of plain folders. */
  launches: Launch[];
  builds: RuntimeBuild[];
  /** The builds' output folders, as absolute paths in the mirror. */
  buildDirs: string[];
}

/** The class folder of a source set for which no build names one. */
export function ownOutputOf(mirror: Mirror, id: string): string {
  return join(mirror.base, ".classes", id.replace(/\W/g, "_"));
}

/** A plain folder is run as an IDE would: with assertions in tests, and its source roots for resources. */
export function plainRuntime(mirror: Mirror, sets: SourceSet[]): Runtime {
  const classesOf = (id: string): string => ownOutputOf(mirror, id);
  const launches = sets.flatMap(({ id, classPath, jdk }): Launch[] => {
    const ids = [id, ...setsOn(classPath)];
    const roots = sets.flatMap((set) => (ids.includes(set.id) ? set.roots : []));
    const jars = filesOn(classPath);
    const program: Launch = {
      id: `${id} main`,
      own: [id],
      sets: ids,
      classPath: [...ids.map(classesOf), ...roots.map(({ folder }) => mirror.absolute(folder)), ...jars],
      jdk,
      workingDir: mirror.root,
      jvmArgs: [],
      env: {},
      differences: [],
    };
    const frameworks = frameworksOn(jars);
    if (frameworks.length === 0) return [program];
    const extraJars = frameworks.includes("platform") ? platformJars(jars) : [];
    const tests = { task: "test", isOnlyNamed: false, frameworks, extraJars, includeClasses: [], excludeClasses: [] };
    const integration = "(.*/)?[^/$]*[^/$A-Z]IT(\\$.*)?\\.class";
    return [
      program,
      { ...program, id, jvmArgs: ["-ea"], tests: { ...tests, excludeClasses: [integration] } },
      { ...program, id: `${id} IT`, jvmArgs: ["-ea"], tests: { ...tests, isOnlyNamed: true } },
    ];
  });
  return { outputs: new Map(sets.map(({ id }) => [id, classesOf(id)])), launches, builds: [], buildDirs: [] };
}

/** Adds one build. `names` has the module name of each project. */
export function addRuntime(
  runtime: Runtime,
  build: Omit<RuntimeBuild, "steps">,
  names: Map<ReportedProject, string>,
  sets: SourceSet[],
): void {
  const steps = [...names].flatMap(([project, name]) =>
    project.sets.flatMap((reported) => {
      const set = sets.find(({ id }) => id === `${name}:${reported.name}`);
      return set ? { project, reported, set } : [];
    }),
  );
  for (const { reported, set } of steps) {
    const versioned = set.isVersioned ? ["META-INF", "versions", String(set.level)] : [];
    runtime.outputs.set(set.id, join(reported.output, ...versioned));
  }
  // A build that another includes has its steps there.
  if (steps.length === 0 && names.size > 0) return;
  runtime.builds.push({ ...build, steps });
  runtime.buildDirs.push(...(build.report?.projects ?? []).map(({ buildDir }) => buildDir));
}
