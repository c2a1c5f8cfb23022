import { Failure } from "../../base/errors.js";
import type { Resolver } from "../../workspace/resolver.js";
import { compareRanges, useOf, type Use } from "../symbols/findings.js";
import { filesWithWord } from "./words.js";
import { isIdentifier, tokenize } from "../syntax/tokens.js";
import { bindFiles } from "./bindings.js";

export interface Query {
  pattern: string;
  /** The type of each hole that has one. */
  where: Record<string, string>;
  /** Relative to the root. Empty for all of it. */
  folder: string;
}

/** The code that fits a pattern, as the compiler binds it. */
export function searchCode(view: Resolver, query: Query): Promise<Use[]> {
  return view.cached(`search ${JSON.stringify(query)}`, async () => {
    const { pattern, where, folder } = query;
    if (!view.hasFacts)
      throw new Failure("language_server_failed", "This needs our bundle, which does not run in this jdtls.");
    const { texts, starts } = tokenize(pattern);
    const holes = texts.filter((text) => text.startsWith("$"));
    const unknown = Object.keys(where).find((hole) => !holes.includes(hole.replace(/\.\.\.$/, "")));
    if (unknown !== undefined)
      throw new Failure("invalid_arguments", `where names ${unknown}, which the pattern does not hold.`);
    // The dots of `$xs...` are no Java, so they are blanked and the hole is named apart.
    const lists = texts.flatMap((text, index) =>
      text.startsWith("$") && pattern.startsWith("...", starts[index]! + text.length) ? index : [],
    );
    const java = lists.reduce(
      (text, index) => `${text.slice(0, starts[index + 1])}   ${text.slice(starts[index + 1]! + 3)}`,
      pattern,
    );
    // A qualifier may be left to an import, so only the last name of each chain must stand in the code.
    const words = texts.filter(
      (text, index) => isIdentifier(text) && !text.startsWith("$") && texts[index + 1] !== ".",
    );
    const holders = words.map((word) => new Set(filesWithWord(view, word)));
    const paths = view.sources.filter(
      (path) => `${path}/`.startsWith(folder && `${folder}/`) && holders.every((files) => files.has(path)),
    );
    const fields = {
      pattern: java,
      list: lists.map((index) => texts[index]!),
      hole: Object.keys(where).map((hole) => hole.replace(/\.\.\.$/, "")),
      type: Object.values(where).map((type) => type.replace(/<.*>|\s/g, "")),
    };
    const {
      facts,
      malformed,
      offset = 0,
    } = await bindFiles(view, "search", fields, paths, (body) => words.every((word) => body.includes(word)));
    if (malformed !== undefined) {
      throw new Failure("invalid_arguments", `The pattern does not parse at character ${offset + 1}: ${malformed}`, {
        character: offset + 1,
      });
    }
    return facts.map(({ document, start, end }) => useOf({ document, start, end })).sort(compareRanges);
  });
}
