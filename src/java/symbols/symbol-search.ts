import { compareText } from "../../base/collections.js";
import { withIndex } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { isType, type Kind } from "../syntax/declaration.js";
import { declaredIn, filesDeclaring } from "./declared-names.js";
import { compareRanges, summaryInLibrary, summaryOf, type SymbolSummary } from "./findings.js";
import { openType, searchIndex, type IndexedType } from "./libraries.js";
import { targetOf } from "./locate.js";
import { annotationsOf, symbolOf } from "./naming.js";
import { outlineOf, type Declared } from "./source.js";
import { abbreviates, lastSegment, qualifierOf } from "./symbol-name.js";

/** A match whose details are read only when its page is asked for. */
export interface SymbolMatch {
  symbol: string;
  kind: Kind;
  /** The annotations for which it was found. */
  annotations?: string[] | undefined;
  open(view: TextView): Promise<SymbolSummary>;
}

/** How well a name fits: 0 equal, 1 equal but for case, 2 its start, 3 initials or a pattern, 4 a part. */
export function matcher(query: string): (name: string) => number | undefined {
  const lower = query.toLowerCase();
  const parts = lower.split("*");
  const humps = query.split(/(?=\p{Lu})/u);
  const fitsPattern = (name: string): boolean => {
    let from = 0;
    for (const part of parts.slice(0, -1)) {
      from = name.indexOf(part, from) + part.length;
      if (from < part.length || !name.includes(part, from - part.length)) return false;
    }
    return name.startsWith(parts[0]!) && name.slice(from).endsWith(parts.at(-1)!);
  };
  const fitsInitials = (name: string): boolean => {
    const words = name.split(/(?=\p{Lu})/u);
    return humps.length > 1 && humps.every((hump, index) => words[index]?.startsWith(hump));
  };
  return (name) => {
    const folded = name.toLowerCase();
    if (parts.length > 1) return fitsPattern(folded) ? 3 : undefined;
    if (folded.startsWith(lower)) return name === query ? 0 : folded === lower ? 1 : 2;
    return fitsInitials(name) ? 3 : folded.includes(lower) ? 4 : undefined;
  };
}

/** A quick filter: a pattern that every name which fits the query matches. */
function clueTo(query: string): RegExp | undefined {
  if (!/^[\w*]+$/.test(query)) return undefined;
  const [longest = ""] = query.split("*").sort((a, b) => b.length - a.length);
  // Each gap ends at the first place where the next part fits, so that there is nothing to backtrack into.
  const afterGap = (hump: string): string => `(?:(?!${hump})[^\\s(){};.,]){0,200}${hump}`;
  const [first = "", ...others] = query.split(/(?=[A-Z])/);
  return new RegExp(query.includes("*") ? longest : first + others.map(afterGap).join(""), "i");
}

/** Types and members by name, best first. A qualifier, as in `Order#add` or `com.acme.*`, must be part of the owner. */
export function searchSymbols(
  view: TextView,
  query: string,
  includeLibraries: boolean,
  annotation?: { name: string; on: (declared: Declared) => string[] },
): Promise<SymbolMatch[]> {
  return view.cached(`symbols ${includeLibraries} ${query} @${annotation?.name}`, async () => {
    const dotted = query.replace(/\(.*/s, "").replace("#", ".").trim();
    const name = lastSegment(dotted) || "*";
    const qualifier = dotted.slice(0, Math.max(0, dotted.lastIndexOf("."))).toLowerCase();
    const fit = matcher(name);
    const isInOwner = (symbol: string): boolean =>
      symbol
        .replace(/#.*|\.[^.#]*$/, "")
        .toLowerCase()
        .includes(qualifier.replaceAll("*", ""));
    const own = filesDeclaring(view, clueTo(name), (each) => fit(each) !== undefined)
      .flatMap((path) => declaredIn(view, path))
      .filter((declared) => declared.declaration.name !== "" && fit(declared.declaration.name) !== undefined)
      .filter((declared) => isInOwner(symbolOf(declared)))
      .map((declared) => ({ declared, annotations: annotation?.on(declared) }))
      .filter(({ annotations }) => annotations?.length !== 0)
      .map(({ declared, annotations }) => ({
        annotations,
        rank: fit(declared.declaration.name)! * 2 + Number(!isType(declared.declaration)),
        found: summaryOf(targetOf(declared)),
      }))
      .sort((a, b) => a.rank - b.rank || compareRanges(a.found, b.found))
      .map(({ found, annotations }): SymbolMatch => ({
        annotations,
        symbol: found.symbol,
        kind: found.kind as Kind,
        open: () => Promise.resolve(found),
      }));
    if (!includeLibraries || annotation !== undefined) return own;
    const rank = (type: IndexedType): number | undefined => fit(lastSegment(type.name));
    const indexed = (await searchIndex(withIndex(view), name === "*" ? dotted : name))
      .filter((type) => rank(type) !== undefined && isInOwner(type.name))
      .sort((a, b) => rank(a)! - rank(b)! || compareText(a.name, b.name));
    return [...own, ...indexed.map(libraryMatch)];
  });
}

/**
 * A declaration's annotations, as they are written, that have a simple name or fit a pattern. A package, if given, must
 * be the one that the source writes or imports.
 */
export function writtenAnnotations({ document, declaration }: Declared, wanted: string): string[] {
  const [fit, qualifier] = [matcher(lastSegment(wanted)), qualifierOf(wanted)];
  return (annotationsOf({ document, declaration }) ?? []).filter((_, index) => {
    const written = declaration.annotations[index]!;
    const name = lastSegment(written);
    if (wanted.includes("*") ? fit(name) === undefined : name !== lastSegment(wanted)) return false;
    const full = written.includes(".")
      ? written
      : outlineOf(document).imports.find((each) => lastSegment(each.name) === name)?.name;
    return !qualifier || full === undefined || abbreviates(qualifier, qualifierOf(full));
  });
}

function libraryMatch(type: IndexedType): SymbolMatch {
  const { name: symbol, kind, uri } = type;
  const open = async (view: TextView): Promise<SymbolSummary> => {
    const declared = view.pathOf(uri) === undefined ? undefined : await openType(view, type);
    return declared ? summaryOf(targetOf(declared)) : summaryInLibrary(uri, symbol, kind);
  };
  return { symbol, kind, open };
}
