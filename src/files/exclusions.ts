/**
 * Says what the scanner (tree.ts) takes from the user's tree, for the mirror and for a run's copy. Neither gets git's own
 * files, a nested worktree, `node_modules` or the classes of the user's own builds. A run's copy gets all the rest. The
 * mirror gets only what a compiler or a build tool may read, for which git's ignore rules count too (ignored.ts).
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { limits } from "../base/limits.js";

/** Where a folder lies, which decides what is taken from it. */
export type Zone =
  | "plain"
  /** At or below a build file. */
  | "maven"
  | "gradle"
  /** A build's output folder, from which only generated sources are taken. */
  | "output"
  | "generated"
  /** A folder that would be left out, from which only what a build tool looks at is taken. */
  | "sparse"
  /** Any folder, in a scan for a run's copy. */
  | "whole";

export const gradleBuildFiles = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

/** Beside a Maven or Gradle build, these are an IDE's leftovers, which would override the build. */
const eclipseFiles = new Set([".project", ".classpath", ".factorypath", ".settings"]);

/** jdtls runs annotation processors itself and writes to these, so the user's output would clash, or be stale. */
const processorOutputs =
  /(^|\/)(generated-(test-)?sources\/(test-)?annotations|generated\/sources\/annotationProcessor|\.apt_generated\w*)(\/|$)/;

export function isProcessorOutput(path: string): boolean {
  return processorOutputs.test(path);
}

/** Whether the path lies among the files that git, Gradle and Kotlin keep for themselves. */
export function isToolState(path: string): boolean {
  return /(^|\/)\.(git|gradle|kotlin)(\/|$)/.test(path);
}

export function isInSourceFolder(path: string): boolean {
  return /(^|\/)src\//.test(path);
}

/** A worktree's `.git` is a file that points into `worktrees`. A submodule's points into `modules`, and is kept. */
export function isWorktree(folder: string): boolean {
  try {
    return /^gitdir:.*[\\/]worktrees[\\/][^\\/\n]+\s*$/.test(readFileSync(join(folder, ".git"), "utf8"));
  } catch {
    return false;
  }
}

const neverCompiled =
  /\.(class|png|jpe?g|gif|ico|webp|bmp|tiff?|psd|pdf|mp[34]|mov|wav|ogg|ttf|otf|woff2?|eot|zip|gz|tgz|bz2|xz|7z|war|ear|so|dll|dylib|exe|o|pyc|hprof|log|swp)$|~$/i;

/** The zone of a folder's own entries, given the zone that it lies in. */
export function zoneWithin(zone: Zone, names: ReadonlySet<string>): Zone {
  if (zone !== "plain" && zone !== "maven" && zone !== "gradle") return zone;
  if (gradleBuildFiles.some((name) => names.has(name))) return "gradle";
  return names.has("pom.xml") ? "maven" : zone;
}

/**
 * The zone of a subfolder, or undefined to leave it out. `target`, `build` and the like are also package names, so the
 * entries beside the folder decide.
 */
export function zoneOfSubfolder(zone: Zone, path: string, siblings: ReadonlySet<string>): Zone | undefined {
  const name = path.slice(path.lastIndexOf("/") + 1);
  if (zone === "sparse") return undefined;
  if (zone === "output") return /generated|(^|[-_])gen([-_]|src|$)/i.test(name) ? "generated" : undefined;
  if (zone === "generated" && processorOutputs.test(path)) return undefined;
  if (isToolState(name) || (name === "node_modules" && siblings.has("package.json"))) return undefined;
  if (name === "target" && siblings.has("pom.xml")) return zone === "whole" ? undefined : "output";
  if (zone === "whole") return zone;
  if (name.startsWith(".") && name !== ".mvn" && !(eclipseFiles.has(name) && zone === "plain")) return undefined;
  const inGradleProject = gradleBuildFiles.some((file) => siblings.has(file)) || siblings.has("src");
  if (name === "build" && zone === "gradle" && inGradleProject) return "output";
  return zone;
}

export function isFileTaken(zone: Zone, name: string): boolean {
  if (zone === "whole") return name !== ".git";
  if (zone === "output" || zone === "sparse" || name === ".git" || (eclipseFiles.has(name) && zone !== "plain"))
    return false;
  // Emacs's lock files and macOS's resource forks end in .java too.
  if (name.startsWith(".#") || name.startsWith("._")) return false;
  return zone === "generated" ? isJava(name) : !neverCompiled.test(name);
}

/** The folder that one generator fills, such as `target/generated-sources/antlr4`, for a generated file. */
export function generatorFolderOf(path: string): string {
  const folder = /^(?:.*?\/)??(?:target|build)\/[^/]*gen[^/]*(?:\/sources?(?=\/))?(?:\/[^/]+(?=\/))?/i.exec(path)?.[0];
  return folder ?? path;
}

export function isJava(path: string): boolean {
  return path.endsWith(".java");
}

export function isJar(path: string): boolean {
  return path.endsWith(".jar");
}

export function sizeLimitOf(path: string, isWanted = false): number {
  return isJava(path) ? limits.javaFileBytes : isJar(path) || isWanted ? limits.jarBytes : limits.otherFileBytes;
}
