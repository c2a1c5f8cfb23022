import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import { targetOf } from "../../../symbols/locate.js";
import { symbolOf } from "../../../symbols/naming.js";
import type { Declared } from "../../../symbols/source.js";
import { isCallable, type Declaration } from "../../../syntax/declaration.js";
import { tokenize } from "../../../syntax/tokens.js";
import { findMentions, spellings } from "../../../uses/mentions.js";
import { useSpans } from "../../../uses/references.js";
import { isName, occurrences, placeText, requireName, tokenIndex, tokensOf } from "../../engine/names.js";
import { chosen, type Action } from "./action.js";
import { restructure } from "./restructure.js";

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

/** The tokens of a method's body, with `this.` left out and its parameter as `?`. */
export function bodyShape({ document, declaration: { headerEnd, end, parameters } }: Declared): string {
  const { texts } = tokenize(document.text.slice(headerEnd, end));
  const marked = texts.map((text, at) => (text === parameters?.[0]?.name && texts[at - 1] !== "." ? "?" : text));
  return marked.join(" ").replaceAll("this . ", "");
}

function encapsulate(field: Declared): Action["run"] {
  return async (rewrite) => {
    const { document, declaration } = field;
    const label = symbolOf(field);
    const isOutside = ({ document: { path }, start }: (typeof uses)[number]): boolean =>
      path !== document.path || start < declaration.parent!.start || start >= declaration.parent!.end;
    const uses = await useSpans(rewrite.draft, targetOf(field));
    const outside = uses.filter(isOutside);
    const { factsOf, hazards } = await restructure(rewrite, [field], { action: "encapsulate" });
    const [getter, setter] = factsOf("accessors")[0]!.names!;
    const doesMore = (method: Declaration): boolean => {
      const { name, parameters, modifiers } = method;
      const isUsed =
        (name === getter && parameters?.length === 0 && outside.some(({ reads }) => reads)) ||
        (name === setter && parameters?.length === 1 && outside.some(({ writes }) => writes));
      const plain = name === getter ? `{ return ${declaration.name} ; }` : `{ ${declaration.name} = ? ; }`;
      return isUsed && (bodyShape({ document, declaration: method }) !== plain || modifiers.includes("synchronized"));
    };
    for (const method of declaration.parent!.children.filter(doesMore)) {
      hazards.push(`Uses of ${label} will go through the existing ${method.name}, which does more than access it.`);
    }
    // `a().n++` becomes `a().setN(a().getN() + 1)`.
    const repeated = outside.filter((use) => {
      const { texts } = tokensOf(use.document);
      let at = tokenIndex(use);
      while (texts[at - 1] === "." && isName(texts[at - 2]!)) at -= 2;
      return use.reads && use.writes && texts[at - 1] === "." && [")", "]"].includes(texts[at - 2]!);
    });
    if (repeated.length > 0)
      hazards.push(`The object that holds the field will be worked out twice at ${some(repeated.map(placeText))}.`);
    return {
      title: `Encapsulate ${label}`,
      ifEmpty: `${label} is encapsulated already.`,
      hazards: () => hazards,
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
    return { title, keeps: "bindings", hazards: () => hazards };
  };
}
