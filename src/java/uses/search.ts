import { Failure } from "../../base/errors.js";
import type { Span } from "../../files/document.js";
import type { MatchFact } from "../../jdtls/edit-facts.js";
import type { Binder } from "../../session/resolver.js";
import { bindFiles } from "../symbols/bindings.js";
import { compareRanges, useOf, type Use } from "../symbols/findings.js";
import { filesWithWord } from "../symbols/words.js";
import { isIdentifier, tokenize } from "../syntax/tokens.js";
import { patternOf, requireParsed } from "./pattern.js";

export interface Query {
  pattern: string;
  /** The type of each hole that has one. */
  where: Record<string, string>;
  /** Relative to the root. Empty for all of it. */
  folder: string;
}

export type Match = MatchFact & Span;

/** The code that fits a pattern, as the compiler binds it, and the files that hold all of the pattern's words. */
export async function matchCode(view: Binder, query: Query): Promise<{ matches: Match[]; paths: string[] }> {
  const { pattern, where, folder } = query;
  const { java, as, holes, lists } = patternOf(pattern);
  const typed = Object.keys(where).map((hole) => hole.replace(/\.\.\.$/, ""));
  const unknown = typed.find((hole) => !holes.includes(hole));
  if (unknown !== undefined)
    throw new Failure("invalid_arguments", `where names ${unknown}, which the pattern does not hold.`);
  // A qualifier may be left to an import, so only the last name of each chain must stand in the code.
  const { texts } = tokenize(pattern);
  const words = texts.filter((text, index) => isIdentifier(text) && !text.startsWith("$") && texts[index + 1] !== ".");
  const holders = words.map((word) => new Set(filesWithWord(view, word)));
  const paths = view.sources.filter(
    (path) => `${path}/`.startsWith(folder && `${folder}/`) && holders.every((files) => files.has(path)),
  );
  const type = Object.values(where).map((each) => each.replace(/<.*>|\s/g, ""));
  const fields = { pattern: java, as, list: lists, hole: typed, type };
  const answer = await bindFiles(view, "search", fields, paths, (body) => words.every((word) => body.includes(word)));
  requireParsed("pattern", answer);
  return { matches: answer.facts, paths };
}

export function searchCode(view: Binder, query: Query): Promise<Use[]> {
  return view.cached(`search ${JSON.stringify(query)}`, async () => {
    const { matches } = await matchCode(view, query);
    return matches.map(({ document, start, end }) => useOf({ document, start, end })).sort(compareRanges);
  });
}
