import type { Config } from "../base/config.js";
import type { Jdks } from "../base/jdks.js";
import type { Module } from "../build/module.js";
import type { Project } from "../build/project/project.js";
import type { Sync } from "../files/sync.js";
import { discardFaulty, runtimeJars, sharedIndexesOf, type LibraryIndex } from "../jdtls/shared-index.js";

interface Setting {
  config: Config;
  jdks: Jdks;
}

function indexesFor({ config, jdks }: Setting, modules: Module[]): LibraryIndex[] {
  return sharedIndexesOf(config, [
    ...jdks.installed.flatMap(runtimeJars),
    ...modules.flatMap((each) => each.libraries),
  ]);
}

/** Before a start: removes the faulty indexes of the libraries that are known so far. */
export function checkIndexes(setting: Setting, modules: Module[]): void {
  discardFaulty(indexesFor(setting, modules));
}

/** Makes any later change to a library or its shared index cause a new import. Call it once jdtls has indexed. */
export function watchLibraries(setting: Setting & { sync: Sync }, project: Project, keepsKnown = false): void {
  const indexes = indexesFor(setting, project.modules);
  const paths = [...project.externalFiles, ...indexes.flatMap(({ library, index }) => [library, index])];
  setting.sync.external.watch(paths, keepsKnown);
  // jdtls may have read these already, so their removal must count as a change.
  discardFaulty(indexes);
}
