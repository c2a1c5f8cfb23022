// What the containers of Spring and CDI have in common: beans, the points at which they are injected, and how a
// required type is compared with a bean's.
import type { Module } from "../../../build/module.js";
import type { ParameterFact, TypeText } from "../../../jdtls/declaration-facts.js";
import type { Condition } from "./conditions.js";
import type { Member, Type } from "./described.js";
import type { Merged } from "./merged.js";
import { placeOf, type Gap, type Place } from "./places.js";
import type { Program } from "./program.js";
import { argumentsOf, erasureOf } from "./type-text.js";

export interface Bean {
  /** Its name, then its aliases. */
  names: [string, ...string[]];
  type: TypeText;
  /** All that it can be injected as. */
  types: TypeText[];
  /** The class, or the method or field that produces it. */
  origin: Type | Member;
  /** The class that has the producing member. Otherwise the origin itself. */
  holder: Type;
  /** What makes it a bean, such as `@Service`. */
  kind: string;
  /** A library implements the interface at run time. */
  isProxy?: boolean;
  conditions: Condition[];
  annotations: Merged[];
}

export interface Point {
  /** The class that gets it, which may inherit the member. */
  heir: Type;
  member: Member;
  parameter?: ParameterFact | undefined;
  type: TypeText;
  /** Those of the bean that it belongs to. */
  conditions: Condition[];
  bean?: Bean | undefined;
}

/** What a point asks the container for. */
export interface Request {
  /** Without the collection, `Optional` or provider around it. */
  type: TypeText;
  /** `one` must be met, `optional` need not be, `all` takes every candidate, and `lazy` leaves the choice to code. */
  mode: "one" | "optional" | "all" | "lazy";
  /** The beans that fit its type and qualifiers. */
  candidates: Bean[];
  /** The candidates that the container keeps if just these exist. More than one is an ambiguity. */
  choose(present: Bean[]): Bean[];
}

/** One container, as one application would start it. */
export interface Container {
  /** The application's class, or else its module. */
  name: string;
  root?: Type | undefined;
  module: Module;
  framework: "Spring" | "CDI";
  beans: Bean[];
  /** The beans that are listed for it. A container without an application lists only those that no application has. */
  listed: Bean[];
  gaps: Gap[];
  pointsOf(bean: Bean): Point[];
  /** The annotated fields and methods of a class that is not a bean, such as a test. */
  pointsIn(type: Type): Point[];
  requestOf(point: Point, among: BeanIndex): Request;
}

/** Beans by the erasure of each type that they have. */
export type BeanIndex = ReadonlyMap<string, Bean[]>;

export function indexOf(beans: Bean[]): BeanIndex {
  const index = new Map<string, Bean[]>([["java.lang.Object", beans]]);
  for (const bean of beans) {
    for (const name of new Set(bean.types.map(erasureOf))) {
      if (name !== "java.lang.Object" && !index.get(name)?.push(bean)) index.set(name, [bean]);
    }
  }
  return index;
}

/** `maybe` is for a raw type, a type variable, and a library's type whose supertypes are not known. */
export type Fit = "yes" | "maybe" | "no";

function worst(fits: Fit[]): Fit {
  return fits.includes("no") ? "no" : fits.includes("maybe") ? "maybe" : "yes";
}

export function fitOf(program: Program, required: TypeText, types: TypeText[]): Fit {
  if (required === "java.lang.Object") return "yes";
  const given = types.find((each) => erasureOf(each) === erasureOf(required));
  if (given === undefined) return "no";
  const values = argumentsOf(given);
  return worst(argumentsOf(required).map((wanted, index) => argumentFit(program, wanted, values[index] ?? "#")));
}

function argumentFit(program: Program, wanted: TypeText, given: TypeText): Fit {
  if (wanted === "?" || wanted === given || /^[+-]?#/.test(wanted)) return "yes";
  if (/^[#?+-]/.test(given)) return "maybe";
  if (!/^[+-]/.test(wanted)) return erasureOf(wanted) === erasureOf(given) ? fitOf(program, wanted, [given]) : "no";
  const [above, below] = wanted.startsWith("+") ? [wanted.slice(1), given] : [given, wanted.slice(1)];
  const fit = fitOf(program, above, program.lineOf(below));
  return fit === "no" && !program.named(below) && program.named(above)?.path === undefined ? "maybe" : fit;
}

/** A point for each parameter of a method or constructor, or one for a field. */
export function pointsAt(program: Program, heir: Type, member: Member, bean?: Bean): Point[] {
  const common = { heir, member, bean, conditions: bean?.conditions ?? [] };
  if (!member.parameters) return [{ ...common, type: program.typeIn(heir, member, member.type) }];
  return member.parameters.map((parameter) => ({
    ...common,
    parameter,
    type: program.typeIn(heir, member, parameter.type),
  }));
}

/** For a constructor's parameter, the field of the same name and type. */
export function fieldFor({ member, parameter }: Point): Member | undefined {
  const fields = member.kind === "constructor" ? member.owner.members.filter(({ kind }) => kind === "field") : [];
  return fields.find(({ name, type }) => name === parameter!.name && type === parameter!.type);
}

export function placeOfPoint(point: Point): Place {
  const { member, parameter, heir } = point;
  const { path } = member.owner;
  if (path === undefined || parameter?.start === undefined) return placeOf(fieldFor(point) ?? member, heir);
  return { path, start: parameter.start, end: parameter.start + parameter.name.length };
}
