import { Failure } from "../../../../base/errors.js";
import type { Resolver } from "../../../../session/resolver.js";
import { isName } from "../../../symbols/identifiers.js";
import { lastSegment } from "../../../symbols/symbol-name.js";
import { tokenize } from "../../../syntax/tokens.js";
import { patternOf, requireParsed } from "../../../uses/pattern.js";

/** A replacement, cut at its holes: `texts` has one item more than `holes`. */
export interface Template {
  texts: string[];
  /** The texts with the type arguments of a match, which the code around it may depend on. A creation has no name. */
  textsWith(typeArguments: { name: string; text: string }[]): string[];
  holes: { name: string; slot: number; isList: boolean }[];
  rank: number;
  isStatement: boolean;
  /** The variables that it brings in, such as a lambda's parameter. */
  declares: string[];
}

/** `imports` are the qualified names of simple names in the replacement, which the template spells out. */
export async function templateOf(view: Resolver, pattern: string, given: string, imports: string[]): Promise<Template> {
  const code = given.trim().replace(/\r\n?/g, "\n");
  const [from, to] = [patternOf(pattern), patternOf(code)];
  const invalid = (message: string): Failure => new Failure("invalid_arguments", `replacement: ${message}`);
  const unknown = to.holes.find((hole) => !from.holes.includes(hole));
  if (unknown !== undefined) throw invalid(`${unknown} is not a hole of the pattern.`);
  const single = to.lists.find((hole) => !from.lists.includes(hole));
  if (single !== undefined) throw invalid(`${single} is one expression in the pattern, so it takes no dots.`);
  if (from.as !== to.as) {
    const [kind, remedy] = from.as === "expression" ? ["an expression", "the pattern"] : ["a statement", "this"];
    throw invalid(`it must be ${kind}, as the pattern is. Or end ${remedy} with a semicolon too.`);
  }
  const answer = await view.facts("replacement", { replacement: to.java, as: to.as, file: [], skip: [] });
  requireParsed("replacement", answer);
  const [whole, ...names] = answer.facts.map((fact) => ({ ...fact, name: code.slice(fact.start, fact.end) }));
  const holes = names.filter(({ kind }) => kind === "hole").sort((a, b) => a.start - b.start);
  const qualifiers = qualifiersIn(code, imports);
  const ends = holes.map(({ end }) => (code.startsWith("...", end) ? end + 3 : end));
  // A pattern that spells type arguments out leaves it to the replacement what becomes of them.
  const spellsTypes = /\.\s*<|\bnew\s+[\w.$]+\s*<\s*[^\s>]/.test(pattern);
  const takers = names.filter(
    ({ kind, start }) =>
      !spellsTypes &&
      (kind === "diamond" ||
        ((kind === "call" || kind === "head") && (qualifiers.has(start) || /\.\s*$/.test(code.slice(0, start))))),
  );
  const textsWith: Template["textsWith"] = (typeArguments) => {
    const inserted = new Map<number, string>();
    for (const { name, text } of typeArguments) {
      const open = takers.filter(({ start }) => !inserted.has(start));
      const taker = open.find((each) => each.name === name) ?? open.find(({ kind }) => kind !== "call");
      if (taker) inserted.set(taker.start, taker.kind === "diamond" ? text : `<${text}>`);
    }
    const before = (offset: number): string => (qualifiers.get(offset) ?? "") + (inserted.get(offset) ?? "");
    return [0, ...ends].map((start, index) =>
      code.slice(start, holes[index]?.start).replace(/[^]/g, (character, at: number) => before(start + at) + character),
    );
  };
  return {
    texts: textsWith([]),
    textsWith,
    holes: holes.map(({ name, rank }) => ({ name, slot: rank, isList: from.lists.includes(name) })),
    rank: whole!.rank,
    isStatement: to.as === "statements",
    declares: names.filter(({ kind }) => kind === "declaration").map(({ name }) => name),
  };
}

/** What to put before the simple names that `imports` explains, by their offsets. */
function qualifiersIn(code: string, imports: string[]): Map<number, string> {
  const { texts, starts } = tokenize(code);
  const isMember = (index: number): boolean =>
    texts[index - 1] === "." || (texts[index - 1] === ":" && texts[index - 2] === ":");
  const entries = imports.flatMap((name) => {
    const invalid = (cause: string): Failure => new Failure("invalid_arguments", `imports: ${name} ${cause}.`);
    if (!name.includes(".") || !name.split(".").every(isName)) throw invalid("is not a type's or member's full name");
    const simple = lastSegment(name);
    const uses = starts.filter((_, index) => texts[index] === simple && !isMember(index));
    if (uses.length === 0) throw invalid("is not used by its simple name in the replacement");
    return uses.map((start): [number, string] => [start, name.slice(0, -simple.length)]);
  });
  return new Map(entries);
}
