import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { declaredNamed } from "../../symbols/declared-names.js";
import { requireEditable } from "../../symbols/identifiers.js";
import { locate, targetOf, type Pointer } from "../../symbols/locate.js";
import { symbolOf } from "../../symbols/naming.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { isType } from "../../syntax/declaration.js";
import { findMentions, spellings } from "../../uses/mentions.js";
import { warnOfUnsureUses } from "../checks/blind-spots.js";
import { chosenMembers } from "../engine/choice.js";
import { packagesOf } from "../engine/packages.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";
import { moveMembers } from "./move-member.js";
import { moveType } from "./move-type.js";
import { packagePointedAt, renamePackage } from "./rename-package.js";

export async function move(rewrite: Rewrite, pointer: Pointer, to: string, members?: string[]): Promise<Proposal> {
  const { draft } = rewrite;
  const packageName = packagePointedAt(draft, pointer);
  if (packageName !== undefined && members)
    throw new Failure("invalid_arguments", `members: ${packageName} is a package.`);
  if (packageName !== undefined) return renamePackage(rewrite, packageName, to);
  const target = await locate(draft, pointer);
  requireEditable(target);
  const { declared, label } = target;
  const parent = declared?.declaration.parent;
  const isMovable = declared && !["constructor", "enumConstant", "recordComponent"].includes(declared.declaration.kind);
  if (!isMovable || (parent && (!isType(parent) || parent.name === ""))) {
    throw new Failure("refused", `${label} cannot be moved. Only a type, or a field or method of a named type, can.`);
  }
  const moved = members ? chosenMembers(declared, members) : [declared];
  const targets = members ? moved.map(targetOf) : [target];
  for (const each of targets) await warnOfUnsureUses(rewrite, each);
  const last = lastSegment(to);
  // A nested type goes into a type, also a new one, if `to` ends in a name that no package has.
  const isNew = !!parent && /^\p{Lu}/u.test(last) && !/[\\/]/.test(to) && !packagesOf(draft).has(to);
  const namesType = last !== declared.declaration.name && (isNew || declaredNamed(draft, "types", last).length > 0);
  const isToPackage = !members && isType(declared.declaration) && !namesType;
  const { destination, hazards = [] } = isToPackage
    ? { destination: await moveType(rewrite, declared, to) }
    : await moveMembers(rewrite, moved, to);
  const home = moved[0]!.declaration.parent;
  return {
    title: `Move ${some(
      targets.map((each) => each.label),
      3,
    )} to ${destination}`,
    names: [destination, home ? symbolOf({ ...declared, declaration: home }) : qualifierOf(label)].filter(Boolean),
    hazards: () => hazards,
    mentions: () =>
      findMentions(
        draft,
        targets.flatMap(spellings).filter((spelling) => spelling !== declared.declaration.name),
      ),
  };
}
