import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { erasedParameters, memberName } from "../../symbols/naming.js";
import type { Declared } from "../../symbols/source.js";
import { isType } from "../../syntax/declaration.js";

const tight = (text: string): string => text.replace(/\s/g, "");

/** The items that `members` names, as `name` or `name(int, String)`, or else the default ones. */
export function chosen<T extends { name: string; parameters?: string[] }>(
  all: T[],
  members: string[] | undefined,
  byDefault = all,
): T[] {
  const spelled = ({ name, parameters }: T): string => (parameters ? `${name}(${parameters.join(", ")})` : name);
  const refuse = (cause: string): never => {
    throw new Failure("invalid_arguments", `members: ${cause}. Choose from: ${some(all.map(spelled), 60) || "none"}.`);
  };
  if (!members) return byDefault.length === 0 && all.length > 0 ? refuse("required") : byDefault;
  const found = members.flatMap((member) => {
    const matches = all.filter((item) => item.name === member || tight(spelled(item)) === tight(member));
    return matches.length > 0 ? matches : refuse(`there is no ${member}`);
  });
  return [...new Set(found)];
}

/**
 * The fields, methods and nested types that `members` names. `pointed` is their type, or the one to take by default.
 */
export function chosenMembers(pointed: Declared, members: string[] | undefined): Declared[] {
  const { document, declaration } = pointed;
  const type = isType(declaration) ? declaration : declaration.parent!;
  const all = type.children
    .filter(({ kind }) => kind === "method" || kind === "field" || isType({ kind }))
    .map((each) => ({ name: each.name, parameters: each.parameters && erasedParameters(each), declaration: each }));
  // A member may also be named as tools print it: with its type, and with type variables in place of their bounds.
  const spelled = (given: string): string => {
    const name = given.slice(given.indexOf("#") + 1);
    const { parameters, name: simple } = all.find((each) => tight(memberName(each.declaration)) === tight(name)) ?? {};
    return parameters ? `${simple}(${parameters.join()})` : name;
  };
  const found = chosen(
    all,
    members?.map(spelled),
    all.filter((each) => each.declaration === declaration),
  );
  if (found.length === 0) throw new Failure("invalid_arguments", "members: name at least one field or method.");
  return found.map((each) => ({ document, declaration: each.declaration }));
}
