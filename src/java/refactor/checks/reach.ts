import type { Document } from "../../../files/document.js";
import type { Sources } from "../../../session/sources.js";
import type { Relevance } from "../../symbols/bindings.js";
import { wordPattern } from "../../symbols/identifiers.js";
import { outlineOf } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { filesMentioning } from "../../symbols/words.js";
import { isType, lineage, type Declaration } from "../../syntax/declaration.js";
import { looseDocument } from "../engine/edits.js";
import type { FileStep } from "../engine/rewrite.js";

/** The code whose meaning a change could alter. Only that is bound, before and after. */
export interface AffectedCode {
  /** Files that are not edited. */
  others: string[];
  isRelevant: Relevance;
  /** Then a method can come to override or to mean something else without a word of it changing. */
  changesTypes: boolean;
}

function headerOf(document: Document, declaration: Declaration): string {
  const owner = lineage(declaration).find(isType)?.typeName;
  const header = document.text.slice(declaration.start, declaration.headerEnd);
  return `${outlineOf(document).packageName} ${owner} ${declaration.name} ${header}`;
}

function onOneSide<T>(before: T[], after: T[], keyOf: (item: T) => string): T[] {
  const [had, has] = [new Set(before.map(keyOf)), new Set(after.map(keyOf))];
  return [...before.filter((each) => !has.has(keyOf(each))), ...after.filter((each) => !had.has(keyOf(each)))];
}

/** A body matters if its text changes, or if it holds a name whose declaration or import does. Ask before staging. */
export function reachOf(view: Sources, steps: FileStep[], functionFiles: string[], retired = ""): AffectedCode {
  const [shared, local] = [new Set<string>(), new Set<string>()];
  const [bodies, wholeFiles] = [new Set<string>(), new Set<string | undefined>()];
  let changesTypes = false;
  for (const { from, to, oldText, text } of steps) {
    const [old, now] = [looseDocument(from ?? "", oldText), looseDocument(to ?? "", to ? text : "")];
    const [before, after] = [old, now].map((document) =>
      outlineOf(document).all.map((declaration) => ({
        declaration,
        header: headerOf(document, declaration),
        document,
      })),
    ) as [Entry[], Entry[]];
    const changed = onOneSide(before, after, ({ header }) => header).map(({ declaration }) => declaration);
    const changedTypes = new Set(changed.filter(isType));
    changesTypes ||= changedTypes.size > 0;
    for (const each of changed) {
      // The members of a type that is renamed or moved are found through it, as before.
      if (each.name === "" || (changedTypes.has(each.parent!) && !isType(each))) continue;
      (each.modifiers.includes("private") ? local : shared).add(each.name);
    }
    for (const entry of onOneSide(before, after, bodyKey)) bodies.add(bodyKey(entry));
    const imported = onOneSide(outlineOf(old).imports, outlineOf(now).imports, ({ name }) => name);
    for (const { name } of imported) local.add(lastSegment(name));
    if (imported.some(({ name }) => name.endsWith("*")) || changedTypes.size > 0) wholeFiles.add(from).add(to);
  }
  local.delete("*");
  for (const names of [shared, local]) names.delete(retired);
  const edited = new Set(steps.flatMap(({ from, to }) => [from, to]));
  const holders = [...shared].flatMap((name) => filesMentioning(view, name));
  const isOther = (path: string): boolean => !edited.has(path) && !view.files.get(path)!.generated;
  const words = new RegExp(shared.size + local.size > 0 ? wordPattern([...shared, ...local]).source : "$^", "u");
  return {
    changesTypes,
    others: [...new Set([...holders, ...functionFiles])].filter(isOther),
    isRelevant: (body, declaration, document) =>
      wholeFiles.has(document.path) ||
      words.test(document.text.slice(declaration.start, declaration.end)) ||
      (functionFiles.includes(document.path) && /->|::/.test(body)) ||
      (edited.has(document.path) &&
        bodies.has(bodyKey({ declaration, document, header: headerOf(document, declaration) }))),
  };
}

interface Entry {
  declaration: Declaration;
  document: Document;
  header: string;
}

function bodyKey({ declaration, document, header }: Entry): string {
  return isType(declaration) ? header : header + document.text.slice(declaration.headerEnd, declaration.end);
}
