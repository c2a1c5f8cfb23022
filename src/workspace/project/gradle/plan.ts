import { basename } from "node:path";
import type { Site } from "../../site.js";
import type { Fault, OwnModule } from "../module.js";
import { bareModule, rootsAmong } from "../plain.js";
import { isUnder } from "../source-roots.js";
import { gradleModules } from "./modules.js";

interface GradlePlan {
  modules: OwnModule[];
  faults: Fault[];
  notes: string[];
}

/**
 * Gradle is asked for its model, from which we write Eclipse projects. jdtls's own importer would leave daemons behind,
 * give all builds one Gradle and one JDK, and run Gradle again at every start.
 */
export async function planGradle(
  { mirror, jdks, gradle, log }: Site,
  folders: string[],
  taken: string[],
  signal: AbortSignal,
  onPhase: (phase: string) => void,
): Promise<GradlePlan> {
  const planned: GradlePlan = { modules: [], faults: [], notes: [] };
  const names = new Set(taken.map((name) => name.toLowerCase()));
  const nameFor = (wanted: string): string => {
    let name = wanted;
    for (let number = 2; names.has(name.toLowerCase()); number++) name = `${wanted}-${number}`;
    names.add(name.toLowerCase());
    return name;
  };
  const isPlanned = (folder: string): boolean => planned.modules.some((module) => module.folder === folder);
  const readings = [];
  for (const folder of folders) {
    const announce = (): void => {
      log.info({ folder }, "running Gradle");
      onPhase(`importing: running Gradle in ${folder === "." ? "the root" : folder}`);
    };
    readings.push({ folder, ...(await gradle.read(folder, signal, announce)) });
  }
  // A build that another includes is imported as a part of that one, so the largest go first.
  readings.sort((a, b) => (b.model?.projects.length ?? 0) - (a.model?.projects.length ?? 0));
  for (const { folder, model, failure } of readings) {
    const name = folder === "." ? "The Gradle build" : `The Gradle build in ${folder}`;
    if (failure) {
      const meanwhile = model ? "its last good import is used" : "its dependencies are unknown";
      const message = `${name} failed, so ${meanwhile}: ${mirror.translate(failure)}`;
      planned.faults.push({ message, cause: { title: "the Gradle build failed", folder } });
    }
    if (model) {
      const known = planned.modules.map((module) => [module.folder, module.name] as const);
      const { modules, faults } = gradleModules(
        mirror,
        jdks,
        folder,
        model,
        (wanted, at) => new Map(known).get(at) ?? nameFor(wanted),
      );
      planned.modules.push(...modules.filter((module) => !isPlanned(module.folder)));
      planned.faults.push(...faults);
      planned.notes.push(`${name} was read by ${model.note}.`);
    } else if (!isPlanned(folder)) {
      const roots = rootsAmong(mirror, (path) => isUnder(folder, path));
      const module = bareModule(
        mirror,
        jdks.project ?? jdks.server,
        nameFor(basename(mirror.absolute(folder))),
        folder,
        roots,
      );
      planned.modules.push(module);
    }
  }
  return planned;
}
