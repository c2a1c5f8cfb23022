import { existsSync } from "node:fs";
import { delimiter } from "node:path";
import { isInside } from "../../base/folders.js";
import { jdkOfProgram, type Jdk } from "../../base/jdks.js";
import { limits } from "../../base/limits.js";
import { pathsOf, wholeBuild, type Launch, type ReportedLaunch } from "../../build/launch.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import type { SourceSet } from "../../build/source-set.js";
import { unknownTests } from "./answer.js";

/** Puts our source sets in the place of the folders that a build tool has named. */
export function launchesOf(build: RuntimeBuild, reported: ReportedLaunch[], toolJdk: Jdk): Launch[] {
  const { steps, report } = build;
  /** Our classes are never packaged, so the folders of classes and resources stand for a module's jar. */
  const unpacked = (file: string): string[] => {
    const maker = file.endsWith(".jar") ? report!.projects.find(({ buildDir }) => isInside(buildDir, file)) : undefined;
    const packed = (maker?.sets ?? []).filter(({ products }) => products?.includes(file));
    const parts =
      packed.length > 0 ? packed : (maker?.sets ?? []).filter(({ name, other }) => (other?.partner ?? name) === "main");
    return maker
      ? parts.flatMap((each) => [each.output, ...(each.foreignOutputs ?? []), each.resourcesOutput ?? []].flat())
      : [file];
  };
  const within = (folders: string[]): SourceSet[] =>
    steps.filter((step) => folders.includes(step.reported.output)).map(({ set }) => set);
  const launches = reported.flatMap(({ name, folder, classFolders, executable, ...rest }): Launch[] => {
    const inModule = steps.filter(({ project }) => project.folder === folder).map(({ set }) => set);
    const own = classFolders.length > 0 || !rest.tests ? within(classFolders) : inModule.filter(({ test }) => test);
    if (own.length === 0 && !rest.tests?.hasOtherTests) return [];
    const classPath = [...new Set(rest.classPath.flatMap(unpacked))];
    const modulePath = rest.modulePath?.flatMap(unpacked);
    const all = [...new Set([...own, ...within(pathsOf({ classPath, modulePath }))])];
    const named = executable !== undefined && existsSync(executable) ? jdkOfProgram(executable) : undefined;
    const newest = own.map((set) => set.jdk).sort((a, b) => b.major - a.major)[0] ?? toolJdk;
    const isPreview = !rest.tests && all.some(({ options }) => options.includes("--enable-preview"));
    const repacked = (rest.modulePath ?? []).filter((each) => unpacked(each)[0] !== each);
    const jvmArgs = rest.jvmArgs.map((option) =>
      repacked.length > 0 && option.startsWith("--module-path=")
        ? `--module-path=${modulePath!.join(delimiter)}`
        : option,
    );
    return [
      {
        ...rest,
        id: `${inModule[0]?.module ?? rest.tests!.module?.artifactId ?? rest.tests!.task}:${name}`,
        build: build.folder,
        own: own.map(({ id }) => id),
        sets: all.map(({ id }) => id),
        classPath,
        modulePath,
        jdk: named && own.every(({ level }) => level <= named.major) ? named : newest,
        jvmArgs: isPreview ? ["--enable-preview"] : jvmArgs,
        differences: [
          ...new Set(rest.differences),
          ...(executable !== undefined && !named ? [`the JVM ${executable}, which is not installed`] : []),
          ...(repacked.length > 0 ? ["the jar of another project on the module path"] : []),
        ],
      },
    ];
  });
  return [...launches, ...includedTasks(build, launches)];
}

/** `gradle test` leaves the tests of included builds out, and the plan does not describe them. */
function includedTasks(build: RuntimeBuild, known: Launch[]): Launch[] {
  const isKnown = ({ id }: SourceSet): boolean => known.some(({ own }) => own.includes(id));
  return build.steps
    .map(({ set }) => set)
    .filter((set) => set.gradlePath && set.name === "test" && !isKnown(set))
    .map((set) => {
      const launch = toolOnlyLaunch(build, [set], set.jdk, "the test task of an included build");
      const tests = { ...launch.tests!, task: `${set.gradlePath}:test`, isOnlyNamed: true, hasOtherTests: false };
      return { ...launch, id: set.id, tests };
    });
}

/** Stands for all of a build's tests where only its tool knows how to run them. */
export function toolOnlyLaunch(build: RuntimeBuild, sets: SourceSet[], jdk: Jdk, reason: string): Launch {
  const own = sets.filter(({ test, doubt }) => test || doubt).map(({ id }) => id);
  return {
    id: `${build.file}:${wholeBuild}`,
    build: build.folder,
    own,
    sets: sets.map(({ id }) => id),
    classPath: [],
    jdk,
    workingDir: "",
    jvmArgs: [],
    env: {},
    differences: [reason],
    failure: reason,
    tests: { ...unknownTests(wholeBuild, false), timeoutSeconds: limits.runSeconds * Math.max(own.length, 1) },
  };
}
