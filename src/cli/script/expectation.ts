import { runInNewContext } from "node:vm";
import { codeOf, messageOf } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { clip } from "../../base/words.js";

const operators = new Map<string, (actual: unknown, operand: unknown) => boolean>([
  ["$min", (actual, least) => typeof actual === "number" && actual >= (least as number)],
  ["$max", (actual, most) => typeof actual === "number" && actual <= (most as number)],
  ["$matches", (actual, pattern) => typeof actual === "string" && new RegExp(pattern as string, "u").test(actual)],
  // A misspelt field would otherwise pass.
  ["$not", (actual, other) => actual !== undefined && mismatches(other, actual).length > 0],
]);

/** What is wrong with the operators of an expectation. */
export function operatorFaults(expected: unknown): string[] {
  if (typeof expected !== "object" || expected === null) return [];
  return Object.entries(expected).flatMap(([key, operand]: [string, unknown]) => {
    const isSaved = typeof operand === "string" && operand.includes("${");
    if (/^\$\w+$/.test(key) && !operators.has(key)) return `${key} is none of ${[...operators.keys()].join(", ")}`;
    if ((key === "$min" || key === "$max") && typeof operand !== "number" && !isSaved) return `${key} takes a number`;
    if (key === "$matches" && typeof operand !== "string") return "$matches takes a regular expression";
    try {
      if (key === "$matches" && !isSaved) new RegExp(operand as string, "u");
    } catch (error) {
      return messageOf(error);
    }
    return operatorFaults(operand);
  });
}

const shown = (value: unknown): string => clip(JSON.stringify(value) ?? "nothing", 400);

/**
 * The same as `mismatches`, or undefined if that takes longer than `ms`. A regular expression can take years, and no
 * timer fires meanwhile.
 */
export function mismatchesWithin(ms: number, expected: unknown, actual: unknown): string[] | undefined {
  const compare = (): string[] => mismatches(expected, actual);
  try {
    return runInNewContext("compare()", { compare }, { timeout: Math.max(Math.ceil(ms), 1) }) as string[];
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  }
}

/** Where `actual` does not contain `expected`. */
export function mismatches(expected: unknown, actual: unknown, path = ""): string[] {
  const unless = (holds: boolean, wanted = expected): string[] =>
    holds ? [] : [`${path || "the result"}: expected ${shown(wanted)}, got ${shown(actual)}`];
  if (Array.isArray(expected))
    return unless(Array.isArray(actual) && (expected.length === 0 ? actual.length === 0 : holdsEach(expected, actual)));
  if (!isObject(expected)) return unless(expected === actual);
  const entries = Object.entries(expected);
  if (!isObject(actual) && !(entries.length > 0 && entries.every(([key]) => operators.has(key)))) return unless(false);
  return entries.flatMap(([key, each]) => {
    const operator = operators.get(key);
    if (operator) return unless(operator(actual, each), { [key]: each });
    return mismatches(each, (actual as Record<string, unknown>)[key], path ? `${path}.${key}` : key);
  });
}

/**
 * Whether each expected item matches a different actual item, in any order. This is bipartite matching: an earlier item
 * is moved to another match if that frees one.
 */
function holdsEach(expected: unknown[], actual: unknown[]): boolean {
  const fits = expected.map((each) => [...actual.keys()].filter((at) => mismatches(each, actual[at]).length === 0));
  const owners = new Map<number, number>();
  const place = (index: number, tried: Set<number>): boolean =>
    fits[index]!.some((at) => {
      if (tried.has(at)) return false;
      tried.add(at);
      return (!owners.has(at) || place(owners.get(at)!, tried)) && Boolean(owners.set(at, index));
    });
  return fits.every((_, index) => place(index, new Set()));
}
