// Classes that take all requests for a path: servlets and WebSocket endpoints.
import type { Module } from "../../../build/module.js";
import { escaped, joinedPath, matcherOf, type Endpoint } from "../model/endpoints.js";
import { textsOf } from "../model/merged.js";
import { isConcrete, type Program } from "../model/program.js";

/** An exact path wins over a prefix, and that over an extension. All of them win over a framework's own servlet, `/`. */
function rankOf(route: string): number[] {
  return route === "/" ? [Infinity] : [-1e9 + (route.startsWith("*") ? 2 : Number(route.endsWith("*"))), -route.length];
}

function patternOf(route: string): string {
  if (route === "/") return ".*";
  return route.startsWith("*")
    ? `.*${escaped(route.slice(1))}`
    : route.endsWith("/*")
      ? `${escaped(route.slice(0, -2))}(/.*)?`
      : escaped(route);
}

export function servletEndpoints(program: Program, module: Module): Endpoint[] {
  const types = program.typesSeenBy(module);
  const uses = (suffix: string): boolean =>
    types.some((type) => program.merged(type).some((each) => each.type.endsWith(suffix)));
  const isIgnored = (): boolean => uses(".SpringBootConfiguration") && !uses(".ServletComponentScan");
  return types.filter(isConcrete).flatMap((heir) => {
    const common = { heir, through: [], conditions: [], application: { name: module.name, module } };
    const socket = program.direct(
      heir,
      "jakarta.websocket.server.ServerEndpoint",
      "io.quarkus.websockets.next.WebSocket",
    );
    const sockets = textsOf(socket, "value", "path").map((route): Endpoint => ({
      ...common,
      method: "WEBSOCKET",
      route: joinedPath(route),
      handler: heir,
    }));
    const routes = textsOf(program.direct(heir, "jakarta.servlet.annotation.WebServlet"), "urlPatterns", "value");
    if (routes.length === 0) return sockets;
    const conditions = isIgnored()
      ? [{ text: "it runs in a servlet container, or @ServletComponentScan is added" }]
      : [];
    const handlers = program.methodsOf(heir).flatMap(([handler]) => {
      const [, verb] = /^do(Get|Post|Put|Patch|Delete|Head|Options|Trace)$|^service$/.exec(handler.name) ?? [
        undefined,
        null,
      ];
      return verb !== null && handler.owner.path !== undefined ? { handler, method: verb?.toUpperCase() ?? "ANY" } : [];
    });
    return routes.flatMap((route) => {
      const http = { demands: [], params: [], matches: matcherOf(route, () => patternOf(route)), rank: rankOf(route) };
      return (handlers.length > 0 ? handlers : [{ handler: heir, method: "ANY" }]).map((each): Endpoint => ({
        ...common,
        ...each,
        conditions,
        route,
        http,
      }));
    });
  });
}
