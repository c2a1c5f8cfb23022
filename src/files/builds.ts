import { posix } from "node:path";
import { compareText, uniqueBy } from "../base/collections.js";
import { gradleBuildFiles, isJar, isJava } from "./exclusions.js";
import { isUnder } from "./source-roots.js";

export type BuildKind = "maven" | "gradle" | "eclipse";

export interface Build {
  kind: BuildKind;
  folder: string;
  file: string;
}

/** A build whose tool can be asked. */
export type ToolBuild = Build & { kind: "maven" | "gradle" };

/** Where a folder has several, the first wins. */
const kinds = new Map<string, BuildKind>([
  ["pom.xml", "maven"],
  ...gradleBuildFiles.map((name) => [name, "gradle"] as const),
  [".classpath", "eclipse"],
]);

export function isBuildFile(path: string): boolean {
  return kinds.has(posix.basename(path));
}

/** Whether a change to it can alter what Java code means. */
export function isCode(path: string): boolean {
  return isJava(path) || isJar(path) || isBuildFile(path);
}

/** The outermost builds in the root, which find their own modules, and every Eclipse project outside them. */
export function buildsAmong(files: ReadonlyMap<string, unknown>): Build[] {
  const order = [...kinds.keys()];
  const all = [...files.keys()]
    .filter((path) => isBuildFile(path) && !/^\.\.\/|(^|\/)(resources|test-?data|META-INF)\//i.test(path))
    .sort((a, b) => order.indexOf(posix.basename(a)) - order.indexOf(posix.basename(b)) || compareText(a, b))
    .map((file) => ({ kind: kinds.get(posix.basename(file))!, folder: posix.dirname(file), file }))
    .filter(({ kind, folder }) => kind !== "eclipse" || files.has(posix.join(folder, ".project")));
  const builds = uniqueBy(all, ({ folder }) => folder);
  const encloses = (outer: Build, inner: Build): boolean =>
    outer !== inner && outer.kind !== "eclipse" && isUnder(outer.folder, inner.folder);
  return builds.filter((build) => !builds.some((outer) => encloses(outer, build)));
}
