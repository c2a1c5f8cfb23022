import * as z from "zod";
import { compareText, groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import { count, some } from "../../base/words.js";
import type { VersionOrigin } from "../../build/dependencies/place.js";
import type { MemberUse } from "../../compile/uses.js";
import { inModule } from "../../java/build/classpath.js";
import { duplicatesIn, type Duplicate } from "../../java/dependencies/duplicates.js";
import { overviewOf, type LibraryReport } from "../../java/dependencies/libraries.js";
import { libraryReports, type DetailedReport } from "../../java/dependencies/library.js";
import { requireGraphs, sourceName } from "../../java/dependencies/names.js";
import { paging, text, type Paging } from "../kit/arguments.js";
import { defineTool } from "../kit/define.js";
import { page, pageOf, pageText, tally } from "../kit/pages.js";
import { locatedShape } from "../kit/shapes.js";
import { placeData, placesText } from "./places.js";

const itemShape = z.object({
  library: z.string(),
  version: z.string(),
  classifier: z.string().optional(),
  scope: z.string(),
  modules: z.array(z.string()),
  status: z.enum(["used", "not_named", "undeclared", "indirect"]),
  note: z.string().optional(),
  /** Each path begins with a module, and lists the libraries between that and this one. */
  via: z.array(z.array(z.string())),
  /** All that ask for it themselves, also where `via` is cut. */
  askedBy: z.array(z.string()),
  isModule: z.boolean().optional(),
  declaredAt: z.object({ path: z.string(), line: z.number() }).optional(),
  setBy: z.string().optional(),
  uses: z.number(),
  lost: z.array(z.object({ version: z.string(), askedBy: z.array(z.string()), reason: z.string() })),
  /** These two come only for a caller who names the library. */
  newer: z.array(z.string()).optional(),
  types: z.array(z.object({ symbol: z.string(), uses: z.number(), places: z.array(locatedShape) })).optional(),
});

const duplicateShape = z.object({
  libraries: z.array(z.string()),
  totalClasses: z.number(),
  differing: z.number(),
  classes: z.array(z.string()),
  modules: z.array(z.string()),
});

const titles: Record<LibraryReport["status"], string> = {
  used: "Declared and used:",
  not_named: "Declared, and no code names them. Any of them may still be loaded at run time:",
  undeclared: "Used without being declared:",
  indirect: "Brought by others, and not named:",
};

export const dependencies = defineTool({
  name: "java_dependencies",
  description:
    "List the libraries. For one, or a package: who brings it, where its version is set, our uses, newer versions.",
  needs: "classes",
  input: { library: text.optional(), module: text.optional(), ...paging },
  output: pageOf(itemShape).extend({ duplicates: z.array(duplicateShape) }),
  run: async (args, view) => {
    const [isWhole, module] = [args.library === "*", args.module];
    const library = isWhole ? undefined : args.library;
    const all = requireGraphs(view);
    const sets = module === undefined ? undefined : inModule(view.project.plan.model.sets, module);
    const graphs = all.filter((graph) => sets?.some((set) => set.module === graph.module) ?? true);
    const reports: DetailedReport[] = await (library === undefined
      ? overviewOf(view, graphs, isWhole)
      : libraryReports(view, graphs, library));
    const isConcerned = ({ libraries }: Duplicate): boolean =>
      library === undefined || reports.some((each) => libraries.some((id) => id.startsWith(`${each.library}:`)));
    const duplicates = (await view.cached(`duplicates ${module}`, () => duplicatesIn(graphs))).filter(isConcerned);
    const namesModules = graphs.length > 1;
    return {
      data: () => {
        const slice = page(reports, args);
        return {
          ...slice,
          items: slice.items.map((report) => itemData(view.root, report, library !== undefined)),
          duplicates: duplicates.map((each) => ({
            ...each,
            totalClasses: each.classes.length,
            classes: each.classes.slice(0, limits.defaultPageItems),
          })),
        };
      },
      text: () =>
        (library === undefined ? overviewText : libraryText)(reports, duplicatesText(duplicates), namesModules, args),
    };
  },
});

/** The types with the most uses come first. */
function byType(uses: MemberUse[]): [string, MemberUse[]][] {
  return [...groupBy(uses, ({ member }) => sourceName(member.type))].sort(
    ([a, x], [b, y]) => y.length - x.length || compareText(a, b),
  );
}

function itemData(root: string, report: DetailedReport, withTypes: boolean): z.input<typeof itemShape> {
  const { library, version, classifier, scope, modules, status, note, paths, origins, uses, lost, newer } = report;
  const { place, setBy } = origins.find((each) => each.place) ?? origins[0]!;
  const typeData = ([symbol, own]: [string, MemberUse[]]): NonNullable<z.input<typeof itemShape>["types"]>[number] => ({
    symbol,
    uses: own.length,
    places: own.slice(0, limits.pageItems).map((use) => placeData(root, use)),
  });
  return {
    ...{ library, version, classifier, scope, modules, status, note, setBy, lost, newer },
    via: paths,
    askedBy: report.askedBy,
    isModule: report.entries[0]?.library.isModule || undefined,
    declaredAt: place && { path: place.path, line: place.line },
    uses: uses.length,
    types: withTypes ? byType(uses).map(typeData) : undefined,
  };
}

function nameText({ library, version, classifier, scope, modules }: LibraryReport, namesModules: boolean): string {
  return `${library}:${version}${classifier ? `:${classifier}` : ""} ${scope}${namesModules && modules.length > 0 ? ` in ${some(modules, 3)}` : ""}`;
}

function overviewText(reports: LibraryReport[], notes: string[], namesModules: boolean, args: Paging): string {
  const namesOf = (isDeclared: boolean): number =>
    new Set(
      reports
        .filter(({ status }) => status !== "indirect" && (status !== "undeclared") === isDeclared)
        .map(({ library }) => library),
    ).size;
  const detailOf = ({ status, note, uses, paths }: LibraryReport): string => {
    if (status === "not_named") return note ? `: ${note}` : "";
    if (status === "indirect") return `: through ${paths[0]?.[1]?.replace(/^[^:]*:([^:]*).*/, "$1")}`;
    const through = status === "undeclared" ? `, through ${paths[0]?.[1]?.replace(/^[^:]*:([^:]*).*/, "$1")}` : "";
    return `: ${count(uses.length, "use")}${through}${note ? `, ${note}` : ""}`;
  };
  return pageText(reports, args, {
    heading: `${count(namesOf(true), "declared library", "declared libraries")}, and ${namesOf(false)} used without being declared`,
    group: ({ status }) => titles[status],
    line: (report) => nameText(report, namesModules) + detailOf(report),
    notes,
    defaultLimit: limits.pageItems,
  });
}

function originText({ place, setBy, manager }: VersionOrigin): string {
  const at = place && `${place.path}:${place.line}${place.holder ? ` (${place.holder})` : ""}`;
  if (place && setBy && !manager) return `by ${setBy}, in place of ${place.value} at ${at}`;
  return [setBy && `by ${setBy}`, at && `at ${at}`].filter(Boolean).join(", ");
}

/** The list is paged by its lines. */
function libraryText(reports: DetailedReport[], notes: string[], namesModules: boolean, args: Paging): string {
  const [heading, ...lines] = reports.flatMap((report) => {
    const { status, note, origins, paths, hasMorePaths, lost, newer, uses } = report;
    const isDeclared = status === "used" || status === "not_named";
    const ways = paths
      .filter((path) => path.length > 1 || namesModules)
      .map((path) => `  ${path.join(" > ")}${path.length === 1 ? " declares it" : ""}`);
    const shown = args.limit === undefined ? ways.slice(0, 10) : ways;
    const more =
      ways.length > shown.length
        ? [`  and ${ways.length - shown.length}${hasMorePaths ? " or more" : ""} longer paths, which limit shows`]
        : hasMorePaths
          ? ["  and longer paths"]
          : [];
    return [
      `${nameText(report, namesModules)}, ${isDeclared ? "declared" : "not declared"}, ${tally(uses, "use")}${note ? `, ${note}` : ""}`,
      ...origins.slice(0, 10).map((origin) => `Version set ${originText(origin)}`),
      ...(ways.length > 0 ? ["Brought by:", ...shown, ...more] : []),
      ...lost.map(({ version, askedBy, reason }) => `Lost: ${version}, asked for by ${some(askedBy, 3)}: ${reason}`),
      ...(newer ? [newerText(newer)] : []),
      ...byType(uses).map(
        ([type, own]) => `${type} ${own.length}: ${placesText(own, args.limit === undefined ? 300 : 4000)}`,
      ),
    ];
  });
  return pageText(lines, args, { heading: heading!, line: String, notes, defaultLimit: limits.pageItems });
}

/** Of many versions, only the last of each line of releases is shown. */
function newerText(newer: string[]): string {
  if (newer.length <= 12)
    return newer.length > 0 ? `Newer: ${newer.join(", ")}` : "The repositories offer no newer version.";
  const lastOfEach = (parts: number): string[] =>
    [...groupBy(newer, (version) => version.split(/[.-]/, parts).join()).values()].map((line) => line.at(-1)!);
  const shown = lastOfEach(2).length <= 12 ? lastOfEach(2) : [...new Set([lastOfEach(2)[0]!, ...lastOfEach(1)])];
  return `Newer: ${newer.length} versions, among them ${shown.slice(-12).join(", ")}`;
}

function duplicatesText(duplicates: Duplicate[]): string[] {
  const lines = duplicates.slice(0, 8).map(({ libraries, classes, differing }) => {
    const state = differing > 0 ? `${differing} with other bytes` : "all identical";
    return `  ${libraries.join(" and ")}: ${count(classes.length, "class", "classes")}, ${state}: ${some(classes, 2)}`;
  });
  const more =
    duplicates.length > lines.length ? [`  and ${count(duplicates.length - lines.length, "more pair")}`] : [];
  return lines.length > 0 ? ["Classes that two jars both supply. The first jar wins:", ...lines, ...more] : [];
}
