// The properties of a class: each field together with its getter and setter, whether written or generated.
import { groupBy } from "../../../base/collections.js";
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { decapitalized } from "../../conventions/outer-name.js";
import type { Member, Type } from "./described.js";
import { has, type Program } from "./program.js";
import { argumentsOf, substituted } from "./type-text.js";

export interface Property {
  name: string;
  /** From the class itself and its supertypes, the nearest first. */
  members: Member[];
  /** As it is in the class that was asked. */
  type: TypeText;
}

export function isSetter({ kind, parameters }: Member): boolean {
  return kind === "method" && parameters!.length === 1;
}

/** The name of the property that a member is a part of. A method with a field's name counts, as in a record. */
export function propertyNameOf(member: Member): string | undefined {
  const { kind, name, parameters, type, owner } = member;
  if (has(member, "static") || kind === "constructor") return undefined;
  if (kind === "field") return name;
  const [, verb, rest] = /^(get|is|set)(\P{Ll}.*)/u.exec(name) ?? [];
  const isGetter = parameters!.length === 0 && type !== "void";
  if (rest && (verb === "set" ? isSetter(member) : isGetter)) {
    const fields = owner.members.filter((each) => each.kind === "field").map((each) => each.name);
    // The getter of `xIndex` is `getXIndex`, which the rule for beans would read as `XIndex`.
    const lower = rest.replace(/^./u, (first) => first.toLowerCase());
    return fields.includes(lower) ? lower : decapitalized(rest);
  }
  const isFluent = isGetter || (isSetter(member) && type === owner.name);
  return isFluent && owner.members.some((each) => each.kind === "field" && each.name === name) ? name : undefined;
}

export function propertiesOf(program: Program, type: Type): Map<string, Property> {
  return program.once(type.members, () => {
    const all = [...new Set([...program.classesOf(type), ...program.hierarchyOf(type)])].flatMap(
      ({ members }) => members,
    );
    const groups = [...groupBy(all, propertyNameOf)].flatMap(([name, members]): [string, Property][] => {
      const typed = members.find((each) => !isSetter(each)) ?? members[0]!;
      const text = isSetter(typed) ? typed.parameters![0]!.type : typed.type;
      return name === undefined ? [] : [[name, { name, members, type: program.typeIn(type, typed, text) }]];
    });
    return new Map(groups);
  });
}

/** A property of a type that may have type arguments. */
export function propertyIn(
  program: Program,
  text: TypeText,
  name: string,
  from?: { path?: string | undefined },
): Property | undefined {
  const type = program.named(text, from);
  const property = type && propertiesOf(program, type).get(name);
  return property && { ...property, type: substituted(property.type, type.variables, argumentsOf(text)) };
}
