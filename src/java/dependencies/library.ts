/** What java_dependencies says of one library, or of the libraries that hold a package. */
import { settlesWithin } from "../../base/abort.js";
import { limits } from "../../base/limits.js";
import { clip } from "../../base/words.js";
import { jarsOf, librariesByJar, type Library, type ModuleGraph } from "../../build/dependencies/graph.js";
import { contentsOf } from "../../build/dependencies/jars.js";
import { VersionOrigins } from "../../build/dependencies/origins.js";
import { versionAt } from "../../build/dependencies/place.js";
import type { Offered } from "../../session/state/artifacts.js";
import type { ClassesView } from "../../session/view.js";
import { entriesOf, reportsOf, type LibraryReport } from "./libraries.js";
import { isCoordinates, librariesNamed, sourceName, unknownLibrary, withoutVersion } from "./names.js";

export interface DetailedReport extends LibraryReport {
  /** Oldest first. Absent if that is unknown, or was not asked. */
  newer?: string[] | undefined;
}

const mostPaths = 50;

/** Versions are listed for so many libraries of an answer, since each takes a run of the build tool. */
const mostListings = 1;

export async function libraryReports(
  view: ClassesView,
  graphs: ModuleGraph[],
  given: string,
): Promise<DetailedReport[]> {
  const named = librariesNamed(graphs, given);
  const prefix = named.length > 0 ? undefined : given.trim().replace(/\.\*$/, "");
  const isWithin = (type: string): boolean => prefix === undefined || `${sourceName(type)}.`.startsWith(`${prefix}.`);
  const names = prefix === undefined ? named : await holdersOf(graphs, prefix, isWithin);
  const picks = ({ name }: Library): boolean => names.includes(name);
  const holder = graphs.find(({ libraries }) => libraries.some((each) => picks(each) && !each.isModule));
  // The build tool asks the repositories while javac looks for the uses.
  const listing =
    holder && names.length <= mostListings ? view.artifacts.versionsOf(holder.build, names[0]!) : undefined;
  listing?.catch(() => undefined);
  if (names.length === 0) return managerReports(view, graphs, given);
  const entries = (await entriesOf(view, graphs, picks)).map((each) => ({
    ...each,
    uses: each.uses.filter(({ member }) => isWithin(member.type)),
  }));
  const reports = reportsOf(view, entries, mostPaths).sort((a, b) => b.uses.length - a.uses.length);
  return listing ? withNewer(view, reports, listing) : reports;
}

/** The libraries that hold a package or a class, or else those of a group. */
async function holdersOf(
  graphs: ModuleGraph[],
  prefix: string,
  isWithin: (type: string) => boolean,
): Promise<string[]> {
  const names = new Set<string>();
  for (const library of prefix.includes(":") ? [] : librariesByJar(graphs).values()) {
    for (const jar of jarsOf(library))
      if (
        [...(await contentsOf(jar)).classes.keys()].some(
          (type) => type.startsWith(prefix.slice(0, 8)) && isWithin(type),
        )
      )
        names.add(library.name);
  }
  return [...names];
}

/** For a parent, a BOM or a plugin, which is in no graph. */
function managerReports(view: ClassesView, graphs: ModuleGraph[], given: string): Promise<DetailedReport[]> {
  const [library, origins] = [withoutVersion(given), new VersionOrigins(view.buildFiles)];
  const builds = isCoordinates(library) ? view.project.plan.model.runtime.builds : [];
  const found = builds.flatMap((build) => origins.byName(build, library).map((origin) => ({ build, origin })));
  const reports = found.flatMap(({ origin }): LibraryReport[] => {
    const nothing = {
      modules: [],
      paths: [],
      hasMorePaths: false,
      askedBy: [],
      lost: [],
      uses: [],
      entries: [],
      classifier: undefined,
    };
    return origin.place
      ? [
          {
            ...nothing,
            library,
            version: versionAt(origin.place),
            scope: "build",
            status: "not_named",
            origins: [origin],
          },
        ]
      : [];
  });
  if (reports.length === 0) throw unknownLibrary(graphs, given);
  return withNewer(view, reports, view.artifacts.versionsOf(found[0]!.build, library));
}

async function withNewer(
  view: ClassesView,
  reports: LibraryReport[],
  listing: Promise<Offered>,
): Promise<DetailedReport[]> {
  view.call.progress("asking the repositories for newer versions");
  const offered = (await settlesWithin(listing, limits.versionsSeconds * 1000))
    ? await listing
    : { versions: [], failure: "the repositories are slow to answer. Ask again." };
  const isEmpty = offered.versions.length === 0;
  if (offered.failure !== undefined) {
    const lead = isEmpty ? "The newer versions are unknown" : "Some newer versions may be missing";
    view.warn("partial_answer", `${lead}: ${clip(view.translate(offered.failure), 300)}`);
    if (isEmpty) return reports;
  }
  return reports.map((report) => {
    // Only the build tool orders versions, so one that the repositories lack has no place among them.
    const at = offered.versions.indexOf(report.version);
    const newest = offered.versions.length > 0 ? ` Their newest is ${offered.versions.at(-1)}.` : "";
    if (at < 0)
      view.warn(
        "partial_answer",
        `The repositories do not list ${report.version}, so it is unknown which versions are newer.${newest}`,
      );
    return { ...report, newer: at < 0 ? undefined : offered.versions.slice(at + 1) };
  });
}
