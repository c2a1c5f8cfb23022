import { existsSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import type { Build } from "./builds.js";
import { parentsOf, reactorOf, type Pom } from "./pom.js";
import { isUnder, pathFrom } from "./source-roots.js";

/** What the builds in the root need from outside it. Paths are relative to the root. */
export interface Outside {
  files: string[];
  /** Taken whole. */
  folders: string[];
  /** Maven modules beside the root that it depends on. */
  poms: string[];
  /** The folder of the Gradle build that the root is a part of. */
  gradleBuild?: string;
}

const mavenOptions = ["maven.config", "jvm.config", "extensions.xml", "wrapper/maven-wrapper.properties"];

/** Reads the user's tree. `above` names the folders down to the root, which is as high as the mirror reaches. */
export function outsideOf(root: string, builds: Build[], above: string[]): Outside {
  const ancestors = above.slice(1).map((_, index) => posix.join(...Array<string>(index + 1).fill("..")));
  const maven = builds.filter(({ kind }) => kind === "maven").flatMap(({ file }) => reactorOf(root, file));
  const siblings = siblingsOf(root, maven, above);
  const modules = [...maven, ...siblings];
  const parents = modules.flatMap((pom) => parentsOf(root, pom));
  const gradleBuild = enclosingGradleBuild(root, builds, ancestors, above);
  const gradle = builds.filter(({ kind }) => kind === "gradle").map(({ folder }) => gradleBuild ?? folder);
  const beyond = (paths: string[]): string[] =>
    [...new Set(paths.map((path) => pathFrom(".", path, above)))].filter((path) => /^\.\.(\/|$)/.test(path)).sort();
  const reachable = (path: string): boolean => isUnder(ancestors.at(-1) ?? ".", path);
  const all = beyond([...modules.map(({ folder }) => folder), ...withIncludedBuilds(root, gradle)].filter(reachable));
  const folders = all.filter((folder) => !all.some((outer) => outer !== folder && isUnder(outer, folder)));
  const options = parents.flatMap(({ folder }) => mavenOptions.map((name) => posix.join(folder, ".mvn", name)));
  const shared = [...options, ...ancestors.map((folder) => `${folder}/lombok.config`)];
  const files = beyond([...parents.map(({ file }) => file), ...shared].filter(reachable)).filter(
    (file) => existsSync(join(root, file)) && !folders.some((folder) => isUnder(folder, file)),
  );
  return { files, folders, poms: beyond(siblings.map(({ file }) => file).filter(reachable)), gradleBuild };
}

/** When the root is one module of a larger Maven build: the other modules that it needs. */
function siblingsOf(root: string, own: Pom[], above: string[]): Pom[] {
  const outerParents = own.flatMap((pom) => parentsOf(root, pom)).filter(({ file }) => !isUnder(".", file));
  const tops = new Set(outerParents.map(({ file }) => file));
  if (tops.size > 0) tops.add("../pom.xml");
  const others = [...tops]
    .flatMap((file) => reactorOf(root, file))
    .filter(({ folder }) => !isUnder(".", pathFrom(".", folder, above) || ".") && !/^[./]+$/.test(folder));
  const needed = new Set(own);
  for (const pom of needed) {
    const names = [pom, ...parentsOf(root, pom)].flatMap(({ dependencies }) => dependencies);
    for (const other of others) if (names.includes(other.artifactId ?? "")) needed.add(other);
  }
  return [...needed].slice(own.length);
}

function settingsIn(root: string, folder: string): string | undefined {
  const file = ["settings.gradle", "settings.gradle.kts"].map((name) => join(root, folder, name)).find(existsSync);
  return file && readFileSync(file, "utf8");
}

/** Like Gradle, it takes the nearest settings file, if that names the root. */
function enclosingGradleBuild(root: string, builds: Build[], ancestors: string[], above: string[]): string | undefined {
  const isPart = ({ kind, file }: Build): boolean => kind === "gradle" && !file.includes("settings.gradle");
  if (builds.length === 0 || !builds.every(isPart)) return undefined;
  const folder = ancestors.find((ancestor) => settingsIn(root, ancestor) !== undefined);
  return folder && settingsIn(root, folder)!.includes(above.at(-1)!) ? folder : undefined;
}

function withIncludedBuilds(root: string, folders: string[]): string[] {
  const found = new Set(folders);
  for (const folder of found) {
    const named = settingsIn(root, folder)?.matchAll(
      /^[^/\n]*?\b(?:includeBuild|file|File)[\s(]*(?:\w+,\s*)?["']([^"'$]+)["']/gm,
    );
    const paths = [...(named ?? [])].map(([, path]) => posix.join(folder, path!, "."));
    for (const path of paths) if (!/^[./]+$/.test(path) && existsSync(join(root, path, "."))) found.add(path);
  }
  return [...found];
}
