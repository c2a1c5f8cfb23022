import { readFileSync } from "node:fs";
import { Failure, messageOf, type ErrorType } from "./errors.js";

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The text as it stands between the quotes of a JSON string. */
export function inJson(text: string): string {
  return JSON.stringify(text).slice(1, -1);
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Reads a JSON file that a person wrote, and reports a mistake in it as a failure of the given type. */
export function readJsonFile(path: string, failure: ErrorType): unknown {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path)));
  } catch (error) {
    // JSON.parse quotes the text around a fault, which could be the token.
    const cause = messageOf(error).replace(/, (\.\.\.)?".*is not valid JSON$/s, "");
    throw new Failure(failure, `Cannot read ${path} as UTF-8 JSON: ${cause}`);
  }
}
