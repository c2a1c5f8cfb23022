import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { wordPattern } from "../../symbols/identifiers.js";
import { outlineOf } from "../../symbols/source.js";
import { isType } from "../../syntax/declaration.js";
import { looseDocument } from "./edits.js";
import type { FileEdit, Rewrite } from "./rewrite.js";

/** The names of the declarations that a change removes, moves or gives another header. */
function namesChangedBy({ from, to, oldText, text }: FileEdit): string[] {
  const headers = (path: string | undefined, source: string): [name: string, header: string][] =>
    outlineOf(looseDocument(path ?? "", source)).all.map((each) => [
      each.name,
      `${isType(each) ? path : each.parent?.name} ${source.slice(each.start, each.headerEnd).replace(/\s/g, "")}`,
    ]);
  const kept = new Set(headers(to, to ? text : "").map(([, header]) => header));
  return headers(from, oldText).flatMap(([name, header]) => (name && !kept.has(header) ? name : []));
}

/**
 * Refuses the change if a source that may use the changed declarations was edited meanwhile. That edit was not compiled
 * with the change.
 */
export function requireNotOvertaken(rewrite: Rewrite): void {
  const own = new Set(rewrite.fileEdits.flatMap(({ from, to }) => [from, to]));
  const edited = [...rewrite.draft.sourcesEditedMeanwhile()].filter(([path]) => !own.has(path));
  const names = edited.length > 0 ? [...new Set(rewrite.fileEdits.flatMap(namesChangedBy))] : [];
  const files = edited
    .flatMap(([path, text]) => (names.length > 0 && wordPattern(names).test(text) ? path : []))
    .sort();
  if (files.length === 0) return;
  const message = `${some(files)} changed while the change was being worked out, and may use what it changes.`;
  throw new Failure("conflict", `${message} Nothing was written.`, { files });
}
