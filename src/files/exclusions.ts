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
  | "sparse";

export const gradleBuildFiles = ["settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts"];

/** Beside a Maven or Gradle build, these are an IDE's leftovers, which would override the build. */
const eclipseFiles = new Set([".project", ".classpath", ".factorypath", ".settings"]);

/** jdtls runs annotation processors itself and writes to these, so the user's output would clash, or be stale. */
const processorOutputs =
  /(^|\/)(generated-(test-)?sources\/(test-)?annotations|generated\/sources\/annotationProcessor|\.apt_generated\w*)(\/|$)/;

export function isProcessorOutput(path: string): boolean {
  return processorOutputs.test(path);
}

const neverCompiled =
  /\.(class|png|jpe?g|gif|ico|webp|bmp|tiff?|psd|pdf|mp[34]|mov|wav|ogg|ttf|otf|woff2?|eot|zip|gz|tgz|bz2|xz|7z|war|ear|so|dll|dylib|exe|o|pyc|hprof|log|swp)$|~$/i;

/** The zone of a folder's own entries, given the zone that it lies in. */
export function zoneWithin(zone: Zone, names: ReadonlySet<string>): Zone {
  if (zone === "output" || zone === "generated" || zone === "sparse") return zone;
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
  if (name.startsWith(".") && name !== ".mvn" && !(eclipseFiles.has(name) && zone === "plain")) return undefined;
  if (name === "node_modules" && siblings.has("package.json")) return undefined;
  if (name === "target" && siblings.has("pom.xml")) return "output";
  const inGradleProject = gradleBuildFiles.some((file) => siblings.has(file)) || siblings.has("src");
  if (name === "build" && zone === "gradle" && inGradleProject) return "output";
  return zone;
}

export function isMirroredFile(zone: Zone, name: string): boolean {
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
