import { Failure } from "../../../base/errors.js";
import { declaredNamed } from "../../symbols/declared-names.js";
import { requireEditable } from "../../symbols/identifiers.js";
import { locate, type Pointer } from "../../symbols/locate.js";
import { symbolOf } from "../../symbols/naming.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { isType } from "../../syntax/declaration.js";
import { findMentions, spellings } from "../../uses/mentions.js";
import { warnOfUnsureUses } from "../checks/blind-spots.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";
import { moveMember } from "./move-member.js";
import { moveType } from "./move-type.js";
import { packagePointedAt, renamePackage } from "./rename-package.js";

export async function move(rewrite: Rewrite, pointer: Pointer, to: string): Promise<Proposal> {
  const { draft } = rewrite;
  const packageName = packagePointedAt(draft, pointer);
  if (packageName !== undefined) return renamePackage(rewrite, packageName, to);
  const target = await locate(draft, pointer);
  requireEditable(target);
  const { declared, label } = target;
  const parent = declared?.declaration.parent;
  const isMovable = declared && !["constructor", "enumConstant", "recordComponent"].includes(declared.declaration.kind);
  if (!isMovable || (parent && (!isType(parent) || parent.name === ""))) {
    throw new Failure("refused", `${label} cannot be moved. Only a type, or a field or method of a named type, can.`);
  }
  const { name } = declared.declaration;
  await warnOfUnsureUses(rewrite, target);
  const namesType = lastSegment(to) !== name && declaredNamed(draft, "types", lastSegment(to)).length > 0;
  const isToPackage = isType(declared.declaration) && !namesType;
  const destination = await (isToPackage ? moveType : moveMember)(rewrite, declared, to);
  return {
    title: `Move ${label} to ${destination}`,
    names: [destination, parent ? symbolOf({ ...declared, declaration: parent }) : qualifierOf(label)].filter(Boolean),
    // A type takes its code along, and an inner class gets a field for its outer instance.
    keeps: isToPackage ? "bindings" : "behaviour",
    mentions: () =>
      findMentions(
        draft,
        spellings(target).filter((spelling) => spelling !== name),
      ),
  };
}
