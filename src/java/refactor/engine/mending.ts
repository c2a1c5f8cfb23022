import { clip, some } from "../../../base/words.js";
import type { Document } from "../../../files/document.js";
import type { Sources } from "../../../session/sources.js";
import { outlineOf } from "../../symbols/source.js";
import type { Declaration } from "../../syntax/declaration.js";
import { tokenize } from "../../syntax/tokens.js";
import { applyEdits, looseDocument, type Edit } from "./edits.js";

/** The comments on the lines right above a member and its Javadoc, and the one that ends its last line. */
function notesOf(document: Document, { docStart, end }: Declaration): { above: string[]; after: string } {
  const above: string[] = [];
  for (
    let line = document.positionAt(docStart).line - 1;
    /^\s*(\/\/|\/\*.*\*\/\s*$)/.test(document.line(line));
    line--
  ) {
    above.unshift(document.line(line).trim());
  }
  return { above, after: /^[ \t]*\/\/.*/.exec(document.text.slice(end, end + 999))?.[0] ?? "" };
}

/**
 * Repairs the text that JDT returns for a file. JDT leaves a member's plain comments behind when it pulls the member
 * up, and ends new accessors with a line of spaces. `olds` are all the files of the change as they were.
 */
export function mended(path: string, text: string, olds: Document[]): string {
  const document = looseDocument(path, text);
  const keyOf = ({ name, parameters }: Declaration): string => `${name} ${parameters?.map(({ type }) => type).join()}`;
  const old = olds.find((each) => each.path === path);
  const known = new Set((old ? outlineOf(old).all : []).map((each) => `${each.parent?.typeName} ${keyOf(each)}`));
  const arrivals = outlineOf(document).all.filter((each) => !known.has(`${each.parent?.typeName} ${keyOf(each)}`));
  const edits = arrivals.flatMap((member): Edit[] => {
    const code = (from: string, { headerEnd, end }: Declaration): string =>
      tokenize(from.slice(headerEnd, end)).texts.join();
    const [origin] = olds.flatMap((each) =>
      outlineOf(each)
        .all.filter((other) => keyOf(other) === keyOf(member) && code(each.text, other) === code(text, member))
        .map((other) => notesOf(each, other)),
    );
    const blank = /\r?\n[ \t]+(?=\r?\n[ \t]*\}$)/.exec(text.slice(member.start, member.end));
    if (!origin)
      return blank
        ? [{ start: member.start + blank.index, end: member.start + blank.index + blank[0].length, text: "" }]
        : [];
    const has = notesOf(document, member);
    const indent = /^[ \t]*/.exec(document.line(document.positionAt(member.docStart).line))![0];
    const above = has.above.length > 0 ? [] : origin.above.map((note) => `${note}\n${indent}`);
    const endsLine = /^[ \t]*[\r\n]/.test(text.slice(member.end, member.end + 99));
    return [
      { start: member.docStart, end: member.docStart, text: above.join("") },
      { start: member.end, end: member.end, text: endsLine ? origin.after : "" },
    ];
  });
  return applyEdits(text, edits);
}

export function warnOfLostComments(view: Sources, olds: Document[], texts: string[]): void {
  const commentsIn = (text: string): string[] =>
    tokenize(text).comments.flatMap((start, index, all) =>
      index % 2 ? [] : text.slice(start, all[index + 1]).replace(/\s+/g, " "),
    );
  const kept = new Set(texts.flatMap(commentsIn));
  // Javadoc is rewritten with the code that it describes.
  const lost = olds
    .flatMap(({ text }) => commentsIn(text))
    .filter((each) => !kept.has(each) && !each.startsWith("/**"));
  if (lost.length > 0)
    view.warn(
      "side_effect",
      `These comments go with the code around them: ${some(lost.map((each) => clip(each, 60)))}`,
    );
}
