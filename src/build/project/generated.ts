import { posix } from "node:path";
import { generatorFolderOf, isJava } from "../../files/exclusions.js";
import type { Mirror } from "../../files/mirror.js";
import { isUnder } from "../../files/source-roots.js";
import type { Module, SourceRoot } from "../module.js";
import { rootsAmong } from "../plain.js";

/**
 * The roots of the sources that the user's build wrote under `output`, for the generators that have no root in `known`.
 */
export function generatedRootsOf(mirror: Mirror, output: string, known: SourceRoot[], encoding: string): SourceRoot[] {
  const isUnclaimed = (path: string): boolean =>
    path.startsWith(`${output}/`) &&
    !known.some(
      ({ folder }) => isUnder(output, folder) && (isUnder(folder, path) || isUnder(generatorFolderOf(path), folder)),
    );
  return rootsAmong(mirror, isUnclaimed)
    .filter((folder) => folder.startsWith(`${output}/`) && !known.some((other) => isUnder(folder, other.folder)))
    .map((folder) => ({ folder, test: /test/i.test(folder.slice(output.length)), encoding }));
}

/** The Java files in the modules' generated roots, of which jdtls writes some by running processors. */
export function generatedFiles(mirror: Mirror, modules: Module[]): string[] {
  const roots = modules.flatMap(({ folder, kind, sources }) => {
    const outputs = {
      maven: ["target"],
      gradle: ["build"],
      eclipse: [".apt_generated", ".apt_generated_tests"],
      plain: [".apt_generated"],
    };
    return sources.filter((source) => outputs[kind].some((name) => isUnder(posix.join(folder, name), source.folder)));
  });
  return roots.flatMap(({ folder }) => mirror.pathsBelow(folder).filter(isJava));
}
