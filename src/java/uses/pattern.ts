import { Failure } from "../../base/errors.js";
import { tokenize } from "../syntax/tokens.js";

/** Code with holes, as the compiler can parse it. */
export interface Pattern {
  /** The pattern with the dots of `$xs...` replaced by spaces, since they are not Java. No offset changes. */
  java: string;
  as: "statements" | "expression";
  holes: string[];
  /** The holes that were written with dots. */
  lists: string[];
}

export function patternOf(code: string): Pattern {
  const { texts, starts } = tokenize(code);
  const lists = texts.flatMap((text, index) =>
    text.startsWith("$") && code.startsWith("...", starts[index]! + text.length) ? index : [],
  );
  const java = lists.reduce(
    (text, index) => `${text.slice(0, starts[index + 1])}   ${text.slice(starts[index + 1]! + 3)}`,
    code,
  );
  const isStatement = texts.at(-1) === ";" || /^(if|for|while|try|synchronized|\{|)$/.test(texts[0] ?? "");
  return {
    java,
    as: isStatement ? "statements" : "expression",
    holes: texts.filter((text) => text.startsWith("$")),
    lists: lists.map((index) => texts[index]!),
  };
}

export function requireParsed(what: string, { malformed, offset = 0 }: { malformed?: string; offset?: number }): void {
  if (malformed === undefined) return;
  throw new Failure("invalid_arguments", `The ${what} does not parse at character ${offset + 1}: ${malformed}`, {
    character: offset + 1,
  });
}
