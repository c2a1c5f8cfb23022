import { posix } from "node:path";
import { uniqueBy } from "../../base/collections.js";
import type { Jdk } from "../../base/jdks.js";
import { buildJdk, jdkForLevel, runtimeName } from "../../base/levels.js";
import { buildsAmong, type Build } from "../../files/builds.js";
import type { JavaSettings } from "../../jdtls/initialize.js";
import { readModel, type BuildModel, type ModelInputs } from "../model.js";
import type { OwnModule } from "../module.js";
import { asJdtlsSeesThem, othersSeenByJava } from "../other-sets.js";
import { filesOn } from "../source-set.js";
import { eclipseFiles } from "./eclipse-files.js";
import { navigationModules } from "./navigation-modules.js";

/** How the files in the mirror are to be imported. */
export interface ImportPlan {
  builds: Build[];
  model: BuildModel;
  /** jdtls's projects for the model. Eclipse projects bring their own files. */
  modules: OwnModule[];
  /** By the id of each set of another language that Java code can use, the mirror's folder in which jdtls gets its classes. */
  seenOthers: Map<string, string>;
  /** Files of ours for the mirror, by path. */
  files: Record<string, string>;
  /** Absolute paths. */
  buildFiles: string[];
  settings: JavaSettings;
  usesLombok: boolean;
  /** When this changes, jdtls must import from scratch. */
  fingerprint: string;
}

/** Files that are read once, when jdtls starts or imports. */
const readOnce = /(^|\/)(lombok\.config|\.project|\.classpath|\.factorypath|\.settings\/[\w.]+)$/;

/** Files of ours whose changes jdtls follows. */
const followed = [".classpath", "org.eclipse.jdt.core.prefs"];

/**
 * We write jdtls's projects from the build model. Its own importers would read the builds a second time and differently:
 * on the JDK that runs jdtls, with one Maven and one Gradle for all.
 */
export async function planImport(
  inputs: ModelInputs,
  signal: AbortSignal,
  onPhase: (phase: string) => void,
): Promise<ImportPlan> {
  const { mirror, jdks, sync } = inputs;
  const builds = buildsAmong(mirror.files);
  const model = await readModel(inputs, builds, signal, onPhase);
  const named = model.sets.flatMap(({ roots, resources, classPath, other }) => [
    ...(other?.roots ?? []),
    ...roots.map(({ folder }) => folder),
    ...resources,
    ...mirror.pathsAmong(filesOn(classPath)),
  ]);
  if (await sync.include(named)) return planImport(inputs, signal, onPhase);
  const seenOthers = othersSeenByJava(mirror, model.sets);
  const modules = navigationModules(
    mirror,
    asJdtlsSeesThem(
      mirror,
      model.sets.filter(({ isPackaging }) => !isPackaging),
      seenOthers,
    ),
  );
  const known = [buildJdk(jdks), ...model.sets.map(({ jdk }) => jdk), ...jdks.installed];
  const jdkOf = ({ jdk, syntaxLevel }: OwnModule): Jdk =>
    known.find(({ home, major }) => home === jdk && major >= syntaxLevel) ?? jdkForLevel(syntaxLevel, jdks);
  const files = Object.fromEntries([
    ...modules.flatMap((module) => Object.entries(eclipseFiles(mirror, module, jdkOf(module)))),
    // jdtls builds nothing while a folder on a class path is missing.
    ...[...seenOthers.values()].map((folder) => [`${folder}/.keep`, "\n"] as const),
  ]);
  const eclipse = builds.filter(({ kind }) => kind === "eclipse").map(({ folder }) => folder);
  const buildFiles = [...eclipse, ...modules.map(({ location }) => location)].map((folder) =>
    mirror.absolute(`${folder}/.project`),
  );
  const settings = {
    "java.configuration.runtimes": uniqueBy(known, runtimeName)
      .map((jdk, index) => ({ name: runtimeName(jdk), path: jdk.home, default: index === 0 }))
      .sort((a, b) => Number(b.default) - Number(a.default) || a.name.localeCompare(b.name)),
  };
  const usesLombok = [...mirror.files.values()].some((file) => file.usesLombok);
  const fingerprint = JSON.stringify([
    [buildFiles.toSorted(), settings, usesLombok, sync.outside],
    Object.entries(files).filter(([path]) => !followed.includes(posix.basename(path))),
    [...mirror.files].flatMap(([path, { hash }]) => (readOnce.test(path) ? `${path} ${hash}` : [])).sort(),
  ]);
  return { builds, model, modules, seenOthers, files, buildFiles, settings, usesLombok, fingerprint };
}
