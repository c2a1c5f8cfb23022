// The ways to register routes, listeners and beans that are not read: in code, in XML, or with another framework. Each
// is reported with its place, so that a list is never short without a word.
import { basename } from "node:path";
import { uniqueBy } from "../../../base/collections.js";
import type { Sources } from "../../../session/sources.js";
import type { Container } from "../model/beans.js";
import type { CallRole } from "../model/calls.js";
import type { Member } from "../model/described.js";
import { placeOf, placeOfCall, type Gap } from "../model/places.js";
import { isConcrete, namesFramework, type Program } from "../model/program.js";
import { erasureOf, modern } from "../model/type-text.js";

interface Signs {
  calls: [CallRole, what: string][];
  /** What a class extends, or an annotated method returns. */
  types: [RegExp, what: string][];
  annotations: [RegExp, what: string][];
  /** The text of an XML file. */
  xml: [RegExp, what: string][];
  /** Packages that the code imports. */
  imports: [RegExp, what: string][];
  /** The names of jars that derive more from the project's own code. */
  jars: [RegExp, what: string][];
}

const routeSigns: Signs = {
  calls: [
    ["registersRoutes", "routes that code registers"],
    ["prefixesRoutes", "a prefix that code puts before the routes"],
    ["registersListeners", "tasks or listeners that code registers"],
  ],
  types: [
    [/^org\.springframework\.web\..*\.RouterFunction$/, "routes that code registers"],
    [/^org\.springframework\.cloud\.gateway\..*\.RouteLocator$/, "the gateway's routes"],
    [
      /^org\.springframework\.web\..*(HandlerMapping|\.mvc\.Controller|\.HttpRequestHandler)$/,
      "a handler or handler mapping of its own",
    ],
    [/\.(ServletRegistrationBean|AbstractDispatcherServletInitializer)$/, "a servlet that code registers"],
    [
      /^org\.springframework\..*\.(MessageListenerContainer|IntegrationFlow)$|^org\.quartz\.Job$/,
      "tasks or listeners that code registers",
    ],
    [/^io\.grpc\.BindableService$|^io\.quarkus\.grpc\.MutinyService$/, "a gRPC service"],
    [/^org\.apache\.camel\.RoutesBuilder$/, "Camel routes"],
  ],
  annotations: [
    [/^org\.springframework\.boot\.actuate\..*Endpoint$/, "an actuator endpoint"],
    [
      /^org\.springframework\.data\.rest\..*\.(RepositoryRest\w+|BasePathAwareController)$/,
      "Spring Data REST's routes",
    ],
    [/^org\.springframework\.ws\..*\.Endpoint$|^jakarta\.jws\.WebService$/, "a SOAP service"],
    [/^io\.quarkus\.(vertx\.web\.Route|funqy\.Funq)$/, "Quarkus's reactive routes or functions"],
  ],
  xml: [
    [/<servlet-mapping\b/, "servlet mappings in XML, which may put a prefix before the routes"],
    [/<(mvc:view-controller|task:scheduled|\w+:listener)\b/, "routes, tasks or listeners in XML"],
    [/<struts\b/, "Struts actions"],
  ],
  imports: [
    [
      /^import\s+(?:static\s+)?(io\.micronaut\.http|io\.javalin|io\.helidon\.webserver|spark|ratpack|com\.sun\.net\.httpserver|play\.mvc)\./m,
      "the routes of $1",
    ],
  ],
  jars: [
    [/^spring-data-rest-webmvc-/, "Spring Data REST's routes"],
    [/^quarkus-rest-data-panache-/, "the routes that REST Data with Panache generates"],
    [/^spring-cloud-(stream|function-web)-\d/, "the functions that Spring Cloud binds to destinations or routes"],
    [/^spring-cloud-gateway-server/, "the gateway's routes"],
  ],
};

const beanSigns: Signs = {
  calls: [["registersBeans", "beans that code registers"]],
  types: [
    [
      /^org\.springframework\..*\.(ImportSelector|ImportBeanDefinitionRegistrar|BeanDefinitionRegistryPostProcessor|BeanRegistrar)$/,
      "beans that code registers",
    ],
    [/^jakarta\.enterprise\.inject\..*Extension$/, "a CDI extension"],
  ],
  annotations: [[/^jakarta\.enterprise\.inject\.Specializes$/, "@Specializes"]],
  xml: [[/<(\w+:)?beans\b[^>]*springframework\.org\/(schema|dtd)/, "beans in XML"]],
  imports: [
    [
      /^import\s+(?:static\s+)?(com\.google\.inject|dagger|io\.micronaut|io\.avaje\.inject|org\.glassfish\.hk2)\./m,
      "the beans of $1",
    ],
  ],
  jars: [[/^quarkus-spring-di-\d/, "injections between the beans of Spring and those of CDI"]],
};

function finderOf(rules: [RegExp, string][]): (text: string) => { what: string; start: number }[] {
  return (text) =>
    rules.flatMap(([pattern, what]) => {
      const found = pattern.exec(text);
      return found ? { what: what.replace("$1", found[1]!), start: found.index } : [];
    });
}

const finders = new Map(
  [routeSigns, beanSigns].map((signs) => [signs, { xml: finderOf(signs.xml), imports: finderOf(signs.imports) }]),
);

function gapsOf(view: Sources, program: Program | undefined, signs: Signs): Gap[] {
  const isMain = (path: string): boolean => !view.project.isTest(path) && !/(^|\/)src\/test\//.test(path);
  const matching = (rules: [RegExp, string][], names: string[]): string[] =>
    rules.flatMap(([pattern, what]) => (names.some((name) => pattern.test(modern(erasureOf(name)))) ? what : []));
  const inCalls = signs.calls.flatMap(([role, what]) =>
    (program?.calls(role) ?? []).map((call) => ({ what, place: placeOfCall(call) })),
  );
  const inTypes = (program?.mainTypes ?? []).flatMap((type) =>
    [type, ...type.members.filter(({ annotations }) => annotations.length > 0)].flatMap((each) => {
      const line =
        "owner" in each
          ? each.kind === "method"
            ? program!.lineOf(each.type, type)
            : []
          : isConcrete(each)
            ? each.supertypes
            : [];
      const annotations = program!.merged(each).map((one) => one.type);
      return [...matching(signs.types, line), ...matching(signs.annotations, annotations)].map((what) => ({
        what,
        place: placeOf(each),
      }));
    }),
  );
  const { xml, imports } = finders.get(signs)!;
  const inTexts = [...view.files.keys()].flatMap((path) => {
    const find = path.endsWith(".java") ? imports : path.endsWith(".xml") ? xml : undefined;
    return (find ? view.perFile(path, find) : []).map(({ what, start }) => ({
      what,
      place: { path, start, end: start },
    }));
  });
  const inOthers = view.otherSources.flatMap((path) =>
    view.perFile(path, namesFramework)
      ? { what: "classes in Kotlin, Groovy or Scala", place: { path, start: 0, end: 0 } }
      : [],
  );
  const all = [...inTypes, ...inCalls, ...inTexts, ...inOthers].filter(({ place }) => isMain(place.path));
  const jars = view.project.modules.flatMap(({ libraries }) => libraries.map((jar) => basename(jar)));
  const inJars = signs.jars.flatMap(([name, what]) => (jars.some((jar) => name.test(jar)) ? { what } : []));
  return [...uniqueBy(all, ({ what, place }) => `${what} ${place.path}`), ...inJars];
}

export function unreadRoutes(view: Sources, program: Program | undefined): Gap[] {
  return gapsOf(view, program, routeSigns);
}

export function unreadBeans(view: Sources, program: Program | undefined): Gap[] {
  return gapsOf(view, program, beanSigns);
}

/**
 * The classes that have such a member and are no bean's declared class. XML or code may make one a bean, or a `@Bean`
 * method that declares an interface may return it.
 */
function strayClasses(program: Program, containers: Container[], marks: RegExp, what: string): Gap[] {
  const beans = containers.flatMap((each) => each.beans).flatMap((bean) => program.named(bean.type, bean.holder) ?? []);
  const covered = new Set(beans.flatMap((type) => program.classesOf(type)));
  const isMarked = (member: Member): boolean => program.merged(member).some(({ type }) => marks.test(type));
  return program.mainTypes
    .filter((type) => isConcrete(type) && !covered.has(type) && type.members.some(isMarked))
    .map((type) => ({ what: `${what} of a class that is not known to be a bean`, place: placeOf(type) }));
}

export function strayHandlers(program: Program, containers: Container[]): Gap[] {
  const marks =
    /^org\.springframework\..*\.(RequestMapping|Scheduled|MessageMapping|EventListener)$|^jakarta\.ejb\.Schedule$/;
  return strayClasses(program, containers, marks, "the handlers");
}

export function strayInjections(program: Program, containers: Container[]): Gap[] {
  return strayClasses(
    program,
    containers,
    /\.annotation\.Autowired$|^jakarta\.inject\.Inject$/,
    "the injection points",
  );
}
