import { annotationsOn, parametersOf } from "../../conventions/annotations.js";
import { elementText, type NamingAnnotation } from "../../conventions/outer-name.js";
import type { Declared } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { importNames, type Written } from "../engine/import-names.js";
import type { Edit } from "../engine/edits.js";
import type { Mark, Rewrite } from "../engine/rewrite.js";
import { changedOuterNames } from "../review/outer-names.js";
import { ownDeclarations, sidesOf } from "../review/sides.js";

/**
 * After a rename, spells out in annotations the outer names that it would change. One annotation may keep several
 * names, so they are compared again after each.
 */
export async function keepOuterNames(rewrite: Rewrite, start: Mark): Promise<void> {
  const tried = new Set<string>();
  for (;;) {
    const { lost } = changedOuterNames(sidesOf(rewrite.draft, rewrite.since(start)));
    const keyOf = ({ declared, keptBy }: (typeof lost)[number]): string =>
      `${declared.document.path} ${declared.declaration.nameStart} ${keptBy?.type} ${keptBy?.parameter}`;
    const name = lost.find((each) => each.keptBy && each.pair.after && !tried.has(keyOf(each)));
    if (!name) return;
    tried.add(keyOf(name));
    // A rename keeps the order of the declarations.
    const index = ownDeclarations(name.pair.before).findIndex(
      ({ declaration }) => declaration === name.declared.declaration,
    );
    const renamed = ownDeclarations(name.pair.after)[index]!;
    const { path } = renamed.document;
    const edit = annotating(renamed, name.keptBy!);
    if (!edit) continue;
    rewrite.edit(path, [edit]);
    const written: Written = { start: edit.start, end: edit.start + edit.text.length };
    await importNames(rewrite, new Map([[path, [written]]]), new Map());
  }
}

/** Adds the element to the annotation if that is there already, and else the whole annotation. */
function annotating(declared: Declared, naming: NamingAnnotation): Edit | undefined {
  const { document, declaration } = declared;
  const parameter = parametersOf(declared)[naming.parameter ?? -1];
  const existing = (parameter?.annotations ?? annotationsOn(declared)).find(
    ({ name }) => name === lastSegment(naming.type),
  );
  if (existing?.values.size === 0)
    return { start: existing.nameEnd, end: existing.end, text: `(${elementText(naming, true)})` };
  if (existing) {
    const open = document.text.indexOf("(", existing.nameEnd) + 1;
    const isBare = existing.values.has("value") && !/^\s*value\s*=/.test(document.text.slice(open));
    if (existing.values.has(naming.element)) return undefined;
    return { start: open, end: open, text: `${elementText(naming, false)}, ${isBare ? "value = " : ""}` };
  }
  // An annotation on `int a, b;` would name both.
  if (declaration.parent?.children.some((each) => each !== declaration && each.start === declaration.start))
    return undefined;
  const { start } = parameter ?? declaration;
  const { line, character } = document.positionAt(start);
  const indent = document.line(line).slice(0, character);
  const hasOwnLine = !parameter && declaration.kind !== "recordComponent" && indent.trim() === "";
  return {
    start,
    end: start,
    text: `@${naming.type}(${elementText(naming, true)})${hasOwnLine ? `\n${indent}` : " "}`,
  };
}
