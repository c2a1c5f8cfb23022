import type { Document } from "../../../files/document.js";
import { tokensOf } from "../../symbols/identifiers.js";
import type { Declaration } from "../../syntax/declaration.js";
import type { Edit } from "./edits.js";

/** Replaces one of a declaration's modifiers. With an empty text, the space after it goes too. */
export function modifierEdit(document: Document, { start, nameStart }: Declaration, word: string, text = ""): Edit[] {
  const { texts, starts } = tokensOf(document);
  const index = starts.findIndex((at, each) => start <= at && at < nameStart && texts[each] === word);
  const space = text ? 0 : /^\s*/.exec(document.text.slice(starts[index]! + word.length, nameStart))?.[0].length;
  return index < 0 ? [] : [{ start: starts[index]!, end: starts[index]! + word.length + space!, text }];
}
