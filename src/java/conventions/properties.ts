import { groupBy } from "../../base/collections.js";
import type { Declared } from "../symbols/source.js";
import { annotationAmong, annotationsOn, type Annotation } from "./annotations.js";
import { membersOf, ownerOf, type Codebase } from "./codebase.js";
import { decapitalized } from "./outer-name.js";

/** A field, a record's component, a getter or a setter, as one part of a bean property. */
export interface PropertyPart {
  name: string;
  role: "field" | "getter" | "setter";
  /** Whether code outside the class can get and set the property through it, with Lombok's accessors too. */
  canGet: boolean;
  canSet: boolean;
  /** The annotations on all parts of the property. */
  annotations: Annotation[];
}

function partOf({ declaration }: Declared): Pick<PropertyPart, "name" | "role"> | undefined {
  const { kind, name, modifiers, parameters = [], type, parent } = declaration;
  if (modifiers.includes("static")) return undefined;
  if (kind === "recordComponent" || (kind === "field" && parent?.kind !== "interface")) return { name, role: "field" };
  const [, verb, rest] = /^(get|is|set)(\P{Ll}.*)/u.exec(kind === "method" ? name : "") ?? [];
  if (!rest) return undefined;
  if (verb === "set") return parameters.length === 1 ? { name: decapitalized(rest), role: "setter" } : undefined;
  const isGetter = parameters.length === 0 && (verb === "is" ? /^[Bb]oolean$/.test(type ?? "") : type !== "void");
  return isGetter ? { name: decapitalized(rest), role: "getter" } : undefined;
}

export function propertyPartOf(code: Codebase, member: Declared): PropertyPart | undefined {
  const part = partOf(member);
  if (!part) return undefined;
  const { kind, modifiers, parent } = member.declaration;
  const owner = ownerOf(member);
  const byName = code.once(parent, () => groupBy(membersOf(owner), (each) => partOf(each)?.name));
  const lombok = (names: string): boolean =>
    part.role === "field" && !!annotationAmong([member, owner].flatMap(annotationsOn), names, /^lombok/);
  const isOpen = modifiers.includes("public") || kind === "recordComponent" || parent?.kind === "interface";
  return {
    ...part,
    canGet: (isOpen && part.role !== "setter") || lombok("Data Value Getter"),
    canSet: (isOpen && part.role !== "getter") || lombok("Data Value Setter"),
    annotations: byName.get(part.name)!.flatMap(annotationsOn),
  };
}
