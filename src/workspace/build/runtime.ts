import { existsSync } from "node:fs";
import { join } from "node:path";
import { isInside } from "../../base/folders.js";
import { jdkOfProgram } from "../../jdtls/jdks.js";
import type { Mirror } from "../mirror/mirror.js";
import { gradleCopies, gradleLaunches } from "./gradle/launches.js";
import type { Launch, Output, ReportedLaunch, Runtime } from "./launch.js";
import { mavenCopies } from "./maven/resources.js";
import { mavenLaunches } from "./maven/surefire.js";
import type { Report, ReportedProject } from "./report.js";
import { filesOn, setsOn, type SourceSet } from "./source-set.js";

/** A plain folder is run as an IDE would: with assertions in tests, and its source roots for resources. */
export function plainRuntime(mirror: Mirror, sets: SourceSet[]): Runtime {
  const classesOf = (id: string): string => join(mirror.base, ".classes", id.replace(/\W/g, "_"));
  const launches = sets.flatMap(({ id, classPath, jdk }): Launch[] => {
    const ids = [id, ...setsOn(classPath)];
    const roots = sets.flatMap((set) => (ids.includes(set.id) ? set.roots : []));
    const program: Launch = {
      ...{
        id: `${id} main`,
        own: [id],
        sets: ids,
        jdk,
        workingDir: mirror.root,
        jvmArgs: [],
        env: {},
        notHonoured: [],
      },
      classPath: [...ids.map(classesOf), ...roots.map(({ folder }) => mirror.absolute(folder)), ...filesOn(classPath)],
    };
    const tests = { task: "test", isOnlyNamed: false, includeClasses: [], excludeClasses: [] };
    const integration = "(.*/)?[^/$]*[^/$A-Z]IT(\\$.*)?\\.class";
    return [
      program,
      { ...program, id, jvmArgs: ["-ea"], tests: { ...tests, excludeClasses: [integration] } },
      { ...program, id: `${id} IT`, jvmArgs: ["-ea"], tests: { ...tests, isOnlyNamed: true } },
    ];
  });
  return {
    outputs: new Map(sets.map(({ id }) => [id, { classes: classesOf(id), copies: [] }])),
    launches,
    buildDirs: [],
  };
}

/** Adds how one build runs its code. `names` has the module name of each project. */
export function addRuntime(
  runtime: Runtime,
  report: Report,
  names: Map<ReportedProject, string>,
  sets: SourceSet[],
): void {
  const steps = [...names].flatMap(([project, name]) =>
    project.sets.flatMap((reported) => {
      const set = sets.find(({ id }) => id === `${name}:${reported.name}`);
      return set ? { project, reported, set } : [];
    }),
  );
  for (const { project, reported, set } of steps) {
    const output: Output = set.isVersioned
      ? { classes: join(reported.output, "META-INF", "versions", String(set.level)), copies: [] }
      : {
          classes: reported.output,
          copies: project.maven ? mavenCopies(project.maven, reported) : gradleCopies(reported),
        };
    runtime.outputs.set(set.id, output);
  }
  /** Nothing is packaged, so the folders of classes and resources stand for a module's jar. */
  const unpacked = (file: string): string[] => {
    const maker = file.endsWith(".jar") ? report.projects.find(({ buildDir }) => isInside(buildDir, file)) : undefined;
    const packed = (maker?.sets ?? []).filter(({ products }) => products?.includes(file));
    const parts = packed.length > 0 ? packed : (maker?.sets ?? []).filter(({ name }) => name === "main");
    return maker
      ? parts.flatMap((each) => [each.output, ...(each.foreignOutputs ?? []), each.resourcesOutput ?? []].flat())
      : [file];
  };
  const launchOf = (module: string, { name, classFolders, executable, ...rest }: ReportedLaunch): Launch[] => {
    const classPath = [...new Set(rest.classPath.flatMap(unpacked))];
    const within = (folders: string[]): SourceSet[] =>
      steps.filter(({ reported }) => folders.includes(reported.output)).map(({ set }) => set);
    const [own, all] = [within(classFolders), within(classPath)];
    if (own.length === 0) return [];
    const named = executable !== undefined && existsSync(executable) ? jdkOfProgram(executable) : undefined;
    const newest = own.map((set) => set.jdk).sort((a, b) => b.major - a.major)[0]!;
    const jdk = named && own.every(({ level }) => level <= named.major) ? named : newest;
    const lacking = executable !== undefined && !named ? [`the JVM ${executable}, which is not installed`] : [];
    const isPreview = !rest.tests && all.some(({ options }) => options.includes("--enable-preview"));
    const jvmArgs = isPreview ? ["--enable-preview"] : rest.jvmArgs;
    const ids = { own: own.map(({ id }) => id), sets: [...new Set([...own, ...all])].map(({ id }) => id) };
    return [
      {
        ...rest,
        ...ids,
        id: `${module}:${name}`,
        classPath,
        jdk,
        jvmArgs,
        notHonoured: [...rest.notHonoured, ...lacking],
      },
    ];
  };
  for (const [project, module] of names) {
    runtime.buildDirs.push(project.buildDir);
    const reported = project.maven ? mavenLaunches(project, project.maven) : gradleLaunches(project);
    runtime.launches.push(...reported.flatMap((each) => launchOf(module, each)));
  }
}
