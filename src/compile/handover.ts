import { hashOf } from "../base/hash.js";
import type { Project } from "../build/project/project.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder } from "../files/source-roots.js";
import type { CompileResult } from "./pass.js";

export const lagging =
  "An annotation processor of this build is still running, so what it generates may be old or missing. Ask again.";

/**
 * jdtls runs processors only from jars. When a processor is a module of the build, jdtls is given the sources that it
 * generated under javac. It is also given the classes of other languages that Java code can use. Returns the files to write to the mirror or, where null, to remove.
 */
export function handover(project: Project, mirror: Mirror, { generated }: CompileResult): Map<string, Buffer | null> {
  const folders = project.plan.modules
    .filter(({ processors }) => processors.length === 0)
    .flatMap(({ processorOutput }) => Object.values(processorOutput).filter(Boolean))
    .concat([...project.plan.seenOthers.values()]);
  const gone = folders
    .flatMap((folder) => mirror.pathsBelow(folder))
    .filter((path) => /\.(java|class)$/.test(path) && !generated.has(path));
  const fresh = [...generated].filter(
    ([path, content]) =>
      folders.some((folder) => isUnder(folder, path)) && mirror.files.get(path)?.hash !== hashOf(content),
  );
  const isOurs = (path: string): boolean => mirror.files.get(path)?.generated !== false;
  return new Map([...gone.map((path) => [path, null] as const), ...fresh].filter(([path]) => isOurs(path)));
}
