import { posix } from "node:path";
import type { Diagnostic } from "vscode-languageserver-protocol";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { newestLevel, type Jdks } from "../../base/jdks.js";
import type { Warning } from "../../base/warnings.js";
import { clip, count, some } from "../../base/words.js";
import { isJava } from "../../files/exclusions.js";
import { languageOf } from "../../files/languages.js";
import type { Mirror } from "../../files/mirror.js";
import type { BuildModel } from "../model.js";
import { innermost, type ImportFault, type Module } from "../module.js";
import { isSourceOf } from "../other-sets.js";
import type { SourceSet } from "../source-set.js";

/**
 * The errors that jdtls reports on projects as a whole. They make the compile result incomplete only for
 * `eclipseModules`, which jdtls checks in place of javac.
 */
export function reportedFaults(
  mirror: Mirror,
  held: Map<string, Diagnostic[]>,
  eclipseModules: Module[],
): ImportFault[] {
  return [...held].flatMap(([absolute, diagnostics]) => {
    const path = isJava(absolute) ? undefined : mirror.pathOf(absolute);
    if (path === undefined) return [];
    const folder = /^[./]*$/.test(path) ? "." : path;
    return diagnostics
      .filter(({ severity }) => severity === 1)
      .map(({ message }) => {
        const [text] = mirror.translate(typeof message === "string" ? message : message.value).split("\n", 1);
        const where = folder === "." ? "The project" : folder;
        return { message: `${where}: ${clip(text!, 400)}`, affectsOnlyJdtls: !innermost(eclipseModules, folder) };
      });
  });
}

/** Sources in other languages that no known step of the build compiles. Build logic does not count. */
export function foreignSources(files: ReadonlyMap<string, unknown>, modules: Module[], sets: SourceSet[]): string[] {
  const roots = modules.flatMap(({ sources }) => sources);
  return [...files.keys()].filter(
    (path) =>
      languageOf(path) !== undefined &&
      !/\.kts$|(^|\/)(buildSrc|build-logic|resources|src\/it|src\/\w+\/scripts?)\//.test(path) &&
      (/(^|\/)src\//.test(path) || innermost(roots, path) !== undefined) &&
      !sets.some(({ other }) => other && isSourceOf(other, path)),
  );
}

/** `isIgnored` tells whether the build is known not to compile a file. Such a file cannot make the build fail. */
export function languageFaults(foreign: string[], isIgnored: (path: string) => boolean): ImportFault[] {
  return [...groupBy(foreign, (path) => `${languageOf(path)} ${isIgnored(path)}`).values()].map((paths) => {
    const names = some(paths.map((path) => posix.basename(path)).sort(), 2);
    const files = `${count(paths.length, `${languageOf(paths[0]!)} file`)} (${names})`;
    const affectsOnlyJdtls = isIgnored(paths[0]!);
    const message = affectsOnlyJdtls
      ? `The build does not compile ${files}. Uses there are found only by name.`
      : `No known step of a build compiles ${files}. Uses there are found only by name, and errors are not found.`;
    return { code: "other_languages", message, affectsOnlyJdtls };
  });
}

/** Whether the file lies in a project of Maven or Gradle all of whose compilers are known. */
export function hasKnownCompilers(mirror: Mirror, { runtime }: BuildModel, path: string): boolean {
  const projects = runtime.builds
    .flatMap(({ report }) => report?.projects ?? [])
    .flatMap((project) => mirror.pathsAmong([project.folder]).map((folder) => ({ ...project, folder })));
  const project = innermost(projects, path);
  return project !== undefined && !project.hasUnknownCompiler && !project.unread;
}

/** One fault for each Java version that a module needs and that is not installed, or that jdtls does not know. */
export function jdkFaults(modules: Pick<Module, "name" | "level">[], jdks: Jdks): ImportFault[] {
  const installed = Math.max(...jdks.installed.map(({ major }) => major));
  const wanting = modules.filter(({ level }) => level > Math.min(installed, newestLevel));
  return [...groupBy(wanting, ({ level }) => level)].map(([level, group]) => {
    const need = `Java ${level} is needed by ${some([...new Set(group.map(({ name }) => name))])}, but`;
    if (level <= installed) {
      return {
        message: `${need} jdtls knows none past ${newestLevel}. Searches may miss newer syntax.`,
        affectsOnlyJdtls: true,
      };
    }
    const remedy = "it is not installed. Install it, or set JAVA_EXECUTABLE";
    return {
      code: "missing_jdk",
      message: `${need} ${remedy}. Java ${installed} stands in, so newer syntax and API show as errors.`,
    };
  });
}

/** Where we compile with a JDK that the build would not get, a clean result says nothing about the user's own build. */
export function borrowedJdkFaults(sets: SourceSet[]): ImportFault[] {
  // A level that no JDK reaches has a fault of its own, and other compilers than javac bring their own levels.
  const borrowing = sets.filter(
    ({ insteadOf, jdk, level, compiler, isPackaging }) =>
      insteadOf && level <= jdk.major && compiler === "javac" && !isPackaging,
  );
  return [...groupBy(borrowing, ({ insteadOf, jdk }) => JSON.stringify([insteadOf, jdk.major])).values()].map(
    (group) => {
      const { insteadOf, jdk } = group[0]!;
      const { major, isToolchain } = insteadOf!;
      const names = some([...new Set(group.map(({ module }) => module))]);
      const message = isToolchain
        ? `The toolchain of ${names} is Java ${major}, which is not installed, so your own build fails unless Gradle downloads it. Java ${jdk.major} stands in here.`
        : `Your own build fails here: it would compile ${names} with Java ${major}, which does not support the release that is asked for. Java ${jdk.major} stands in. Set JAVA_HOME to it, or declare a toolchain.`;
      return { code: "borrowed_jdk", message };
    },
  );
}

/** The faults as a few lines for the head of every answer. */
export function warningsOf(faults: ImportFault[]): Warning[] {
  const all = uniqueBy(
    faults.filter(({ isQuiet }) => !isQuiet),
    ({ message }) => message,
  ).map(({ code = "import_incomplete", message }): Warning => ({ code, message }));
  const missing = all.filter(({ code }) => code === "missing_dependency");
  const lines = [
    ...(missing.length > 0 ? [missingDependencies(missing.map(({ message }) => message))] : []),
    ...all.filter((warning) => !missing.includes(warning)),
  ];
  if (lines.length <= 4) return lines;
  const message = `${lines.length - 3} more import problems; java_status lists them.`;
  return [...lines.slice(0, 3), { code: "import_incomplete", message }];
}

function missingDependencies(messages: string[]): Warning {
  const names = messages.map((message) => /^Missing dependency (.*?): /.exec(message)![1]!);
  const isOne = messages.length === 1;
  const head = isOne ? messages[0]!.replace(/\.$/, "") : `${names.length} missing dependencies: ${some(names, 4)}`;
  const message = `${head}. Code that uses ${isOne ? "it" : "them"} shows errors and may be missed by searches.`;
  return { code: "missing_dependency", message };
}
