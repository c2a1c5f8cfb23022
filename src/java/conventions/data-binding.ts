// The names of properties and constants in JSON and XML.
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { lastSegment, qualifierOf } from "../symbols/symbol-name.js";
import { isType } from "../syntax/declaration.js";
import { annotationAmong, annotationsOn, parametersOf, valueOf, type Annotation } from "./annotations.js";
import { boundTypes, type Binder } from "./bound-types.js";
import { membersOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import { decapitalized, type Convention, type OuterName } from "./outer-name.js";
import { propertyPartOf } from "./properties.js";

const jaxb = (root: string): Binder => ({
  format: "XML",
  packages: new RegExp(`^${root}\\.xml\\.bind\\b`),
  naming: { type: `${root}.xml.bind.annotation.XmlElement`, element: "name" },
  ignoring: "XmlTransient XmlValue",
  readsFields: false,
  isUsedIn: (text) => text.includes(`${root}.xml.bind`),
});

const binders: Binder[] = [
  {
    format: "JSON",
    packages: /\.jackson\b|^io\.micronaut\.serde\b/,
    naming: { type: "com.fasterxml.jackson.annotation.JsonProperty", element: "value" },
    ignoring: "JsonIgnore JsonValue JsonAnyGetter JsonUnwrapped JsonBackReference",
    readsFields: false,
    servesEndpoints: true,
    isUsedIn: (text) => /\.jackson\.|io\.micronaut\.serde|writeValueAs|readValue\(/.test(text),
  },
  {
    format: "JSON",
    packages: /^com\.google\.gson\b/,
    naming: { type: "com.google.gson.annotations.SerializedName", element: "value" },
    ignoring: "",
    readsFields: true,
    isUsedIn: (text) => /\bgson\b/i.test(text),
  },
  {
    format: "JSON",
    packages: /^com\.squareup\.moshi\b/,
    naming: { type: "com.squareup.moshi.Json", element: "name" },
    ignoring: "",
    readsFields: true,
    isUsedIn: (text) => text.includes("com.squareup.moshi"),
  },
  {
    format: "JSON",
    packages: /\.json\.bind\b/,
    naming: { type: "jakarta.json.bind.annotation.JsonbProperty", element: "value" },
    ignoring: "JsonbTransient",
    readsFields: false,
    isUsedIn: (text) => text.includes(".json.bind"),
  },
  jaxb("jakarta"),
  jaxb("javax"),
];

const naming =
  "JsonProperty JsonGetter JsonSetter SerializedName Json JsonbProperty XmlElement XmlAttribute XmlEnumValue";

const strategy = /Naming(Strateg|Polic)|naming-strategy|JsonNaming/;
const setsStrategy: Clue = (text) => strategy.test(text);

/** A naming strategy translates the names that are derived, and not those that an annotation spells out. */
function hasNamingStrategy(code: Codebase): boolean {
  const { view } = code;
  const isSetting = (path: string): boolean =>
    /(^|\/)application[^/]*\.(properties|ya?ml)$/.test(path) &&
    /(jackson|serde)[^]*naming-strategy/.test(view.text(path));
  return code.once(
    strategy,
    () => code.documentsWith(setsStrategy).length > 0 || [...view.files.keys()].some(isSetting),
  );
}

interface Naming {
  isWritten: boolean;
  /** The name in the code. */
  name: string;
  annotations: Annotation[];
  parameter?: number;
}

function outerNameOf(code: Codebase, binder: Binder, member: Declared, given: Naming): OuterName {
  const { isWritten, name, annotations, parameter } = given;
  const { format, packages } = binder;
  const all = annotations.filter((each) => annotationAmong([each], naming, packages));
  const explicit = all.map((each) => valueOf(each, "value", "name")).find(Boolean);
  const isConstant = member.declaration.kind === "enumConstant";
  const [lead, kind] = isWritten
    ? ([`it is written to ${format}`, "hook"] as const)
    : ([`it is read from ${format}`, "data"] as const);
  // The libraries and their versions disagree on names such as `URL`, `xPos` and `isOpen`.
  const isIrregular = !binder.readsFields && /^(.\p{Lu}|is\p{Lu})/u.test(name);
  if (explicit === undefined && !isConstant && (isIrregular || (format === "JSON" && hasNamingStrategy(code))))
    return { use: `${lead} under a name that is derived from "${name}"`, kind };
  const own = all[0]?.name ?? (isConstant && format === "XML" ? "XmlEnumValue" : lastSegment(binder.naming.type));
  const element = own === "XmlEnumValue" ? "value" : binder.naming.element;
  const keptBy = { type: `${qualifierOf(binder.naming.type)}.${own}`, element, value: explicit ?? name, parameter };
  return { use: `${lead} as "${keptBy.value}"`, kind, keptBy };
}

function namingsOf(code: Codebase, binder: Binder, member: Declared): Naming[] {
  const { format, packages, readsFields } = binder;
  const { kind, modifiers, name } = member.declaration;
  const [owner, own] = [ownerOf(member), annotationsOn(member)];
  const isNamed = annotationAmong(own, naming, packages) !== undefined;
  if (annotationAmong(own, "JsonCreator JsonbCreator", packages))
    return parametersOf(member).map((each, parameter) => ({ ...each, isWritten: false, parameter }));
  const part = propertyPartOf(code, member);
  if (!part) {
    const hasOwnValue = membersOf(owner).some((each) => annotationAmong(annotationsOn(each), "JsonValue"));
    const isValue = kind === "enumConstant" ? !hasOwnValue : kind === "method" && isNamed;
    return isValue ? [{ isWritten: true, name, annotations: own }] : [];
  }
  if (modifiers.includes("transient") || annotationAmong(part.annotations, binder.ignoring)) return [];
  const opening = annotationAmong(annotationsOn(owner), "JsonAutoDetect XmlAccessorType", packages);
  const opensFields = /ANY|FIELD/.test(valueOf(opening, "fieldVisibility", "value") ?? "");
  const isOpened = isNamed || (part.role === "field" && (readsFields || opensFields));
  if (!isOpened && (readsFields || (format === "XML" && opensFields))) return [];
  const others = membersOf(owner).filter((each) => propertyPartOf(code, each)?.name === part.name);
  // JSON's libraries take a field and its accessors as one property, and fill a field directly that has only a getter.
  // To JAXB, they are two.
  const isFilled =
    format === "JSON" && part.role === "field" && others.some((each) => propertyPartOf(code, each)!.canGet);
  const annotations =
    format === "JSON"
      ? part.annotations
      : others.filter((each) => each.declaration.kind === kind).flatMap(annotationsOn);
  const isWritten = part.canGet || (isOpened && part.role !== "setter");
  const isRead = part.canSet || (isOpened && part.role !== "getter") || isFilled;
  return [...(isWritten ? [true] : []), ...(isRead ? [false] : [])].map((each) => ({
    isWritten: each,
    name: part.name,
    annotations,
  }));
}

export const boundProperties: Convention = (code, member) => {
  if (isType(member.declaration)) return [];
  const owner = symbolOf(ownerOf(member));
  return binders
    .filter((binder) => boundTypes(code, binder).has(owner))
    .flatMap((binder) => namingsOf(code, binder, member).map((each) => outerNameOf(code, binder, member, each)));
};

/** The formats to and from which a library turns a type's objects. */
export function formatsOf(code: Codebase, type: Declared): string[] {
  const bound = binders.filter((binder) => boundTypes(code, binder).has(symbolOf(type)));
  return [...new Set(bound.map(({ format }) => format))];
}

/** A root element in XML, and the type ids that Jackson writes for a class in a hierarchy. */
export const boundTypeNames: Convention = (code, type) => {
  const { name } = type.declaration;
  if (!isType(type.declaration)) return [];
  const own = annotationsOn(type);
  const root = annotationAmong(own, "XmlRootElement");
  if (root) {
    const value = valueOf(root, "name") ?? decapitalized(name);
    const keptBy = {
      type: `${root.packages.find((each) => each.includes(".xml.bind"))}.XmlRootElement`,
      element: "name",
      value,
    };
    return [{ use: `it is written to XML as "${value}"`, kind: "data", keptBy }];
  }
  if (type.declaration.kind === "interface" || !boundTypes(code, binders[0]!).has(symbolOf(type))) return [];
  const above = code.withSupertypes(type).flatMap(annotationsOn);
  const id = valueOf(annotationAmong(above, "JsonTypeInfo"), "use") ?? "";
  if (id.endsWith("CLASS")) return [{ use: `its type id in JSON comes from ${symbolOf(type)}`, kind: "data" }];
  const listed = valueOf(annotationAmong(above, "JsonSubTypes"), "value")?.split("@") ?? [];
  if (!id.endsWith("NAME") || listed.some((entry) => entry.includes(`${name}.class`) && /\bnames?=/.test(entry)))
    return [];
  const value =
    valueOf(annotationAmong(own, "JsonTypeName"), "value") ?? type.declaration.typeName!.replaceAll(".", "$");
  const keptBy = { type: "com.fasterxml.jackson.annotation.JsonTypeName", element: "value", value };
  return type.declaration.modifiers.includes("abstract")
    ? []
    : [{ use: `its type id in JSON is "${value}"`, kind: "data", keptBy }];
};
