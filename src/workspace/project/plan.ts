import { existsSync } from "node:fs";
import { posix } from "node:path";
import type { JavaSettings } from "../../jdtls/initialize.js";
import type { Jdk } from "../../jdtls/jdks.js";
import { runtimeName, runtimesOf } from "../../jdtls/levels.js";
import type { Site } from "../site.js";
import { buildsAmong, nameOf, type Build } from "./builds.js";
import { eclipseFiles } from "./eclipse-files.js";
import { planGradle } from "./gradle/plan.js";
import { reactorOf, type Pom } from "./maven/pom.js";
import { globalSettings, isOffline, lifecycleMapping, userSettings } from "./maven/settings.js";
import type { Fault, OwnModule } from "./module.js";
import { plainModules } from "./plain.js";

/** How the files in the mirror are to be imported. */
export interface ImportPlan {
  builds: Build[];
  /** Of the Maven builds, with their modules. */
  poms: Pom[];
  /** The modules of plain folders and of Gradle builds. */
  modules: OwnModule[];
  /** Files of ours for the mirror, by path. */
  files: Record<string, string>;
  /** Absolute paths. */
  buildFiles: string[];
  settings: JavaSettings;
  jvmArgs: string[];
  usesLombok: boolean;
  faults: Fault[];
  /** Choices that the status tells of. */
  notes: string[];
  /** When it changes, jdtls must import from nothing. */
  fingerprint: string;
}

/** Files that are read once, when jdtls starts or imports. */
const readOnce = /(^|\/)(lombok\.config|\.mvn\/[\w.]+|\.project|\.classpath|\.factorypath|\.settings\/[\w.]+)$/;

/** Runs Gradle for a build whose files have changed. All else is quick. */
export async function planImport(
  site: Site,
  signal: AbortSignal,
  onPhase: (phase: string) => void,
): Promise<ImportPlan> {
  const { mirror, jdks, sync } = site;
  const builds = buildsAmong(mirror.files);
  const ofKind = (kind: Build["kind"]): Build[] => builds.filter((build) => build.kind === kind);
  const topPoms = [...ofKind("maven").map(({ file }) => file), ...sync.outside.poms];
  const reactor = new Map<string, Pom>();
  for (const file of topPoms) reactorOf(mirror.root, file, reactor);
  const poms = [...reactor.values()];
  const plain = plainModules(mirror, jdks.project ?? jdks.server, builds);
  const taken = [...plain.map(({ name }) => name), ...poms.flatMap(({ artifactId }) => artifactId ?? [])];
  const gradleFolders = new Set(ofKind("gradle").map(({ folder }) => sync.outside.gradleBuild ?? folder));
  const gradle = await planGradle(site, [...gradleFolders], taken, signal, onPhase);
  const modules = [...plain, ...gradle.modules];
  const mapping = posix.join(...mirror.above.map(() => ".."), ".lifecycle-mapping.xml");
  const files = { ...filesOf(site, modules), ...(poms.length > 0 && { [mapping]: lifecycleMapping() }) };
  const projects = [...ofKind("eclipse").map(({ folder }) => folder), ...modules.map(({ location }) => location)];
  const buildFiles = [...topPoms, ...projects.map((folder) => `${folder}/.project`)].map((path) =>
    mirror.absolute(path),
  );
  const settings = {
    "java.configuration.runtimes": runtimesOf(jdks).map((jdk, index) => ({
      name: runtimeName(jdk),
      path: jdk.home,
      default: index === 0,
    })),
    ...(poms.length > 0 && {
      "java.import.maven.offline.enabled": isOffline(
        poms.map(({ folder }) => mirror.absolute(`${folder}/.mvn/maven.config`)),
      ),
      "java.configuration.maven.userSettings": existsSync(userSettings) ? userSettings : undefined,
      "java.configuration.maven.globalSettings": globalSettings(),
      "java.configuration.maven.lifecycleMappings": mirror.absolute(mapping),
    }),
  };
  // Maven's start script sets this, and poms rely on it.
  const top = sync.outside.files.findLast((file) => /^[./]+pom\.xml$/.test(file)) ?? topPoms[0];
  const jvmArgs = top ? [`-Dmaven.multiModuleProjectDirectory=${mirror.absolute(posix.dirname(top))}`] : [];
  const usesLombok = [...mirror.files.values()].some((file) => file.usesLombok);
  const isReadOnce = (path: string): boolean => readOnce.test(path) || sync.outside.files.includes(path);
  const fingerprint = JSON.stringify([
    [buildFiles, settings, jvmArgs, usesLombok, sync.outside],
    poms.map(({ file, artifactId, packaging, malformed }) => [file, artifactId, packaging, malformed !== undefined]),
    Object.entries(files).filter(([path]) => nameOf(path) !== ".classpath"),
    [...mirror.files].flatMap(([path, { hash }]) => (isReadOnce(path) ? `${path} ${hash}` : [])).sort(),
  ]);
  return { ...gradle, builds, poms, modules, files, buildFiles, settings, jvmArgs, usesLombok, fingerprint };
}

export function filesOf({ mirror, jdks }: Site, modules: OwnModule[]): Record<string, string> {
  const jdkOf = ({ jdk }: OwnModule): Jdk => jdks.installed.find(({ home }) => home === jdk)!;
  return Object.fromEntries(modules.flatMap((module) => Object.entries(eclipseFiles(mirror, module, jdkOf(module)))));
}
