import { posix } from "node:path";
import { uniqueBy } from "../../../base/collections.js";
import { isInside } from "../../../base/folders.js";
import { clip } from "../../../base/words.js";
import type { Jdks } from "../../../jdtls/jdks.js";
import { jdkForLevel, levelOf } from "../../../jdtls/levels.js";
import type { Mirror } from "../../mirror.js";
import { outputNames, processorOutput } from "../eclipse-files.js";
import { generatedRootsOf } from "../generated.js";
import { isLombokJar } from "../lombok.js";
import { defaultEncoding, type Fault, type OwnModule, type SourceRoot } from "../module.js";
import type { GradleProject, GradleSourceSet } from "./init-script.js";
import type { GradleModel } from "./run.js";

const isTestSet = ({ name }: GradleSourceSet): boolean => /test|^(it|jmh|e2e)$/i.test(name);

/** A multi-release jar's sets declare the main set's classes again, which one project cannot hold. */
const isMultiRelease = ({ name }: GradleSourceSet): boolean => /^(main|test)?java_?\d+/i.test(name);

/** Turns a build's model into modules. `nameFor` gives each a name that no other module has. */
export function gradleModules(
  mirror: Mirror,
  jdks: Jdks,
  buildFolder: string,
  model: GradleModel,
  nameFor: (wanted: string, folder: string) => string,
): { modules: OwnModule[]; faults: Fault[] } {
  const relative = (absolute: string): string[] => {
    const path = mirror.pathOf(absolute);
    return path === undefined ? [] : [path || "."];
  };
  const projects = uniqueBy(model.projects, ({ folder }) => folder).filter(
    ({ sets, folder }) => sets.length > 0 && relative(folder).length > 0,
  );
  const names = new Map(projects.map((project) => [project, nameFor(project.name, relative(project.folder)[0]!)]));
  const makerOf = (file: string): GradleProject | undefined =>
    model.projects.find(({ buildDir }) => isInside(buildDir, file));
  const faults = model.projects.flatMap((project) => faultsOf(project, relative(project.folder)[0] ?? "."));

  const modules = projects.map((project): OwnModule => {
    const folder = relative(project.folder)[0]!;
    const sets = project.sets.filter((set) => !isMultiRelease(set));
    const main = sets.find(({ name }) => name === "main") ?? sets[0]!;
    const itemsOf = (files: string[]): string[] =>
      files.flatMap((file) => {
        const maker = makerOf(file);
        return !maker ? [file] : maker === project ? [] : (names.get(maker) ?? []);
      });
    const files = [...new Set(sets.flatMap(({ classpath }) => classpath))];
    const inMain = new Set(itemsOf(sets.filter((set) => !isTestSet(set)).flatMap(({ classpath }) => classpath)));
    const wanted = [...new Set(sets.flatMap(({ processors }) => processors))];
    const unbuilt = wanted.flatMap((file) => makerOf(file)?.path ?? []);
    if (unbuilt.length > 0) {
      const title = `the annotation processor ${unbuilt[0]} is not run`;
      const message = `${project.path} uses the annotation processor ${unbuilt[0]} of its own build, which is not run. What it generates is unknown.`;
      faults.push({ message, cause: { title, folder } });
    }
    const processors = wanted.every(isLombokJar) ? [] : wanted.filter((file) => !makerOf(file));
    const encoding = main.encoding ?? defaultEncoding;
    const declared = sets.flatMap((set) =>
      set.folders.flatMap(relative).map((root): SourceRoot => {
        const { including, excluding } = set;
        return { folder: root, test: isTestSet(set), encoding: set.encoding ?? defaultEncoding, including, excluding };
      }),
    );
    const written = Object.entries(processors.length > 0 ? processorOutput : {}).map(([scope, path]) => ({
      folder: posix.join(folder, path),
      test: scope === "test",
      encoding,
    }));
    const sources = uniqueBy([...declared, ...written], (source) => source.folder);
    return {
      name: names.get(project)!,
      folder,
      location: folder,
      kind: "gradle",
      buildFolder,
      gradlePath: project.path,
      dependsOn: [...new Set(itemsOf(files.filter(makerOf)))],
      sources: [...sources, ...generatedRootsOf(mirror, posix.join(folder, "build"), sources, encoding)],
      ...compilerOf(project, main, model, jdks),
      libraries: files.filter((file) => !makerOf(file)),
      processors,
      outputFolders: Object.values(outputNames).map((name) => mirror.absolute(posix.join(folder, name))),
      testOnly: itemsOf(files).filter((item) => !inMain.has(item)),
      seesTestsOf: itemsOf(files.filter((file) => makerOf(file) && /test[\w-]*(\.jar)?$/i.test(file))),
      modular: sources.some((root) => !root.test && mirror.files.has(posix.join(root.folder, "module-info.java"))),
    };
  });
  return { modules, faults };
}

function compilerOf(
  { toolchain }: GradleProject,
  { release, source, args }: GradleSourceSet,
  model: GradleModel,
  jdks: Jdks,
): Pick<OwnModule, "level" | "jdk" | "compilerArgs"> {
  // Where another JDK stood in for the toolchain, Gradle took the level from that one.
  const standIn = toolchain !== null && !jdks.installed.some(({ major }) => major === toolchain);
  const declared = source ? levelOf(source) : undefined;
  const level = release ?? (standIn && declared === jdkForLevel(toolchain, jdks).major ? toolchain : declared);
  const wanted = level ?? toolchain ?? model.jdk.major;
  const jdk = jdkForLevel(Math.max(wanted, release ?? toolchain ?? (jdks.project ?? model.jdk).major), jdks);
  const isExact = release !== null || (standIn && wanted === toolchain);
  return { level: wanted, jdk: jdk.home, compilerArgs: isExact ? [...args, "--release"] : args };
}

function faultsOf({ path, android, missing }: GradleProject, folder: string): Fault[] {
  return [
    ...(android ? [{ message: `${path} is an Android project, whose sources are not analysed.` }] : []),
    ...Object.entries(missing).map(([name, reason]) => ({
      message: `Missing dependency ${name}: ${clip(reason.split("\n", 1)[0]!, 200)}`,
      cause: { title: `missing dependency ${name}`, folder },
    })),
  ];
}
