// The routes of Spring MVC and WebFlux. A mapping is the first one found on a method or on what it overrides, joined to
// the first one on its class or a supertype. Patterns are matched and ranked as Spring's PathPattern does it.
import type { AnnotatedFact } from "../../../jdtls/declaration-facts.js";
import type { Container } from "../model/beans.js";
import type { Condition } from "../model/conditions.js";
import type { Type } from "../model/described.js";
import { escaped, joinedPath, matcherOf, templateParts, type Endpoint, type Route } from "../model/endpoints.js";
import { textsOf, type Merged } from "../model/merged.js";
import type { Program } from "../model/program.js";

const mapping = "org.springframework.web.bind.annotation.RequestMapping";
const exchange = "org.springframework.web.service.annotation.HttpExchange";
const controller = "org.springframework.stereotype.Controller";

function patternOf(route: string): string {
  const marked = route.replace(/\/(\{\*\w*\}|\*\*)(?=\/|$)/g, "\0");
  const literal = (text: string): string =>
    text.replace(
      /[\0*?]|[^\0*?]+/g,
      (part) => ({ "\0": "(?:/.*)?", "*": "[^/]*", "?": "[^/]" })[part] ?? escaped(part),
    );
  const parts = templateParts(marked).map((part) => {
    if (typeof part === "string") return literal(part);
    // A variable never reaches past its segment, whatever its pattern allows.
    return part.pattern === undefined
      ? "[^/]+"
      : `(?:${part.pattern.replace(/\\.|\[[^\]]*\]|\./g, (each) => (each === "." ? "[^/]" : each))})`;
  });
  return parts.join("");
}

/** A catch-all comes last. Otherwise fewer wildcards win, then fewer variables, then the longer pattern. */
function rankOf(route: string): number[] {
  const parts = templateParts(route);
  const plain = parts.map((part) => (typeof part === "string" ? part : "\0")).join("");
  const isCatchAll = /\*\*/.test(plain) || parts.some((part) => typeof part !== "string" && part.name.startsWith("*"));
  const length = plain.replace(/\/\*\*/g, "/").length;
  const score = plain.split("\0").length - 1 + 100 * (plain.replace(/\*\*/g, "*").split("*").length - 1);
  return [Number(isCatchAll), isCatchAll ? -length : 0, score, -length];
}

export function combinedRoute(outer: string, inner: string): string {
  if (outer === "" || inner === "") return joinedPath(outer, inner);
  const [first, second] = [joinedPath(outer), joinedPath(inner)];
  if (
    first !== second &&
    /[*?]/.test(first) &&
    !first.includes("{") &&
    new RegExp(`^${patternOf(first)}$`).test(second)
  )
    return second;
  return joinedPath(first.replace(/\/\*\*?$/, ""), second);
}

export function springRoute(
  route: string,
  params: string[] = [],
  others: string[] = [],
  { hasMethod = true, allowsSlash = false } = {},
): Route {
  const rank = [...rankOf(route), -params.length, -others.length, Number(!hasMethod)];
  const demands = [...params.map((each) => `params=${each}`), ...others];
  return { demands, params, matches: matcherOf(route, () => patternOf(route) + (allowsSlash ? "/?" : "")), rank };
}

function endpointsOf(
  program: Program,
  heir: Type,
  conditions: Condition[],
  container: Container,
  fill: (text: string) => string,
): Endpoint[] {
  const mappingOn = (all: AnnotatedFact[]): Merged | undefined => program.annotation(all, mapping, exchange);
  // Before Spring 6, a request could have a further slash at its end.
  const allowsSlash = program.versionOf(container.module, "spring-core") < 6;
  const outer = mappingOn(program.hierarchyOf(heir));
  const pathsOf = (each: Merged | undefined): string[] => {
    const paths = textsOf(each, "path", "value", "url").map(fill);
    return paths.length > 0 ? paths : [""];
  };
  return program.methodsOf(heir).flatMap((overrides) => {
    const inner = mappingOn(overrides);
    if (!inner) return [];
    const both = (...elements: string[]): string[] =>
      [...new Set([outer, inner].flatMap((each) => textsOf(each, ...elements)))].filter(Boolean);
    const nearest = (name: string, ...elements: string[]): string[] => {
      const values = [inner, outer]
        .map((each) => textsOf(each, name, ...elements).filter(Boolean))
        .find(({ length }) => length > 0);
      return values ? [`${name}=${values.join(",")}`] : [];
    };
    const others = [
      ...both("headers").map((each) => `headers=${each}`),
      ...nearest("consumes", "contentType"),
      ...nearest("produces", "accept"),
      ...nearest("version"),
    ];
    const methods = both("method");
    const routes = pathsOf(outer).flatMap((prefix) => pathsOf(inner).map((path) => combinedRoute(prefix, path)));
    return [...new Set(routes)].flatMap((route) =>
      (methods.length > 0 ? methods : ["ANY"]).map((method): Endpoint => ({
        method,
        route,
        handler: overrides[0],
        heir,
        through: overrides.slice(1),
        conditions,
        application: container,
        http: springRoute(route, both("params"), others, { hasMethod: methods.length > 0, allowsSlash }),
      })),
    );
  });
}

/** `fill` resolves the placeholders in a route. */
export function springEndpoints(program: Program, container: Container, fill: (text: string) => string): Endpoint[] {
  // Before Spring 6, a mapping on the class made it a controller too.
  const marks = program.versionOf(container.module, "spring-core") < 6 ? [controller, mapping] : [controller];
  return container.listed.flatMap((bean) => {
    const type = bean.isProxy ? undefined : program.named(bean.type, bean.holder);
    const isController = type && program.annotation(program.hierarchyOf(type), ...marks);
    return isController ? endpointsOf(program, type, bean.conditions, container, fill) : [];
  });
}
