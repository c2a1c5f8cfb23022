/** The dependency graphs that Maven and Gradle report, and what can be read off them. Nothing here chooses a version. */
import { compareText, groupBy, remembered, uniqueBy } from "../../base/collections.js";
import type { ReportedEdge, ReportedLibrary, ReportedProject } from "../invocation/report.js";
import type { BuildModel } from "../model.js";
import type { RuntimeBuild } from "../runtime.js";
import type { SourceSet } from "../source-set.js";

export interface Library extends ReportedLibrary {
  /** Maven's scope. For Gradle, the one that matches the class paths which hold it. */
  scope: string;
  /** The module asks for it itself. */
  isDeclared: boolean;
  /** It is another module of the build. */
  isModule: boolean;
  /** Who asks for it. The module's own requests have no `by`. */
  requests: { by: Library | undefined; asked: string; isConstraint: boolean }[];
}

export interface ModuleGraph {
  module: string;
  build: RuntimeBuild;
  project: ReportedProject;
  sets: SourceSet[];
  libraries: Library[];
}

const graphs = new WeakMap<BuildModel, ModuleGraph[]>();

export function graphsOf(model: BuildModel): ModuleGraph[] {
  return remembered(graphs, model, () =>
    model.runtime.builds.flatMap((build) => {
      const modules = new Set(build.report?.projects.map(({ poms }) => poms?.[0]!.id));
      return [...groupBy(build.steps, ({ project }) => project)].flatMap(([project, steps]) => {
        const sets = steps.map(({ set }) => set);
        const { graph } = project;
        return graph ? { module: sets[0]!.module, build, project, sets, libraries: linked(graph, modules) } : [];
      });
    }),
  );
}

function linked(graph: { libraries: ReportedLibrary[]; edges: ReportedEdge[] }, modules: Set<unknown>): Library[] {
  const libraries = graph.libraries.map((each): Library => ({
    ...each,
    scope: each.scope ?? scopeOf(each.classPaths ?? []),
    isDeclared: false,
    isModule: each.project !== undefined || modules.has(idOf(each)),
    requests: [],
  }));
  for (const { from, to, asked, isConstraint = false } of graph.edges) {
    libraries[to]!.requests.push({ by: libraries[from], asked, isConstraint });
    libraries[to]!.isDeclared ||= from < 0 && !isConstraint;
  }
  return libraries;
}

function scopeOf(classPaths: string[]): string {
  const [compiles, runs] = ["compileClasspath", "runtimeClasspath"].map((name) => classPaths.includes(name));
  if (compiles || runs) return !runs ? "provided" : compiles ? "compile" : "runtime";
  return classPaths.some((name) => /^test[CR]/.test(name))
    ? "test"
    : classPaths[0]!.replace(/(Compile|Runtime)Classpath$/, "");
}

export function idOf({ name, version }: Pick<Library, "name" | "version">): string {
  return `${name}:${version}`;
}

export function jarsOf({ files, isModule }: Library): string[] {
  return isModule ? [] : files.filter((file) => file.endsWith(".jar"));
}

/** The libraries that are together on a class path at run time, by its name. Maven has one, that of the tests. */
export function classPathsOf({ libraries, build }: ModuleGraph): Map<string, Library[]> {
  if (build.kind === "maven") return new Map([["test", libraries]]);
  const names = new Set(libraries.flatMap(({ classPaths = [] }) => classPaths.filter((name) => /runtime/i.test(name))));
  return new Map([...names].map((name) => [name, libraries.filter(({ classPaths }) => classPaths!.includes(name))]));
}

/** The ways from the module to a library, the shortest first. Each lists those between, so a declared one has an empty way. */
export function pathsTo(library: Library, most: number): { paths: Library[][]; hasMore: boolean } {
  const paths: Library[][] = [];
  // In a large graph the ways are too many to list, and most share their beginning. No library lies on more than `most`.
  const visits = new Map<Library, number>();
  const open = [[library]];
  for (const path of open) {
    const askers = path[0]!.requests.flatMap(({ by, isConstraint }) => (isConstraint ? [] : [by]));
    for (const by of new Set(askers)) {
      if (!by) paths.push(path.slice(0, -1));
      else if (!path.includes(by) && visits.set(by, (visits.get(by) ?? 0) + 1).get(by)! <= most + 1)
        open.push([by, ...path]);
    }
    if (paths.length > most) break;
  }
  return { paths: paths.slice(0, most), hasMore: paths.length > most };
}

export interface LostVersion {
  version: string;
  /** The libraries that asked for it. The module itself goes by its name. */
  askedBy: string[];
  reason: string;
}

export function lostVersionsOf(library: Library, { build, module }: ModuleGraph): LostVersion[] {
  // A range or a prefix that the chosen version satisfies has not lost, and only the build tool can compare those.
  const lost = library.requests.filter(
    ({ asked }) => asked !== library.version && !/^$|[[\](),+]|^latest\./.test(asked),
  );
  return [...groupBy(lost, ({ asked }) => asked)].map(([version, requests]) => ({
    version,
    askedBy: [...new Set(requests.map(({ by }) => (by ? idOf(by) : module)))],
    reason: build.kind === "gradle" ? library.reasons?.join("; ") || "Gradle's choice" : mavenReasonFor(library),
  }));
}

function mavenReasonFor(library: Library): string {
  if (library.isDeclared) return "the module's own declaration wins";
  if (library.setAt) return `dependencyManagement sets ${library.version}`;
  return "Maven takes the nearest request, and of equally near ones the first";
}

export interface Move {
  library: string;
  /** One is absent for a library that comes or goes. */
  from?: string | undefined;
  to?: string | undefined;
  scope: string;
  /** Set if the scope changes. */
  oldScope?: string | undefined;
  isDeclared: boolean;
  modules: string[];
}

/** How the libraries differ between two models. Declared ones come first. */
export function movesBetween(before: ModuleGraph[], after: ModuleGraph[]): Move[] {
  const versionsIn = (all: ModuleGraph[], module: string): Map<string, Library[]> =>
    groupBy(
      all.find((each) => each.module === module)?.libraries.filter(({ isModule }) => !isModule) ?? [],
      ({ name }) => name,
    );
  const textOf = (libraries: Library[] | undefined, key: "version" | "scope"): string | undefined =>
    libraries && [...new Set(libraries.map((each) => each[key]))].sort().join(" and ");
  const moves = [...new Set([...before, ...after].map(({ module }) => module))].flatMap((module) => {
    const [old, now] = [versionsIn(before, module), versionsIn(after, module)];
    return [...new Set([...old.keys(), ...now.keys()])].flatMap((library) => {
      const [was, is] = [old.get(library), now.get(library)];
      const [from, to, scope] = [textOf(was, "version"), textOf(is, "version"), textOf(is ?? was, "scope")!];
      const oldScope = was && textOf(was, "scope") !== scope ? textOf(was, "scope") : undefined;
      const isDeclared = [...(was ?? []), ...(is ?? [])].some((each) => each.isDeclared);
      return from === to && !oldScope ? [] : { library, from, to, scope, oldScope, isDeclared, module };
    });
  });
  return [...groupBy(moves, ({ library, from, to, oldScope }) => [library, from, to, oldScope].join()).values()]
    .map((same): Move => {
      const { library, from, to, scope, oldScope } = same[0]!;
      const [isDeclared, modules] = [same.some((each) => each.isDeclared), same.map(({ module }) => module)];
      return { library, from, to, scope, oldScope, isDeclared, modules };
    })
    .sort((a, b) => Number(b.isDeclared) - Number(a.isDeclared) || compareText(a.library, b.library));
}

/** The library of each jar. */
export function librariesByJar(all: ModuleGraph[]): Map<string, Library> {
  const libraries = uniqueBy(
    all.flatMap((graph) => graph.libraries),
    ({ files }) => files.join(),
  );
  return new Map(libraries.flatMap((library) => jarsOf(library).map((jar) => [jar, library])));
}
