// Where Spring injects, and which bean it picks. The order of the rules is that of its DefaultListableBeanFactory.
import type { Module } from "../../../build/module.js";
import type { AnnotatedFact, TypeText } from "../../../jdtls/declaration-facts.js";
import { decapitalized } from "../../conventions/outer-name.js";
import {
  fitOf,
  pointsAt,
  type Bean,
  type BeanIndex,
  type Container,
  type Point,
  type Request,
} from "../model/beans.js";
import { implies } from "../model/conditions.js";
import type { Member, Type } from "../model/described.js";
import { haveSameValues, textOf, textsOf, type Merged } from "../model/merged.js";
import { has, isMember, type Program } from "../model/program.js";
import { argumentsOf, boundOf, erasureOf, modern } from "../model/type-text.js";
import { context } from "./spring-conditions.js";

const factory = "org.springframework.beans.factory";
const qualifier = `${factory}.annotation.Qualifier`;
const resource = "jakarta.annotation.Resource";
const autowiring = [`${factory}.annotation.Autowired`, "jakarta.inject.Inject"];

const wrappers: Record<string, Request["mode"]> = {
  "java.util.Optional": "optional",
  [`${factory}.ObjectProvider`]: "lazy",
  [`${factory}.ObjectFactory`]: "one",
  "jakarta.inject.Provider": "one",
};

function elementOf(type: TypeText): TypeText | undefined {
  if (type.endsWith("[]")) return type.slice(0, -2);
  const [first, second] = argumentsOf(type);
  if (erasureOf(type) === "java.util.Map") return first === "java.lang.String" ? second : undefined;
  return /^java\.util\.(Collection|List|(Sorted|Navigable|Sequenced)?Set)$/.test(erasureOf(type)) ? first : undefined;
}

function marked(bean: Bean, type: string): Merged | undefined {
  return bean.annotations.find((each) => each.type === type);
}

export function springInjection(
  program: Program,
  module: Module,
): Pick<Container, "pointsOf" | "pointsIn" | "requestOf"> {
  const isValue = (declaration: AnnotatedFact): boolean =>
    !!program.annotation(declaration, `${factory}.annotation.Value`);
  const withoutValues = (points: Point[]): Point[] =>
    points.filter(({ member, parameter }) => !isValue(parameter ?? member));
  const isWired = (member: Member): boolean =>
    !has(member, "static") && !!program.annotation(member, ...autowiring, resource) && !isValue(member);

  const memberPoints = (type: Type, bean?: Bean): Point[] => {
    const fields = program.classesOf(type).flatMap(({ members }) => members.filter(({ kind }) => kind === "field"));
    const methods = program.methodsOf(type).map(([first]) => first);
    const lookups = methods.filter((each) => program.annotation(each, `${factory}.annotation.Lookup`));
    return [
      ...[...fields, ...methods].filter(isWired).flatMap((member) => pointsAt(program, type, member, bean)),
      ...lookups.map((member) => ({ heir: type, member, type: member.type, bean, conditions: bean?.conditions ?? [] })),
    ].filter(({ member }) => member.owner.path !== undefined);
  };

  const constructorPoints = (type: Type, bean?: Bean): Point[] => {
    const all = type.members.filter(({ kind }) => kind === "constructor");
    const chosen = all.filter((each) => program.annotation(each, ...autowiring));
    // Such a class gets configuration keys through its constructor, not beans.
    const mayBeImplied = bean && all.length === 1 && bean.kind !== "@ConfigurationProperties";
    return (chosen.length > 0 ? chosen : mayBeImplied ? all : []).flatMap((each) =>
      pointsAt(program, type, each, bean),
    );
  };

  const keepsParameterNames = ({ owner }: Member): boolean =>
    !(program.versionOf(module, "spring-core") >= 6.1) ||
    owner.kind === "record" ||
    program.project.setsAround(owner.path ?? "").some(({ options, doubt }) => doubt ?? options.includes("-parameters"));

  const isQualifier = (each: Merged): boolean =>
    each.type === qualifier || program.isMarked(each, qualifier, "jakarta.inject.Qualifier");

  const qualifiersOf = ({ member, parameter }: Point): Merged[] => {
    const own = program.merged(parameter ?? member);
    const isSetter = parameter && (member.kind === "constructor" || member.type === "void");
    return (own.some(isQualifier) || !isSetter ? own : program.merged(member)).filter(
      (each) => isQualifier(each) && each.depth <= 1,
    );
  };

  const hasQualifier = (bean: Bean, wanted: Merged): boolean => {
    const product = isMember(bean.origin) ? program.named(bean.type, bean.holder) : undefined;
    const all = [...bean.annotations, ...(product ? program.withInherited(product) : [])];
    const own = all.find(({ type }) => type === wanted.type);
    const feign = bean.annotations.find(({ type }) => type.endsWith(".FeignClient"));
    const names = [...bean.names, ...textsOf(feign, "qualifiers", "qualifier")];
    return (own && haveSameValues(wanted, own)) || names.includes(textOf(wanted, "value") ?? "");
  };

  /** An annotation that is made of `@Qualifier("x")` also fits what that one fits. */
  const isQualified = (bean: Bean, wanted: Merged[]): boolean =>
    wanted.length === 0
      ? textOf(marked(bean, `${context}.Bean`), "defaultCandidate") !== "false"
      : wanted.every(({ root }) =>
          wanted.some(
            (each) =>
              each.root === root &&
              (each.depth === 0 || each.type !== qualifier || textOf(each, "value")) &&
              hasQualifier(bean, each),
          ),
        );

  const candidatesFor = (type: TypeText, point: Point, among: BeanIndex, isMany: boolean): Bean[] => {
    const wanted = qualifiersOf(point);
    const possible = (among.get(erasureOf(type)) ?? []).filter(
      (bean) => textOf(marked(bean, `${context}.Bean`), "autowireCandidate") !== "false" && isQualified(bean, wanted),
    );
    // A bean gets itself, or what its own methods produce, only if there is nothing else.
    const isOwn = (bean: Bean): boolean =>
      bean === point.bean || (bean.holder === point.bean?.origin && !has(bean.origin, "static"));
    const fitting = (fit: string, own: boolean): Bean[] =>
      possible.filter((bean) => isOwn(bean) === own && fitOf(program, type, bean.types) === fit);
    const steps = [fitting("yes", false), fitting("maybe", false), isMany ? [] : fitting("yes", true)];
    // A step whose beans all have conditions may come to nothing, so the next one is kept too.
    const last = steps.findIndex((beans) => beans.some(({ conditions }) => implies(point.conditions, conditions)));
    const isForCreation = point.member.kind === "constructor" || point.member === point.bean?.origin;
    return steps
      .slice(0, last < 0 ? undefined : last + 1)
      .flat()
      .filter((bean) => bean !== point.bean || !isForCreation);
  };

  const chooserFor = (point: Point, type: TypeText): Request["choose"] => {
    const { member, parameter } = point;
    const name = !parameter ? member.name : keepsParameterNames(member) ? parameter.name : "";
    const suggested = textOf(
      qualifiersOf(point).find((each) => each.type === qualifier),
      "value",
    );
    const priorityOf = (bean: Bean): number => {
      const product = program.named(bean.type, bean.holder);
      return Number(textOf(product && program.annotation(product, "jakarta.annotation.Priority"), "value") ?? NaN);
    };
    const isPrimary = (bean: Bean): boolean => {
      const feign = bean.annotations.find((each) => each.type.endsWith(".FeignClient"));
      return !!marked(bean, `${context}.Primary`) || (!!feign && textOf(feign, "primary") !== "false");
    };
    const narrowed = (beans: Bean[], keeps: (bean: Bean) => boolean): Bean[] =>
      beans.some(keeps) ? beans.filter(keeps) : beans;
    return (all) => {
      const others = narrowed(all, (bean) => bean !== point.bean && bean.holder !== point.bean?.origin);
      const present = narrowed(others, (bean) => fitOf(program, type, bean.types) === "yes");
      if (present.some(isPrimary)) return present.filter(isPrimary);
      const highest = Math.min(...present.map(priorityOf).filter((each) => !isNaN(each)));
      const rules: ((bean: Bean) => boolean)[] = [
        (bean) => !marked(bean, `${context}.Fallback`),
        (bean) => bean.names.includes(name),
        (bean) => bean.names.includes(suggested ?? ""),
        (bean) => priorityOf(bean) === highest,
        (bean) => textOf(marked(bean, `${context}.Bean`), "defaultCandidate") !== "false",
      ];
      return rules.map((rule) => present.filter(rule)).find(({ length }) => length === 1) ?? present;
    };
  };

  /** `@Resource` and `@Lookup` go by a name first. */
  const byName = ({ member, type }: Point, among: BeanIndex): Request | undefined => {
    const mark = program.annotation(member, resource, `${factory}.annotation.Lookup`);
    const given = textOf(mark, "name", "value");
    const implied = member.kind === "method" ? decapitalized(member.name.replace(/^set(?=.)/, "")) : member.name;
    const name = given ?? (mark?.type === resource ? implied : undefined);
    const candidates =
      name === undefined ? [] : among.get("java.lang.Object")!.filter(({ names }) => names.includes(name));
    return given !== undefined || candidates.length > 0
      ? { type, mode: "one", candidates, choose: (all) => all }
      : undefined;
  };

  return {
    pointsOf: (bean) => {
      const { origin, holder } = bean;
      if (bean.isProxy) return [];
      if (!isMember(origin)) return withoutValues([...constructorPoints(origin, bean), ...memberPoints(origin, bean)]);
      const product = program.named(bean.type, holder);
      const parameters = origin.owner.path === undefined ? [] : pointsAt(program, holder, origin, bean);
      return withoutValues([...parameters, ...(product?.path === undefined ? [] : memberPoints(product, bean))]);
    },
    pointsIn: (type) => withoutValues([...constructorPoints(type), ...memberPoints(type)]),
    requestOf: (point, among) => {
      const named = byName(point, among);
      if (named) return named;
      const { member, parameter } = point;
      const wrapper = wrappers[modern(erasureOf(point.type))];
      const type = boundOf((wrapper && argumentsOf(point.type)[0]) ?? point.type);
      const element = elementOf(type);
      const elements = element === undefined ? [] : candidatesFor(boundOf(element), point, among, true);
      const candidates = candidatesFor(type, point, among, false);
      const choose = chooserFor(point, type);
      const isAskedByName =
        candidates.some(({ names }) => names.includes((parameter ?? member).name)) &&
        program.versionOf(module, "spring-core") >= 6.2;
      if (element !== undefined && (candidates.length === 0 || (elements.length > 0 && !isAskedByName)))
        return { type: boundOf(element), mode: "all", candidates: elements, choose: (all) => all };
      const isOptional =
        [parameter ?? member, member].some(
          (each) => textOf(program.annotation(each, ...autowiring), "required") === "false",
        ) || (parameter ?? member).annotations.some((each) => each.type.endsWith(".Nullable"));
      return { type, mode: wrapper ?? (isOptional ? "optional" : "one"), candidates, choose };
    },
  };
}
