import { Failure } from "../../../base/errors.js";
import { requireEditable, requireName } from "../../symbols/identifiers.js";
import { locate, targetOf, type Pointer, type Target } from "../../symbols/locate.js";
import { at } from "../../symbols/lsp.js";
import { outlineOf, textOf } from "../../symbols/source.js";
import { findMentions, spellings } from "../../uses/mentions.js";
import { queryMethodsOn } from "../../uses/query-methods.js";
import { warnOfUnsureUses } from "../checks/blind-spots.js";
import { topOf } from "../checks/family.js";
import { looseDocument } from "../engine/edits.js";
import { ask } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";
import { derivedFrom, renameDerived } from "./generated-accessors.js";
import { keepOuterNames } from "./keep-names.js";
import { findPropertyMentions, followProperty } from "./rename-mentions.js";
import { packagePointedAt, renamePackage } from "./rename-package.js";
import { componentOf, needsOwnRename, renameByUses, renameComponent, renamePlainMethod } from "./rename-uses.js";

export async function rename(
  rewrite: Rewrite,
  pointer: Pointer,
  newName: string,
  keepsNames = false,
): Promise<Proposal> {
  const packageName = packagePointedAt(rewrite.draft, pointer);
  if (packageName !== undefined) return renamePackage(rewrite, packageName, newName);
  const start = rewrite.mark();
  const proposal = await renameTarget(rewrite, await locate(rewrite.draft, pointer), newName);
  if (keepsNames) await keepOuterNames(rewrite, start);
  return proposal;
}

export async function renameTarget(rewrite: Rewrite, pointed: Target, newName: string): Promise<Proposal> {
  const { draft } = rewrite;
  requireName("newName", newName);
  requireEditable(pointed);
  const component = componentOf(pointed);
  const target = component ? targetOf(component) : await topOf(draft, namedBy(pointed));
  const oldName = textOf(target.place);
  if (oldName === newName) throw new Failure("refused", `${target.label} already has that name.`);
  await warnOfUnsureUses(rewrite, target);
  const [derived, queries] = [await derivedFrom(draft, target, newName), queryMethodsOn(draft, target.declared)];
  const property = await findPropertyMentions(rewrite, target);
  const [params, cannot] = [{ ...at(target.place), newName }, `jdtls cannot rename ${target.label}.`];
  let retires: string | undefined;
  if (component) await renameComponent(rewrite, component, newName);
  else if (target.declared && needsOwnRename(target.declared)) await renameByUses(rewrite, target, newName);
  else if (await renamePlainMethod(rewrite, target, newName)) retires = oldName;
  else rewrite.take(await ask(draft, "rename", params, cannot));
  const accessors = renamedAccessors(rewrite, target);
  renameDerived(rewrite, derived);
  if (target.declared?.declaration.kind === "enumConstant")
    draft.warn(
      "check_behaviour",
      "An enum constant's name is also what name(), toString(), valueOf() and stored data use.",
    );
  const renamed = new Map<string, string>();
  for (const [old, name] of [...derived.names, [oldName, newName] as const]) renamed.set(old, name);
  for (const { accessor, name } of accessors) renamed.set(textOf(accessor.place), name);
  const followed = property && followProperty(rewrite, property, renamed);
  return {
    title: `Rename ${target.label} to ${newName}`,
    names: [...[...renamed].flat(), ...(followed?.names ?? [])],
    retires,
    follow: followed?.follow,
    settled: followed?.settled,
    hazards: () => followed?.hazards ?? [],
    mentions:
      followed?.mentions ??
      (() => [...queries, ...findMentions(draft, target.declared ? [...spellings(target), ...renamed.keys()] : [])]),
  };
}

/** A constructor has its type's name. */
function namedBy(target: Target): Target {
  const { declared } = target;
  if (declared?.declaration.kind !== "constructor") return target;
  return targetOf({ ...declared, declaration: declared.declaration.parent! });
}

/** The getter and setter that jdtls renamed along with a field. */
function renamedAccessors(rewrite: Rewrite, { declared }: Target): { accessor: Target; name: string }[] {
  if (declared?.declaration.kind !== "field") return [];
  const { document, declaration: field } = declared;
  const after = outlineOf(looseDocument(document.path, rewrite.text(document.path))).all;
  return outlineOf(document).all.flatMap((declaration, index) => {
    const name = after[index]?.name ?? declaration.name;
    const isRenamed = declaration.kind === "method" && declaration.parent === field.parent && name !== declaration.name;
    return isRenamed ? { accessor: targetOf({ document, declaration }), name } : [];
  });
}
