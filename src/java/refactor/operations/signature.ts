import { Failure } from "../../../base/errors.js";
import type { Slot } from "../../../jdtls/shapes.js";
import { locate, type Pointer } from "../../symbols/locate.js";
import { isCallable } from "../../syntax/declaration.js";
import { warnOfUnsureUses } from "../checks/blind-spots.js";
import { topOf } from "../checks/family.js";
import { Comparison } from "../checks/meaning.js";
import { requireEditable, requireName } from "../engine/names.js";
import { parameterHazards } from "../checks/parameters.js";
import { ask, indentLike, refactorEdit, selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";
import { tiesOf } from "../checks/ties.js";
import type { Proposal } from "../engine/trial.js";

export interface WantedParameter {
  name: string;
  type?: string | undefined;
  oldName?: string | undefined;
  defaultValue?: string | undefined;
}

/** What is left out stays as it is. */
export interface WantedSignature {
  parameters?: WantedParameter[] | undefined;
  returnType?: string | undefined;
  visibility?: "public" | "protected" | "package" | "private" | undefined;
}

export async function changeSignature(rewrite: Rewrite, pointer: Pointer, wanted: WantedSignature): Promise<Proposal> {
  const { draft } = rewrite;
  if ((wanted.parameters ?? wanted.returnType ?? wanted.visibility) === undefined) {
    throw new Failure("invalid_arguments", "Give parameters, returnType or visibility.");
  }
  const pointed = await locate(draft, pointer);
  const declaration = pointed.declared?.declaration;
  if (!declaration || !isCallable(declaration)) {
    throw new Failure("invalid_arguments", `${pointed.label} is not a method or constructor.`);
  }
  if (declaration.kind === "constructor" && wanted.returnType) {
    throw new Failure("invalid_arguments", "returnType: a constructor has none.");
  }
  requireEditable(pointed);
  const target = await topOf(draft, pointed);
  const { label, place } = target;
  const cannot = `jdtls cannot change the signature of ${label}.`;
  await indentLike(draft, place.document);
  const old = await ask(draft, "signatureInfo", selection(place), cannot);
  // The caller knows the names in the method that it pointed at, and an override may have its own.
  const names = declaration.parameters!.map(({ name }) => name);
  const slots = wanted.parameters ? slotsOf(wanted.parameters, names, old.parameters) : old.parameters;
  const modifier = wanted.visibility === "package" ? "" : (wanted.visibility ?? old.modifier);
  const comparison = new Comparison(rewrite);
  const ties = await tiesOf(draft, target);
  await warnOfUnsureUses(draft, ties);
  const hazards = await parameterHazards(draft, ties, slots);
  const returnType = wanted.returnType ?? old.returnType;
  const args = [old.methodIdentifier, false, old.methodName, modifier, returnType, slots, old.exceptions, false];
  rewrite.take((await refactorEdit(draft, "changeSignature", place, args, cannot)).edit);
  return {
    title: `Change the signature of ${label}`,
    ifEmpty: `${label} already has that signature.`,
    hazards: async () => [...hazards, ...(await comparison.hazards(ties))],
  };
}

function slotsOf(wanted: WantedParameter[], names: string[], old: Slot[]): Slot[] {
  const refuse = (cause: string): never => {
    throw new Failure("invalid_arguments", `parameters: ${cause}. The present ones: ${names.join(", ") || "none"}.`);
  };
  const renamed = wanted.flatMap(({ oldName }) => oldName ?? []);
  const slots = wanted.map(({ name, type, oldName, defaultValue }): Slot => {
    requireName("parameters", name);
    const originalIndex = oldName === undefined && renamed.includes(name) ? -1 : names.indexOf(oldName ?? name);
    const kept = old[originalIndex];
    if (kept && defaultValue !== undefined) refuse(`${oldName ?? name} exists, so it takes no defaultValue`);
    if (kept) return { ...kept, type: type ?? kept.type, name: name === names[originalIndex] ? kept.name : name };
    if (oldName !== undefined) refuse(`there is no ${oldName}`);
    const value = defaultValue ?? (type?.endsWith("...") ? "" : undefined);
    if (type === undefined || value === undefined) {
      return refuse(`${name} is new, so it needs a type, and a defaultValue for the callers (or oldName, to rename)`);
    }
    return { name, type, defaultValue: value, originalIndex };
  });
  const isTwice = (slot: Slot, index: number): boolean =>
    slots.slice(0, index).some(({ name, originalIndex }) => {
      return name === slot.name || (originalIndex >= 0 && originalIndex === slot.originalIndex);
    });
  const twice = slots.find(isTwice);
  return twice ? refuse(`${names[twice.originalIndex] ?? twice.name} is given twice`) : slots;
}
