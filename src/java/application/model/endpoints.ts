// A way into the application, and what a framework has to tell about its routes.
import type { Container } from "./beans.js";
import type { Condition } from "./conditions.js";
import type { Member, Type } from "./described.js";

export interface Endpoint {
  /** An HTTP method, `ANY` for all of them, or what else calls it, such as `SCHEDULED`, `EVENT` or `KAFKA`. */
  method: string;
  /** The path, or the schedule, event or topic. */
  route: string;
  /** The method that runs. A class if it takes the calls as a whole. */
  handler: Member | Type;
  /** The class of the object that it runs on. */
  heir: Type;
  /** The methods that lead to the handler or declare its mapping: overridden ones, and locators of sub-resources. */
  through: Member[];
  conditions: Condition[];
  application: Pick<Container, "name" | "module">;
  http?: Route;
}

export interface Route {
  /** What a request must also have, such as `consumes=text/plain`. */
  demands: string[];
  /** The demands on the query, as Spring writes them: `a`, `!a`, `a=1` or `a!=1`. */
  params: string[];
  /** Whether it serves a path. Undefined if that depends on something that could not be read. */
  matches(path: string): boolean | undefined;
  /** Of the routes that match, the one with the least rank wins. Ranks are compared number by number. */
  rank: number[];
}

export function joinedPath(...parts: string[]): string {
  const joined = parts.reduce((left, right) =>
    left === "" || right === "" ? left + right : `${left.replace(/\/$/, "")}/${right.replace(/^\//, "")}`,
  );
  return joined.startsWith("/") || joined.startsWith("${") ? joined : `/${joined}`;
}

export interface Variable {
  name: string;
  pattern: string | undefined;
}

/** Splits a route into literal text and its `{name}` and `{name:pattern}`. A pattern may have braces of its own. */
export function templateParts(route: string): (string | Variable)[] {
  const parts: (string | Variable)[] = [];
  let [from, depth] = [0, 0];
  for (let at = 0; at < route.length; at++) {
    if (route[at] === "\\" && depth > 0) at++;
    else if (route[at] === "{" && depth++ === 0) {
      parts.push(route.slice(from, at));
      from = at;
    } else if (route[at] === "}" && depth > 0 && --depth === 0) {
      const [, name = "", pattern] = /^\s*([^:]*?)\s*(?::\s*(.*?)\s*)?$/s.exec(route.slice(from + 1, at)) ?? [];
      parts.push({ name, pattern });
      from = at + 1;
    }
  }
  return [...parts, route.slice(from)].filter((part) => part !== "");
}

export function escaped(text: string): string {
  return text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
}

/** Java's syntax for patterns that JavaScript lacks, or reads in another way. */
const javaOnly = /\\[pPQEAZzhHRX]|&&|[*+?}]\+|\(\?[^:=!<]/;

/** Tests a path against the pattern of a route. If a part of it is unknown, the path need only start like the route. */
export function matcherOf(route: string, pattern: () => string): Route["matches"] {
  return (path) => {
    const undecided = path.startsWith(/^[^${<*?]*/.exec(route)![0].replace(/\/$/, "")) ? undefined : false;
    const isOwn = (part: string | Variable): boolean => typeof part !== "string" && javaOnly.test(part.pattern ?? "");
    if (/\$\{|#\{|^[^{]*</.test(route) || templateParts(route).some(isOwn)) return undecided;
    try {
      return new RegExp(`^(?:${pattern()})$`).test(path);
    } catch {
      return undecided;
    }
  };
}
