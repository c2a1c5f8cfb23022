// Compares the outer names (../../conventions/index.ts) of each edited type before and after a change. A name that the
// type loses is a hazard, unless a supertype or subtype takes it over.
import { groupBy } from "../../../base/collections.js";
import { outerNamesOf } from "../../conventions/index.js";
import { ownerOf, type Codebase } from "../../conventions/codebase.js";
import { lookupsIn } from "../../conventions/lookups.js";
import { elementText, type OuterName } from "../../conventions/outer-name.js";
import { symbolOf } from "../../symbols/naming.js";
import type { Declared } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { propertyOf } from "../../uses/query-methods.js";
import { looseDocument } from "../engine/edits.js";
import { ownDeclarations, type Sides, type TypePair } from "./sides.js";

export interface NameAt extends OuterName {
  declared: Declared;
  pair: TypePair;
}

function namesIn(code: Codebase, pair: TypePair, side: keyof TypePair): NameAt[] {
  return ownDeclarations(pair[side]).flatMap((declared) =>
    outerNamesOf(code, declared).map((name) => ({ ...name, declared, pair })),
  );
}

/** How many members and parameters a type has. A change that lowers it deletes something. */
function sizeOf(type: Declared | undefined): number {
  return ownDeclarations(type).reduce((sum, { declaration }) => sum + 1 + (declaration.parameters?.length ?? 0), 0);
}

export function changedOuterNames(sides: Sides): { lost: NameAt[]; gained: NameAt[] } {
  const { types, before, after } = sides;
  const names = types.map((pair) => [namesIn(before, pair, "before"), namesIn(after, pair, "after")] as const);
  const without = (all: NameAt[], others: NameAt[]): NameAt[] => {
    const uses = new Set(others.map(({ use }) => use));
    return all.filter(({ use }) => !uses.has(use));
  };
  const [gone, come] = [
    names.flatMap(([old, now]) => without(old, now)),
    names.flatMap(([old, now]) => without(now, old)),
  ];
  const inherits = (heir: TypePair, ancestor: TypePair): boolean =>
    !!heir.after &&
    !!ancestor.after &&
    after.withSupertypes(heir.after).map(symbolOf).includes(symbolOf(ancestor.after));
  const isAmong = (all: NameAt[], { use, pair }: NameAt): boolean =>
    all.some((other) => other.use === use && (inherits(pair, other.pair) || inherits(other.pair, pair)));
  const [had, has] = [names.flatMap(([old]) => old), names.flatMap(([, now]) => now)];
  const lost = gone.filter((name) => !isAmong(has, name) && isMissed(sides, name));
  const isNoticed = ({ kind, pair, declared }: NameAt): boolean =>
    kind === "hook" &&
    pair.before !== undefined &&
    !lost.some((other) => other.pair === pair) &&
    // Whoever adds a field such as serialVersionUID means it.
    (declared.declaration.kind !== "field" || sizeOf(pair.after) <= sizeOf(pair.before));
  return { lost, gained: come.filter((name) => isNoticed(name) && !isAmong(had, name)) };
}

function isMissed({ steps, types }: Sides, { kind, pair, lookup, follows, declared }: NameAt): boolean {
  if (lookup) {
    const step = steps.find(({ from }) => from === lookup.path);
    return (
      !step || (!!step.to && lookupsIn(looseDocument(step.to, step.text)).some(({ name }) => name === lookup.name))
    );
  }
  if (!pair.after) return kind === "entry";
  if (kind !== "label") return true;
  const isDeleted = declared !== pair.before && sizeOf(pair.after) < sizeOf(pair.before);
  const isFollowed = types.some(({ before, after }) => {
    const kept = new Set(after?.declaration.children.map(({ name }) => name));
    return before?.declaration.children.some(
      (each) => each !== declared.declaration && !kept.has(each.name) && follows?.(each.name),
    );
  });
  return !isDeleted && !isFollowed;
}

/** `settled` are the properties, as `Type#name`, whose queries the change has rewritten. */
export function outerNameHazards(sides: Sides, settled: string[] = []): string[] {
  const changed = changedOuterNames(sides);
  const isRewritten = ({ isInQuery, declared }: NameAt): boolean =>
    !!isInQuery && settled.includes(`${symbolOf(ownerOf(declared))}#${propertyOf(declared)}`);
  const [lost, { gained }] = [changed.lost.filter((name) => !isRewritten(name)), changed];
  return [
    ...byProperty(lost).map((names) => `${summaryOf(names)}. That would no longer hold.${remedyFor(names)}`),
    ...byProperty(gained).map((names) => `${summaryOf(names, " would get a new meaning")}.`),
  ];
}

/** A field and its accessors are reported as one. */
function byProperty(all: NameAt[]): NameAt[][] {
  const keyOf = ({ declared }: NameAt): string =>
    `${symbolOf(ownerOf(declared))} ${propertyOf(declared) ?? symbolOf(declared)}`;
  return [...groupBy(all, keyOf).values()];
}

function summaryOf(names: NameAt[], verb = ""): string {
  const uses = new Set(names.map(({ use, lookup }) => (lookup ? `${use} at ${lookup.place}` : use)));
  const told = [...uses].filter(
    (use) => !use.includes("read from") || !uses.has(use.replace("read from", "written to")),
  );
  return `${symbolOf(names[0]!.declared)}${verb}: ${told.join("; ")}`;
}

function remedyFor(names: NameAt[]): string {
  const { pair } = names[0]!;
  const kept = names.flatMap(({ keptBy }) =>
    keptBy ? `@${lastSegment(keptBy.type)}(${elementText(keptBy, true)})` : [],
  );
  if (kept.length === 0 || sizeOf(pair.after) !== sizeOf(pair.before)) return "";
  return ` To keep the name, use ${[...new Set(kept)].join(" and ")}, which java_rename adds with keepNames=true.`;
}
