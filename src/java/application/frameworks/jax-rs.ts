// The routes of JAX-RS. A method takes the annotations of one that it overrides only if it has none of its own. A method
// with a path and no HTTP method is a locator, which hands the rest of the path to the class that it returns.
import type { Module } from "../../../build/module.js";
import type { Condition } from "../model/conditions.js";
import type { Member, Type } from "../model/described.js";
import { escaped, joinedPath, matcherOf, templateParts, type Endpoint } from "../model/endpoints.js";
import { textOf, textsOf } from "../model/merged.js";
import { placeOf, type Gap } from "../model/places.js";
import { has, isConcrete, type Program } from "../model/program.js";
import { argumentsOf, boundOf, erasureOf } from "../model/type-text.js";
import { isQuarkus, quarkusConditions } from "./quarkus.js";

const rs = "jakarta.ws.rs";

/** More literal characters win, then more variables, then more variables with a pattern of their own. */
function rankOf(template: string): number[] {
  const parts = templateParts(template.replace(/^\/|\/$/g, ""));
  const variables = parts.filter((part) => typeof part !== "string");
  const literal = parts.filter((part) => typeof part === "string").join("");
  return [-literal.length, -variables.length, -variables.filter(({ pattern }) => pattern).length];
}

function patternOf(route: string): string {
  const parts = templateParts(route.replace(/\/$/, ""));
  return `${parts.map((part) => (typeof part === "string" ? escaped(part) : `(?:${part.pattern ?? "[^/]+"})`)).join("")}/?`;
}

interface Walk {
  route: string;
  rank: number[];
  locators: Member[];
  conditions: Condition[];
}

/** `prefix` is what the configuration puts before every resource, unless the application's class names a path. */
export function jaxRsEndpoints(
  program: Program,
  module: Module,
  prefix: string,
): { endpoints: Endpoint[]; gaps: Gap[] } {
  const types = program.typesSeenBy(module).filter(isConcrete);
  const gaps: Gap[] = [];
  const application = { name: module.name, module };
  const isOurs = (method: Member): boolean =>
    [method, ...method.parameters!].some((each) => program.merged(each).some(({ type }) => type.startsWith(`${rs}.`)));

  const below = (heir: Type, walk: Walk): Endpoint[] =>
    program.methodsOf(heir).flatMap((overrides): Endpoint[] => {
      const [handler] = overrides;
      const mapped = overrides.find((each) => program.annotation(each, `${rs}.HttpMethod`, `${rs}.Path`));
      const declaring = isQuarkus(program, module) ? mapped : overrides.find(isOurs);
      if (!declaring || has(handler, "private") || has(handler, "static")) return [];
      const path = textOf(program.direct(declaring, `${rs}.Path`), "value") ?? "";
      const method = textOf(program.annotation(declaring, `${rs}.HttpMethod`), "value");
      const route = joinedPath(walk.route, path).replace(/(?<=.)\/$/, "");
      const rank = [...walk.rank, ...rankOf(path), Number(method === undefined)];
      if (method === undefined) {
        if (!program.direct(declaring, `${rs}.Path`)) return [];
        return located(heir, handler, { ...walk, route, rank, locators: [...walk.locators, handler] });
      }
      const demands = ["Consumes", "Produces"].flatMap((name) => {
        const values = textsOf(program.direct([declaring, ...program.hierarchyOf(heir)], `${rs}.${name}`), "value");
        return values.length > 0 ? `${name.toLowerCase()}=${values.join(",")}` : [];
      });
      const http = { demands, params: [], matches: matcherOf(route, () => patternOf(route)), rank };
      const through = [...overrides.slice(1), ...walk.locators];
      return [{ method, route, handler, heir, through, conditions: walk.conditions, application, http }];
    });

  const located = (heir: Type, locator: Member, walk: Walk): Endpoint[] => {
    const returned = program.typeIn(heir, locator, locator.type);
    const isWrapped = /^(java\.lang\.Class|io\.smallrye\.mutiny\.Uni)$/.test(erasureOf(returned));
    const type = program.named(isWrapped ? boundOf(argumentsOf(returned)[0] ?? "") : returned, heir);
    const classes =
      type?.path === undefined ? [] : [type, ...program.subtypesOf(type)].filter((each) => types.includes(each));
    if (classes.length === 0 || walk.locators.slice(0, -1).includes(locator)) {
      gaps.push({ what: `the sub-resources below ${walk.route}`, place: placeOf(locator, heir) });
      return [];
    }
    return classes.flatMap((each) => {
      const choice = classes.length > 1 ? [{ text: `${locator.name} returns a ${program.localNameOf(each)}` }] : [];
      return below(each, { ...walk, conditions: [...walk.conditions, ...choice] });
    });
  };

  const applications = types.filter((type) => program.supertypeOf(type, `${rs}.core.Application`));
  for (const { members } of applications) {
    const choosing = members.find(({ name }) => name === "getClasses" || name === "getSingletons");
    if (choosing) gaps.push({ what: "which resources the application registers", place: placeOf(choosing) });
  }
  const bases = applications.flatMap((type) =>
    textsOf(program.direct(program.classesOf(type), `${rs}.ApplicationPath`), "value"),
  );
  const endpoints = types.flatMap((type) => {
    const path = program.direct(program.hierarchyOf(type), `${rs}.Path`);
    // A class that implements a client's interface, such as a fallback or a mock, is not served.
    const isClient = program
      .hierarchyOf(type)
      .some((each) => each.annotations.some((one) => one.type.endsWith(".RegisterRestClient")));
    if (!path || (isClient && !program.direct(type, `${rs}.Path`))) return [];
    const template = textOf(path, "value") ?? "";
    return (bases.length > 0 ? [...new Set(bases)] : [prefix]).flatMap((base) => {
      const route = joinedPath(base.replace(/\/\*$/, ""), template);
      return below(type, { route, rank: rankOf(template), locators: [], conditions: quarkusConditions(program, type) });
    });
  });
  return { endpoints, gaps };
}
