import { posix } from "node:path";
import { textIn } from "../base/files.js";
import type { Jdk } from "../base/jdks.js";
import type { Build } from "../files/builds.js";
import { isJar } from "../files/exclusions.js";
import type { Mirror } from "../files/mirror.js";
import { isUnder, pathFrom, sourceRootsOf } from "../files/source-roots.js";
import { defaultEncoding, looksLikeTests } from "./module.js";
import type { SourceSet } from "./source-set.js";

/** The source roots that the `package` lines of the wanted files imply. */
export function rootsAmong(mirror: Mirror, isWanted: (path: string) => boolean): string[] {
  const files = [...mirror.files].flatMap(([path, { packageName }]) =>
    packageName !== undefined && isWanted(path) ? [{ path, packageName }] : [],
  );
  return sourceRootsOf(files, mirror.above);
}

/** A source set that is known by its roots alone. */
export function bareSet(jdk: Jdk, module: string, folder: string, roots: string[], name = "main"): SourceSet {
  return {
    id: `${module}:${name}`,
    name,
    module,
    kind: "plain",
    folder,
    buildFolder: folder,
    buildFile: folder,
    test: false,
    roots: roots.map((root) => ({ folder: root, test: looksLikeTests(root), encoding: defaultEncoding })),
    resources: [],
    encoding: defaultEncoding,
    level: jdk.major,
    jdk,
    compiler: "javac",
    options: ["-g"],
    classPath: [],
    processorPath: [],
    modulePath: "none",
    patches: [],
    generatedSources: posix.join(folder, ".apt_generated"),
  };
}

/** The source sets for what lies outside every build: one for each module-info.java, and one for the rest. */
export function plainSets(mirror: Mirror, jdk: Jdk, builds: Build[]): SourceSet[] {
  const isLoose = (path: string): boolean => isUnder(".", path) && !builds.some(({ folder }) => isUnder(folder, path));
  const roots = rootsAmong(mirror, (path) => isLoose(path) && !mirror.files.get(path)!.generated);
  if (roots.length === 0 && builds.length > 0) return [];
  const libraries = [...mirror.files.keys()]
    .filter((path) => isJar(path) && isLoose(path) && /(^|\/)(libs?|jars?)\//i.test(path))
    .filter((path) => !/-(sources|javadoc)\.jar$/.test(path))
    .sort()
    .map((path) => ({ file: mirror.absolute(path) }));
  const using = (modules: string[]): Pick<SourceSet, "classPath" | "processorPath"> => ({
    classPath: [...modules.map((name) => ({ set: `${name}:main` })), ...libraries],
    processorPath: libraries,
  });
  const descriptors = roots.flatMap((root) => descriptorIn(mirror, root) ?? []);
  const named = descriptors.filter((one) => !descriptors.some((other) => other !== one && other.name === one.name));
  const modular = named.map(({ name, root }): SourceSet => {
    const needed = new Set([name]);
    for (const each of needed)
      for (const next of named.find((one) => one.name === each)?.requires ?? []) needed.add(next);
    const others = named.map((other) => other.name).filter((other) => other !== name && needed.has(other));
    return { ...bareSet(jdk, name, root, [root]), ...using(others), modulePath: "required" };
  });
  const rest = roots.filter((root) => !named.some((one) => one.root === root));
  const sets = [...modular, { ...bareSet(jdk, "workspace", ".", rest), ...using(named.map(({ name }) => name)) }];
  const others = [...builds, ...modular].map(({ folder }) => folder);
  for (const root of sets.flatMap((set) => set.roots)) {
    const nested = others.filter((other) => other !== root.folder && isUnder(root.folder, other));
    root.excluding = nested.map((other) => `${pathFrom(root.folder, other, mirror.above)}/`);
  }
  return rest.length > 0 || modular.length === 0 ? sets : modular;
}

export const descriptorName = "module-info.java";

export function descriptorIn(
  mirror: Mirror,
  root: string,
): { name: string; root: string; requires: string[] } | undefined {
  const path = posix.join(root, descriptorName);
  const descriptor = mirror.files.has(path) ? descriptorOf(mirror.absolute(path)) : undefined;
  return descriptor && { ...descriptor, root };
}

export function descriptorOf(file: string): { name: string; requires: string[] } | undefined {
  const text = textIn(file).replace(/\/\/.*|\/\*[^]*?\*\//g, "");
  const name = /\bmodule\s+([^\s{]+)\s*\{/.exec(text)?.[1];
  const requires = [...text.matchAll(/\brequires\s[^;]*?([^\s;]+)\s*;/g)].map(([, required]) => required!);
  return name ? { name, requires } : undefined;
}
