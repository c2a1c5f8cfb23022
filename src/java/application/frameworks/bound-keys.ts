// The configuration keys that are bound to the members of a class: by Spring Boot's `@ConfigurationProperties`, and by
// MicroProfile's `@ConfigProperties` and SmallRye's `@ConfigMapping`.
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import type { Member, Type } from "../model/described.js";
import { textOf, textOfValue } from "../model/merged.js";
import { placeOf, placeOfCall, type Place } from "../model/places.js";
import { has, isMember, typeOf, type Program } from "../model/program.js";
import { isSetter, propertiesOf } from "../model/properties.js";
import { argumentsOf, boundOf, erasureOf } from "../model/type-text.js";
import { configurationProperties } from "./spring-beans.js";

export interface BoundKey {
  /** With `*` for an index of a list or a key of a map. */
  key: string;
  /** Whether it also takes the keys below it, as a map or a library's class does. */
  isOpen: boolean;
  /** It has keys of its own below it, which are listed too. */
  isGroup: boolean;
  /** The field and its accessors. Empty for a library's class, whose members are not known. */
  members: Member[];
  place: Place;
  how: string;
}

interface Part {
  name: string;
  type: TypeText;
  members: Member[];
}

function dashed(name: string): string {
  return name.replace(/(?<=[\p{Ll}\p{N}])\p{Lu}/gu, "-$&").toLowerCase();
}

const holdsMany = /\[\]$|^java\.util\.(\w*(List|Set|Map)|Collection|Properties)$/;

function springParts(program: Program, type: Type): Part[] {
  const constructors = type.members.filter(({ kind }) => kind === "constructor");
  const binding = constructors.find((each) => each.annotations.some((one) => one.type.endsWith(".ConstructorBinding")));
  const parameters = (binding ?? (constructors.length === 1 ? constructors[0] : undefined))?.parameters ?? [];
  return [...propertiesOf(program, type).values()].flatMap(({ name, type: held, members }) => {
    const parameter = parameters.find((each) => each.name === name);
    const canGet = members.some((each) => each.kind === "method" && !isSetter(each));
    // A getter is enough for what can be filled in place.
    const isFilled =
      canGet &&
      (holdsMany.test(erasureOf(held)) || program.named(held, type)?.kind === "class") &&
      !/^java\.(lang|time)\./.test(held);
    const given = program.annotation(
      [...(parameter ? [parameter] : []), ...members],
      "org.springframework.boot.context.properties.bind.Name",
    );
    return parameter || isFilled || members.some(isSetter)
      ? { name: textOf(given, "value") ?? dashed(name), type: held, members }
      : [];
  });
}

function mappingParts(program: Program, type: Type): Part[] {
  const members =
    type.kind === "interface"
      ? program
          .methodsOf(type)
          .map(([first]) => first)
          .filter((each) => has(each, "abstract"))
      : type.members.filter((each) => each.kind === "field" && !has(each, "static"));
  return members.map((member) => {
    const given = textOf(
      program.direct(member, "io.smallrye.config.WithName", "org.eclipse.microprofile.config.inject.ConfigProperty"),
      "value",
      "name",
    );
    const name = program.direct(member, "io.smallrye.config.WithParentName") ? "" : (given ?? dashed(member.name));
    return { name, type: member.type, members: [member] };
  });
}

function keysBelow(
  program: Program,
  type: Type,
  prefix: string,
  partsOf: typeof springParts,
  how: string,
  around: Type[],
): BoundKey[] {
  return partsOf(program, type).flatMap(({ name, type: declared, members }) => {
    const key = [prefix, name].filter(Boolean).join(".");
    let [held, inner] = [declared, key];
    while (holdsMany.test(erasureOf(held)) || erasureOf(held) === "java.util.Optional") {
      if (erasureOf(held) !== "java.util.Optional") inner += ".*";
      held = held.endsWith("[]") ? held.slice(0, -2) : boundOf(argumentsOf(held).at(-1) ?? "?");
    }
    const nested = program.named(held, type);
    const isGroup = nested?.path !== undefined && nested.kind !== "enum" && !around.includes(nested);
    const below = isGroup ? keysBelow(program, nested, inner, partsOf, how, [...around, nested]) : [];
    const isOpen =
      below.length === 0 && (inner !== key || (/\./.test(held) && !/^java\./.test(held) && nested?.kind !== "enum"));
    const place = placeOf(members.find(({ kind }) => kind === "field") ?? members[0]!, type);
    return [{ key, isOpen, isGroup: below.length > 0, members, place, how }, ...below];
  });
}

export function boundKeysOf(program: Program): BoundKey[] {
  return program.once("bound keys", () => {
    const keysOf = (held: TypeText, prefix: string, place: Place, how: string, partsOf = springParts): BoundKey[] => {
      const type = program.named(held, place);
      const isPartlyForeign =
        !type || program.classesOf(type).some(({ path, name }) => !path && !name.startsWith("java."));
      const own = type?.path === undefined ? [] : keysBelow(program, type, prefix, partsOf, how, [type]);
      const rest = {
        key: prefix,
        isOpen: true,
        isGroup: false,
        members: [],
        place,
        how: `${how}, into a library's class`,
      };
      return isPartlyForeign ? [...own, rest] : own;
    };
    const annotated = program.types
      .flatMap((type) => [type, ...type.members])
      .flatMap((each) => {
        const spring = program.annotation(each, configurationProperties);
        const mapping = isMember(each)
          ? undefined
          : program.direct(
              each,
              "io.smallrye.config.ConfigMapping",
              "org.eclipse.microprofile.config.inject.ConfigProperties",
            );
        if (!spring && !mapping) return [];
        const how = `@${(spring ?? mapping)!.type.replace(/.*\./, "")}`;
        const held = isMember(each) ? each.type : typeOf(each).name;
        return keysOf(
          held,
          textOf(spring ?? mapping, "prefix", "value") ?? "",
          placeOf(each),
          how,
          spring ? springParts : mappingParts,
        );
      });
    const called = program.calls("bindsPrefix").flatMap((call) => {
      const [prefix, target] = call.arguments;
      const held = argumentsOf(target?.type ?? "")[0] ?? "?";
      return prefix?.value === undefined ? [] : keysOf(held, textOfValue(prefix.value), placeOfCall(call), "Binder");
    });
    return [...annotated, ...called];
  });
}
