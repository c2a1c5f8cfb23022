/** What java_dependencies says of the libraries: the build tool's graph, joined with the uses that javac finds. */
import { compareText, groupBy, uniqueBy } from "../../base/collections.js";
import { count, some } from "../../base/words.js";
import {
  idOf,
  jarsOf,
  lostVersionsOf,
  pathsTo,
  type Library,
  type LostVersion,
  type ModuleGraph,
} from "../../build/dependencies/graph.js";
import { contentsOf } from "../../build/dependencies/jars.js";
import { askersOf, VersionOrigins } from "../../build/dependencies/origins.js";
import { versionAt, type VersionOrigin } from "../../build/dependencies/place.js";
import { processorKindOf } from "../../build/processors.js";
import { packageOfClass } from "../../compile/units.js";
import type { MemberUse } from "../../compile/uses.js";
import { isCode } from "../../files/builds.js";
import { isUnder } from "../../files/source-roots.js";
import type { ClassesView } from "../../session/view.js";
import { distinctPlaces, usesOfJars } from "./uses.js";

/** A library as one module has it. */
export interface Entry {
  graph: ModuleGraph;
  library: Library;
  /** Without the imports. */
  uses: MemberUse[];
  /** The Kotlin, Groovy and Scala files whose classes use it. */
  otherFiles: string[];
}

/** A version of a library, for all modules that have it in the same scope and treat it alike. */
export interface LibraryReport {
  library: string;
  version: string;
  classifier: string | undefined;
  scope: string;
  modules: string[];
  /** Whether the modules declare it, and whether their code names it. */
  status: "used" | "not_named" | "undeclared" | "indirect";
  /** Why one that no code names may still be needed, or what uses it besides Java. */
  note?: string | undefined;
  origins: VersionOrigin[];
  /** Each begins with a module, and lists the libraries between that and this one. */
  paths: string[][];
  hasMorePaths: boolean;
  askedBy: string[];
  lost: LostVersion[];
  uses: MemberUse[];
  entries: Entry[];
}

/** The libraries that `picks` chooses, each with its uses. */
export async function entriesOf(
  view: ClassesView,
  graphs: ModuleGraph[],
  picks: (library: Library) => boolean,
): Promise<Entry[]> {
  const chosen = graphs.flatMap((graph) => graph.libraries.filter(picks).map((library) => ({ graph, library })));
  const bySet = await usesOfJars(
    view,
    chosen.flatMap(({ library }) => jarsOf(library)),
  );
  const byJar = groupBy(
    bySet.flatMap(({ set, uses }) => uses.map((use) => ({ use, module: set.module }))),
    ({ use, module }) => `${module} ${use.member.jar}`,
  );
  const { problems, caveats } = await view.compileResult();
  const errors = problems.filter(({ severity }) => severity === "error").length;
  if (errors > 0)
    view.warn("code_has_errors", `Uses may be missed, since the project has ${count(errors, "compile error")}.`);
  for (const caveat of caveats) view.warn("not_compiled", caveat);
  const otherFiles = await otherFilesUsing(view, chosen);
  return chosen.map(({ graph, library }) => {
    const all = jarsOf(library)
      .flatMap((jar) => byJar.get(`${graph.module} ${jar}`) ?? [])
      .map(({ use }) => use);
    const inCode = all.filter(({ kind }) => kind !== "import");
    // Even an import that nothing uses needs the library.
    return {
      graph,
      library,
      uses: distinctPlaces(inCode.length > 0 ? inCode : all),
      otherFiles: otherFiles.get(library) ?? [],
    };
  });
}

async function otherFilesUsing(
  view: ClassesView,
  chosen: Pick<Entry, "graph" | "library">[],
): Promise<Map<Library, string[]>> {
  const [built, found] = [await view.built(), new Map<Library, string[]>()];
  const sets = view.project.plan.model.sets.filter(({ other }) => other);
  for (const { graph, library } of chosen) {
    const units = sets.flatMap(({ id, module }) =>
      module === graph.module ? [...(built.outputOf(id)?.units ?? [])] : [],
    );
    const contents = units.length > 0 ? await Promise.all(jarsOf(library).map(contentsOf)) : [];
    const isSupplied = (name: string): boolean => contents.some(({ classes }) => classes.has(name));
    found.set(
      library,
      units.flatMap(([path, { uses }]) => (uses.split(" ").some(isSupplied) ? path : [])),
    );
  }
  return found;
}

function askersIn({ graph, library }: Entry): string[] {
  return library.requests.flatMap(({ by, isConstraint }) => (isConstraint ? [] : by ? idOf(by) : graph.module));
}

function isUsed({ uses, otherFiles }: Entry): boolean {
  return uses.length + otherFiles.length > 0;
}

export function reportsOf(view: ClassesView, entries: Entry[], mostPaths: number): LibraryReport[] {
  const origins = new VersionOrigins(view.buildFiles);
  const statusOf = (entry: Entry): LibraryReport["status"] => {
    if (!entry.library.isDeclared) return isUsed(entry) ? "undeclared" : "indirect";
    return isUsed(entry) || entry.library.isModule ? "used" : "not_named";
  };
  const groups = groupBy(entries, (each) =>
    [idOf(each.library), each.library.classifier, each.library.scope, statusOf(each)].join(),
  );
  return [...groups.values()].map((same): LibraryReport => {
    const { library } = same[0]!;
    const others = same.flatMap(({ otherFiles }) => otherFiles);
    const ways = same.map((each) => ({ module: each.graph.module, ...pathsTo(each.library, mostPaths) }));
    const paths = ways.flatMap(({ module, paths: own }) =>
      own.map((path) => [module, ...path.map((each) => (each.isModule ? each.name.replace(/.*:/, "") : idOf(each)))]),
    );
    const originsOf = (each: Entry): VersionOrigin[] => {
      const own = each.library.isModule
        ? [{ setBy: "this build, of which it is a module" }]
        : origins.of(each.graph, each.library);
      // In Gradle, a declared version may lose.
      const hasLost = ({ place, manager }: VersionOrigin): boolean =>
        !manager &&
        lostVersionsOf(each.library, each.graph).some(({ version }) => place && version === versionAt(place));
      const setBy = askersOf(each.library);
      return own.length > 0 ? own.map((origin) => (hasLost(origin) ? { ...origin, setBy } : origin)) : [{ setBy }];
    };
    return {
      library: library.name,
      version: library.version,
      classifier: library.classifier,
      scope: library.scope,
      modules: same.map(({ graph }) => graph.module),
      status: statusOf(same[0]!),
      note: others.length > 0 ? `also used in other languages, in ${some(others, 2)}` : undefined,
      origins: uniqueBy(same.flatMap(originsOf), ({ place, setBy }) => `${place?.path} ${place?.start} ${setBy}`),
      paths: paths.sort((a, b) => a.length - b.length).slice(0, mostPaths),
      hasMorePaths: paths.length > mostPaths || ways.some(({ hasMore }) => hasMore),
      askedBy: [...new Set(same.flatMap(askersIn))],
      lost: uniqueBy(
        same.flatMap((each) => lostVersionsOf(each.library, each.graph)),
        (each) => JSON.stringify(each),
      ),
      uses: distinctPlaces(same.flatMap(({ uses }) => uses)),
      entries: same,
    };
  });
}

/** The declared libraries, and those that the code uses without declaring them. `isWhole` adds all others. */
export async function overviewOf(view: ClassesView, graphs: ModuleGraph[], isWhole: boolean): Promise<LibraryReport[]> {
  const all = await entriesOf(view, graphs, ({ isModule }) => isWhole || !isModule);
  const reports = reportsOf(
    view,
    all.filter((entry) => isWhole || entry.library.isDeclared || isUsed(entry)),
    3,
  );
  const used = all.filter(isUsed);
  for (const report of reports.filter(({ status }) => status === "not_named"))
    report.note = await reasonToKeep(view, report, used);
  const order = ["used", "not_named", "undeclared", "indirect"];
  return reports.sort((a, b) => order.indexOf(a.status) - order.indexOf(b.status) || compareText(a.library, b.library));
}

/** Files by which frameworks find a jar's classes, without any code naming them. */
const registration =
  /^META-INF\/(services\/|spring[./]|beans\.xml|plexus\/|sisu\/|web-fragment|resources\/|.*\.tld$|quarkus|micronaut)/;

async function reasonToKeep(
  view: ClassesView,
  { entries, scope }: LibraryReport,
  used: Entry[],
): Promise<string | undefined> {
  const [declared, jars] = [entries.map(({ library }) => library), jarsOf(entries[0]!.library)];
  // Those that few other declared libraries bring too say the most.
  const brought = used
    .map(({ library }) => ({ library, bringers: ancestorsOf(library).filter(({ isDeclared }) => isDeclared) }))
    .filter(({ library, bringers }) => !library.isDeclared && bringers.some((each) => declared.includes(each)))
    .sort((a, b) => a.bringers.length - b.bringers.length);
  const names = [...new Set(brought.map(({ library }) => library.name.replace(/.*:/, "")))];
  if (names.length > 0) return `brings ${some(names, 2)}, which the code uses`;
  if (jars.some((jar) => processorKindOf(jar) !== "none")) return "is an annotation processor";
  const contents = await Promise.all(jars.map(contentsOf));
  const classes = new Set(contents.flatMap((each) => [...each.classes.keys()]));
  if (classes.size === 0) return "has no classes of its own";
  if (scope === "runtime") return "is declared for run time";
  const built = await view.built();
  const units = entries
    .flatMap(({ graph }) => graph.sets)
    .flatMap(({ id }) => [...(built.outputOf(id)?.units.values() ?? [])]);
  if (units.some(({ uses }) => uses.split(" ").some((name) => classes.has(name))))
    return "javac needs it for the types of other libraries";
  const mention = mentionOf(view, entries, new Set([...classes].map(packageOfClass)));
  if (mention) return `is named in ${mention}`;
  if (contents.some(({ resources }) => resources.some((name) => registration.test(name))))
    return "registers itself to be loaded at run time";
  const askers = declared.flatMap(({ requests }) =>
    requests.flatMap(({ by, isConstraint }) => (by && !isConstraint ? by.name : [])),
  );
  return askers.length > 0 ? `${some([...new Set(askers)], 2)} needs it too` : undefined;
}

function ancestorsOf(library: Library): Library[] {
  const found = new Set([library]);
  for (const { requests } of found) for (const { by, isConstraint } of requests) if (by && !isConstraint) found.add(by);
  return [...found];
}

/** A source or resource whose text holds the name of one of the packages, such as that of a driver class. */
function mentionOf(view: ClassesView, entries: Entry[], packages: Set<string>): string | undefined {
  const folders = entries
    .flatMap(({ graph }) => graph.sets)
    .flatMap(({ roots, resources }) => [...roots.map(({ folder }) => folder), ...resources]);
  const isText = (path: string): boolean =>
    /\.(java|xml|properties|ya?ml|json|conf|factories|imports)$|\/services\//.test(path);
  const paths = [...view.files.keys()].filter(
    (path) => isText(path) && folders.some((folder) => isUnder(folder, path)),
  );
  return paths
    .filter((path) => !isCode(path) || path.endsWith(".java"))
    .find((path) =>
      view.perFile(path, path.endsWith(".java") ? packagesInStrings : packagesIn).some((name) => packages.has(name)),
    );
}

function packagesIn(text: string): string[] {
  return [...new Set([...text.matchAll(/\b((?:[a-z]\w*\.)+)[A-Z]/g)].map(([, name]) => name!.slice(0, -1)))];
}

function packagesInStrings(text: string): string[] {
  return packagesIn(text.match(/"[\w.$]+"/g)?.join() ?? "");
}
