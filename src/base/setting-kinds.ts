// Settings are parsed by hand, since every `call` command reads them and loading a schema library would double its
// time.
import { delimiter } from "node:path";
import { isObject, parseJson } from "./json.js";

/** Reads a value from JSON or from the environment's text. `read` gives undefined for a bad one. */
export interface SettingKind<T> {
  expected: string;
  read(value: unknown): T | undefined;
  /** A relative path is taken from the folder of its source. A bare program name is looked up on PATH. */
  resolves?: "path" | "program";
}

export const text: SettingKind<string> = {
  expected: "text",
  read: (value) => (typeof value === "string" && value.trim()) || undefined,
};

export const path: SettingKind<string> = { ...text, expected: "a path", resolves: "path" };

export const program: SettingKind<string> = { ...text, expected: "a program's name or path", resolves: "program" };

export const secret: SettingKind<string> = {
  expected: "printable ASCII without spaces",
  read: (value) => /^[\x21-\x7e]+$/.exec(text.read(value) ?? "")?.[0],
};

export function wholeNumber(min: number, max: number): SettingKind<number> {
  return {
    expected: `a whole number from ${min} to ${max}`,
    read: (value) => {
      const number = typeof value === "string" && /^\s*\d+\s*$/.test(value) ? Number(value) : value;
      return typeof number === "number" && Number.isInteger(number) && number >= min && number <= max
        ? number
        : undefined;
    },
  };
}

export function oneOf<const T extends string>(...choices: T[]): SettingKind<T> {
  return {
    expected: `one of ${choices.join(", ")}`,
    read: (value) => choices.find((choice) => choice === text.read(value)?.toLowerCase()),
  };
}

export const flag: SettingKind<boolean> = {
  expected: "true or false",
  read: (value) => {
    const word = ["string", "number", "boolean"].includes(typeof value) ? String(value).trim() : "";
    return /^(true|yes|on|1)$/i.test(word) ? true : /^(false|no|off|0)$/i.test(word) ? false : undefined;
  },
};

/** Text is split at white space outside quotes. Backslashes stay, so Windows paths need no escaping. */
export const words: SettingKind<string[]> = {
  expected: "text with its quotes closed, or a list of texts",
  read: (value) => {
    if (Array.isArray(value)) return value.every((each) => typeof each === "string") ? value : undefined;
    if (typeof value !== "string" || /["']/.test(value.replace(/"[^"]*"|'[^']*'/g, ""))) return undefined;
    return (value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  },
};

/** In the environment, a JSON list or words, which may also be joined as in PATH. */
export const paths: SettingKind<string[]> = {
  expected: "a list of paths",
  resolves: "path",
  read: (value) => {
    const list = typeof value === "string" && value.trimStart().startsWith("[") ? parseJson(value) : value;
    const found =
      typeof list === "string" ? words.read(list)?.flatMap((word) => word.split(delimiter)) : words.read(list);
    return found?.filter(Boolean);
  },
};

export function someOf<const T extends string>(...choices: T[]): SettingKind<T[]> {
  return {
    expected: `some of ${choices.join(", ")}`,
    read: (value) => {
      const given = words.read(value)?.flatMap((word) => word.split(",").filter(Boolean)) ?? [];
      const found = given.flatMap((word) => oneOf(...choices).read(word) ?? []);
      return found.length > 0 && found.length === given.length ? found : undefined;
    },
  };
}

export const javaSettings: SettingKind<Record<string, unknown>> = {
  expected: 'a JSON object whose keys start with "java.", such as {"java.maxConcurrentBuilds": 2}',
  read: (value) => {
    const all = typeof value === "string" ? parseJson(value) : value;
    return isObject(all) && Object.keys(all).every((key) => /^java(\.|$)/.test(key)) ? all : undefined;
  },
};
