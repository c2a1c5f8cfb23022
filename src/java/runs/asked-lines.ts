/**
 * Finds the lines under which javac may have filed the code of a line. An argument or an operand on a line of its own
 * has no entry in the class file. It runs when the code before it in its statement does, so we walk back through the
 * statement. Bracketed parts and earlier arguments are stepped over, since they may hold lambdas and branches that run
 * at other times. The lines after it come last: javac files a loop's condition under its last operator.
 */
import type { Document } from "../../files/document.js";
import type { AskedLine } from "../../run/context/lines.js";
import { outlineOf } from "../symbols/source.js";
import { enclosing, isType } from "../syntax/declaration.js";
import { isWordAt, tokenize } from "../syntax/tokens.js";

const punctuation = /^[(){}[\];,]$/;
const label = /^(case|default|else|try|do|finally)$/;

/** Leaves out the lines without a token. */
export function askedLines(document: Document, lines: Iterable<number>): AskedLine[] {
  const { texts, starts } = tokenize(document.text);
  const lineAt = (offset: number): number => document.positionAt(offset).line + 1;
  const tokensByLine = new Map<number, number[]>();
  for (const [index, start] of starts.entries()) {
    // A text block lies on several lines.
    for (let line = lineAt(start); line <= lineAt(start + texts[index]!.length); line++)
      if (!tokensByLine.get(line)?.push(index)) tokensByLine.set(line, [index]);
  }
  const outline = outlineOf(document);
  const isCode = (index: number): boolean => {
    const member = enclosing(outline, starts[index]!);
    if (!member || isType(member) || punctuation.test(texts[index]!)) return false;
    return starts[index]! >= (member.kind === "enumConstant" ? member.nameEnd : member.headerEnd);
  };
  return [...lines]
    .filter((line) => tokensByLine.has(line))
    .sort((a, b) => a - b)
    .map((line) => {
      const first = tokensByLine.get(line)!.find(isCode);
      if (first === undefined || label.test(texts[first]!)) return { line, others: [], isOfField: false };
      const around = [first, ...tokensBefore(texts, first), ...tokensAfter(texts, first)];
      const others = [...new Set(around.map((index) => lineAt(starts[index]!)))].filter((other) => other !== line);
      return { line, others, isOfField: enclosing(outline, starts[first]!)!.kind === "field" };
    });
}

/** Whether the brace at this index opens the elements of an array. */
function opensArray(texts: string[], index: number): boolean {
  const before = texts[index - 1] ?? "";
  return /^[=\],(]$/.test(before) || (before === "{" && opensArray(texts, index - 1));
}

/** The tokens of the statement before this one, the nearest first. Those of earlier arguments come last. */
function tokensBefore(texts: string[], from: number): number[] {
  const [near, far]: [number[], number[]] = [[], []];
  let [depth, isInEarlierArgument] = [0, false];
  for (let index = from - 1; index >= 0; index--) {
    const [text, next] = [texts[index]!, texts[index + 1]!];
    const endsBlock = text === "}" && (isWordAt(next, 0) || "{(@".includes(next));
    if (depth === 0 && (text === ";" || endsBlock || (text === "{" && !opensArray(texts, index)))) break;
    if (")]}".includes(text)) depth++;
    else if ("([{".includes(text)) {
      if (depth === 0) isInEarlierArgument = false;
      else depth--;
    } else if (text === "," && depth === 0) isInEarlierArgument = true;
    if (depth === 0) (isInEarlierArgument ? far : near).push(index);
  }
  return [...near, ...far.reverse()];
}

function tokensAfter(texts: string[], from: number): number[] {
  const after: number[] = [];
  let depth = 0;
  // What follows the bracket around a condition is another statement.
  for (let index = from; index < texts.length && !";{}".includes(texts[index]!); index++) {
    after.push(index);
    depth += Number(texts[index] === "(") - Number(texts[index] === ")");
    if (texts[index] === ")" && depth <= 0 && isWordAt(texts[index + 1] ?? "", 0)) break;
  }
  return after;
}
