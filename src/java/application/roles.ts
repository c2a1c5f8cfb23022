// What the frameworks do with a declaration that no code uses. java_unused asks this before it gives up on one.
import type { AnnotatedFact } from "../../jdtls/declaration-facts.js";
import type { Binder } from "../../session/resolver.js";
import type { Declared } from "../symbols/source.js";
import { endpointsOf } from "./endpoints.js";
import { boundKeysOf } from "./frameworks/bound-keys.js";
import { isQuarkus } from "./frameworks/quarkus.js";
import { touchesOf } from "./mentions.js";
import { usesOfMembers } from "./mentions/code.js";
import { Subject } from "./mentions/subject.js";
import type { Member, Type } from "./model/described.js";
import { textsOf, withNested } from "./model/merged.js";
import { has, hasFramework, isMember, typeOf, type Program } from "./model/program.js";
import { propertyNameOf } from "./model/properties.js";
import { modern } from "./model/type-text.js";
import { typesCarriedBy } from "./reach.js";
import { listedBeans, wiringOf, type ListedBean } from "./wiring.js";

export interface FrameworkRole {
  /** A framework calls it, or reads or writes it. */
  isUsed?: boolean;
  /** Why it may be needed all the same. */
  doubt?: string;
  /** Its annotations and those of its class are known to make nothing call it. */
  hasInertAnnotations?: boolean;
  /** It is part of an application that no other module depends on, so nothing outside can use it. */
  isInternal?: boolean;
  /** It is abstract, and only a library's proxy or generated code implements it. */
  isProxied?: boolean;
}

function anyOf(names: string): RegExp {
  return new RegExp(`^(${names.trim().split(/\s+/).join("|").replaceAll(".", "\\.").replaceAll("*", ".*")})$`);
}

/** A framework calls a method that has one of these, if it manages the class. */
const callbacks = anyOf(`
  jakarta.annotation.(PostConstruct|PreDestroy) jakarta.persistence.(Pre|Post)* jakarta.interceptor.Around*
  jakarta.websocket.On* io.quarkus.websockets.next.On* org.aspectj.lang.annotation.* org.jboss.resteasy.reactive.server.Server*
  org.springframework.*.(ExceptionHandler|MessageExceptionHandler|InitBinder|ModelAttribute|Managed(Attribute|Operation|Metric))
  org.springframework.*.((Read|Write|Delete)Operation|Autowired|Value) jakarta.inject.Inject jakarta.annotation.Resource`);

/** These change how a member runs, or describe it, but never make anything call it. */
const inert = anyOf(`
  java.* lombok.(NonNull|SneakyThrows|extern.*|*ArgsConstructor) *.(Nullable|NonNull|Nonnull|NullMarked) io.swagger.* org.eclipse.microprofile.openapi.*
  org.springframework.stereotype.* jakarta.enterprise.context.* jakarta.inject.(Singleton|Named) jakarta.annotation.security.* jakarta.transaction.Transactional
  org.springframework.*.(RestController|RestControllerAdvice|ControllerAdvice|Configuration|SpringBootApplication|Profile|Primary|Lazy|Scope|Order|Qualifier)
  org.springframework.*.(Conditional*|Transactional|Validated|CrossOrigin|Async|Cache*|PreAuthorize|PostAuthorize|Secured|Query|Modifying|EntityGraph)
  org.mapstruct.(Mapper|Mapping|Mappings) jakarta.persistence.(Entity|Table|MappedSuperclass|Embeddable)`);
const inertOnClass = anyOf(
  "org.springframework.*.(RequestMapping|Enable*|Import|ComponentScan) jakarta.ws.rs.(Path|Produces|Consumes)",
);
const inertOnField = anyOf(
  "org.springframework.*.(Autowired|Value) jakarta.inject.Inject jakarta.annotation.Resource jakarta.persistence.PersistenceContext",
);

interface Facts {
  program: Program;
  beans: Map<Type | Member, ListedBean[]>;
  /** What a framework calls or fills. */
  used: Set<Type | Member>;
  /** The classes of the objects that a container manages. */
  managed: Set<Type>;
  /** The classes that endpoints take or return. */
  carried: Set<Type>;
  /** The words in annotations' strings, such as the methods that an expression calls. */
  quoted: Set<string>;
}

function factsOf(view: Binder): Promise<Facts> {
  return view.cached("framework roles", async () => {
    const { all, program } = await endpointsOf(view);
    const wiring = wiringOf(view, program!);
    const listed = listedBeans(wiring);
    const beans = new Map<Type | Member, ListedBean[]>();
    for (const each of listed) beans.set(each.bean.origin, [...(beans.get(each.bean.origin) ?? []), each]);
    const used = new Set<Type | Member>([
      ...all.flatMap(({ handler, heir, through }) => [handler, heir, ...through]),
      ...wiring.injections.flatMap(({ point }) => (point.member.kind === "field" ? [] : point.member)),
      ...boundKeysOf(program!).flatMap(({ members }) => members.filter(({ parameters }) => parameters?.length !== 0)),
    ]);
    const managed = listed
      .flatMap(({ bean }) => program!.named(bean.type, bean.holder) ?? [])
      .flatMap((type) => program!.hierarchyOf(type));
    const annotations = program!.types.flatMap((type) =>
      [type, ...type.members].flatMap((each) => each.annotations.flatMap(withNested)),
    );
    const texts = annotations
      .filter(({ type }) => !/^io\.swagger\.|\.openapi\./.test(type))
      .flatMap((each) => Object.keys(each.values).flatMap((element) => textsOf(each, element)));
    return {
      program: program!,
      beans,
      used,
      managed: new Set(managed),
      carried: new Set(all.flatMap((each) => [...typesCarriedBy(program!, each)])),
      quoted: new Set(
        texts
          .filter((text) => /[#@(]/.test(text))
          .flatMap((text) => text.match(/(?<=[.#@{]|^)[\p{L}_][\p{L}\p{N}_]*/gu) ?? []),
      ),
    };
  });
}

export async function frameworkRoleOf(view: Binder, declared: Declared): Promise<FrameworkRole> {
  if (!hasFramework(view)) return {};
  const facts = await factsOf(view);
  const { program, used, managed } = facts;
  const found = program.find(declared);
  if (!found) return {};
  const owner = typeOf(found);
  if (view.project.isTest(owner.path!)) {
    const isTest = (method: Member): boolean =>
      program.merged(method).some(({ type }) => /^org\.(junit|testng)\..*Test/.test(type));
    return { isUsed: !isMember(found) && program.methodsOf(found).some((overrides) => overrides.some(isTest)) };
  }
  if (
    isMember(found)
      ? program.direct(owner, "jakarta.validation.Constraint")
      : program.direct(owner, "jakarta.ws.rs.ApplicationPath", "jakarta.ws.rs.ext.Provider")
  )
    return { isUsed: true };
  const isCalledBack = (each: Member): boolean =>
    each.kind !== "field" &&
    program
      .merged(each)
      .some(({ type }) => callbacks.test(type) && (managed.has(each.owner) || type.includes(".persistence.")));
  if (used.has(found) || (isMember(found) && isCalledBack(found))) return { isUsed: true };
  const beans = facts.beans.get(found);
  if (beans) {
    // A library may ask the container for any bean of a type that it knows.
    const isOpen = beans.some(({ bean }) =>
      bean.types.some((type) => program.named(type, owner)?.path === undefined && !type.startsWith("java.io.")),
    );
    const works =
      !isMember(found) &&
      (found.members.some(
        (each) => (used.has(each) && each.kind === "method") || isCalledBack(each) || facts.beans.has(each),
      ) ||
        program.merged(found).some(({ type }) => /\.(Configuration|Import|Aspect)$/.test(type)));
    const isWanted = beans.some(
      ({ bean, injectedInto }) =>
        injectedInto.length > 0 ||
        bean.kind === "Spring Data fragment" ||
        bean.names.some((name) => facts.quoted.has(name)),
    );
    return isOpen || works || isWanted
      ? { isUsed: true }
      : { doubt: "a bean that nothing injects, though the container may create it" };
  }
  if (isMember(found) && propertyNameOf(found) !== undefined && (await isMappedProperty(view, facts, found)))
    return { isUsed: true };
  const isInert = (on: AnnotatedFact, also?: RegExp): boolean =>
    on.annotations.every(({ type }) => inert.test(modern(type)) || also?.test(modern(type)));
  const module = program.moduleOf(owner);
  const { containers } = wiringOf(view, program);
  const isApplication = containers.some((each) => each.module === module && (each.root || isQuarkus(program, module)));
  const isExported = program.hasLibrary(module, /^spring-data-rest-/);
  const isProxy = (type: Type): boolean => !!facts.beans.get(type)?.[0]?.bean.isProxy;
  const isAbstract = isMember(found) && has(found, "abstract");
  const heirs = isAbstract ? program.subtypesOf(owner) : [];
  const isGenerated = ({ path }: Type): boolean => view.files.get(path!)!.generated;
  const others = heirs
    .filter((heir) => isProxy(heir) || isGenerated(heir))
    .flatMap((heir) => program.methodsOf(heir).find((overrides) => overrides.some((each) => each === found)) ?? [])
    .filter((each) => each !== found);
  // A proxy has one method for all that are alike, and a generated mapper calls its own.
  if ((await usesOfMembers(view, others, [])).length > 0) return { isUsed: true };
  return {
    doubt: isMember(found) && facts.quoted.has(found.name) ? "named in an annotation's string" : undefined,
    hasInertAnnotations:
      isMember(found) &&
      isInert(found, found.kind === "field" ? inertOnField : undefined) &&
      isInert(owner, inertOnClass) &&
      !(isExported && isProxy(owner)),
    isInternal:
      isApplication &&
      !mayBeFound(program, found) &&
      !isExported &&
      !view.project.modules.some(({ dependsOn }) => dependsOn.includes(module.name)),
    isProxied: isAbstract && (heirs.length > 0 ? heirs.every(isGenerated) : isProxy(owner)),
  };
}

/** Whether a library may find a public declaration by its shape: a migration, a factory for conversions, a field to serialize. */
function mayBeFound(program: Program, found: Type | Member): boolean {
  if (!isMember(found)) return found.supertypes.some((type) => program.named(type, found)?.path === undefined);
  if (found.kind !== "method") return !has(found, "static");
  return (
    /^(valueOf|of|from|fromString|close|shutdown|builder|build|with\p{Lu}.*)$/u.test(found.name) ||
    (mayBeFound(program, found.owner) && found.owner.kind !== "interface")
  );
}

async function isMappedProperty(view: Binder, { program, carried }: Facts, member: Member): Promise<boolean> {
  const subject = new Subject(program, member);
  const isIgnored = subject.members.some(({ annotations }) =>
    annotations.some(({ type }) => /(JsonIgnore|Transient)$/.test(type)),
  );
  const isStored = !!program.direct(
    member.owner,
    "jakarta.persistence.Entity",
    "jakarta.persistence.MappedSuperclass",
    "jakarta.persistence.Embeddable",
  );
  if (!isIgnored && !has(member, "transient")) {
    if (
      isStored &&
      (member.kind === "field" || program.merged(member).some(({ type }) => type.includes(".persistence.")))
    )
      return true;
    if (has(member, "public") && subject.heirs.some((type) => carried.has(type))) return true;
  }
  const readers = ["spel", "template", "mybatis", "row_mapping"];
  const isReachable =
    member.kind === "method" || has(member, "public") || subject.members.every(({ kind }) => kind === "field");
  return (
    isReachable &&
    (await touchesOf(view, subject)).some(({ kind, verdict }) => verdict === "ours" && readers.includes(kind))
  );
}
