import { existsSync } from "node:fs";
import { delimiter, posix } from "node:path";
import { isInside } from "../base/folders.js";
import { jdkOfProgram, type Jdk, type Jdks } from "../base/jdks.js";
import { jdkForLevel } from "../base/levels.js";
import type { ToolBuild } from "../files/builds.js";
import { isProcessorOutput } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import {
  levelIn,
  levelOptionsIn,
  parseArguments,
  searchesClassPath,
  valuesOf,
  withoutLevel,
} from "./javac-arguments.js";
import { defaultEncoding } from "./module.js";
import { otherStepOf } from "./other-sets.js";
import type { PathEntry, SourceSet } from "./source-set.js";
import type { BuildReport, ReportedProject, ReportedSet } from "./invocation/report.js";

export interface Reported {
  build: ToolBuild;
  report: BuildReport;
  /** The folders that generators and other compilers filled. */
  filled: string[];
  /** The module name of each project that lies in the mirror. */
  names: Map<ReportedProject, string>;
}

interface Step {
  id: string;
  project: ReportedProject;
  set: ReportedSet;
}

/** The source sets of one build. */
export function setsOfReport(mirror: Mirror, jdks: Jdks, reported: Reported): SourceSet[] {
  const { build, report, names } = reported;
  const steps = [...names].flatMap(([project, name]) =>
    [...project.sets, ...packagingOf(project)].map((set): Step => ({ id: `${name}:${set.name}`, project, set })),
  );
  return steps.map((step): SourceSet => {
    const { id, project, set } = step;
    const [folder = ".", buildFile = folder] = mirror.pathsAmong([project.folder, project.buildFile]);
    const { options: given, classPath, processorPath, encoding = defaultEncoding } = parseArguments(set.arguments);
    const { compiler = "javac", including = [], excluding = [], test } = set;
    const { level, jdk, insteadOf, options } = compilerFor(
      set,
      compiler === "javac" ? given : levelOptionsIn(given),
      report.jdk,
      jdks,
    );
    const entries = (files: string[]): PathEntry[] =>
      [...new Set(files)].flatMap((file) => entriesFor(mirror, reported, steps, step, file));
    // What the build itself puts on a module path must be compiled first too.
    const modules = valuesOf(given, "--module-path", "-p").flatMap((path) => parseArguments(["-cp", path]).classPath);
    // A compiler sees what an earlier one has put into its output folder.
    const shared = project.sets.some(({ other }) => other) ? [set.output] : [];
    const visible = entries([...shared, ...classPath, ...modules, ...(set.foreignOutputs ?? [])]);
    const earlier = steps.slice(0, steps.indexOf(step)).filter((other) => other.project === project);
    const patched = earlier.filter(
      (other) => !other.set.test && !other.set.isVersioned && (test || other.set.output === set.output),
    );
    const generatedSources =
      mirror.pathsAmong([set.generatedSources ?? ""])[0] ?? posix.join(folder, "build/generated");
    return {
      id,
      name: set.name,
      module: names.get(project)!,
      kind: build.kind,
      folder,
      buildFolder: build.folder,
      buildFile: mirror.files.has(buildFile) ? buildFile : build.file,
      gradlePath: project.path,
      test,
      roots: mirror
        .pathsAmong([...new Set(set.roots)].filter((root) => root !== set.generatedSources))
        .filter((root) => !isProcessorOutput(root))
        .map((root) => ({ folder: root, test, encoding, including, excluding })),
      resources: mirror.pathsAmong(set.resources),
      encoding,
      level,
      jdk,
      compiler,
      options,
      insteadOf,
      classPath: visible,
      processorPath: processorPath ? entries(processorPath) : searchesClassPath(options, jdk.major) ? visible : [],
      modulePath: set.avoidsModulePath || modules.length > 0 ? "none" : build.kind === "maven" ? "required" : "named",
      patches: build.kind === "maven" ? patched.map((other) => other.id) : [],
      moduleName: project.moduleName,
      isVersioned: set.isVersioned,
      isPackaging: !project.sets.includes(set),
      output: set.output,
      formatPlugins: project.formatPlugins,
      generatedSources,
      other: set.other && otherStepOf(mirror, set.other, names.get(project)!, entries, visible),
    };
  });
}

/** Other modules see the descriptor that packaging adds, so it is compiled like that of a multi-release jar. */
function packagingOf({ descriptorRoot, sets }: ReportedProject): ReportedSet[] {
  const main = sets.find(({ name }) => name === "main");
  if (!descriptorRoot || !main) return [];
  const { options, classPath } = parseArguments(main.arguments);
  const line = [
    "--release",
    String(Math.max(levelIn(options) ?? 9, 9)),
    "-proc:none",
    "-cp",
    classPath.join(delimiter),
  ];
  const roots = { roots: [descriptorRoot], including: ["module-info.java"], excluding: [] };
  return [{ ...main, ...roots, name: "descriptor", arguments: line, compiler: "javac", isVersioned: true }];
}

/**
 * The entries for one file on a class path of the build. The build tool compiles nothing in the mirror, so its output
 * folders and jars are replaced by our source sets.
 */
function entriesFor(
  mirror: Mirror,
  { report, filled }: Reported,
  steps: Step[],
  user: Step,
  file: string,
): PathEntry[] {
  const maker = report.projects.find(({ buildDir }) => isInside(buildDir, file));
  const isBuiltBefore = (step: Step): boolean =>
    step !== user &&
    (step.project !== user.project || step.set.output !== user.set.output || steps.indexOf(step) < steps.indexOf(user));
  const makers = steps.filter(({ set }) => set.output === file || set.products?.includes(file));
  if (!maker && makers.length === 0) return [{ file, coordinates: user.project.coordinates[file] }];
  // A jar that no compile step lists as its product, such as a shaded one, stands for its project's main set.
  const found =
    makers.length === 0 && file.endsWith(".jar")
      ? steps.filter(({ project, set }) => project === maker && (set.other?.partner ?? set.name) === "main")
      : makers;
  const foreign = [...new Set([file, ...found.flatMap(({ set }) => set.foreignOutputs ?? [])])];
  return [
    // A later step into the same folder overwrites an earlier one's classes, but a class path sees no versioned ones.
    ...found
      .filter(isBuiltBefore)
      .filter(({ set }) => !set.isVersioned)
      .reverse()
      .map(({ id }) => ({ set: id })),
    ...foreign.filter((each) => filled.includes(mirror.pathOf(each) ?? "")).map((each) => ({ file: each })),
  ];
}

/** The build's own JDK, unless that cannot compile the level. */
function compilerFor(
  { executable, toolchain }: ReportedSet,
  options: string[],
  toolJdk: Jdk,
  jdks: Jdks,
): Pick<SourceSet, "level" | "jdk" | "insteadOf" | "options"> {
  // A build may leave out the extension that a program has on Windows.
  const program = executable && [executable, `${executable}.exe`].find((each) => existsSync(each));
  const own = (program && jdkOfProgram(program)) || toolJdk;
  const declared = levelIn(options);
  const lacksToolchain = toolchain !== undefined && !jdks.installed.some(({ major }) => major === toolchain);
  const missing = lacksToolchain ? { major: toolchain, isToolchain: true } : undefined;
  // Where another JDK stood in for the toolchain, Gradle took the level from that one.
  if (toolchain !== undefined && toolchain !== own.major && !options.includes("--release")) {
    const level = declared === undefined || declared === own.major ? toolchain : declared;
    return {
      level,
      jdk: own,
      insteadOf: missing,
      options: [...withoutLevel(options), ...(level < own.major ? ["--release", String(level)] : [])],
    };
  }
  const level = declared ?? own.major;
  const needed = Math.max(level, options.includes("--release") ? 9 : 0);
  const jdk =
    own.major < needed || (options.includes("--enable-preview") && own.major !== level)
      ? jdkForLevel(needed, jdks)
      : own;
  return {
    level,
    jdk,
    insteadOf: missing ?? (jdk.major === own.major ? undefined : { major: own.major, isToolchain: false }),
    options: jdk.major < level ? withoutLevel(options).filter((each) => each !== "--enable-preview") : options,
  };
}
