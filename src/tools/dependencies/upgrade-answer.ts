import * as z from "zod";
import { groupBy } from "../../base/collections.js";
import { limits } from "../../base/limits.js";
import { count, some } from "../../base/words.js";
import type { Move } from "../../build/dependencies/graph.js";
import type { ApiBreak } from "../../java/dependencies/api-breaks.js";
import type { UpgradeEffects } from "../../java/dependencies/review.js";
import type { LevelBreak, LinkBreak } from "../../java/dependencies/runtime-breaks.js";
import type { Place } from "../../java/dependencies/uses.js";
import { problemsText } from "../kit/problem-text.js";
import { locatedShape } from "../kit/shapes.js";
import { placeData, placesText } from "./places.js";

export const moveShape = z.object({
  library: z.string(),
  from: z.string().optional(),
  to: z.string().optional(),
  scope: z.string(),
  oldScope: z.string().optional(),
  isDeclared: z.boolean(),
  modules: z.array(z.string()),
});

const breakShape = z.object({
  symbol: z.string(),
  library: z.string().optional(),
  change: z.enum(["removed", "changed", "deprecated", "missing_at_run_time", "java_level"]),
  detail: z.string().optional(),
  replacement: z.string().optional(),
  javadoc: z.string().optional(),
  uses: z.array(locatedShape),
  errors: z.number().optional(),
  callingLibrary: z.string().optional(),
  callers: z.array(z.string()).optional(),
  reachedFrom: z.string().optional(),
});

export const upgradeFields = {
  libraries: z.array(moveShape).optional(),
  breaks: z.array(breakShape).optional(),
  /** What breaks in code that the project is not known to run. */
  possibleBreaks: z.array(breakShape).optional(),
};

type BreakData = z.input<typeof breakShape>;

/** The room in the text for the breaks, which have no pages of their own. */
const breakBytes = 12_000;

export function upgradeData(
  root: string,
  { moves, breaks, links, levels }: UpgradeEffects,
): z.input<z.ZodObject<typeof upgradeFields>> {
  const placesData = (places: Place[]): BreakData["uses"] =>
    places.slice(0, limits.pageItems).map((place) => placeData(root, place));
  const ofApi = ({ symbol, library, change, detail, replacement, javadoc, places, errors }: ApiBreak): BreakData => ({
    ...{ symbol, library, change, detail, replacement, javadoc, errors: errors.length },
    uses: placesData(places),
  });
  const ofLink = (link: LinkBreak): BreakData => ({
    ...link,
    callers: link.callers.slice(0, 10),
    change: "missing_at_run_time",
    uses: [],
  });
  const ofLevel = (each: LevelBreak): BreakData => ({
    ...{ symbol: each.library, library: each.library.replace(/:[^:]*$/, "") },
    ...{ change: "java_level", detail: levelText(each), uses: placesData(each.places) },
  });
  const atRunTime = (isSure: boolean): BreakData[] => [
    ...levels.filter(({ isFatal }) => isFatal === isSure).map(ofLevel),
    ...links.filter(({ reachedFrom }) => (reachedFrom !== undefined) === isSure).map(ofLink),
  ];
  const [sure, possible] = [[...breaks.map(ofApi), ...atRunTime(true)], atRunTime(false)];
  return {
    libraries: moves,
    breaks: sure.slice(0, limits.pageItems),
    possibleBreaks: possible.slice(0, limits.defaultPageItems),
  };
}

function levelText({ level, projectLevel }: LevelBreak): string {
  return `has class files for Java ${level}, and the project's level is ${projectLevel}`;
}

/** Libraries of one group that move alike share a line's worth of text. */
export function movesText(moves: Move[], most: number): string {
  const howOf = ({ from, to, scope, oldScope }: Move): string => {
    const version = from === to ? "" : !from ? `added at ${to}` : !to ? `removed, was ${from}` : `${from} to ${to}`;
    return [version, oldScope && `scope ${oldScope} to ${scope}`].filter(Boolean).join(", ");
  };
  const groups = [...groupBy(moves, (move) => `${move.library.split(":")[0]} ${howOf(move)}`).values()];
  const lines = groups.slice(0, most).map((same) => {
    const names = same.map(({ library }, index) => (index === 0 ? library : library.split(":")[1]!));
    return `\n  ${some(names, 8)}: ${howOf(same[0]!)}`;
  });
  const rest = groups.slice(most).flat().length;
  return lines.join("") + (rest > 0 ? `\n  and ${rest} more` : "");
}

export function upgradeText({ moves, breaks, otherErrors, links, levels }: UpgradeEffects): string[] {
  const unreached = groupBy(
    links.filter(({ reachedFrom }) => !reachedFrom),
    ({ callingLibrary }) => callingLibrary,
  );
  const possible = [
    ...levels.filter(({ isFatal }) => !isFatal).map((each) => `${each.library} ${levelText(each)}`),
    ...[...unreached].map(
      ([library, own]) =>
        `${own[0]!.callers[0]} in ${library} uses ${some(
          own.map(({ symbol }) => symbol),
          2,
        )}, which the new class path lacks`,
    ),
  ];
  const more = possible.length > 5 ? [`and ${possible.length - 5} more`] : [];
  const otherTitle = breaks.some(({ errors }) => errors.length > 0) ? "Other new errors:" : "New errors:";
  return [
    moves.length > 0 ? `Also moves:${movesText(moves, 12)}` : "No other library moves.",
    ...levels
      .filter(({ places }) => places.length > 0)
      .map(({ library, places }) => `javac cannot read ${library}, which is used at ${placesText(places, 1500)}`),
    ...breaksText(breaks),
    ...(otherErrors.length > 0
      ? [problemsText(otherTitle, otherErrors, {}).replace(/: offset=\d+$/, " under format=json")]
      : []),
    ...(possible.length > 0
      ? [
          [
            "May fail at run time, in code that the project is not known to reach:",
            ...possible.slice(0, 5),
            ...more,
          ].join("\n  "),
        ]
      : []),
  ];
}

function breaksText(breaks: ApiBreak[]): string[] {
  if (breaks.length === 0) return [];
  const lines = [`${count(breaks.length, "break")}:`];
  let room = breakBytes;
  for (const [index, { symbol, change, detail, replacement, javadoc, places, errors }] of breaks.entries()) {
    if (room < 0) return [...lines, `and ${breaks.length - index} more under format=json`];
    const block = [
      `${change === "deprecated" ? "newly deprecated" : change} ${symbol}${detail ? `: ${detail}` : ""}${errors.length > 0 ? ` (${count(errors.length, "error")})` : ""}`,
      ...(replacement ? [`Use ${replacement}`] : []),
      ...(javadoc && !replacement ? [`Javadoc: ${javadoc}`] : []),
      placesText(places, errors.length > 0 ? Math.max(room / 2, 300) : 300),
    ].join("\n  ");
    room -= block.length;
    lines.push(block);
  }
  return lines;
}
