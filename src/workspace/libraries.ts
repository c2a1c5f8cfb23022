import { discardFaulty, runtimeJars, sharedIndexesOf, type LibraryIndex } from "../jdtls/shared-index.js";
import type { Module } from "./project/module.js";
import type { Project } from "./project/project.js";
import type { Site } from "./site.js";

function indexesFor({ config, jdks }: Site, modules: Module[]): LibraryIndex[] {
  return sharedIndexesOf(config, [
    ...jdks.installed.flatMap(runtimeJars),
    ...modules.flatMap((each) => each.libraries),
  ]);
}

/** Before a start: removes the faulty indexes of the libraries that are known so far. */
export function checkIndexes(site: Site, modules: Module[]): void {
  discardFaulty(indexesFor(site, modules));
}

/** After an import: has any change to a library or its shared index lead to a new import. */
export function watchLibraries(site: Site, project: Project): void {
  const indexes = indexesFor(site, project.modules);
  site.sync.external.watch([...project.externalFiles, ...indexes.flatMap(({ library, index }) => [library, index])]);
  // jdtls may have read these already, so their removal must count as a change.
  discardFaulty(indexes);
}
