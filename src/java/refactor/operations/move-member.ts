import { uniqueBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../files/document.js";
import { declaredNamed } from "../../symbols/declared-names.js";
import { requireEditable, requirePackageName, wordPattern } from "../../symbols/identifiers.js";
import { targetOf } from "../../symbols/locate.js";
import { lookUp } from "../../symbols/lookup.js";
import { memberName, symbolOf } from "../../symbols/naming.js";
import { isPublicApi } from "../../symbols/roles.js";
import { outlineOf, type Declared } from "../../symbols/source.js";
import { abbreviates, lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { isType, type Declaration } from "../../syntax/declaration.js";
import { identifierPattern } from "../../syntax/tokens.js";
import { useSpans } from "../../uses/references.js";
import { looseDocument } from "../engine/edits.js";
import { modifierEdit } from "../engine/modifiers.js";
import { createType, Layout } from "../engine/new-type.js";
import { indentLike } from "../engine/requests.js";
import { restructure } from "../engine/restructure.js";
import type { Rewrite } from "../engine/rewrite.js";

function isStatic({ kind, modifiers, parent }: Declaration): boolean {
  const inInterface = parent?.kind === "interface" || parent?.kind === "annotation";
  return modifiers.includes("static") || (kind !== "method" && inInterface) || (isType({ kind }) && kind !== "class");
}

/** JDT turns `Old::name` into `Old::New.name`, which is no Java. */
function mendMethodReferences(rewrite: Rewrite, names: string[]): void {
  const type = `(?:${identifierPattern}\\.)*${identifierPattern}`;
  const broken = new RegExp(`${type}\\s*::\\s*(<[^:;()]*>)?(${type})\\.(?=${wordPattern(names).source})`, "gu");
  for (const { to, text } of rewrite.fileEdits) {
    if (!to || !text.includes("::")) continue;
    const edits = [...text.matchAll(broken)].map(({ index, 0: whole, 1: typeArguments = "", 2: owner }) => {
      return { start: index, end: index + whole.length, text: `${owner}::${typeArguments}` };
    });
    rewrite.edit(to, edits);
  }
}

/** Moves static fields, methods and nested types of one type into another, which is created if need be. */
export async function moveMembers(
  rewrite: Rewrite,
  members: Declared[],
  to: string,
): Promise<{ destination: string; hazards: string[] }> {
  const { draft } = rewrite;
  const { parent } = members[0]!.declaration;
  if (!parent)
    throw new Failure("refused", `${symbolOf(members[0]!)} is a top-level type, and moves only to a package.`);
  for (const member of members.filter(({ declaration }) => !isStatic(declaration))) {
    const remedy = "Only a static member can be moved. The actions extract_class and move_method move the others.";
    throw new Failure("refused", `${symbolOf(member)} is not static. ${remedy}`);
  }
  const exists = declaredNamed(draft, "types", lastSegment(to)).some((each) => abbreviates(to, symbolOf(each)));
  const owner = exists || /[#(]/.test(to) ? await lookUp(draft, to) : await created(rewrite, members, to);
  const destination = symbolOf(owner);
  if (!isType(owner.declaration)) throw new Failure("invalid_arguments", `to: ${destination} is not a type.`);
  if (destination === symbolOf({ ...members[0]!, declaration: parent }))
    throw new Failure("refused", `${symbolOf(members[0]!)} is already there.`);
  requireEditable(targetOf(owner));
  const moved = parent.children.filter((each) => members.some(({ declaration }) => declaration.start === each.start));
  const along = moved.filter((each) => !members.some(({ declaration }) => declaration === each));
  if (along.length > 0)
    draft.warn("side_effect", `${some(along.map(({ name }) => name))} will move too, being declared with it.`);
  await indentLike(draft, exists ? owner.document : members[0]!.document);
  const all = moved.map((declaration) => ({ document: members[0]!.document, declaration }));
  const inner = await usedOnlyAmong(rewrite, all);
  const { hazards } = await restructure(rewrite, all, { action: "moveStatic", to: destination }, () => {
    mendMethodReferences(
      rewrite,
      moved.map(({ name }) => name),
    );
    if (owner.declaration.kind !== "interface") restoreVisibility(rewrite, owner, inner);
  });
  return { destination, hazards };
}

/** The members that nothing uses but the members themselves. */
async function usedOnlyAmong({ draft }: Rewrite, members: Declared[]): Promise<Declaration[]> {
  const isInside = (use: Span): boolean =>
    members.some(
      ({ document, declaration }) =>
        document.path === use.document.path && declaration.docStart <= use.start && use.start < declaration.end,
    );
  const found: Declaration[] = [];
  for (const member of members.length > 1 ? members : []) {
    const isHidden = member.declaration.modifiers.includes("private") && !isType(member.declaration);
    if (isHidden && (await useSpans(draft, targetOf(member))).every(isInside)) found.push(member.declaration);
  }
  return found;
}

/** JDT widens a private member even if all its users move along with it. */
function restoreVisibility(rewrite: Rewrite, owner: Declared, hidden: Declaration[]): void {
  const document = looseDocument(owner.document.path, rewrite.text(owner.document.path));
  const arrived = outlineOf(document).all.filter((each) => each.parent?.typeName === owner.declaration.typeName);
  const isHidden = (each: Declaration): boolean => hidden.some((old) => memberName(old) === memberName(each));
  const edits = uniqueBy(arrived, ({ start }) => start)
    .filter(
      ({ start, modifiers }) =>
        !modifiers.includes("private") && arrived.filter((each) => each.start === start).every(isHidden),
    )
    .flatMap((each) => {
      const written = ["public", "protected"].find((word) => each.modifiers.includes(word));
      return modifierEdit(document, each, written ?? "static", written ? "private" : "private static");
    });
  rewrite.edit(document.path, edits);
}

/** A new class for static members. A name without a package means the package that they are in. */
async function created(rewrite: Rewrite, members: Declared[], to: string): Promise<Declared> {
  const { draft } = rewrite;
  const { document: origin } = members[0]!;
  const home = outlineOf(origin).packageName;
  const [name, packageName] = [lastSegment(to), to.includes(".") ? qualifierOf(to) : home];
  requirePackageName("to", to);
  if (!/^\p{Lu}/u.test(name) || /(^|\.)\p{Lu}/u.test(qualifierOf(to))) {
    const form = "To create one, write it like Helpers or com.acme.Helpers.";
    throw new Failure("symbol_not_found", `${to} is no type of this project. ${form}`);
  }
  const layout = new Layout(origin);
  const isPublic = packageName !== home || members.some(({ declaration }) => isPublicApi(declaration));
  const body = layout.braces("type", "", [`${layout.step}private ${name}()${layout.body(layout.step, [])}`]);
  const path = createType(
    rewrite,
    { packageName, name, origin },
    `${isPublic ? "public " : ""}final class ${name}${body}`,
  );
  await rewrite.stage();
  draft.warn("side_effect", `${to} does not exist, and is created as ${path}.`);
  const document = draft.document(path);
  return { document, declaration: outlineOf(document).types[0]! };
}
