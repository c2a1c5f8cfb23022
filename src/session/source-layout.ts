import { join, posix } from "node:path";
import { textIn } from "../base/files.js";
import type { Project } from "../build/project/project.js";
import { buildsAmong, type Build } from "../files/builds.js";
import { isJar, isJava } from "../files/exclusions.js";
import type { MirrorFile } from "../files/mirror.js";
import { reactorOf } from "../files/pom.js";
import { isUnder } from "../files/source-roots.js";

/** What is known of the sources without asking a build tool. */
export interface SourceLayout {
  /** Every file that may be compiled, sorted. */
  sources: string[];
  /** Whether the file is certain to be compiled, and reading it as UTF-8 gives the right text. */
  isSure(path: string, text: string): boolean;
  /** Whether there may be generated sources that the tree lacks. */
  mayGenerate: boolean;
}

const usualRoot = /^(?:(.*?)\/)?src\/(?:main|test)\/java\//;
const resource = /(^|\/)src\/[^/]+\/resources\//;

function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

/**
 * Without a project, a file is certain to be compiled only if it lies outside every build, or in a usual source root of
 * a module that its build lists.
 */
export function layoutOf(
  root: string,
  files: ReadonlyMap<string, MirrorFile>,
  project: Project | undefined,
): SourceLayout {
  const builds = buildsAmong(files);
  const buildOf = (path: string): Build | undefined => builds.find(({ folder }) => isUnder(folder, path));
  const paths = [...files.keys()];
  const sources = paths.filter((path) => isJava(path) && !(resource.test(path) && buildOf(path))).sort();
  const mayGenerate = builds.length > 0 || paths.some(isJar);
  const isWritten = (path: string): boolean => files.get(path)?.generated === false;
  if (project) {
    const isSure = (path: string, text: string): boolean =>
      isWritten(path) &&
      project.sourceRootOf(path) !== undefined &&
      (isAscii(text) || /^utf-?8$/i.test(project.encodingOf(path)));
    return { sources, isSure, mayGenerate };
  }
  const modules = new Set(
    builds.flatMap(({ kind, file }) => (kind === "maven" ? reactorOf(root, file).map(({ folder }) => folder) : [])),
  );
  const isSure = (path: string, text: string): boolean => {
    const build = buildOf(path);
    if (!build || !isWritten(path)) return isWritten(path);
    const [isUsual, module = "."] = usualRoot.exec(path) ?? [];
    const script = textIn(join(root, build.folder), posix.basename(build.file));
    const isListed =
      build.kind === "gradle"
        ? module === build.folder || script.includes(posix.basename(module))
        : modules.has(module);
    return Boolean(isUsual) && isListed && (isAscii(text) || /encoding\W{1,4}UTF-8(?!["']\s*\?)/i.test(script));
  };
  return { sources, isSure, mayGenerate };
}
