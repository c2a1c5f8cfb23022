import { floorIndex } from "../../../base/collections.js";
import { tokensOf } from "../../symbols/identifiers.js";
import type { Declared } from "../../symbols/source.js";
import type { Declaration } from "../../syntax/declaration.js";
import type { Edit } from "./edits.js";

/** Deletes a range. If nothing else is on its lines, the lines and a trailing comment are deleted too. */
function removal(text: string, start: number, end: number): Edit {
  let from = start;
  while (text[from - 1] === " " || text[from - 1] === "\t") from--;
  const rest = /[ \t]*(?:\/\/.*)?(?:\r\n?|\n|$)/y;
  rest.lastIndex = end;
  const endsLine = rest.test(text);
  const startsLine = from === 0 || /[\r\n]/.test(text[from - 1]!);
  if (startsLine && endsLine) return { start: from, end: rest.lastIndex, text: "" };
  return startsLine ? { start, end: end + Number(text[end] === " "), text: "" } : { start: from, end, text: "" };
}

/** Like `removal`, and leaves no two blank lines in a row, nor one next to a brace. */
export function paragraphRemoval(text: string, start: number, end: number): Edit {
  const edit = removal(text, start, end);
  const [above, below] = [text.slice(Math.max(0, edit.start - 200), edit.start), text.slice(edit.end, edit.end + 200)];
  if (!above.endsWith("\n")) return edit;
  const blankAbove = /(?<=\n)[ \t]*\r?\n$/.exec(above)?.[0].length ?? 0;
  const blankBelow = /^[ \t]*\r?\n/.exec(below)?.[0].length ?? 0;
  if (blankBelow && (blankAbove || /\{\s*$/.test(above))) return { ...edit, end: edit.end + blankBelow };
  return /^[ \t]*\}|^$/.test(below) ? { ...edit, start: edit.start - blankAbove } : edit;
}

/**
 * The edit that deletes a declaration. An enum constant, or one of several fields that are declared together, takes one
 * comma with it.
 */
export function removalOf({ document, declaration }: Declared): Edit {
  const { text } = document;
  const { kind, start, docStart, nameStart, end } = declaration;
  const isListed = (each: Declaration): boolean =>
    kind === "enumConstant" ? each.kind === kind : each.start === start;
  const list = declaration.parent?.children.filter(isListed) ?? [];
  const [previous, next] = [list[list.indexOf(declaration) - 1], list[list.indexOf(declaration) + 1]];
  if (kind === "field" && next) return { start: nameStart, end: next.nameStart, text: "" };
  if (kind === "field" && previous) return { start: previous.end, end: end - 1, text: "" };
  if (kind === "enumConstant") {
    const { texts, starts } = tokensOf(document);
    const following = floorIndex(starts, end - 1) + 1;
    if (texts[following] === ",") return paragraphRemoval(text, docStart, starts[following]! + 1);
    const between = text.slice(previous?.end, docStart);
    if (previous && between.trim() === ",") return { start: previous.end, end, text: "" };
  }
  return paragraphRemoval(text, docStart, end);
}
