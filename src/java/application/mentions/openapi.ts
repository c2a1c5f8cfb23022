// Finds a property in the schemas of an OpenAPI file. A schema is that of a class if the class has its name, perhaps with
// a suffix such as `Dto`, or if MapStruct maps the class to such a one.
import type { Type } from "../model/described.js";
import { textOf } from "../model/merged.js";
import { simpleNameOf } from "../model/program.js";
import { propertiesOf } from "../model/properties.js";
import { loadedYaml } from "../model/settings.js";
import { contentOf } from "../model/type-text.js";
import type { Subject, Text } from "./subject.js";

export function isOpenApi({ path, text }: Text): boolean {
  return /\.(ya?ml|json)$/.test(path) && /^[\s{]*"?(openapi|swagger)"?\s*:\s*["']?\d/m.test(text);
}

export interface Schema {
  name: string;
  /** The schemas that it is made of. */
  parts: string[];
  /** Where it declares or requires a property. */
  properties: { name: string; index: number }[];
}

/** Call `loadYaml` first. */
export function schemasIn(text: string): Schema[] {
  const yaml = loadedYaml();
  const { isMap, isScalar, isSeq } = yaml;
  const document = yaml.parseDocument(text, { uniqueKeys: false, schema: "failsafe" });
  const all = document.getIn(["components", "schemas"]) ?? document.get("definitions");
  return (isMap(all) ? all.items : []).map(({ key, value }) => {
    const schema: Schema = { name: String(key), parts: [], properties: [] };
    const add = (node: unknown): void => {
      if (!isScalar(node)) return;
      const name = String(node.value);
      schema.properties.push({ name, index: node.range![0] + Number(/["']/.test(text[node.range![0]]!)) });
    };
    const walk = (node: unknown): void => {
      if (!isMap(node)) return;
      const [reference, properties, required, parts] = ["$ref", "properties", "required", "allOf"].map((each) =>
        node.get(each),
      );
      if (typeof reference === "string") schema.parts.push(reference.replace(/.*\//, ""));
      if (isMap(properties)) for (const each of properties.items) add(each.key);
      if (isSeq(required)) required.items.forEach(add);
      if (isSeq(parts)) parts.items.forEach(walk);
    };
    walk(value);
    return schema;
  });
}

/** The classes that have the property, and those that a MapStruct mapper pairs with them and that have one of its name. */
function pairedTypes({ program, heirs, names }: Subject): Type[] {
  const mappers = program.mainTypes.filter((type) => program.direct(type, "org.mapstruct.Mapper"));
  const pairs = mappers.flatMap((mapper) =>
    program
      .methodsOf(mapper)
      .map(([method]) =>
        [method, ...method.parameters!].flatMap(
          ({ type }) => program.named(contentOf(program.typeIn(mapper, method, type)), mapper) ?? [],
        ),
      ),
  );
  const paired = pairs.filter((types) => types.some((type) => heirs.includes(type))).flat();
  return [...heirs, ...paired.filter((type) => names.some((name) => propertiesOf(program, type).has(name)))];
}

export function readOpenApi(subject: Subject, file: Text, schemas: Schema[]): void {
  const { program, members } = subject;
  const namesOf = (type: Type): string[] => {
    const given = textOf(
      program.direct(
        type,
        "io.swagger.v3.oas.annotations.media.Schema",
        "com.fasterxml.jackson.annotation.JsonTypeName",
      ),
      "name",
      "value",
    );
    return [given ?? simpleNameOf(type), simpleNameOf(type).replace(/(Dto|DTO|Model)$/, "")];
  };
  const withParts = (types: Type[]): Set<string> => {
    const names = new Set(types.flatMap(namesOf));
    for (const name of names)
      for (const part of schemas.find((each) => each.name === name)?.parts ?? []) names.add(part);
    return names;
  };
  const [own, classes] = [withParts(pairedTypes(subject)), withParts(program.mainTypes)];
  const jsonName = textOf(
    program.direct(
      members,
      "com.fasterxml.jackson.annotation.JsonProperty",
      "jakarta.json.bind.annotation.JsonbProperty",
    ),
    "value",
  );
  for (const { name, properties } of schemas) {
    for (const property of properties.filter((each) => each.name === jsonName || subject.names.includes(each.name)))
      subject.claim(file, property, "openapi", own.has(name) ? "ours" : classes.has(name) ? "other" : "unknown");
  }
}
