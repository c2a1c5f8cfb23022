// The calls that tell something about an application. Only the method bodies that may hold one are bound.
import type { CallFact } from "../../../jdtls/declaration-facts.js";
import { modern } from "./type-text.js";

interface Watched {
  /** Of methods, or of classes for `new`. */
  names: string;
  /** The type that it is called on, or a supertype. */
  on: RegExp;
  /** For names that are common: what the file's text must also have. */
  clue?: RegExp;
}

const watched = {
  readsKey: [
    {
      names: "getProperty getRequiredProperty containsProperty",
      on: /^org\.springframework\.core\.env\.PropertyResolver$|^java\.lang\.System$/,
    },
    {
      names: "getValue getValues getOptionalValue getOptionalValues getConfigValue",
      on: /^org\.eclipse\.microprofile\.config\.Config$/,
      clue: /microprofile\.config|smallrye\.config/,
    },
  ],
  bindsPrefix: [{ names: "bind bindOrCreate", on: /\.properties\.bind\.Binder$/, clue: /\bBinder\b/ }],
  setsKey: [
    { names: "setProperty withProperty", on: /^java\.lang\.System$|\.MockEnvironment$/ },
    { names: "add", on: /\.DynamicPropertyRegistry$/, clue: /DynamicPropertyRegist/ },
  ],
  registersRoutes: [
    { names: "route nest", on: /^org\.springframework\.web\..*\.RouterFunctions$/, clue: /RouterFunction/ },
    { names: "route routeWithRegex get post put delete patch", on: /^io\.vertx\..*\.Router$/, clue: /io\.vertx/ },
    {
      names: "registerMapping addViewController addRedirectViewController addStatusController setUrlMap",
      on: /^org\.springframework\.web\./,
    },
    { names: "addHandler addEndpoint", on: /^org\.springframework\.web\.socket\./, clue: /web\.socket/ },
    { names: "addServlet ServletRegistrationBean", on: /^jakarta\.servlet\.|^org\.(springframework|eclipse\.jetty)\./ },
    { names: "register packages registerClasses", on: /\.jersey\.server\.ResourceConfig$/, clue: /ResourceConfig/ },
  ],
  prefixesRoutes: [{ names: "addPathPrefix setPathPrefixes", on: /^org\.springframework\.web\./ }],
  registersListeners: [
    {
      names: "addCronTask addFixedRateTask addFixedDelayTask addTriggerTask addApplicationListener addListeners",
      on: /^org\.springframework\./,
    },
    {
      names: "schedule scheduleAtFixedRate scheduleWithFixedDelay",
      on: /^org\.springframework\.scheduling\.TaskScheduler$/,
      clue: /TaskScheduler/,
    },
  ],
  registersBeans: [
    {
      names: "registerBean registerBeanDefinition registerSingleton registerResolvableDependency",
      on: /^org\.springframework\./,
    },
    { names: "addBean addAnnotatedType", on: /^jakarta\.enterprise\./ },
  ],
  looksUpBean: [
    { names: "getBean getBeansOfType getBeanProvider", on: /^org\.springframework\.beans\.factory\.BeanFactory$/ },
    { names: "select instance", on: /^jakarta\.enterprise\.inject\.spi\.CDI$|\.ArcContainer$/, clue: /\b(CDI|Arc)\b/ },
  ],
  createsQuery: [
    {
      names: "createQuery createSelectionQuery createMutationQuery",
      on: /^jakarta\.persistence\.EntityManager$|^org\.hibernate\./,
    },
  ],
  queriesEntity: [
    {
      names: "find list stream count delete update",
      on: /^io\.quarkus\.hibernate\..*\.Panache(Entity|Repository)Base$/,
      clue: /\b(find|list|stream|count|delete|update)\s*\(\s*"/,
    },
  ],
  mapsRows: [
    {
      names:
        "newInstance BeanPropertyRowMapper DataClassRowMapper BeanPropertySqlParameterSource SimplePropertySqlParameterSource",
      on: /^org\.springframework\.jdbc\./,
      clue: /springframework\.jdbc/,
    },
  ],
  fillsModel: [
    { names: "addAttribute addObject addFlashAttribute", on: /^org\.springframework\.(ui|web)\./ },
    { names: "put", on: /^java\.util\.Map$/, clue: /@(\w+\.)*Controller\b/ },
    { names: "setAttribute", on: /^jakarta\.servlet\./ },
    { names: "data", on: /^io\.quarkus\.qute\./, clue: /quarkus\.qute/ },
  ],
} satisfies Record<string, Watched[]>;

export type CallRole = keyof typeof watched;

const rules = Object.entries<Watched[]>(watched).flatMap(([role, all]) =>
  all.map((rule) => ({ ...rule, role: role as CallRole, names: rule.names.split(" ") })),
);

export const watchedNames = [...new Set(rules.flatMap(({ names }) => names))];

/** Matches the calls that are worth binding in a file. */
export function callPattern(text: string): RegExp {
  const names = rules.flatMap(({ names, clue }) => (!clue || clue.test(text) ? names : []));
  return new RegExp(`\\b(${names.join("|")})\\s*[(<]`);
}

export function roleOf({ name, receiver }: CallFact, text: string): CallRole | undefined {
  return rules.find(
    ({ names, on, clue }) =>
      names.includes(name) && receiver.some((type) => on.test(modern(type))) && (!clue || clue.test(text)),
  )?.role;
}
