import { posix, relative, sep } from "node:path";
import { uniqueBy } from "../../base/collections.js";
import type { JavaSettings } from "../../jdtls/initialize.js";
import { newestLevel, type Jdks } from "../../jdtls/jdks.js";
import { gradleBuildFiles, isJar } from "../exclusions.js";
import type { Mirror } from "../mirror.js";
import { plainProjectFiles } from "./plain.js";
import { isUnder, sourceRootsOf } from "./source-roots.js";

export interface Build {
  kind: "maven" | "gradle" | "eclipse";
  folder: string;
  file: string;
}

/** How the files in the mirror are to be imported. */
export interface ImportPlan {
  builds: Build[];
  /** Source roots outside every build. */
  plainRoots: string[];
  /** Files of ours for the mirror's base folder. */
  baseFiles: Record<string, string>;
  /** Absolute paths. */
  buildFiles: string[];
  settings: JavaSettings;
  jvmArgs: string[];
  /** When it changes, jdtls must import from nothing. */
  fingerprint: string;
}

const buildFileKinds = new Map<string, Build["kind"]>([
  ["pom.xml", "maven"],
  ...gradleBuildFiles.map((name) => [name, "gradle"] as const),
  [".classpath", "eclipse"],
]);

/** The outermost builds. Their tools find their own modules. */
function buildsAmong(paths: string[]): Build[] {
  const order = [...buildFileKinds.keys()];
  const all = paths
    .filter((path) => buildFileKinds.has(posix.basename(path)))
    .sort((a, b) => order.indexOf(posix.basename(a)) - order.indexOf(posix.basename(b)) || (a < b ? -1 : 1))
    .map((file) => ({ kind: buildFileKinds.get(posix.basename(file))!, folder: posix.dirname(file), file }));
  const builds = uniqueBy(all, ({ folder }) => folder);
  return builds.filter((build) => !builds.some((outer) => outer !== build && isUnder(outer.folder, build.folder)));
}

export function planImport(mirror: Mirror, jdks: Jdks): ImportPlan {
  const paths = [...mirror.files.keys()];
  const builds = buildsAmong(paths);
  const isLoose = (path: string): boolean =>
    !builds.some(({ folder }) => folder === "." || path.startsWith(`${folder}/`));
  const loose = [...mirror.files].flatMap(([path, { packageName }]) =>
    packageName !== undefined && isLoose(path) ? [{ path, packageName }] : [],
  );
  const above = relative(mirror.base, mirror.root).split(sep);
  const plainRoots = sourceRootsOf(loose, above);
  const jdk = jdks.project ?? jdks.server;
  const isPlain = builds.length === 0 || plainRoots.length > 0;
  const baseFiles = isPlain
    ? plainProjectFiles(above.join("/"), {
        sourceRoots: plainRoots,
        jars: paths.filter((path) => isJar(path) && isLoose(path) && /(^|\/)libs?\//.test(path)).sort(),
        builds: builds.map(({ folder }) => folder),
        level: Math.min(jdk.major, newestLevel),
      })
    : {};
  const buildFiles = [
    ...builds.map(({ kind, folder, file }) => mirror.absolute(kind === "eclipse" ? `${folder}/.project` : file)),
    ...(isPlain ? [`${mirror.base}${sep}.project`] : []),
  ];
  const runtimes = uniqueBy([jdk, ...jdks.installed], ({ major }) => major).map(({ major, home }) => ({
    name: `JavaSE-${major <= 8 ? `1.${major}` : major}`,
    path: home,
    default: home === jdk.home,
  }));
  const settings = { "java.configuration.runtimes": runtimes };
  const buildInputs = paths
    .filter((path) => buildFileKinds.has(posix.basename(path)))
    .sort()
    .map((path) => [path, mirror.files.get(path)!.hash]);
  const fingerprint = JSON.stringify([buildFiles, settings, buildInputs]);
  return { builds, plainRoots, baseFiles, buildFiles, settings, jvmArgs: [], fingerprint };
}
