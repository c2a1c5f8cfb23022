import { Failure } from "../../../base/errors.js";
import { requireEditable, wordPattern } from "../../symbols/identifiers.js";
import { targetOf } from "../../symbols/locate.js";
import { lookUp } from "../../symbols/lookup.js";
import { symbolOf } from "../../symbols/naming.js";
import { nameSpan, type Declared } from "../../symbols/source.js";
import { isType, type Declaration } from "../../syntax/declaration.js";
import { identifierPattern } from "../../syntax/tokens.js";
import { ask, indentLike, selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";

function isStatic({ kind, modifiers, parent }: Declaration): boolean {
  const inInterface = parent?.kind === "interface" || parent?.kind === "annotation";
  return modifiers.includes("static") || (kind !== "method" && inInterface) || (isType({ kind }) && kind !== "class");
}

/** jdtls turns `Old::name` into `Old::New.name`, which is no Java. */
function mendMethodReferences(rewrite: Rewrite, name: string): void {
  const type = `(?:${identifierPattern}\\.)*${identifierPattern}`;
  const broken = new RegExp(`${type}\\s*::\\s*(<[^:;()]*>)?(${type})\\.(?=${wordPattern([name]).source})`, "gu");
  for (const { to, text } of rewrite.fileEdits) {
    if (!text.includes("::")) continue;
    const edits = [...text.matchAll(broken)].map(({ index, 0: whole, 1: typeArguments = "", 2: owner }) => {
      return { start: index, end: index + whole.length, text: `${owner}::${typeArguments}` };
    });
    rewrite.edit(to!, edits);
  }
}

/** Moves a static field, method or nested type into another type, and gives the symbol of that type. */
export async function moveMember(rewrite: Rewrite, member: Declared, to: string): Promise<string> {
  const { draft } = rewrite;
  const { declaration } = member;
  const label = symbolOf(member);
  if (!declaration.parent) throw new Failure("refused", `${label} is a top-level type, and moves only to a package.`);
  if (!isStatic(declaration))
    throw new Failure("refused", `${label} is not static. Only a static member can be moved.`);
  const owner = await lookUp(draft, to);
  const destination = symbolOf(owner);
  if (!isType(owner.declaration)) throw new Failure("invalid_arguments", `to: ${destination} is not a type.`);
  if (owner.declaration === declaration.parent) throw new Failure("refused", `${label} is already there.`);
  requireEditable(targetOf(owner));
  const siblings = declaration.parent.children.filter(
    (each) => each !== declaration && each.start === declaration.start,
  );
  if (siblings.length > 0)
    draft.warn("side_effect", `${siblings.map(({ name }) => name).join(", ")} will move too, being declared with it.`);
  await indentLike(draft, owner.document);
  const moveKind = isType(declaration) ? "moveTypeToClass" : "moveStaticMember";
  const params = { moveKind, params: selection(nameSpan(member)), destination };
  rewrite.take((await ask(draft, "move", params, `jdtls cannot move ${label}.`)).edit);
  mendMethodReferences(rewrite, declaration.name);
  return destination;
}
