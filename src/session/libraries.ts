import type { Module } from "../build/module.js";
import type { Project } from "../build/project/project.js";
import { discardFaulty, runtimeJars, sharedIndexesOf, type LibraryIndex } from "../jdtls/shared-index.js";
import type { RootState } from "./state/root-state.js";

function indexesFor({ config, jdks }: Pick<RootState, "config" | "jdks">, modules: Module[]): LibraryIndex[] {
  return sharedIndexesOf(config, [
    ...jdks.installed.flatMap(runtimeJars),
    ...modules.flatMap((each) => each.libraries),
  ]);
}

/** Before a start: removes the faulty indexes of the libraries that are known so far. */
export function checkIndexes(rootState: Pick<RootState, "config" | "jdks">, modules: Module[]): void {
  discardFaulty(indexesFor(rootState, modules));
}

/** Makes any later change to a library or its shared index cause a new import. Call it once jdtls has indexed. */
export function watchLibraries(
  rootState: Pick<RootState, "config" | "jdks" | "sync">,
  project: Project,
  keepsKnown = false,
): void {
  const indexes = indexesFor(rootState, project.modules);
  const paths = [...project.externalFiles, ...indexes.flatMap(({ library, index }) => [library, index])];
  rootState.sync.external.watch(paths, keepsKnown);
  // jdtls may have read these already, so their removal must count as a change.
  discardFaulty(indexes);
}
