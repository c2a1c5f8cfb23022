/** Works out the edits that give a library another version, and checks afterwards that the build tool took that version. */
import { uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { clip, some } from "../../base/words.js";
import { graphsOf, movesBetween, type ModuleGraph } from "../../build/dependencies/graph.js";
import { askersOf, VersionOrigins } from "../../build/dependencies/origins.js";
import { versionAt, type BuildFiles, type VersionOrigin, type VersionPlace } from "../../build/dependencies/place.js";
import { toolNames } from "../../build/invocation/report.js";
import type { BuildModel } from "../../build/model.js";
import type { RuntimeBuild } from "../../build/runtime.js";
import type { Draft } from "../../session/draft.js";
import { isCoordinates, librariesNamed, requireGraphs, unknownLibrary, withoutVersion } from "./names.js";

export interface Upgrade {
  library: string;
  from: string;
  to: string;
  build: RuntimeBuild;
  /** The modules that must get the new version. There are none for a parent, a BOM or a plugin. */
  modules: string[];
  /** `path:line` of each edit. */
  places: string[];
}

type PlaceEdit = Pick<VersionPlace, "path" | "start" | "end"> & { text: string };

interface Found extends VersionOrigin {
  build: RuntimeBuild;
  version: string;
  module?: string;
  /** The version is the one that another library asks for. */
  isInherited?: boolean;
}

/** What is safe in XML, Groovy, Kotlin, TOML and a properties file alike, and names one version. */
const exactVersion = /^(?!LATEST$|RELEASE$|latest\.)[A-Za-z0-9]+(?:[._+-]{1,2}[A-Za-z0-9]+)*$/;

export function planUpgrade(
  draft: Draft,
  files: BuildFiles,
  given: string,
  to: string,
): { upgrade: Upgrade; edits: PlaceEdit[] } {
  if (to.length > 100 || !exactVersion.test(to) || to.includes(".."))
    throw new Failure(
      "invalid_arguments",
      `to must be one exact version, such as 1.2.3, and ${JSON.stringify(clip(to, 60))} is not. java_dependencies lists the newer ones.`,
    );
  const graphs = requireGraphs(draft);
  const [library = withoutVersion(given), ...others] = librariesNamed(graphs, given);
  if (others.length > 0)
    throw new Failure("ambiguous_symbol", `${given} could be ${some([library, ...others])}.`, {
      candidates: [library, ...others],
    });
  const origins = new VersionOrigins(files);
  const found = originsOf(draft, origins, graphs, library);
  if (found.length === 0) throw unknownLibrary(graphs, given);
  const failed = found.find(({ build }) => build.hasFailed);
  if (failed)
    throw new Failure(
      "refused",
      `The ${toolNames[failed.build.kind]} build fails as it is, so an upgrade cannot be tried.`,
    );
  const editable = found.filter((each) => obstacleTo(each, to) === undefined);
  const stuck = found.filter((each) => !editable.includes(each));
  if (editable.length === 0)
    throw new Failure(
      "refused",
      `${obstacleTo(stuck.find(({ isInherited }) => !isInherited) ?? stuck[0]!, to, library)} Nothing was written.`,
    );
  for (const each of stuck.filter(({ isInherited }) => !isInherited))
    draft.warn("not_changed", `${each.module ? `In ${each.module}: ` : ""}${obstacleTo(each, to, library)}`);
  for (const { manager } of editable)
    if (manager)
      draft.warn("side_effect", `${manager} manages the version of ${library}, so it is the one that is upgraded.`);
  const places = uniqueBy(
    editable.map(({ place }) => place!),
    ({ path, start }) => `${start} ${path}`,
  );
  // The build may name the same version once more, as on a processor path or for a plugin.
  const isLeft = (other: VersionPlace): boolean =>
    editable.some(({ version }) => version === versionAt(other)) &&
    !places.some(({ path, start }) => path === other.path && start === other.start);
  const left = origins
    .byName(editable[0]!.build, library)
    .flatMap(({ place }) => (place && isLeft(place) ? `${place.path}:${place.line}` : []));
  if (left.length > 0)
    draft.warn(
      "not_changed",
      `The old version stays at ${some([...new Set(left)])}, which sets it for no module's class path.`,
    );
  const upgrade = {
    library,
    from: [...new Set(editable.map(({ version }) => version))].join(" and "),
    to,
    build: editable[0]!.build,
    modules: editable.flatMap(({ module }) => module ?? []),
    places: places.map(({ path, line }) => `${path}:${line}`),
  };
  const edits = places.map((place) => ({
    ...place,
    text: to.slice(place.prefix.length, to.length - place.suffix.length),
  }));
  return { upgrade, edits };
}

function originsOf(draft: Draft, origins: VersionOrigins, graphs: ModuleGraph[], library: string): Found[] {
  const inGraphs = graphs.flatMap((graph) =>
    graph.libraries
      .filter(({ name }) => name === library)
      .flatMap((each): Found[] => {
        if (each.isModule) throw new Failure("refused", `${library} is a module of this build, not a library.`);
        const common = { build: graph.build, module: graph.module, version: each.version };
        const own = origins.of(graph, each).map((origin) => ({ ...common, ...origin }));
        return own.length > 0 ? own : [{ ...common, setBy: askersOf(each), isInherited: true }];
      }),
  );
  if (inGraphs.length > 0 || !isCoordinates(library)) return inGraphs;
  return draft.project.plan.model.runtime.builds.flatMap((build) =>
    origins
      .byName(build, library)
      .map((origin) => ({ ...origin, build, version: origin.place ? versionAt(origin.place) : "unknown" })),
  );
}

/** Why the origin cannot be edited to give that version. */
function obstacleTo(
  { place, manager, setBy, version, isInherited, build }: Found,
  to: string,
  library = "",
): string | undefined {
  const lead = `The version of ${library}, ${version}, is set`;
  const pin = build.kind === "maven" ? "add it to dependencyManagement" : "add a constraint for it";
  if (isInherited) return `${lead} by ${setBy}, and by no file of the project. Upgrade that library, or ${pin} first.`;
  if (!place) return `${lead} by ${setBy}, which java_upgrade cannot edit.`;
  const at = `${place.path}:${place.line}`;
  // A BOM with the library's own version is released together with it, so its version is the library's.
  if (manager && versionAt(place) !== version)
    return `${lead} by ${setBy}, at ${at}. Upgrade that with library=${manager}, or ${pin} first.`;
  if (place.path.startsWith("../")) return `${lead} at ${at}, which lies outside the root.`;
  const { prefix, suffix } = place;
  const fits = to.startsWith(prefix) && to.endsWith(suffix) && to.length > prefix.length + suffix.length;
  return fits
    ? undefined
    : `${lead} as ${prefix}\${…}${suffix} by the ${place.holder} at ${at}, which cannot spell ${to}.`;
}

/** Throws unless the changed build resolves, and has the version that was asked for. */
export async function requireResolved(draft: Draft, upgrades: Upgrade[], after: BuildModel): Promise<void> {
  const problem = newProblemIn(after, draft.project.plan.model);
  const [before, graphs] = [graphsOf(draft.project.plan.model), graphsOf(after)];
  for (const upgrade of upgrades) {
    const { library, to, build, modules, places } = upgrade;
    // The import loads every parent and BOM, but not every plugin and managed library.
    const isParent = build.report!.projects.some(({ poms }) => poms?.some(({ id }) => withoutVersion(id) === library));
    const isImported = isParent || (upgrades.length === 1 && movesBetween(before, graphs).length > 0);
    if (problem !== undefined || (modules.length === 0 && !isImported)) await requireOffered(draft, upgrade, problem);
    for (const graph of problem === undefined ? graphs.filter(({ module }) => modules.includes(module)) : []) {
      const chosen = graph.libraries.filter(({ name }) => name === library);
      if (chosen.some(({ version }) => version === to)) continue;
      const cause = chosen[0]?.reasons?.length ? ` (${chosen[0].reasons.join("; ")})` : "";
      const outcome = chosen[0] ? `takes ${library}:${chosen[0].version}${cause}` : `no longer has ${library}`;
      const message = `With ${to} at ${some(places)}, ${toolNames[build.kind]} ${outcome} for ${graph.module}`;
      throw new Failure("refused", `${message}, so something else sets the version. Nothing was written.`);
    }
  }
  if (problem !== undefined)
    throw new Failure("refused", `The changed build cannot be imported. ${clip(problem, 600)} Nothing was written.`);
}

/** The first thing that keeps a model from being whole, and that the other model does not have too. */
export function newProblemIn(model: BuildModel, other: BuildModel): string | undefined {
  const known = problemsIn(other);
  return [...problemsIn(model)].find(([key]) => !known.has(key))?.[1];
}

/** What keeps a model from being whole, by a key that is the same in the mirror and in its trial copy. */
function problemsIn(model: BuildModel): Map<string, string> {
  const unresolved = graphsOf(model).flatMap(({ project }) => Object.entries(project.graph!.unresolved ?? {}));
  const faults = model.faults.filter(
    ({ code, cause }) => code === "import_failed" || code === "missing_dependency" || (!code && !cause),
  );
  return new Map([
    ...unresolved.map(
      ([name, reason]) => [`missing dependency ${name}`, `Missing dependency ${name}: ${reason}`] as const,
    ),
    ...faults.map(({ message, cause }) => [cause?.title ?? message, message.replace(/, so [^:]*(?=:)/, "")] as const),
  ]);
}

async function requireOffered(
  draft: Draft,
  { library, to, build }: Upgrade,
  problem: string | undefined,
): Promise<void> {
  const { versions, failure } = await draft.artifacts.versionsOf(build, library);
  if (versions.includes(to)) return;
  if (failure !== undefined && versions.length === 0) {
    const message = `${library}:${to} could not be had, since a repository did not answer: ${clip(problem ?? failure, 500)}`;
    throw new Failure("io_error", `${message} Nothing was written.`);
  }
  const doubt = failure === undefined ? "" : ` One of them did not answer: ${clip(failure, 300)}.`;
  const sharing = (version: string): number =>
    [...version].findLastIndex((_, at) => to.startsWith(version.slice(0, at + 1)));
  const near = versions
    .toReversed()
    .toSorted((a, b) => sharing(b) - sharing(a))
    .slice(0, 3);
  const hint = versions.length > 0 ? ` The nearest are ${near.join(", ")}, and the newest is ${versions.at(-1)}.` : "";
  throw new Failure(
    "invalid_arguments",
    `The repositories have no version ${to} of ${library}.${hint}${doubt} Nothing was written.`,
    { near },
  );
}
