import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../files/document.js";
import type { Sources } from "../../../session/sources.js";
import { compareRanges, useOf, type Use } from "../../symbols/findings.js";
import { placeText, requireEditable, sourcesHolding } from "../../symbols/identifiers.js";
import { locate, type Pointer } from "../../symbols/locate.js";
import { frameworkAnnotation } from "../../symbols/roles.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../../symbols/source.js";
import { lineage } from "../../syntax/declaration.js";
import { findMentions, spellings } from "../../uses/mentions.js";
import { useSpans } from "../../uses/references.js";
import { unsureText, unsureUses } from "../checks/blind-spots.js";
import { dropImports, dropImportsOfEmptied, dropOrphanedImports } from "../engine/imports.js";
import { isWithin } from "../engine/packages.js";
import { removalOf } from "../engine/removal.js";
import type { Rewrite } from "../engine/rewrite.js";
import { filesWithSyntaxErrors } from "../engine/scope.js";
import type { Proposal } from "../steps/step.js";

/** Deletes a declaration. If it still has uses, `blocked` is called with them and may throw. */
export async function safeDelete(
  rewrite: Rewrite,
  pointer: Pointer,
  blocked: (label: string, uses: Use[]) => void,
): Promise<Proposal> {
  const { draft } = rewrite;
  const target = await locate(draft, pointer);
  requireEditable(target);
  const { declared, label } = target;
  if (!declared || declared.declaration.kind === "recordComponent") {
    const others = "java_change_signature removes a parameter, and java_code_action an unused local variable.";
    throw new Failure("refused", `${label} is not a type, method or field. ${others}`);
  }
  const { document, declaration } = declared;
  const { types, packageName, damaged } = outlineOf(document);
  if (damaged || (rewrite.startsBroken && (await filesWithSyntaxErrors(draft)).has(document.path)))
    throw new Failure("refused", `${document.path} has syntax errors, so the end of ${label} is unsure.`);
  const isWholeFile = types.length === 1 && types[0] === declaration;
  const edit = isWholeFile ? { start: 0, end: document.text.length, text: "" } : removalOf(declared);
  const isOutside = (use: Span): boolean =>
    use.document.path !== document.path || use.start < edit.start || use.start >= edit.end;
  const all = await useSpans(draft, target);
  const outside = all.filter(isOutside);
  const uses = outside.filter((use) => !isInComment(use) && !isInImport(use));
  if (uses.length > 0) blocked(label, uses.map(useOf).sort(compareRanges));
  const links = [...new Set(outside.filter(isInComment).map(placeText))];
  if (links.length > 0) draft.warn("not_changed", `Javadoc still links to it at ${some(links)}.`);
  warnOfUnnamedUses(draft, declared, label);
  const unsure = (await unsureUses(rewrite, target)).filter(isOutside);
  const hazards = unsure.length > 0 ? [unsureText(unsure)] : [];

  if (isWholeFile) rewrite.delete(document.path);
  else rewrite.edit(document.path, [edit]);
  // A static import names all overloads at once.
  const hasNamesake = declaration.parent?.children.some(
    (each) => each !== declaration && each.name === declaration.name,
  );
  const imported = label.replace("#", ".").replace(/\(.*/, "");
  for (const { path } of hasNamesake ? [] : sourcesHolding(draft, imported)) {
    if (rewrite.pathNow(path)) dropImports(rewrite, path, ({ name }) => isWithin(imported, name));
  }
  if (isWholeFile) dropImportsOfEmptied(rewrite, packageName, document.path);
  else await dropOrphanedImports(rewrite, document.path);
  const names = [...spellings(target), declaration.name];
  return { title: `Delete ${label}`, hazards: () => hazards, mentions: () => findMentions(draft, names) };
}

/** Warns of the ways in which a declaration is used without being named. Outer names are checked for every change. */
function warnOfUnnamedUses(view: Sources, { document, declaration }: Declared, label: string): void {
  const inner = outlineOf(document).all.filter((each) => lineage(each).includes(declaration));
  const marks = [...new Set(inner.flatMap((each) => frameworkAnnotation(each) ?? []))].map((mark) => `@${mark}`);
  if (marks.length > 0) view.warn("check_behaviour", `${label} carries ${some(marks, 3)}, so a framework may use it.`);
  const later = declaration.parent?.children.findLast(({ kind }) => kind === "enumConstant");
  if (declaration.kind === "enumConstant" && later !== declaration)
    view.warn("check_behaviour", "Later constants get lower ordinals.");
}
