// The names of properties and constants in JSON and XML.
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { annotationAmong, annotationsOn, parametersOf, valueOf, type Annotation } from "./annotations.js";
import { boundTypes, type Binder } from "./bound-types.js";
import { membersOf, ownerOf, type Codebase } from "./codebase.js";
import { decapitalized, type Convention, type OuterName } from "./outer-name.js";
import { propertyPartOf } from "./properties.js";
import { lastSegment } from "../symbols/symbol-name.js";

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
    isUsedIn: (text) => /\.jackson\.|io\.micronaut\.serde/.test(text),
  },
  {
    format: "JSON",
    packages: /^com\.google\.gson\b/,
    naming: { type: "com.google.gson.annotations.SerializedName", element: "value" },
    ignoring: "",
    readsFields: true,
    isUsedIn: (text) => text.includes("com.google.gson"),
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

function namesUnder(code: Codebase, binder: Binder, member: Declared): OuterName[] {
  const { format, packages, readsFields } = binder;
  const { kind, modifiers, name } = member.declaration;
  const owner = ownerOf(member);
  const named = (verb: string, fallback: string, annotations: Annotation[], parameter?: number): OuterName => {
    const all = annotations.filter((each) => annotationAmong([each], naming, packages));
    const value = all.map((each) => valueOf(each, "value", "name")).find(Boolean) ?? fallback;
    const own = all[0]?.name ?? (kind === "enumConstant" && format === "XML" ? "XmlEnumValue" : undefined);
    const type = own ? binder.naming.type.replace(lastSegment(binder.naming.type), own) : binder.naming.type;
    const keptBy = { type, element: own === "XmlEnumValue" ? "value" : binder.naming.element, value, parameter };
    return { use: `it is ${verb} ${format} as "${value}"`, kind: verb === "written to" ? "hook" : "data", keptBy };
  };
  const own = annotationsOn(member);
  if (kind === "enumConstant") {
    const hasOwnValue = membersOf(owner).some((each) => annotationAmong(annotationsOn(each), "JsonValue"));
    return hasOwnValue ? [] : [named("written to", name, own)];
  }
  if (annotationAmong(own, "JsonCreator JsonbCreator", packages))
    return parametersOf(member).map((each, index) => named("read from", each.name, each.annotations, index));
  const part = propertyPartOf(code, member);
  if (!part) return kind === "method" && annotationAmong(own, naming, packages) ? [named("written to", name, own)] : [];
  if (modifiers.includes("transient") || annotationAmong(part.annotations, binder.ignoring)) return [];
  const opening = annotationAmong(annotationsOn(owner), "JsonAutoDetect XmlAccessorType");
  const opensFields = /ANY|FIELD/.test(valueOf(opening, "fieldVisibility", "value") ?? "");
  const isOpened = !!annotationAmong(own, naming, packages) || (part.role === "field" && (readsFields || opensFields));
  if (!isOpened && (readsFields || (format === "XML" && opensFields))) return [];
  // A field that has a getter and no setter is filled directly.
  const isFilled = (other: Declared): boolean => {
    const { name: property, canGet } = propertyPartOf(code, other) ?? {};
    return property === part.name && canGet === true;
  };
  const isRead =
    part.canSet || (isOpened && part.role !== "getter") || (part.role === "field" && membersOf(owner).some(isFilled));
  return [
    ...(part.canGet || (isOpened && part.role !== "setter") ? [named("written to", part.name, part.annotations)] : []),
    ...(isRead ? [named("read from", part.name, part.annotations)] : []),
  ];
}

export const boundProperties: Convention = (code, member) => {
  if (isType(member.declaration)) return [];
  const owner = symbolOf(ownerOf(member));
  return binders.flatMap((binder) => (boundTypes(code, binder).has(owner) ? namesUnder(code, binder, member) : []));
};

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
  const value = valueOf(annotationAmong(own, "JsonTypeName"), "value") ?? name;
  const keptBy = { type: "com.fasterxml.jackson.annotation.JsonTypeName", element: "value", value };
  return type.declaration.modifiers.includes("abstract")
    ? []
    : [{ use: `its type id in JSON is "${value}"`, kind: "data", keptBy }];
};
