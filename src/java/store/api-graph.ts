// Sums up all that a file can see of the other sources. The compiler gets to a source type only by its name: one in the file
// itself, or in the API of a type that it has got to already. So the graph leads from each name to the sources that declare a
// top-level type of that name, in whatever package, and on to the names in their APIs. Each name has a hash of all that it leads
// to. A name that nothing declares has none, so declaring it later changes the sum of every file that holds it.
import { posix } from "node:path";
import { remembered } from "../../base/collections.js";
import { hashOf } from "../../base/hash.js";
import { isUnder } from "../../files/source-roots.js";
import type { Sources } from "../../session/sources.js";
import { apiFrom, apiIndex } from "./api.js";

/** Where a source lies. `folder` is its path below its source root. */
export interface PlacedApi {
  path: string;
  module: string;
  folder: string;
  /** From `apiIndex`. */
  entry: string;
}

interface Name {
  /** A line for each source or package that has this name. */
  owners: string[];
  entries: string[];
  /** Set if what the compiler finds under this name may depend on the files that it is given together. */
  isDoubtful: boolean;
  /** Null if it leads to a doubtful name. */
  hash?: string | null;
}

export class ApiGraph {
  private readonly names = new Map<string, Name>();
  /** What every file sees without naming it: the Java modules, and sources of the JDK's own packages. */
  private readonly everywhere: string | null;

  /** `folders` are those that stand for packages. */
  constructor(sources: PlacedApi[], folders: string[]) {
    const nameOf = (name: string): Name =>
      remembered(this.names, name, () => ({ owners: [], entries: [], isDoubtful: false }));
    const declared = new Set<string>();
    const descriptors: string[] = [];
    let isJdk = false;
    for (const { path, module, folder, entry } of sources) {
      const { hash, packageName, types } = apiFrom(entry.slice(0, entry.lastIndexOf("\n")));
      const file = posix.basename(path, ".java");
      if (file === "module-info") descriptors.push(`${path} ${hash}`);
      isJdk ||= packageName === "java.lang" || (file === "module-info" && !hash);
      // The compiler also looks for a type in the file of that name.
      for (const type of new Set([file, ...types])) {
        const [name, place] = [nameOf(type), `${module} ${folder} ${type}`];
        name.owners.push(`${path} ${hash}`);
        name.entries.push(entry);
        name.isDoubtful ||= !hash || packageName.replaceAll(".", "/") !== folder || declared.has(place);
        // jdtls finds a type in a file of another name through a cache, which can be out of date after an edit.
        name.isDoubtful ||= type !== file;
        declared.add(place);
      }
    }
    for (const folder of folders) nameOf(posix.basename(folder)).owners.push(folder);
    this.everywhere = isJdk ? null : descriptors.join();
  }

  /** The sum for a file that holds these words. Undefined if it leads to a doubtful name. */
  sumOf(words: string[]): string | undefined {
    const hashes = [this.everywhere];
    for (const word of words) {
      const name = this.names.get(word);
      if (name && name.hash === undefined) this.settle(name);
      if (name) hashes.push(name.hash!);
    }
    return hashes.includes(null) ? undefined : hashOf([...new Set(hashes)].sort().join());
  }

  /**
   * Hashes all that a name leads to. Names that lead to each other share one hash, and Tarjan's algorithm finds those groups.
   * It loops where it could recurse, since a chain of types can be thousands long.
   */
  private settle(first: Name): void {
    type Visit = { name: Name; next: Name[]; at: number; index: number; lowest: number };
    const visits = new Map<Name, Visit>();
    const [path, open]: [Visit[], Visit[]] = [[], []];
    const enter = (name: Name): void => {
      const next = name.entries.flatMap((entry) => apiFrom(entry).words).flatMap((word) => this.names.get(word) ?? []);
      const visit = { name, next, at: 0, index: visits.size, lowest: visits.size };
      visits.set(name, visit);
      path.push(visit);
      open.push(visit);
    };
    enter(first);
    for (let visit; (visit = path.at(-1));) {
      const next = visit.next[visit.at];
      if (next && next.hash === undefined && !visits.has(next)) enter(next);
      else if (next) {
        if (next.hash === undefined) visit.lowest = Math.min(visit.lowest, visits.get(next)!.lowest);
        visit.at++;
      } else {
        path.pop();
        if (visit.lowest === visit.index) hashGroup(open.splice(open.lastIndexOf(visit)));
      }
    }
  }
}

function hashGroup(group: { name: Name; next: Name[] }[]): void {
  const below = new Set(group.flatMap(({ next }) => next.map(({ hash }) => hash)));
  const isDoubtful = below.has(null) || group.some(({ name }) => name.isDoubtful);
  const lines = [...group.flatMap(({ name }) => name.owners), ...[...below].filter(Boolean)];
  const hash = isDoubtful ? null : hashOf(lines.sort().join("\n"));
  for (const { name } of group) name.hash = hash;
}

const lastGraphs = new WeakMap<object, { inputs: string[]; graph: ApiGraph }>();

/** The graph of the present sources. It stays the same object for as long as no API changes. */
export function apiGraphOf(view: Sources): ApiGraph {
  return view.remember("api graph", () => {
    const { project, sources } = view;
    const entries = sources.map((path) => view.entryOf(apiIndex, path));
    const folders = packageFolders(view);
    const inputs = [...sources, ...entries, ...folders];
    const last = lastGraphs.get(project.plan);
    if (last?.inputs.length === inputs.length && last.inputs.every((each, index) => each === inputs[index]))
      return last.graph;
    const placed = sources.map((path, index) => ({
      path,
      module: project.moduleOf(path)!.name,
      folder: folderBelow(view, path),
      entry: entries[index]!,
    }));
    const graph = new ApiGraph(placed, folders);
    lastGraphs.set(project.plan, { inputs, graph });
    return graph;
  });
}

/** A source root may lie above the project's root, whose own folders then count as a part of the package. */
function folderBelow({ project, root }: Sources, path: string): string {
  const base = `/${root.replaceAll("\\", "/")}`;
  return posix.relative(posix.join(base, project.sourceRootOf(path)!), posix.join(base, posix.dirname(path)));
}

/** For the compiler, any folder in a source root is a package, even one with only resources. */
function packageFolders({ files, project }: Sources): string[] {
  const folders = new Set<string>();
  for (const path of files.keys()) folders.add(path.slice(0, Math.max(0, path.lastIndexOf("/"))));
  for (const folder of folders) if (folder.includes("/")) folders.add(posix.dirname(folder));
  return [...folders].filter((folder) => project.sourceRoots.some((root) => isUnder(root, folder))).sort();
}
