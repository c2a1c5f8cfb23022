import { groupBy } from "../../../base/collections.js";
import type { Document } from "../../../files/document.js";
import { tokensOf } from "../../symbols/identifiers.js";

export interface Indentation {
  insertSpaces: boolean;
  tabSize: number;
}

/** The step by which a file most often indents the line after an opening brace. Four spaces if it shows none. */
export function indentationOf(document: Document): Indentation {
  const { texts, starts } = tokensOf(document);
  const indentAt = (index: number): string =>
    /^[ \t]*/.exec(document.line(document.positionAt(starts[index]!).line))![0];
  const steps = texts.flatMap((text, index) => {
    if (text !== "{" || index + 1 === texts.length) return [];
    const [outer, inner] = [indentAt(index), indentAt(index + 1)];
    return inner.length > outer.length && inner.startsWith(outer) ? inner.slice(outer.length) : [];
  });
  const [step = "    "] = [...groupBy(steps, String).values()].sort((a, b) => b.length - a.length)[0] ?? [];
  return step.includes("\t") ? { insertSpaces: false, tabSize: 4 } : { insertSpaces: true, tabSize: step.length };
}
