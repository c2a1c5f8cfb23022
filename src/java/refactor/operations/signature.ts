import { Failure } from "../../../base/errors.js";
import type { Span } from "../../../files/document.js";
import type { Slot } from "../../../jdtls/shapes.js";
import { parts, within } from "../../flow/code.js";
import { requireEditable, requireName } from "../../symbols/identifiers.js";
import { locate, type Pointer, type Target } from "../../symbols/locate.js";
import { nameSpan, outlineOf } from "../../symbols/source.js";
import { enclosing, isCallable, lineage, type Declaration } from "../../syntax/declaration.js";
import { implementations } from "../../uses/implementations.js";
import { warnOfUnsureUses } from "../checks/blind-spots.js";
import { topOf } from "../checks/family.js";
import { looseDocument } from "../engine/edits.js";
import { ask, indentLike, refactorEdit, selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";
import type { Proposal } from "../steps/step.js";
import { hoistOperands } from "./temporaries.js";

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
  await warnOfUnsureUses(rewrite, target);
  const returnType = wanted.returnType ?? old.returnType;
  const isRetyped =
    returnType !== old.returnType ||
    slots.some((each) => each.originalIndex >= 0 && each.type !== old.parameters[each.originalIndex]!.type);
  const functions =
    declaration.kind === "method" && target.declared!.declaration.parent?.kind === "interface"
      ? (await implementations(draft, target)).filter(({ path }) => !draft.otherSources.includes(path))
      : [];
  const functionFiles = [...new Set(functions.filter(({ kind }) => kind === "lambda").map(({ path }) => path))];
  const carryOut = async (at: Span): Promise<Proposal> => {
    const marked = slots.map((slot, index) =>
      slot.originalIndex < 0 && slot.defaultValue ? { ...slot, defaultValue: markOf(index) } : slot,
    );
    const args = [old.methodIdentifier, false, old.methodName, modifier, returnType, marked, old.exceptions, false];
    rewrite.take((await refactorEdit(draft, "changeSignature", at, args, cannot)).edit);
    passNewArguments(rewrite, target, slots);
    return {
      title: `Change the signature of ${label}`,
      ifEmpty: `${label} already has that signature.`,
      reshapes: { name: place, slots: slots.map(({ originalIndex }) => originalIndex), functionFiles, isRetyped },
    };
  };
  const mend: Proposal["mend"] = async (altered) => {
    const index = outlineOf(place.document).all.indexOf(target.declared!.declaration);
    const lastArguments = altered.flatMap((code) =>
      within(code)
        .filter(({ referent, kind }) => referent?.name === declaration.name && kind !== "SimpleName")
        .flatMap((call) => parts(call, "arguments").slice(-1)),
    );
    if (!(await hoistOperands(rewrite, lastArguments))) return undefined;
    const document = draft.document(place.document.path);
    return carryOut(nameSpan({ document, declaration: outlineOf(document).all[index]! }));
  };
  return { ...(await carryOut(place)), mend };
}

/** A placeholder for a new argument in jdtls's edit. It is replaced once we know which method each call is in. */
function markOf(index: number): string {
  return `$argument${index}$`;
}

/**
 * Callers pass the default value. An override that calls the same method passes on its own parameter, or the new value
 * would be lost there.
 */
function passNewArguments(rewrite: Rewrite, { declared }: Target, slots: Slot[]): void {
  for (const { to, text } of rewrite.fileEdits) {
    const marks = to === undefined ? [] : [...text.matchAll(/\$argument(\d+)\$/g)];
    if (marks.length === 0) continue;
    const outline = outlineOf(looseDocument(to!, text));
    const edits = marks.map(({ index: start, 0: mark, 1: digits }) => {
      const { name, defaultValue } = slots[Number(digits)]!;
      const isRelative = (each: Declaration): boolean =>
        each.kind === "method" &&
        each.name === declared!.declaration.name &&
        each.parameters!.length === slots.length &&
        each.parameters![Number(digits)]!.name === name;
      return {
        start,
        end: start + mark.length,
        text: lineage(enclosing(outline, start)).some(isRelative) ? name : defaultValue,
      };
    });
    rewrite.edit(to!, edits);
  }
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
