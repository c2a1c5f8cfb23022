import * as z from "zod";
import { limits } from "../../base/limits.js";
import { clip, count } from "../../base/words.js";
import { hotSpotsOf, type HotSpots, type Spot } from "../../java/runs/hot-spots.js";
import type { Profile } from "../../run/profile/profile.js";

export const profilePrefix = "java://profile/";

const shares = { self: z.number(), total: z.number() };

export const profileShape = z.object({
  id: z.string(),
  kind: z.string(),
  samples: z.number(),
  tooFew: z.boolean(),
  amount: z.number(),
  unit: z.enum(["ms", "bytes"]),
  methods: z.array(z.object({ symbol: z.string(), ...shares })),
  lines: z.array(
    z.object({ path: z.string(), line: z.number(), code: z.string(), ...shares, mostly: z.string().optional() }),
  ),
  comparison: z
    .object({
      id: z.string(),
      amount: z.number(),
      methods: z.array(z.object({ symbol: z.string(), before: z.number(), after: z.number() })),
    })
    .optional(),
  flameGraph: z.string(),
  resource: z.string(),
});

type Data = z.infer<typeof profileShape>;

const most = 10;
const isTooFew = ({ ranked }: HotSpots): boolean => ranked.count < limits.fewestSamples;

/** The methods whose own amounts changed most. */
function comparisonOf(now: HotSpots, earlier: Profile): Data["comparison"] {
  const before = hotSpotsOf(earlier);
  const [was, is] = [before, now].map(
    ({ methods }) => new Map(methods.map(({ symbol, self }) => [symbol, Math.round(self)])),
  );
  const changes = [...new Set([...was!.keys(), ...is!.keys()])]
    .map((symbol) => ({ symbol, before: was!.get(symbol) ?? 0, after: is!.get(symbol) ?? 0 }))
    .filter((each) => Math.abs(each.after - each.before) >= Math.max(before.amount, now.amount) / 100)
    .sort((a, b) => Math.abs(b.after - b.before) - Math.abs(a.after - a.before));
  const methods = isTooFew(before) && isTooFew(now) ? [] : changes.slice(0, most);
  return { id: earlier.id, amount: Math.round(before.amount), methods };
}

export function profileAnswer(profile: Profile, earlier?: Profile): { data: Data; lines: string[] } {
  const { id, kind, flameGraph } = profile;
  const spots = hotSpotsOf(profile);
  const share = (amount: number): number => Math.round((amount / spots.amount) * 1000) / 1000;
  const sharesOf = ({ self, total }: Spot): { self: number; total: number } => ({
    self: share(self),
    total: share(total),
  });
  const hottest = (all: Spot[]): Spot[] =>
    isTooFew(spots) ? [] : all.filter(({ self }) => share(self) >= 0.005).slice(0, most);
  const methods = hottest(spots.methods);
  // Callers with little time of their own are listed too, since they show which calls lead to the hot methods.
  const callers = spots.methods.filter(
    (each) => methods.length > 0 && !methods.includes(each) && share(each.total) >= 0.1,
  );
  const data: Data = {
    id,
    kind,
    samples: spots.count,
    tooFew: isTooFew(spots),
    amount: Math.round(spots.amount),
    unit: kind === "alloc" ? "bytes" : "ms",
    methods: [...methods, ...callers.sort((a, b) => b.total - a.total).slice(0, 5)].map((each) => ({
      symbol: each.symbol,
      ...sharesOf(each),
    })),
    lines: hottest(spots.lines).flatMap((each) => {
      const { document, line } = each.frame;
      const mostly = [...each.parts].find(([, amount]) => amount * 2 > each.self)?.[0];
      return document
        ? { path: document.path, line, code: clip(document.line(line - 1).trim(), 100), ...sharesOf(each), mostly }
        : [];
    }),
    comparison: earlier && comparisonOf(spots, earlier),
    flameGraph,
    resource: profilePrefix + id,
  };
  return { data, lines: linesOf(data, spots) };
}

function linesOf({ id, kind, unit, tooFew, methods, lines, comparison, flameGraph }: Data, spots: HotSpots): string[] {
  const { ranked } = spots;
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  const size = (amount: number): string =>
    unit === "ms" ? `${(amount / 1000).toFixed(2)} s` : `${(amount / 2 ** 20).toFixed(1)} MB`;
  const columns = ({ self, total }: { self: number; total: number }): string =>
    `${percent(self).padStart(5)} ${percent(total).padStart(4)}`;
  const own = ranked.isForeign ? "none" : percent(ranked.amount / spots.amount);
  const told = new Set<string>();
  const brief = (path: string): string => (told.has(path) ? path.replace(/.*\//, "") : (told.add(path), path));
  return [
    `Profile ${id} (${kind}): ${count(spots.count, "sample")}, ${size(spots.amount)}; ${own} in or below the project's code`,
    ...(tooFew
      ? [
          `Too few samples to rank: ${ranked.count}, and it takes ${limits.fewestSamples}. ${kind === "lock" ? "Threads hardly waited for locks." : "Profile more work."}`,
        ]
      : [" self total (self includes the libraries that it calls)"]),
    ...methods.map((each) => `${columns(each)} ${each.symbol}`),
    ...(lines.length > 0 ? ["Lines:"] : []),
    ...lines.map(
      (each) =>
        `${columns(each)} ${brief(each.path)}:${each.line} ${each.code}${each.mostly ? ` [${each.mostly}]` : ""}`,
    ),
    ...(spots.cut * 20 > spots.amount
      ? [`${percent(spots.cut / spots.amount)} of the stacks were cut short, so outer methods have too little.`]
      : []),
    ...(comparison ? [`Against ${comparison.id}: ${size(comparison.amount)} -> ${size(spots.amount)}`] : []),
    ...(comparison?.methods ?? []).map(({ symbol, before, after }) => `  ${size(before)} -> ${size(after)} ${symbol}`),
    `Flame graph: ${flameGraph}`,
  ];
}
