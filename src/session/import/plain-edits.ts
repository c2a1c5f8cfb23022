/** Which changes to the files are known to leave the import, and all generated sources, as they are. */
import { posix } from "node:path";
import type { BuildModelCache } from "../../build/model-cache.js";
import type { Project } from "../../build/project/project.js";
import { isJava } from "../../files/exclusions.js";
import type { MirrorFile, MirrorFiles } from "../../files/mirror.js";

type Files = ReadonlyMap<string, MirrorFile>;

/** A compiled source that declares no Java module, and that no build tool has read. */
export function isOrdinarySource(path: string, project: Project, buildModels: BuildModelCache): boolean {
  const isSource = isJava(path) && project.sourceRootOf(path) !== undefined;
  return isSource && posix.basename(path) !== "module-info.java" && !buildModels.haveRead(path);
}

/**
 * True if no processor generates sources, no build tool would see a difference, and only ordinary sources change, each of
 * which lies in its package's folder.
 */
export function keepsImport(
  after: MirrorFiles & { before: Files; changed: string[] },
  project: Project,
  buildModels: BuildModelCache,
): boolean {
  const isInPlace = (path: string, file: MirrorFile | undefined): boolean =>
    !file || posix.join(project.sourceRootOf(path)!, ...(file.packageName ?? "").split(".")) === posix.dirname(path);
  const isPlain = (path: string): boolean =>
    isOrdinarySource(path, project, buildModels) &&
    [after.before, after.files].every((files) => isInPlace(path, files.get(path)));
  return (
    !project.generatesSources &&
    !project.plan.modules.some(({ hasOwnProcessor }) => hasOwnProcessor) &&
    after.changed.every(isPlain) &&
    traitsOf(after.before) === traitsOf(after.files) &&
    buildModels.wouldHold(after)
  );
}

/** What else the import depends on: how many sources share their qualified name with another, and whether any uses Lombok. */
function traitsOf(files: Files): string {
  const sources = [...files].filter(([path]) => isJava(path));
  const names = new Set(sources.map(([path, file]) => `${file.packageName} ${posix.basename(path)}`));
  return `${sources.length - names.size} ${sources.some(([, file]) => file.usesLombok)}`;
}
