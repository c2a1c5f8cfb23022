// The beans of CDI, and how it resolves an injection point: by type and qualifiers, then by alternatives and priority.
import type { Module } from "../../../build/module.js";
import type { AnnotatedFact } from "../../../jdtls/declaration-facts.js";
import type { Sources } from "../../../session/sources.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import {
  fitOf,
  pointsAt,
  type Bean,
  type BeanIndex,
  type Container,
  type Point,
  type Request,
} from "../model/beans.js";
import { joinedConditions, type Condition } from "../model/conditions.js";
import type { Member, Type } from "../model/described.js";
import { haveSameValues, textOf, textsOf, type Merged } from "../model/merged.js";
import { has, isConcrete, isMember, simpleNameOf, type Program } from "../model/program.js";
import { argumentsOf, boundOf, erasureOf, modern } from "../model/type-text.js";
import { impliedBeanMark, isQuarkus, proxyKindOf, quarkusConditions, restClient } from "./quarkus.js";

const cdi = "jakarta.enterprise.inject";
const [inject, named, any, standard] = [
  "jakarta.inject.Inject",
  "jakarta.inject.Named",
  `${cdi}.Any`,
  `${cdi}.Default`,
];
const observes = ["jakarta.enterprise.event.Observes", "jakarta.enterprise.event.ObservesAsync", `${cdi}.Disposes`];
const wrapping = /^jakarta\.(interceptor\.Interceptor|decorator\.Decorator)$/;
const sessionBean = /^jakarta\.ejb\.(Stateless|Stateful|Singleton|MessageDriven)$/;
const components = ["ws.rs.Path", "ws.rs.ext.Provider", "websocket.server.ServerEndpoint"]
  .concat(["Servlet", "Filter", "Listener"].map((name) => `servlet.annotation.Web${name}`))
  .map((name) => `jakarta.${name}`);
const hasCdi = /^(cdi-api|jakarta\.enterprise\.cdi-api|(jakarta\.)?ja(va|karta)ee-(\w+-)?api|quarkus-arc|weld-)/;

class Deployment {
  private readonly isQuarkus: boolean;

  constructor(
    private readonly view: Sources,
    private readonly program: Program,
    module: Module,
  ) {
    this.isQuarkus = isQuarkus(program, module);
  }

  beansOf(type: Type): Bean[] {
    const { program } = this;
    const proxy = proxyKindOf(program, type);
    const kind = proxy ?? this.markOf(type);
    if (kind === undefined || program.direct(type, `${cdi}.Vetoed`)) return [];
    const own = { ...this.beanOf(type, type, program.withInherited(type), []), kind, isProxy: proxy !== undefined };
    const producers = type.members.filter((each) => this.isProducer(each));
    return [own, ...producers.map((each) => this.beanOf(each, type, program.merged(each), own.conditions))];
  }

  pointsOf(bean: Bean): Point[] {
    const { program } = this;
    const { origin, holder } = bean;
    if (isMember(origin)) return origin.parameters ? this.withoutKeys(pointsAt(program, holder, origin, bean)) : [];
    return bean.isProxy ? [] : this.pointsIn(origin, bean);
  }

  pointsIn(type: Type, bean?: Bean): Point[] {
    const { program } = this;
    const constructors = type.members.filter(({ kind }) => kind === "constructor");
    const chosen = constructors.filter((each) => program.direct(each, inject));
    const implied = this.isQuarkus && bean && constructors.length === 1 ? constructors : [];
    const isObserved = (each: AnnotatedFact): boolean => !!program.direct(each, ...observes);
    // Quarkus takes a qualifier on a field to mean @Inject.
    const isInjected = (member: Member): boolean =>
      !!program.direct(member, inject, "jakarta.ejb.EJB") ||
      !!member.parameters?.some(isObserved) ||
      (this.isQuarkus &&
        member.kind === "field" &&
        !this.isProducer(member) &&
        !has(member, "final") &&
        this.qualifiersAmong(program.merged(member)).length > 0);
    const members = [
      ...program.classesOf(type).flatMap((each) => each.members.filter(({ kind }) => kind === "field")),
      ...program.methodsOf(type).map(([first]) => first),
    ].filter((each) => each.owner.path !== undefined && !has(each, "static") && isInjected(each));
    const points = [...(chosen.length > 0 ? chosen : implied), ...members].flatMap((each) =>
      pointsAt(program, type, each, bean),
    );
    return this.withoutKeys(points).filter(({ parameter }) => !parameter || !isObserved(parameter));
  }

  requestOf(point: Point, among: BeanIndex): Request {
    const { program } = this;
    const declaration = point.parameter ?? point.member;
    const outer = modern(erasureOf(point.type));
    const isAll = outer === "java.util.List" && !!program.direct(declaration, "io.quarkus.arc.All");
    const isLazy = outer === `${cdi}.Instance` || outer === "io.quarkus.arc.InjectableInstance";
    const held =
      isAll || isLazy || outer === "jakarta.inject.Provider" ? boundOf(argumentsOf(point.type)[0] ?? "?") : point.type;
    const type = erasureOf(held) === "io.quarkus.arc.InstanceHandle" ? argumentsOf(held)[0]! : held;
    const given = this.qualifiersAmong(program.merged(declaration)).filter(
      (each) => each.type !== "io.quarkus.arc.All",
    );
    const isBinding = (element: Member): boolean => !program.direct(element, "jakarta.enterprise.util.Nonbinding");
    const isDefault = (bean: Bean): boolean =>
      (bean.kind !== "REST client" &&
        this.qualifiersAmong(bean.annotations).every((each) => [named, any].includes(each.type))) ||
      bean.annotations.some((each) => each.type === standard);
    const hasQualifier = (bean: Bean, wanted: Merged): boolean => {
      if (wanted.type === any) return true;
      if (wanted.type === standard) return isDefault(bean);
      if (wanted.type === restClient && bean.kind === "REST client") return true;
      if (wanted.type === named)
        return (
          bean.annotations.some((each) => each.type === named) &&
          bean.names[0] === (textOf(wanted, "value") ?? declaration.name)
        );
      return bean.annotations.some(
        (each) => each.depth === 0 && each.type === wanted.type && haveSameValues(wanted, each, isBinding),
      );
    };
    const candidates = (among.get(erasureOf(type)) ?? []).filter(
      (bean) =>
        fitOf(program, type, bean.types) !== "no" &&
        (given.length > 0 ? given.every((each) => hasQualifier(bean, each)) : isAll || isDefault(bean)),
    );
    const choose = (present: Bean[]): Bean[] => {
      const others = present.filter(
        ({ annotations }) => !annotations.some((each) => each.type === "io.quarkus.arc.DefaultBean"),
      );
      const kept = others.length > 0 ? others : present;
      const alternatives = kept.filter((bean) => this.isAlternative(bean.origin) || this.isAlternative(bean.holder));
      const priorityOf = (bean: Bean): number =>
        this.priorityOf(bean.origin) ?? this.priorityOf(bean.holder) ?? Infinity;
      const highest = Math.max(...alternatives.map(priorityOf));
      return alternatives.length > 0 ? alternatives.filter((bean) => priorityOf(bean) === highest) : kept;
    };
    return { type, mode: isAll ? "all" : isLazy ? "lazy" : "one", candidates, choose };
  }

  /** Configuration values arrive as beans too, but java_references is the tool for them. */
  private withoutKeys(points: Point[]): Point[] {
    const isKey = ({ member, parameter }: Point): boolean =>
      !!this.program.direct(parameter ?? member, "org.eclipse.microprofile.config.inject.ConfigProperty");
    return points.filter((point) => !isKey(point));
  }

  private isScope(annotation: Merged): boolean {
    const marks = ["jakarta.enterprise.context.NormalScope", "jakarta.inject.Scope", `${cdi}.Stereotype`];
    return annotation.depth === 0 && this.program.isMarked(annotation, ...marks);
  }

  private qualifiersAmong(annotations: Merged[]): Merged[] {
    return annotations.filter((each) => each.depth === 0 && this.program.isMarked(each, "jakarta.inject.Qualifier"));
  }

  /** In Quarkus a method with a scope or a qualifier needs no `@Produces`. */
  private isProducer(member: Member): boolean {
    const { program } = this;
    if (program.direct(member, `${cdi}.Produces`)) return true;
    const all = program.merged(member);
    const mayBeOne =
      this.isQuarkus && member.kind === "method" && member.type !== "void" && !program.direct(member, inject);
    return mayBeOne && (all.some((each) => this.isScope(each)) || this.qualifiersAmong(all).length > 0);
  }

  /** The annotation that makes a class a bean. */
  private markOf(type: Type): string | undefined {
    const { program } = this;
    if (!isConcrete(type) || (type.outer !== undefined && !has(type, "static") && type.kind !== "record"))
      return undefined;
    const mark = program
      .withInherited(type)
      .find(
        (each) =>
          (this.isScope(each) && (this.isQuarkus || each.type !== "jakarta.inject.Singleton")) ||
          (each.depth === 0 && (wrapping.test(each.type) || sessionBean.test(each.type))),
      );
    if (mark) return `@${lastSegment(mark.type)}`;
    if (this.isQuarkus) return impliedBeanMark(program, type);
    const isMade = (member: Member): boolean =>
      member.kind === "constructor" && (member.parameters!.length === 0 || !!program.direct(member, inject));
    if (this.discoversAll(program.moduleOf(type)) && type.members.some(isMade)) return "beans.xml";
    // The server makes servlets and resources itself, and injects into them.
    const served = this.pointsIn(type).length > 0 && program.direct(program.hierarchyOf(type), ...components);
    return served ? `@${lastSegment(served.type)}` : undefined;
  }

  /** Before CDI 4, a beans.xml without a mode makes every class a bean. */
  private discoversAll(module: Module): boolean {
    const { view, program } = this;
    const modes = program.once("beans.xml", () => {
      const files = [...view.files.keys()].filter(
        (path) => /(^|\/)(META|WEB)-INF\/beans\.xml$/.test(path) && !/(^|\/)src\/test\//.test(path),
      );
      return new Map(
        files.map((path) => [
          view.project.moduleOf(path),
          /bean-discovery-mode\s*=\s*["'](\w+)/.exec(view.text(path))?.[1],
        ]),
      );
    });
    const isModern = program.hasLibrary(module, /^jakarta\.(enterprise\.cdi-api-[4-9]|jakartaee-(\w+-)?api-1\d)/);
    return modes.has(module) && (modes.get(module) ?? (isModern ? "annotated" : "all")) === "all";
  }

  private isAlternative(declaration: AnnotatedFact): boolean {
    return !!this.program.annotation(declaration, `${cdi}.Alternative`);
  }

  private priorityOf(declaration: AnnotatedFact): number | undefined {
    const priority = textOf(
      this.program.annotation(declaration, "jakarta.annotation.Priority", "io.quarkus.arc.AlternativePriority"),
      "value",
    );
    return priority === undefined ? undefined : Number(priority);
  }

  private beanOf(origin: Type | Member, holder: Type, annotations: Merged[], around: Condition[]): Bean {
    const { program } = this;
    const type = isMember(origin) ? origin.type : origin.name;
    const lower = (name: string): string => name.replace(/^./u, (first) => first.toLowerCase());
    const implied = lower(isMember(origin) ? origin.name.replace(/^(get|is)(?=\p{Lu})/u, "") : simpleNameOf(origin));
    const typed = program.direct(origin, `${cdi}.Typed`);
    const line = annotations.some((each) => wrapping.test(each.type)) ? [] : program.lineOf(type, holder);
    const isUnselected =
      this.isAlternative(origin) && (this.priorityOf(origin) ?? this.priorityOf(holder)) === undefined;
    return {
      names: [
        textOf(
          annotations.find((each) => each.type === named),
          "value",
        ) ?? implied,
      ],
      type,
      types: typed ? line.filter((each) => textsOf(typed, "value").includes(erasureOf(each))) : line,
      origin,
      holder,
      kind: "@Produces",
      conditions: joinedConditions(
        around,
        quarkusConditions(program, origin),
        isUnselected ? [{ text: `the configuration selects the @Alternative ${simpleNameOf(origin)}` }] : [],
      ),
      annotations,
    };
  }
}

export function cdiContainers(view: Sources, program: Program): Container[] {
  return program.outermostModules.flatMap((module): Container[] => {
    const modules = [...program.modulesSeenBy(module)];
    if (!modules.some((each) => program.hasLibrary(each, hasCdi))) return [];
    const deployment = new Deployment(view, program, module);
    const beans = program.typesSeenBy(module).flatMap((type) => deployment.beansOf(type));
    const container: Container = {
      name: module.name,
      module,
      framework: "CDI",
      beans,
      listed: beans,
      gaps: [],
      pointsOf: (bean) => deployment.pointsOf(bean),
      pointsIn: (type) => deployment.pointsIn(type),
      requestOf: (point, among) => deployment.requestOf(point, among),
    };
    return beans.length > 0 || isQuarkus(program, module) ? [container] : [];
  });
}
