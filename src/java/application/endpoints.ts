// All ways into the project's applications, and the handler that a request reaches.
import { compareText, groupBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { Module } from "../../build/module.js";
import type { Binder } from "../../session/resolver.js";
import type { SymbolSummary } from "../symbols/findings.js";
import { jaxRsEndpoints } from "./frameworks/jax-rs.js";
import { listenersOf } from "./frameworks/listeners.js";
import { servletEndpoints } from "./frameworks/servlets.js";
import { springEndpoints } from "./frameworks/spring-web.js";
import { strayHandlers, unreadRoutes } from "./frameworks/unread.js";
import { implies } from "./model/conditions.js";
import { joinedPath, type Endpoint } from "./model/endpoints.js";
import { placeOf, spanOf, type Gap } from "./model/places.js";
import { hasFramework, programOf, type Program } from "./model/program.js";
import { filledIn, isSameKey, loadYaml, settingsOf, type Setting } from "./model/settings.js";
import { containersOf } from "./wiring.js";

export interface Endpoints {
  /** Absent if the project has no framework. */
  program?: Program;
  all: Endpoint[];
  gaps: Gap[];
  /** The settings that put a path before all routes of a module. */
  bases: Map<Module, Setting[]>;
  /** For each placeholder in a route, where its value is from. */
  placeholders: string[];
}

const baseKeys = [
  "server.servlet.context-path",
  "server.context-path",
  "spring.mvc.servlet.path",
  "spring.webflux.base-path",
  "quarkus.http.root-path",
];
const jaxRsKeys = [
  "quarkus.rest.path",
  "quarkus.resteasy-reactive.path",
  "quarkus.resteasy.path",
  "spring.jersey.application-path",
  "cxf.path",
];

export function endpointsOf(view: Binder): Promise<Endpoints> {
  return view.cached("endpoints", async () => {
    if (!hasFramework(view))
      return { all: [], gaps: unreadRoutes(view, undefined), bases: new Map(), placeholders: [] };
    const [program] = await Promise.all([programOf(view), loadYaml()]);
    const containers = containersOf(view, program);
    const modules = [...new Set([...containers.map(({ module }) => module), ...program.outermostModules])];
    const settings = new Map(modules.map((module) => [module, settingsOf(view, program, module)]));
    const placeholders = new Set<string>();
    const filler = (module: Module) => (text: string) => filledIn(text, settings.get(module)!, placeholders);
    const setAs = (module: Module, keys: string[]): Setting[] =>
      keys.flatMap((key) => settings.get(module)!.filter((each) => isSameKey(each.key, key)));
    const jaxRs = program.outermostModules.map((module) => {
      const [prefix] = setAs(module, jaxRsKeys);
      return jaxRsEndpoints(program, module, prefix ? filler(module)(`\${${prefix.key}:}`) : "");
    });
    const all = [
      ...containers.flatMap((each) =>
        each.framework === "Spring" ? springEndpoints(program, each, filler(each.module)) : [],
      ),
      ...jaxRs.flatMap(({ endpoints }) => endpoints),
      ...program.outermostModules.flatMap((module) => servletEndpoints(program, module)),
      ...containers.flatMap((each) => listenersOf(program, each)),
    ];
    const gaps = [
      ...unreadRoutes(view, program),
      ...jaxRs.flatMap((each) => each.gaps),
      ...containers.flatMap((each) => each.gaps),
      ...strayHandlers(program, containers),
    ];
    const baseOf = (module: Module): Setting[] =>
      setAs(module, baseKeys)
        .map((each) => ({ ...each, value: joinedPath(filler(module)(each.value)).replace(/\/$/, "") }))
        .filter(({ value }) => value !== "");
    const bases = new Map(modules.map((module) => [module, baseOf(module)]));
    return { program, all: all.sort(compareEndpoints), gaps, bases, placeholders: [...placeholders] };
  });
}

function compareEndpoints(a: Endpoint, b: Endpoint): number {
  const [first, second] = a.http ? (["route", "method"] as const) : (["method", "route"] as const);
  return (
    compareText(a.application.module.name, b.application.module.name) ||
    Number(!a.http) - Number(!b.http) ||
    compareText(a[first], b[first]) ||
    compareText(a[second], b[second])
  );
}

export interface HttpRequest {
  method: string | undefined;
  path: string;
  query: URLSearchParams;
}

/** Reads `GET /api/owners/7?full=1`. The method may be left out, and the path may be a whole URL. */
export function parseRequest(text: string): HttpRequest {
  const [, method, path, query = ""] =
    /^\s*(?:([A-Za-z]+)\s+)?(?:https?:\/\/[^/\s]+)?(\/[^\s?#]*)(?:\?([^\s#]*))?(?:#\S*)?(?:\s+HTTP\/[\d.]+)?\s*$/.exec(
      text,
    ) ?? [];
  if (path === undefined)
    throw new Failure(
      "invalid_arguments",
      `request: cannot read ${JSON.stringify(text)}. Write it like "GET /api/owners/7".`,
    );
  // An encoded slash stays within its segment, and what follows a semicolon is not part of the segment's name.
  const segments = path
    .split("/")
    .map((each) =>
      new URLSearchParams(`s=${each.replace(/;.*/, "").replace(/[+&]/g, encodeURIComponent)}`)
        .get("s")!
        .replaceAll("/", "%2F"),
    );
  return { method: method?.toUpperCase(), path: segments.join("/"), query: new URLSearchParams(query) };
}

function meets(query: URLSearchParams, demand: string): boolean {
  const [, lacks, name = "", differs, value] = /^(!)?([^!=]+)(?:(!)?=(.*))?$/s.exec(demand) ?? [];
  return (value === undefined ? query.has(name) : query.get(name) === value) !== Boolean(lacks ?? differs);
}

export interface Routing {
  /** For each application and method, the best first. One follows another only if that may not apply. */
  winners: Endpoint[];
  /** Routes that fit the path, but not the method or the query. */
  near: Endpoint[];
  /** Routes that may fit, depending on a placeholder or a pattern that could not be read. */
  undecided: Endpoint[];
}

export function routeRequest({ all, bases }: Endpoints, { method, path, query }: HttpRequest): Routing {
  const routing: Routing = { winners: [], near: [], undecided: [] };
  const byApplication = groupBy(
    all.filter(({ http }) => http),
    ({ application }) => application.module,
  );
  for (const [module, routes] of byApplication) {
    const stripped = (bases.get(module) ?? []).reduce(
      (rest, { value }) => (`${rest}/`.startsWith(`${value}/`) ? rest.slice(value.length) || "/" : rest),
      path,
    );
    // A request may be given with the context path or without it.
    const inner = routes.some(({ http }) => http!.matches(stripped)) ? stripped : path;
    const takes = (wanted: string | undefined, each: Endpoint): boolean =>
      wanted === undefined || [wanted, "ANY", wanted === "HEAD" && "GET"].includes(each.method);
    const fitting = routes.filter(({ http }) => http!.matches(inner));
    const open = fitting.filter(
      (each) => takes(method, each) && each.http!.params.every((demand) => meets(query, demand)),
    );
    routing.near.push(...fitting.filter((each) => !open.includes(each)));
    routing.undecided.push(
      ...routes.filter(
        (each) => takes(method, each) && [stripped, path].some((one) => each.http!.matches(one) === undefined),
      ),
    );
    for (const wanted of method ? [method] : new Set(open.map((each) => each.method)))
      routing.winners.push(
        ...bestOf(
          open.filter((each) => takes(wanted, each)),
          wanted,
        ),
      );
  }
  return { ...routing, winners: [...new Set(routing.winners)] };
}

function bestOf(matching: Endpoint[], method: string): Endpoint[] {
  const rankOf = (each: Endpoint): number[] => [
    method === "HEAD" ? Number(each.method !== "HEAD") : 0,
    ...each.http!.rank,
  ];
  const compare = (a: Endpoint, b: Endpoint): number => {
    const [mine, theirs] = [rankOf(a), rankOf(b)];
    return mine.map((value, index) => value - (theirs[index] ?? 0)).find(Boolean) ?? 0;
  };
  // The request's headers are not known, so a route that demands some hides only those that demand the same.
  const hides = (better: Endpoint, other: Endpoint): boolean =>
    compare(better, other) < 0 &&
    better.application.name === other.application.name &&
    implies(other.conditions, better.conditions) &&
    better.http!.demands.every((demand) => demand.startsWith("params=") || other.http!.demands.includes(demand));
  return matching.filter((each) => !matching.some((other) => hides(other, each))).sort(compare);
}

/** Tells the endpoints whose handler, or a method that declares its mapping, is a symbol. */
export async function endpointFinder(
  view: Binder,
): Promise<(found: Pick<SymbolSummary, "path" | "range">) => Endpoint[]> {
  const all = hasFramework(view) ? (await endpointsOf(view)).all : [];
  const pairs = all.flatMap((endpoint) =>
    [endpoint.handler, ...endpoint.through].map((each) => ({ endpoint, place: placeOf(each, endpoint.heir) })),
  );
  const byPath = groupBy(pairs, ({ place }) => place.path);
  return ({ path, range: { start } }) => {
    const here = (byPath.get(path) ?? []).filter(
      ({ place }) => spanOf(view, place).document.offsetAt(start) === place.start,
    );
    return here.map(({ endpoint }) => endpoint);
  };
}

/** `GET /api/owners`. */
export function endpointText({ method, route }: Endpoint): string {
  return `${method} ${route}`.trim();
}
