import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import type { Span } from "../../../../files/document.js";
import { isName, occurrences, requireEditable, requireName } from "../../../symbols/identifiers.js";
import { resolve, targetOf } from "../../../symbols/locate.js";
import { symbolOf } from "../../../symbols/naming.js";
import { declaredAt, type Declared } from "../../../symbols/source.js";
import { isCallable } from "../../../syntax/declaration.js";
import { findMentions, spellings } from "../../../uses/mentions.js";
import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";
import { chosen } from "../../engine/choice.js";
import type { Action } from "./action.js";
import { restructure } from "../../engine/restructure.js";

export const restructuring = "Restructure";

/** The actions that suit one field, method or constructor. */
export function memberChanges(member: Declared): Action[] {
  const { kind, modifiers, parameters = [] } = member.declaration;
  const all = [
    kind === "field" && { name: "encapsulate_field", run: encapsulate(member) },
    kind === "method" && !modifiers.includes("static") && { name: "move_method", run: moveMethod(member) },
    isCallable({ kind }) && parameters.length > 0 && { name: "introduce_parameter_object", run: bundle(member) },
  ];
  return all.flatMap((action) => (action ? { ...action, group: restructuring } : []));
}

function encapsulate(field: Declared): Action["run"] {
  return async (rewrite) => {
    const label = symbolOf(field);
    // JDT's objections are ignored, since it objects to any existing accessor, used or not. The compiler and the check
    // of meaning find the real problems.
    await restructure(rewrite, [field], { action: "encapsulate" });
    return {
      title: `Encapsulate ${label}`,
      ifEmpty: `${label} is encapsulated already.`,
      mentions: () => findMentions(rewrite.draft, spellings(targetOf(field))),
    };
  };
}

function moveMethod(method: Declared): Action["run"] {
  return async (rewrite, { to, newName }) => {
    if (newName !== undefined) requireName("newName", newName);
    const result = await restructure(rewrite, [method], { action: "moveMethod", to, name: newName });
    const nulls = result
      .factsOf("nullable")
      .map(({ name }) => `${method.declaration.name} may work today when ${name} is null. A call on null will throw.`);
    return {
      title: `Move ${symbolOf(method)} to ${result.destination}`,
      changesReceiver: true,
      hazards: () => [...result.hazards, ...nulls],
      mentions: () => findMentions(rewrite.draft, spellings(targetOf(method))),
    };
  };
}

/** Inlines all uses of a method or a constant, and leaves its declaration. */
export async function inlineUses(rewrite: Rewrite, place: Span): Promise<Proposal> {
  const named = declaredAt(place);
  const [target] = named ? [targetOf(named)] : await resolve(rewrite.draft, place);
  if (!target?.declared || !["method", "field"].includes(target.declared.declaration.kind))
    throw new Failure("invalid_arguments", "keepDeclaration: point at the name of a method or a constant.");
  requireEditable(target);
  const { hazards } = await restructure(rewrite, [target.declared], { action: "inline" });
  return {
    title: `Inline the uses of ${target.label}`,
    ifEmpty:
      hazards.length > 0
        ? `JDT cannot inline ${target.label}: ${hazards.join(" ")}`
        : `${target.label} has no use to inline.`,
    hazards: () => hazards,
  };
}

function bundle(method: Declared): Action["run"] {
  return async (rewrite, { newName, members }) => {
    if (newName === undefined) throw new Failure("invalid_arguments", "newName: required, for the new class.");
    requireName("newName", newName);
    const all = method.declaration.parameters!.map(({ name }) => ({ name }));
    const parameter = chosen(all, members).map(({ name }) => name);
    const { document, declaration } = method;
    const stem = newName.replace(/^./u, (first) => first.toLowerCase());
    const isFree = (name: string): boolean =>
      isName(name) &&
      !occurrences(document, name).some(({ start }) => declaration.start <= start && start < declaration.end);
    const variable = [stem, `the${newName}`].find(isFree) ?? `${stem}Parameters`;
    const fields = { action: "parameterObject", name: newName, variable, parameter } as const;
    const { hazards } = await restructure(rewrite, [method], fields);
    const places = all.flatMap(({ name }, index) => (parameter.includes(name) ? index : []));
    if (places.at(-1)! - places[0]! >= places.length)
      hazards.push(
        `${some(parameter)} do not stand together, so callers will work their arguments out in another order.`,
      );
    const title = `Introduce ${newName} for ${some(parameter)} of ${symbolOf(method)}`;
    return { title, hazards: () => hazards };
  };
}
