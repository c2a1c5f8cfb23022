// The conditions under which something is part of an application. They are shown as they are written. Only a profile is
// ever decided, and only when the caller names the active ones.
import { Failure } from "../../../base/errors.js";

export interface Condition {
  /** Such as `@Profile("dev")`. Two conditions with the same text are taken to hold together. */
  text: string;
  /** For a condition on profiles: an expression such as `dev & !cloud`. */
  profiles?: string | undefined;
  /** Set if the text alone does not say what it tests, so that it holds only together with itself. */
  about?: object;
}

export function profileCondition(text: string, anyOf: string[]): Condition {
  return { text, profiles: anyOf.map((each) => `(${each})`).join("|") };
}

/** Evaluates one of Spring's profile expressions. Undefined if it is malformed, or has a placeholder. */
export function holdsFor(expression: string, active: string[]): boolean | undefined {
  if (/[${<]/.test(expression)) return undefined;
  const tokens = expression.match(/[()&|!]|[^()&|!\s]+/g) ?? [];
  let [at, isMalformed] = [0, false];
  const operand = (): boolean => {
    const token = tokens[at++] ?? ")";
    if (token === "!") return !operand();
    const value = token === "(" ? chain() : active.includes(token);
    if (token === "(" ? tokens[at++] !== ")" : /[)&|]/.test(token)) isMalformed = true;
    return value;
  };
  const chain = (): boolean => {
    let value = operand();
    while (tokens[at] === "&" || tokens[at] === "|") {
      const [operator, next] = [tokens[at++], operand()];
      value = operator === "&" ? value && next : value || next;
    }
    return value;
  };
  const value = chain();
  return isMalformed || at < tokens.length ? undefined : value;
}

/** The conditions that are still open with these profiles, or undefined if one of them fails. */
export function openConditions(conditions: Condition[], active: string[] | undefined): Condition[] | undefined {
  const verdicts = conditions.map(({ profiles }) => (active && profiles ? holdsFor(profiles, active) : undefined));
  return verdicts.includes(false) ? undefined : conditions.filter((_, index) => verdicts[index] === undefined);
}

/** Whether profiles can be active so that `holding` hold and, if it is given, `failing` does not. Undefined if unknown. */
function isPossible(holding: Condition[], failing?: Condition): boolean | undefined {
  const expressions = holding.flatMap(({ profiles }) => profiles ?? []);
  const names = [...new Set([...expressions, failing?.profiles].join(" ").match(/[^()&|!\s]+/g))];
  if (names.length > 8) return undefined;
  return Array.from({ length: 2 ** names.length }, (_, bits) => names.filter((_, at) => bits & (1 << at))).some(
    (active) =>
      expressions.every((each) => holdsFor(each, active) !== false) &&
      (!failing || holdsFor(failing.profiles!, active) !== true),
  );
}

/** Whether `others` are certain to hold wherever `given` do. */
export function implies(given: Condition[], others: Condition[]): boolean {
  return others.every(
    (each) =>
      given.some(({ text, about }) => text === each.text && about === each.about) ||
      (each.profiles !== undefined && isPossible(given, each) === false),
  );
}

/** Whether no set of profiles meets both, as with `dev` and `!dev`. */
export function areExclusive(a: Condition[], b: Condition[]): boolean {
  return a.length > 0 && b.length > 0 && isPossible([...a, ...b]) === false;
}

export function profilesIn(given: string | undefined): string[] | undefined {
  const names = given?.split(/[\s,]+/).filter(Boolean);
  if (names && (names.length === 0 || names.some((name) => /[()&|!]/.test(name))))
    throw new Failure(
      "invalid_arguments",
      "profile: give the active profiles, such as dev,mysql, or default for none.",
    );
  return names;
}

export function conditionsText(conditions: Condition[]): string {
  return conditions.length > 0 ? `if ${conditions.map(({ text }) => text).join(" and ")}` : "";
}

export function joinedConditions(...lists: Condition[][]): Condition[] {
  return [...new Map(lists.flat().map((each) => [each.text, each])).values()];
}
