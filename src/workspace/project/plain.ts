import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { newestLevel, type Jdk } from "../../jdtls/jdks.js";
import { isJar } from "../exclusions.js";
import type { Mirror } from "../mirror.js";
import { nameOf, type Build } from "./builds.js";
import { outputNames } from "./eclipse-files.js";
import { defaultEncoding, looksLikeTests, type OwnModule } from "./module.js";
import { isUnder, pathFrom, sourceRootsOf } from "./source-roots.js";

/** The source roots that the `package` lines of the wanted files imply. */
export function rootsAmong(mirror: Mirror, isWanted: (path: string) => boolean): string[] {
  const files = [...mirror.files].flatMap(([path, { packageName }]) =>
    packageName !== undefined && isWanted(path) ? [{ path, packageName }] : [],
  );
  return sourceRootsOf(files, mirror.above);
}

/** A module that is known by its source roots alone. */
export function bareModule(mirror: Mirror, jdk: Jdk, name: string, folder: string, roots: string[]): OwnModule {
  return {
    name,
    folder,
    location: folder,
    kind: "plain",
    buildFolder: folder,
    dependsOn: [],
    sources: roots.map((root) => ({ folder: root, test: looksLikeTests(root), encoding: defaultEncoding })),
    level: Math.min(jdk.major, newestLevel),
    jdk: jdk.home,
    libraries: [],
    processors: [],
    outputFolders: [mirror.absolute(posix.join(folder, outputNames.main))],
  };
}

/** The modules for what lies outside every build: one for each module-info.java, and one for the rest. */
export function plainModules(mirror: Mirror, jdk: Jdk, builds: Build[]): OwnModule[] {
  const isLoose = (path: string): boolean => isUnder(".", path) && !builds.some(({ folder }) => isUnder(folder, path));
  const roots = rootsAmong(mirror, isLoose);
  if (roots.length === 0 && builds.length > 0) return [];
  const libraries = [...mirror.files.keys()]
    .filter((path) => isJar(path) && isLoose(path) && /(^|\/)(libs?|jars?)\//i.test(path))
    .filter((path) => !/-(sources|javadoc)\.jar$/.test(nameOf(path)))
    .sort()
    .map((path) => mirror.absolute(path));
  const descriptors = roots.flatMap((root) => descriptorIn(mirror, root) ?? []);
  const named = descriptors.filter((one) => !descriptors.some((other) => other !== one && other.name === one.name));
  const modular = named.map(({ name, root }): OwnModule => {
    const needed = new Set([name]);
    for (const each of needed)
      for (const next of named.find((one) => one.name === each)?.requires ?? []) needed.add(next);
    const dependsOn = named.map((other) => other.name).filter((other) => other !== name && needed.has(other));
    return { ...bareModule(mirror, jdk, name, root, [root]), dependsOn, libraries, modular: true };
  });
  const rest = roots.filter((root) => !named.some((one) => one.root === root));
  // The project lies in the mirror's base folder, since a source root may lie above the root.
  const location = posix.join(...mirror.above.map(() => ".."));
  const main = { ...bareModule(mirror, jdk, "workspace", location, rest), folder: ".", buildFolder: ".", libraries };
  const modules = [...modular, { ...main, dependsOn: modular.map(({ name }) => name) }];
  const others = [...builds, ...modular].map(({ folder }) => folder);
  for (const source of modules.flatMap(({ sources }) => sources)) {
    const nested = others.filter((other) => other !== source.folder && isUnder(source.folder, other));
    source.excluding = nested.map((other) => `${pathFrom(source.folder, other, mirror.above)}/`);
  }
  return rest.length > 0 || modular.length === 0 ? modules : modular;
}

export function descriptorIn(
  mirror: Mirror,
  root: string,
): { name: string; root: string; requires: string[] } | undefined {
  const path = posix.join(root, "module-info.java");
  if (!mirror.files.has(path)) return undefined;
  const text = readFileSync(mirror.absolute(path), "utf8").replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const name = /\bmodule\s+([^\s{]+)\s*\{/.exec(text)?.[1];
  const requires = [...text.matchAll(/\brequires\s[^;]*?([^\s;]+)\s*;/g)].map(([, required]) => required!);
  return name ? { name, root, requires } : undefined;
}
