import { floorIndex } from "../../../../base/collections.js";
import type { Document } from "../../../../files/document.js";
import { tokensOf } from "../../../symbols/identifiers.js";
import type { Match } from "../../../uses/search.js";
import { lineEndOf } from "../../engine/edits.js";
import { indentationOf } from "../../engine/indentation.js";
import { strayComments, type Comments } from "./comments.js";
import type { Template } from "./template.js";

export interface Piece {
  text: string;
  /** The match for which the template's own text stands here. */
  of?: Match;
}

interface Code {
  pieces: Piece[];
  rank: number;
  /** Comments that need lines of their own before it. */
  above: string[];
}

/** A match that was spread over lines keeps its line breaks if it would otherwise grow wider than this. */
const widestLine = 120;

/** One file's text with a template in the place of each match, and of the matches within their holes. */
export class Rendering {
  /**
   * The matches that were replaced, or removed with a hole that the replacement drops. Any other match overlaps one of
   * these.
   */
  readonly settled = new Set<Match>();
  private readonly matches: Match[];
  private readonly starts: number[];
  private readonly lineEnd: string;
  private readonly step: string;

  constructor(
    private readonly document: Document,
    matches: Match[],
    private readonly template: Template,
  ) {
    this.matches = matches.toSorted((a, b) => a.start - b.start || b.end - a.end);
    this.starts = this.matches.map(({ start }) => start);
    this.lineEnd = lineEndOf(document.text) ?? "\n";
    const { insertSpaces, tabSize } = indentationOf(document);
    this.step = insertSpaces ? " ".repeat(tabSize) : "\t";
  }

  pieces(start = 0, end = this.document.text.length, outer?: Match): Piece[] {
    const { text } = this.document;
    const pieces: Piece[] = [];
    let done = start;
    const copyTo = (offset: number): void => void pieces.push({ text: text.slice(done, (done = offset)) });
    for (const match of this.within(start, end, outer)) {
      if (match.start < done) continue;
      const code = this.replaced(match);
      const { from, to, fitted } = this.fitted(match, code, done, end);
      const { lineStart, indent } = this.lineOf(match.start);
      const { starts } = tokensOf(this.document);
      const first = lineStart + indent.length;
      const startsCode = done <= first && starts[floorIndex(starts, first)] === first;
      const rest = /^[ \t]*(\r\n?|\n)/.exec(text.slice(to, Math.min(end, to + 200)))?.[0];
      const isGone = startsCode && from === first && rest !== undefined && fitted.every((piece) => piece.text === "");
      copyTo(startsCode ? Math.max(done, lineStart) : from);
      const lines = code.above.map((each) =>
        startsCode ? indent + each + this.lineEnd : each + this.lineEnd + indent,
      );
      pieces.push({ text: lines.join("") });
      if (!isGone) copyTo(from);
      pieces.push(...fitted);
      done = isGone ? to + rest.length : to;
    }
    copyTo(end);
    return pieces;
  }

  /** A pattern that is only a hole matches its own hole, so `outer` is left out. */
  private within(start: number, end: number, outer: Match | undefined): Match[] {
    return this.matches
      .slice(floorIndex(this.starts, start - 1) + 1, floorIndex(this.starts, end - 1) + 1)
      .filter((match) => match.end <= end && match !== outer);
  }

  /** Adds the parentheses or braces that the place needs, and drops those that only the old code needed. */
  private fitted(match: Match, code: Code, from: number, to: number): { from: number; to: number; fitted: Piece[] } {
    const { start, end, slot, rank, parentheses } = match;
    if (parentheses) {
      const { text } = this.document;
      const isPlain = /^[\s()]*$/.test(text.slice(parentheses.start, start) + text.slice(end, parentheses.end));
      const isSpare = isPlain && from <= parentheses.start && parentheses.end <= to && rank < slot && code.rank >= slot;
      return { from: isSpare ? parentheses.start : start, to: isSpare ? parentheses.end : end, fitted: code.pieces };
    }
    if (code.rank >= slot) return { from: start, to: end, fitted: code.pieces };
    if (!this.template.isStatement) return { from: start, to: end, fitted: parenthesized(code.pieces) };
    const outer = this.lineEnd + this.lineOf(start).indent;
    const inner = code.pieces.map((piece) =>
      piece.of ? { ...piece, text: piece.text.replaceAll(this.lineEnd, this.lineEnd + this.step) } : piece,
    );
    const isEmpty = inner.every(({ text }) => text === "");
    const block = isEmpty ? [{ text: "{}" }] : [{ text: `{${outer}${this.step}` }, ...inner, { text: `${outer}}` }];
    return { from: start, to: end, fitted: block };
  }

  private replaced(match: Match): Code {
    const { holes, rank } = this.template;
    const given = match.typeArguments.map(({ name, start, end }) => ({
      name,
      text: this.document.text.slice(start, end),
    }));
    const texts = given.length > 0 ? this.template.textsWith(given) : this.template.texts;
    const kept = match.holes.filter(({ name }) => holes.some((hole) => hole.name === name));
    this.settled.add(match);
    for (const dropped of match.holes.filter((hole) => !kept.includes(hole))) {
      for (const inner of this.within(dropped.start, dropped.end, match)) this.settled.add(inner);
    }
    const comments = strayComments(match, kept);
    const fillings = new Map(kept.map((hole) => [hole.name, this.filling(match, hole, comments)]));
    const { lineStart, indent } = this.lineOf(match.start);
    const own = texts.map((text) =>
      text.replace(/\n([ \t]*)/g, (_, at: string) => this.lineEnd + indent + this.indent(at)),
    );
    holes.forEach(({ name, isList }, index) => {
      if (!isList || fillings.get(name)!.pieces.length > 0) return;
      if (/,\s*$/.test(own[index]!)) own[index] = own[index]!.replace(/\s*,\s*$/, "");
      else own[index + 1] = own[index + 1]!.replace(/^\s*,\s*/, "");
    });
    this.keepChain(match, own);
    const filled = holes.map(({ name, slot, isList }) => {
      const { pieces, rank } = fillings.get(name)!;
      return isList || rank >= slot ? pieces : parenthesized(pieces);
    });
    const flat = own.map((text, index) => text + (filled[index] ?? []).map((piece) => piece.text).join("")).join("");
    if (match.start - lineStart + flat.split(/[\r\n]/, 1)[0]!.length > widestLine) this.keepBreaks(match, own);
    const pieces = own.flatMap((text, index): Piece[] => [{ text, of: match }, ...(filled[index] ?? [])]);
    return {
      pieces: [{ text: comments.inline.map((comment) => `${comment} `).join("") }, ...pieces],
      rank: holes.length === 1 && texts.join("") === "" ? fillings.get(holes[0]!.name)!.rank : rank,
      above: [...comments.above, ...[...fillings.values()].flatMap(({ above }) => above)],
    };
  }

  private filling(match: Match, { name, start, end, rank }: Match["holes"][number], comments: Comments): Code {
    if (start === end) return { pieces: [], rank, above: [] };
    const whole = this.within(start, end, match).find((each) => each.start === start && each.end === end);
    const code = whole ? this.replaced(whole) : { pieces: this.pieces(start, end, match), rank, above: [] };
    const [before = "", after = ""] = [comments.before.get(name), comments.after.get(name)];
    return { ...code, pieces: [{ text: before }, ...code.pieces, { text: after }] };
  }

  /** Keeps the line break before a chained call that follows a hole. */
  private keepChain(match: Match, own: string[]): void {
    this.template.holes.forEach(({ name }, index) => {
      const { start, end } = match.holes.find((hole) => hole.name === name)!;
      const gap = start < end && /^\)*[ \t]*([\r\n]+[ \t]*)\./.exec(this.document.text.slice(end, match.end))?.[1];
      if (gap) own[index + 1] = own[index + 1]!.replace(/(?<=^\)*)(?=\.)/, gap);
    });
  }

  /** Puts each argument that began a line at the start of one again. */
  private keepBreaks(match: Match, own: string[]): void {
    this.template.holes.forEach(({ name }, index) => {
      const { start } = match.holes.find((hole) => hole.name === name)!;
      const { lineStart, indent } = this.lineOf(start);
      if (start > match.start && start === lineStart + indent.length)
        own[index] = own[index]!.replace(/(?<=[(,]) *$/, this.lineEnd + indent);
    });
  }

  /** A line's indentation in the template, in steps of the file's own. */
  private indent(given: string): string {
    const all = this.template.texts.flatMap((text) => text.match(/(?<=\n)[ \t]+/g) ?? []);
    return this.step.repeat(Math.round(given.length / Math.min(...all.map(({ length }) => length))));
  }

  private lineOf(offset: number): { lineStart: number; indent: string } {
    const { line, character } = this.document.positionAt(offset);
    return { lineStart: offset - character, indent: /^[ \t]*/.exec(this.document.line(line))![0] };
  }
}

function parenthesized(pieces: Piece[]): Piece[] {
  return [{ text: "(" }, ...pieces, { text: ")" }];
}

/** The text, and where the template's parts lie in it. Tokens that would run together, as in `a- -b`, stay apart. */
export function joined(pieces: Piece[]): { text: string; own: { start: number; end: number; of: Match }[] } {
  const own: ReturnType<typeof joined>["own"] = [];
  let [text, last] = ["", ""];
  for (const { text: next, of } of pieces.filter((piece) => piece.text !== "")) {
    if (/^(\+\+|--|\/[/*]|[\p{L}\p{N}_$]{2})$/u.test(last + next[0])) text += " ";
    if (of) own.push({ start: text.length, end: text.length + next.length, of });
    text += next;
    last = next.at(-1)!;
  }
  return { text, own };
}
