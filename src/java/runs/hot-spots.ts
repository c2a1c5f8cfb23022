import { compareText } from "../../base/collections.js";
import type { Profile, ProfileFrame, Sample } from "../../run/profile/profile.js";
import { symbolOf } from "../symbols/naming.js";
import { outlineOf } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";

/** Amounts are in the profile's unit. */
export interface Spot {
  /** The amount where this is the innermost frame of the project's code. So it includes the libraries that it calls. */
  self: number;
  total: number;
  symbol: string;
  /** The frame that gives a line's spot its file and line number. */
  frame: ProfileFrame;
  /** `self`, split by what was allocated, waited for or called in a library. */
  parts: Map<string, number>;
}

export interface HotSpots {
  count: number;
  amount: number;
  /** The samples that are ranked: those in the project's code, or all if there is none. */
  ranked: { count: number; amount: number; isForeign: boolean };
  /** The amount whose stacks were deeper than the recorder keeps. */
  cut: number;
  methods: Spot[];
  lines: Spot[];
}

/** A lambda is attributed to the member around it. */
function symbolOfFrame({ document, type, method, line }: ProfileFrame): string {
  if (!document) return `${type}#${method}`;
  const name = /^lambda\$(.+)\$[\da-f$]+$/.exec(method)?.[1] ?? method;
  const around = outlineOf(document).all.filter(
    ({ start, end }) => document.positionAt(start).line < line && line <= document.positionAt(end).line + 1,
  );
  const declaration = around.findLast(
    (each) => !isType(each) && (/^(<(cl)?init>|new|static)$/.test(name) ? each.kind !== "method" : each.name === name),
  );
  return declaration ? symbolOf({ document, declaration }) : `${type.replace(/\$(?=\D)/g, ".")}#${method}`;
}

const arrayLetters: Record<string, string> = {
  B: "byte",
  C: "char",
  D: "double",
  F: "float",
  I: "int",
  J: "long",
  S: "short",
  Z: "boolean",
};

function simpleName(binary: string): string {
  const [, depth = "", element = binary] = /^(\[+)(?:L(.*);|.)$/.exec(binary) ?? [];
  const name = depth && element === binary ? arrayLetters[binary.at(-1)!]! : element.replace(/.*[./]/, "");
  return name + "[]".repeat(depth.length);
}

export function hotSpotsOf({ samples, kind }: Profile): HotSpots {
  const own = samples.filter(({ frames }) => frames.some(({ document }) => document));
  const isForeign = own.length === 0;
  const symbols = new Map<ProfileFrame, string>();
  const [methods, lines] = [new Map<string, Spot>(), new Map<string, Spot>()];
  for (const { frames, about, amount } of isForeign ? samples : own) {
    const counted = new Set<Spot>();
    frames.forEach((frame, index) => {
      if (!frame.document && !isForeign) return;
      if (!symbols.has(frame)) symbols.set(frame, symbolOfFrame(frame));
      const [symbol, isInnermost, callee] = [symbols.get(frame)!, counted.size === 0, frames[index - 1]];
      const part = about
        ? `${kind === "alloc" ? "of" : "on"} ${simpleName(about)}`
        : callee && `in ${simpleName(callee.type)}.${callee.method}`;
      for (const [spots, key] of [
        [methods, symbol],
        [lines, `${frame.document?.path ?? symbol}:${frame.line}`],
      ] as const) {
        const spot = spots.get(key) ?? { self: 0, total: 0, symbol, frame, parts: new Map<string, number>() };
        spots.set(key, spot);
        if (!counted.has(spot)) spot.total += amount;
        counted.add(spot);
        if (isInnermost) spot.self += amount;
        if (isInnermost && part) spot.parts.set(part, (spot.parts.get(part) ?? 0) + amount);
      }
    });
  }
  const sum = (all: Sample[], key: "count" | "amount"): number => all.reduce((total, each) => total + each[key], 0);
  const inOrder = (spots: Map<string, Spot>): Spot[] =>
    [...spots.values()].sort((a, b) => b.self - a.self || b.total - a.total || compareText(a.symbol, b.symbol));
  const ranked = isForeign ? samples : own;
  return {
    count: sum(samples, "count"),
    amount: sum(samples, "amount"),
    cut: sum(
      samples.filter(({ isCut }) => isCut),
      "amount",
    ),
    ranked: { count: sum(ranked, "count"), amount: sum(ranked, "amount"), isForeign },
    methods: inOrder(methods),
    lines: inOrder(lines),
  };
}
