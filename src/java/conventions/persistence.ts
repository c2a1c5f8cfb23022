// The names of tables, columns and query attributes that JPA and Spring Data derive from the code.
import { posix } from "node:path";
import { tokensOf, wordPattern } from "../symbols/identifiers.js";
import type { Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { isRepository, queryMethodsOn } from "../uses/query-methods.js";
import { annotationAmong, annotationsOn, isString, typeWordsOf, valueOf, type Annotation } from "./annotations.js";
import { declarationsOf, membersOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import type { Convention, OuterName } from "./outer-name.js";
import { propertyPartOf } from "./properties.js";

const jpa = /^(jakarta|javax)\.persistence$/;

function jpaAnnotation(declared: Declared, names: string): Annotation | undefined {
  return annotationAmong(annotationsOn(declared), names, jpa);
}

export function mappingOf(type: Declared): Annotation | undefined {
  return jpaAnnotation(type, "Entity MappedSuperclass Embeddable");
}

function besides({ packages }: Annotation, name: string, from = jpa): string {
  return `${packages.find((each) => from.test(each))}.${name}`;
}

/** JPA reads getters in place of fields if the id is annotated on a getter. */
function readsGetters(code: Codebase, type: Declared): boolean {
  const access = valueOf(jpaAnnotation(type, "Access"), "value");
  if (access) return access.endsWith("PROPERTY");
  const id = code
    .withSupertypes(type)
    .flatMap(membersOf)
    .find((each) => jpaAnnotation(each, "Id EmbeddedId"));
  return id?.declaration.kind === "method";
}

/** The name of the persistent attribute that a member is. */
function attributeOf(code: Codebase, member: Declared): string | undefined {
  const owner = ownerOf(member);
  const part = mappingOf(owner) && propertyPartOf(code, member);
  if (!part || member.declaration.modifiers.includes("transient") || jpaAnnotation(member, "Transient"))
    return undefined;
  const isMapped = part.role === (readsGetters(code, owner) ? "getter" : "field") || jpaAnnotation(member, "Access");
  return isMapped ? part.name : undefined;
}

export const tables: Convention = (code, type) => {
  const entity = isType(type.declaration) && jpaAnnotation(type, "Entity");
  if (!entity) return [];
  const name = valueOf(entity, "name") ?? type.declaration.name;
  const keptBy = { type: besides(entity, "Entity"), element: "name", value: name };
  const table =
    valueOf(jpaAnnotation(type, "Table"), "name") ?? valueOf(jpaAnnotation(type, "DiscriminatorValue"), "value");
  return [
    { use: `JPA stores it under the name "${table ?? name}"`, kind: "data", keptBy },
    ...inQueries(code, name, new RegExp(`\\b(from|join|update)\\s+${wordPattern([name]).source}`, "iu"), [name]).map(
      (each) => ({ ...each, keptBy }),
    ),
  ];
};

export const columns: Convention = (code, member) => {
  const attribute = attributeOf(code, member);
  if (attribute === undefined) return [];
  const isEmbeddable = (word: string): boolean =>
    code.typesMeant(member.document, word).some((type) => jpaAnnotation(type, "Embeddable"));
  const relation = jpaAnnotation(member, "ManyToOne OneToOne OneToMany ManyToMany ElementCollection");
  if (relation) {
    const link = jpaAnnotation(member, "JoinColumn JoinTable CollectionTable");
    if (relation.values.has("mappedBy") || jpaAnnotation(member, "JoinColumns PrimaryKeyJoinColumn")) return [];
    // The default also holds the name of the other side's key, so no annotation is offered.
    const name = valueOf(link, "name");
    const use = name ? `JPA joins it through "${name}"` : `JPA derives its join column or table from "${attribute}"`;
    return [{ use, kind: "data" }];
  }
  if (jpaAnnotation(member, "Embedded EmbeddedId") || typeWordsOf(member).some(isEmbeddable)) return [];
  const value = valueOf(jpaAnnotation(member, "Column"), "name") ?? attribute;
  const keptBy = { type: besides(mappingOf(ownerOf(member))!, "Column"), element: "name", value };
  return [{ use: `JPA stores it in the column "${value}"`, kind: "data", keptBy }];
};

const hasQuery: Clue = (text) => /Query\b/.test(text);

/** The first query that matches a pattern, in a file that names one of the types. */
function inQueries(code: Codebase, name: string, pattern: RegExp, types: string[]): OuterName[] {
  for (const document of code.documentsWith(hasQuery)) {
    if (!types.some((type) => document.text.includes(type))) continue;
    if (tokensOf(document).texts.some((text) => isString(text) && pattern.test(text)))
      return [
        {
          use: `a query in ${posix.basename(document.path)} names it as "${name}"`,
          kind: "entry",
        },
      ];
  }
  return [];
}

export const queryAttributes: Convention = (code, member) => {
  const attribute = attributeOf(code, member);
  if (attribute === undefined) return [];
  const types = code.withSubtypes(ownerOf(member)).map(({ declaration }) => declaration.name);
  const path = new RegExp(`(?=.*\\s)^.*\\w\\.${wordPattern([attribute]).source}`, "su");
  return inQueries(code, attribute, path, types).map((each) => ({ ...each, isInQuery: true }));
};

const hasRepository: Clue = (text) => text.includes("Repository");

/** Spring Data derives a query from a method's name, which holds the names of properties. */
export const derivedQueries: Convention = (code, member) => {
  const { kind, name, parent, end } = member.declaration;
  if (kind === "field" || kind === "recordComponent") {
    if (code.documentsWith(hasRepository).length === 0) return [];
    const [method] = queryMethodsOn(code.view, member);
    return method
      ? [
          {
            use: `Spring Data derives a query on "${name}" from a method in ${method.path}`,
            kind: "entry",
            isInQuery: true,
          },
        ]
      : [];
  }
  const [, verb, criteria] =
    /^(count|exists|delete|remove|)\w*?((?:Distinct|First\d*|Top\d*)*By\p{Lu}.*)/u.exec(name) ?? [];
  const isDerived =
    criteria && kind === "method" && parent?.kind === "interface" && member.document.text[end - 1] === ";";
  if (!isDerived || annotationAmong(annotationsOn(member), "Query NativeQuery Procedure")) return [];
  const follows = (other: string): boolean => other !== name && criteria.toLowerCase().includes(other.toLowerCase());
  return isRepository(code.view, ownerOf(member))
    ? [
        {
          use: `Spring Data derives its query from "${verb?.replace("remove", "delete")}${criteria}"`,
          kind: "label",
          follows,
        },
      ]
    : [];
};

const hasMappings: Clue = (text) => text.includes(".persistence");

/** JPA stores a constant by its position, unless it is told to use the name or a converter. */
export const storedEnumConstants: Convention = (code, constant) => {
  const { kind, name, parent } = constant.declaration;
  if (kind !== "enumConstant") return [];
  const columns = code.once(`enumerated ${parent!.name}`, () =>
    code
      .documentsWith(hasMappings)
      .flatMap(declarationsOf)
      .filter((member) => !isType(member.declaration) && typeWordsOf(member).includes(parent!.name))
      .filter(
        (member) =>
          jpaAnnotation(member, "Enumerated") ?? (attributeOf(code, member) && !jpaAnnotation(member, "Convert")),
      ),
  );
  const position = parent!.children.filter((each) => each.kind === kind).indexOf(constant.declaration);
  const values = columns.map((member) =>
    valueOf(jpaAnnotation(member, "Enumerated"), "value")?.endsWith("STRING") ? `"${name}"` : `the number ${position}`,
  );
  return [...new Set(values)].map((value) => ({ use: `JPA stores it as ${value}`, kind: "data" }));
};

/** The mappings of Spring Data's other stores: the annotation on the class, and the one that names a field. */
const stores = [
  { from: /^org\.springframework\.data\.(mongodb|elasticsearch|couchbase)\b/, type: "Document", field: "Field" },
  { from: /^org\.springframework\.data\.(relational|cassandra)\b/, type: "Table", field: "Column" },
];

export const springDataFields: Convention = (code, declared) =>
  stores.flatMap(({ from, type, field }): OuterName[] => {
    const mapping = annotationAmong(annotationsOn(ownerOf(declared)), type, from);
    if (!mapping) return [];
    if (isType(declared.declaration)) {
      const name = valueOf(mapping, "value", "name", "collection", "indexName") ?? declared.declaration.name;
      return [{ use: `Spring Data stores it under the name "${name}"`, kind: "data" }];
    }
    const part = propertyPartOf(code, declared);
    if (part?.role !== "field" || annotationAmong(part.annotations, "Transient")) return [];
    const explicit = valueOf(annotationAmong(part.annotations, field), "value", "name");
    // A table's column goes through a naming strategy and quoting, unless it is spelled out.
    if (explicit === undefined && type === "Table")
      return [{ use: `Spring Data derives its column from "${part.name}"`, kind: "data" }];
    const value = explicit ?? part.name;
    const keptBy = { type: besides(mapping, field, from), element: "value", value };
    return [{ use: `Spring Data stores it as "${value}"`, kind: "data", keptBy }];
  });
