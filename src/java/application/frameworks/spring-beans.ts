// Finds the beans of each Spring application in the way that Spring does. It starts from the application's class, and
// follows component scans, imports, nested classes and `@Bean` methods. Components that no application reaches, as in a
// library or under XML configuration, form a container of their own.
import type { Module } from "../../../build/module.js";
import type { AnnotationFact } from "../../../jdtls/declaration-facts.js";
import type { Sources } from "../../../session/sources.js";
import { decapitalized } from "../../conventions/outer-name.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import type { Bean, Container } from "../model/beans.js";
import { joinedConditions, type Condition } from "../model/conditions.js";
import type { Type } from "../model/described.js";
import { annotationText, nestedIn, textOf, textsOf, type Merged } from "../model/merged.js";
import { placeOf, type Gap } from "../model/places.js";
import { has, isConcrete, simpleNameOf, type Program } from "../model/program.js";
import { argumentsOf, erasureOf, modern } from "../model/type-text.js";
import { context, springConditions } from "./spring-conditions.js";
import { springInjection } from "./spring-injection.js";
import { fragmentsOf, packagePattern, proxyKinds, repositories, scopeOf, type ProxyKind } from "./spring-proxies.js";

const boot = "org.springframework.boot";
const component = "org.springframework.stereotype.Component";
const autoConfiguring = `${boot}.autoconfigure.EnableAutoConfiguration`;
export const configurationProperties = `${boot}.context.properties.ConfigurationProperties`;

function stereotypeOf(program: Program, type: Type): Merged | undefined {
  const named = (): Merged | undefined =>
    program.hasLibrary(program.moduleOf(type), /^spring-context-/)
      ? program.direct(type, "jakarta.inject.Named", "jakarta.annotation.ManagedBean")
      : undefined;
  return program.withInherited(type).find((each) => each.type === component) ?? named();
}

function canBeScanned(program: Program, type: Type): boolean {
  const hasLookup =
    type.kind === "class" && program.annotation(type.members, "org.springframework.beans.factory.annotation.Lookup");
  const isIndependent = type.outer === undefined || has(type, "static") || type.kind === "record";
  return isIndependent && (isConcrete(type) || !!hasLookup);
}

/** The value of any stereotype names the bean, whether or not it is declared an alias of `@Component`'s. */
function givenName(program: Program, type: Type): string | undefined {
  const all = program.merged(type);
  const isStereotype = ({ root }: Merged): boolean => all.some((each) => each.root === root && each.type === component);
  const naming = [
    ...all.filter((each) => each.type === component || each.type === "jakarta.inject.Named"),
    ...all.filter(
      (each) =>
        each.depth === 0 &&
        isStereotype(each) &&
        each.declaration?.members.find(({ name }) => name === "value")?.annotations.length === 0,
    ),
  ];
  return naming
    .map(({ values }) => values.value)
    .find((value): value is string => typeof value === "string" && value !== "");
}

class Discovery {
  readonly gaps: Gap[] = [];
  private readonly classes = new Map<Type, Bean>();
  private readonly produced = new Map<Type, Bean[]>();
  private readonly scanned = new Set<Type>();
  private readonly enabled = new Set<ProxyKind>();
  private readonly visible: Type[];

  constructor(
    private readonly program: Program,
    module: Module,
    /** The classes that the project's own resources name as auto-configurations. */
    private readonly automatic: Type[] = [],
  ) {
    this.visible = program.typesSeenBy(module);
  }

  get beans(): Bean[] {
    return [...this.classes].flatMap(([type, bean]) => [bean, ...(this.produced.get(type) ?? [])]);
  }

  startFrom(root: Type): void {
    const { program } = this;
    this.scan(root, []);
    if (!program.withInherited(root).some(({ type }) => type === autoConfiguring)) return;
    for (const type of this.automatic) this.import(type, []);
    const home = packagePattern(program.packageOf(root));
    this.addDefaultProxies((type) => home.test(`${program.packageOf(type)}.`));
  }

  /** For code without an application: takes every component. */
  takeAll(): void {
    const { program } = this;
    for (const type of this.visible)
      if (canBeScanned(program, type) && stereotypeOf(program, type)) this.scan(type, []);
    this.enabled.clear();
    this.addDefaultProxies(() => true);
  }

  private addDefaultProxies(isInScope: (type: Type) => boolean): void {
    for (const kind of proxyKinds.filter((each) => !this.enabled.has(each)))
      for (const type of this.visible)
        if (type.kind === "interface" && isInScope(type) && kind.isFoundByDefault(this.program, type))
          this.addProxy(type, kind, []);
  }

  private scan(type: Type, conditions: Condition[]): void {
    const name = givenName(this.program, type) ?? decapitalized(this.program.localNameOf(type));
    const isFirst = !this.scanned.has(type);
    this.scanned.add(type);
    // A class that is both imported and scanned has the name that scanning gives it.
    if (isFirst && this.classes.has(type)) this.classes.get(type)!.names = [name];
    this.register(type, name, conditions);
  }

  private import(type: Type, conditions: Condition[]): void {
    this.register(type, givenName(this.program, type) ?? this.program.binaryNameOf(type), conditions);
  }

  private register(type: Type, name: string, around: Condition[], kind?: string, isProxy = false): void {
    const { program } = this;
    const conditions = joinedConditions(around, springConditions(program, type));
    const known = this.classes.get(type);
    if (known && conditions.length >= known.conditions.length) {
      // It exists if either way to it is open, which one list of conditions cannot say.
      const [one, other] = [known.conditions, conditions].map((all) => all.map(({ text }) => text));
      if (one!.some((text) => !other!.includes(text))) {
        const either = { text: `(${one!.join(" and ")} or ${other!.join(" and ")})` };
        for (const bean of [known, ...(this.produced.get(type) ?? [])])
          bean.conditions = [either, ...bean.conditions.filter(({ text }) => !one!.includes(text))];
      }
      return;
    }
    const stereotype = stereotypeOf(program, type);
    this.classes.set(type, {
      names: known?.names ?? [name],
      ...this.typesOf(type.name, type),
      origin: type,
      holder: type,
      kind: kind ?? (stereotype ? `@${lastSegment(stereotype.root.type)}` : "@Import"),
      isProxy,
      conditions,
      annotations: program.withInherited(type),
    });
    if (!isProxy) this.configure(type, conditions, !!stereotype);
  }

  /** A `FactoryBean` stands for what it makes. */
  private typesOf(type: string, from: Type): Pick<Bean, "type" | "types"> {
    const types = this.program.lineOf(type, from);
    const factory = types.find((each) => erasureOf(each) === "org.springframework.beans.factory.FactoryBean");
    const product = argumentsOf(factory ?? "")[0];
    return { type, types: product ? [...this.program.lineOf(product, from), ...types] : types };
  }

  private configure(type: Type, conditions: Condition[], isComponent: boolean): void {
    const { program } = this;
    this.produced.set(type, this.beanMethodsOf(type, conditions));
    for (const each of program.classesOf(type)) {
      for (const annotation of program.merged(each)) this.follow(annotation, each, type, conditions);
      const nested =
        isComponent && each.path ? program.typesIn(each.path).filter(({ outer }) => outer === each.name) : [];
      for (const inner of nested.filter(isConcrete)) {
        const configures = program.annotation(
          [inner, ...inner.members],
          component,
          `${context}.Import`,
          `${context}.Bean`,
        );
        if (configures) this.import(inner, conditions);
      }
    }
  }

  private beanMethodsOf(holder: Type, around: Condition[]): Bean[] {
    const { program } = this;
    return program.methodsOf(holder).flatMap((overrides): Bean[] => {
      const method = overrides.find((each) => program.annotation(each, `${context}.Bean`));
      if (!method) return [];
      const [name = method.name, ...aliases] = textsOf(program.annotation(method, `${context}.Bean`), "name", "value");
      const types = this.typesOf(program.typeIn(holder, overrides[0], overrides[0].type), holder);
      const conditions = joinedConditions(around, springConditions(program, method));
      const annotations = program.merged(method);
      return [
        { names: [name, ...aliases], ...types, origin: overrides[0], holder, kind: "@Bean", conditions, annotations },
      ];
    });
  }

  /** Does what one annotation on a configuration class asks for. */
  private follow(annotation: Merged, on: Type, configured: Type, conditions: Condition[]): void {
    const { program, visible } = this;
    const named = (): Type[] => textsOf(annotation, "value").flatMap((name) => program.named(name, on) ?? []);
    const kind = proxyKinds.find(({ enabledBy }) => enabledBy.test(annotation.type));
    const isOwn = on.path !== undefined;
    if (kind) {
      this.enabled.add(kind);
      const [isInScope, isLetIn] = [scopeOf(program, annotation, on), this.filterOf(annotation, configured, true)];
      for (const type of visible)
        if (type.kind === "interface" && isInScope(type) && kind.fits(program, type, annotation) && isLetIn(type))
          this.addProxy(type, kind, conditions, textOf(annotation, "repositoryImplementationPostfix"));
    } else if (annotation.type === `${context}.ComponentScan`) {
      // A scan that stands on the class itself replaces those of its meta-annotations.
      if (annotation.depth > 0 && program.direct(on, annotation.type)) return;
      const [isInScope, isLetIn] = [scopeOf(program, annotation, on), this.filterOf(annotation, configured, false)];
      for (const type of visible.filter(isInScope))
        if (type !== on && !this.automatic.includes(type) && canBeScanned(program, type) && isLetIn(type))
          this.scan(type, conditions);
      if (textOf(annotation, "nameGenerator")?.endsWith(".BeanNameGenerator") === false)
        this.gaps.push({ what: "a name generator, so beans may have other names", place: placeOf(on, configured) });
      if (textsOf(annotation, "basePackages", "value").some((name) => name.includes("${")))
        this.gaps.push({
          what: "a placeholder in a scanned package, taken to match all",
          place: placeOf(on, configured),
        });
    } else if (annotation.type === `${context}.Import`) {
      for (const type of named().filter(({ path }) => path !== undefined)) {
        const decides = ["ImportSelector", "ImportBeanDefinitionRegistrar"].some((name) =>
          program.supertypeOf(type, `${context}.${name}`),
        );
        if (!decides) this.import(type, conditions);
      }
    } else if (annotation.type === `${boot}.context.properties.EnableConfigurationProperties`) {
      for (const type of named()) if (type.path !== undefined) this.addProperties(type, conditions);
    } else if (annotation.type === `${boot}.context.properties.ConfigurationPropertiesScan`) {
      for (const type of visible.filter(scopeOf(program, annotation, on)))
        if (isConcrete(type) && program.annotation(type, configurationProperties) && !stereotypeOf(program, type))
          this.addProperties(type, conditions);
    } else if (annotation.type === `${context}.ImportResource` && isOwn) {
      this.gaps.push({ what: `the beans of ${annotationText(annotation)}`, place: placeOf(on) });
    }
  }

  private addProperties(type: Type, conditions: Condition[]): void {
    const prefix = textOf(this.program.annotation(type, configurationProperties), "prefix", "value");
    const name = [prefix, this.program.binaryNameOf(type)].filter(Boolean).join("-");
    this.register(type, name, conditions, "@ConfigurationProperties");
  }

  private addProxy(type: Type, kind: ProxyKind, conditions: Condition[], postfix?: string): void {
    const { program } = this;
    this.register(type, kind.nameOf(program, type), conditions, kind.kind, true);
    for (const fragment of kind === repositories ? fragmentsOf(program, type, this.visible, postfix) : []) {
      const name = givenName(program, fragment) ?? decapitalized(program.localNameOf(fragment));
      if (!this.scanned.has(fragment))
        this.register(fragment, name, this.classes.get(type)!.conditions, "Spring Data fragment");
    }
  }

  private filterOf(scan: Merged, on: Type, includesNarrow: boolean): (type: Type) => boolean {
    const { program } = this;
    const testsOf = (element: string): ((type: Type) => boolean)[] =>
      nestedIn(scan, element).flatMap((filter) => this.testOf(filter, on) ?? []);
    const [included, excluded] = [testsOf("includeFilters"), testsOf("excludeFilters")];
    const isTakenByDefault = (type: Type): boolean =>
      includesNarrow
        ? included.length === 0
        : textOf(scan, "useDefaultFilters") !== "false" && !!stereotypeOf(program, type);
    return (type) =>
      !excluded.some((test) => test(type)) && (isTakenByDefault(type) || included.some((test) => test(type)));
  }

  private testOf(filter: AnnotationFact, on: Type): ((type: Type) => boolean) | undefined {
    const { program } = this;
    const [kind = "ANNOTATION", classes] = [textOf(filter, "type"), textsOf(filter, "classes", "value").map(modern)];
    if (kind === "ANNOTATION") return (type) => program.withInherited(type).some((each) => classes.includes(each.type));
    if (kind === "ASSIGNABLE_TYPE") return (type) => classes.some((name) => program.supertypeOf(type, name));
    const patterns = textsOf(filter, "pattern");
    if (
      kind === "REGEX" &&
      patterns.every((each) => /^([\w.*+|$^]|\\[.$w]|\((\?!)?[\w.*|\\]+\))*$/.test(each) && !/^[*+]|[*+]{2}/.test(each))
    )
      return (type) => patterns.some((each) => new RegExp(`^(?:${each})$`).test(program.binaryNameOf(type)));
    if (classes.length === 0 || !classes.every((name) => name.startsWith(`${boot}.`)))
      this.gaps.push({ what: `the scan's ${annotationText(filter)}`, place: placeOf(on) });
    return undefined;
  }
}

const automaticList = /(^|\/)META-INF\/(spring\.factories|spring\/[\w.]+\.AutoConfiguration\.imports)$/;

function automaticIn(view: Sources, program: Program, module: Module): Type[] {
  const lists = view.remember("auto-configuration lists", () =>
    [...view.files.keys()].filter((path) => automaticList.test(path)),
  );
  return lists
    .filter((path) => program.modulesSeenBy(module).has(view.project.moduleOf(path)!))
    .flatMap((path) => {
      const text = view
        .text(path)
        .replace(/^\s*#.*/gm, "")
        .replace(/\\\r?\n/g, "");
      const names = path.endsWith(".imports") ? text : (/EnableAutoConfiguration\s*=(.*)/.exec(text)?.[1] ?? "");
      return names.split(/[\s,]+/).flatMap((name) => program.named(name.replaceAll("$", "."), { path }) ?? []);
    })
    .filter(({ path }) => path !== undefined);
}

export function springContainers(view: Sources, program: Program): Container[] {
  const isRoot = (type: Type): boolean =>
    isConcrete(type) &&
    program
      .withInherited(type)
      .some(
        (each) =>
          each.type === `${boot}.SpringBootConfiguration` ||
          (each.type === autoConfiguring && type.members.some(({ name }) => name === "main")),
      );
  const containerOf = (module: Module, { beans, gaps }: Discovery, root?: Type): Container => ({
    name: root ? simpleNameOf(root) : `module ${module.name}`,
    root,
    module,
    framework: "Spring",
    beans,
    listed: beans,
    gaps,
    ...springInjection(program, module),
  });
  const applications = program.mainTypes.filter(isRoot).map((root) => {
    const module = program.moduleOf(root);
    const discovery = new Discovery(program, module, automaticIn(view, program, module));
    discovery.startFrom(root);
    return containerOf(module, discovery, root);
  });
  const reached = new Set(applications.flatMap(({ beans }) => beans.map(({ holder }) => holder)));
  const others = program.outermostModules.flatMap((module) => {
    const discovery = new Discovery(program, module);
    discovery.takeAll();
    const container = containerOf(module, discovery);
    const listed = container.beans.filter(({ holder }) => !reached.has(holder));
    for (const bean of listed) {
      const near = applications.find((each) => program.modulesSeenBy(each.module).has(program.moduleOf(bean.holder)));
      if (near)
        bean.conditions = [
          { text: `something registers it, which ${near.name}'s scans and imports do not` },
          ...bean.conditions,
        ];
    }
    return listed.length > 0 ? { ...container, listed } : [];
  });
  return [...applications, ...others];
}
