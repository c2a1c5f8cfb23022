import { posix } from "node:path";

export interface SourceFile {
  path: string;
  packageName: string;
}

/** Whether `path` is `folder` or lies in it. Both are relative to the root, which is ".". */
export function isUnder(folder: string, path: string): boolean {
  if (!/^[./]+$/.test(folder)) return path === folder || path.startsWith(`${folder}/`);
  // The root or one of its ancestors holds every path that has no more leading ".." than it has.
  return !`${path}/`.startsWith(folder === "." ? "../" : `${folder}/../`);
}

/**
 * The relative path from `folder` to `path`. Both are relative to the root, and `above` names the folders down to the
 * root.
 */
export function pathFrom(folder: string, path: string, above: string[]): string {
  return posix.relative(posix.join("/", ...above, folder), posix.join("/", ...above, path));
}

/**
 * The source roots that the `package` lines imply. `above` names the folders down to the root itself, since the root
 * may lie inside a package; such a source root reads "..", "../.." and so on.
 */
export function sourceRootsOf(files: SourceFile[], above: string[] = []): string[] {
  const folders = new Map<string, Set<string>>();
  for (const { path, packageName } of files) {
    const folder = posix.dirname(path);
    folders.set(folder, (folders.get(folder) ?? new Set<string>()).add(packageName));
  }
  const claims = [...folders].flatMap(([folder, packages]) =>
    [...packages].flatMap((name) => {
      const root = rootFor(folder, name, above);
      return root === undefined ? [] : [{ folder, root }];
    }),
  );
  // A file with a missing or short package line must not split off a root from inside another root's packages.
  const isSplinter = (root: string): boolean =>
    claims.some((other) => other.root !== root && isUnder(other.root, root) && isUnder(root, other.folder));
  const roots = [...new Set(claims.map(({ root }) => root))].filter((root) => !isSplinter(root));
  // Files whose folder fits no package still get compiled, and the compiler says what is wrong with them.
  for (const folder of [...folders.keys()].sort()) if (!roots.some((root) => isUnder(root, folder))) roots.push(folder);
  return roots.sort();
}

function rootFor(folder: string, packageName: string, above: string[]): string | undefined {
  const names = packageName ? packageName.split(".") : [];
  const full = ["", ...above, ...(folder === "." ? [] : [folder])].join("/");
  return full.endsWith(["", ...names].join("/")) ? posix.join(folder, ...names.map(() => "..")) : undefined;
}
