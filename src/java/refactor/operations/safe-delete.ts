import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../workspace/mirror/document.js";
import { compareRanges, useOf, type Use } from "../../symbols/findings.js";
import { locate, targetAt, type Pointer, type Target } from "../../symbols/locate.js";
import { useSpans } from "../../uses/references.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../../symbols/source.js";
import { isType, lineage } from "../../syntax/declaration.js";
import { tokenize } from "../../syntax/tokens.js";
import { unsureText, unsureUses } from "../checks/blind-spots.js";
import { isOverridable, overridden } from "../checks/family.js";
import { dropImports, dropImportsOfEmptied, dropOrphanedImports } from "../engine/imports.js";
import { findMentions, spellings } from "../../uses/mentions.js";
import { placeText, requireEditable, sourcesHolding } from "../engine/names.js";
import { isWithin } from "../engine/packages.js";
import { removalOf } from "../engine/removal.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../engine/trial.js";

/** Annotations that only speak to the compiler. Any other may have a framework call the member. */
const inertAnnotations = /^(Override|Deprecated|SuppressWarnings|SafeVarargs|FunctionalInterface|Nullable|NonNull)$/;

/** `blocked` is told of the uses, if there are any, and may throw. */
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
  if (damaged) throw new Failure("refused", `${document.path} has syntax errors, so the end of ${label} is unsure.`);
  const isWholeFile = types.length === 1 && types[0] === declaration;
  const edit = isWholeFile ? { start: 0, end: document.text.length, text: "" } : removalOf(declared);
  const isOutside = (use: Span): boolean =>
    use.document.path !== document.path || use.start < edit.start || use.start >= edit.end;
  const all = await useSpans(draft, target);
  const outside = all.filter(isOutside);
  const uses = outside.filter((use) => !isInComment(use) && !isInImport(use));
  if (uses.length > 0) blocked(label, uses.map(useOf).sort(compareRanges));
  const links = [...new Set(outside.filter(isInComment).map(placeText))];
  if (links.length > 0) draft.warn(`Javadoc still links to it at ${some(links)}.`);
  const hazards = await hazardsOf(rewrite, target, declared);
  const unsure = (await unsureUses(draft, { target, uses: all, relatives: [] })).filter(isOutside);
  if (unsure.length > 0) hazards.push(unsureText(unsure));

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

/** What calls a declaration without naming it. */
async function hazardsOf({ draft }: Rewrite, target: Target, { document, declaration }: Declared): Promise<string[]> {
  const { label } = target;
  const inner = outlineOf(document).all.filter((each) => lineage(each).includes(declaration));
  const marks = [...new Set(inner.flatMap(({ annotations }) => annotations))].filter(
    (name) => !inertAnnotations.test(name),
  );
  if (marks.length > 0)
    draft.warn(
      `${label} carries ${some(
        marks.map((mark) => `@${mark}`),
        3,
      )}, so a framework may use it.`,
    );
  if (inner.some(({ kind, name }) => kind === "method" && name === "main")) draft.warn(`${label} is an entry point.`);
  const value = document.text.slice(declaration.headerEnd, declaration.end);
  if (declaration.kind === "field" && tokenize(value).texts.includes("(")) {
    draft.warn(`The initial value of ${label} makes a call, whose side effects go with it.`);
  }
  const later = declaration.parent?.children.findLast(({ kind }) => kind === "enumConstant");
  if (declaration.kind === "enumConstant" && later !== declaration) draft.warn("Later constants get lower ordinals.");
  const above = isOverridable(target) ? await overridden(draft, target.place) : undefined;
  if (above) return [`Calls would run ${targetAt(above).label}, which ${label} overrides.`];
  const isSerial =
    !isType(declaration) && /^(serialVersionUID|(read|write)(Object|Resolve|Replace))$/.test(declaration.name);
  return isSerial ? [`Serialization uses ${label}.`] : [];
}
