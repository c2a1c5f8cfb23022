import { Failure } from "../../base/errors.js";
import { isObject, parseJson } from "../../base/json.js";
import { unknownTool } from "../../base/near-names.js";
import { flag } from "../../base/setting-kinds.js";
import type { ListedTool } from "../../tools/catalog.js";
import { rightForm } from "../../tools/kit/examples.js";

/** What the command line needs of an argument's JSON schema. */
export interface Property {
  type?: string;
  enum?: unknown[];
  items?: Property;
  properties?: Record<string, Property>;
  additionalProperties?: Property;
  description?: string;
}

export function propertiesOf(tool: ListedTool): Record<string, Property> {
  return tool.inputSchema.properties ?? {};
}

/** The prefix that our tools share may be left out. */
export function toolNamed(tools: ListedTool[], name: string): ListedTool {
  const names = tools.map((each) => each.name);
  const spellings = [name, `java_${name}`].flatMap((each) => [each, each.replaceAll("-", "_")]);
  const found = spellings.find((each) => names.includes(each));
  if (found === undefined) throw unknownTool(name, names);
  return tools[names.indexOf(found)]!;
}

/**
 * Converts `key=value` words to the schema's types. A value that does not fit stays text, so that the tool reports the
 * error.
 */
export function parseArguments(tool: ListedTool, words: string[]): Record<string, unknown> {
  const properties = new Map(Object.entries(propertiesOf(tool)));
  const args = new Map<string, unknown>();
  for (const word of words.map((each, index) => (index === 0 ? withKey(each, properties) : each))) {
    const [, key = "", value] = /^([^=]*)(?:=(.*))?$/s.exec(word)!;
    const property = properties.get(key) ?? {};
    if (!key || (value === undefined && property.type !== "boolean")) {
      const advice = "Arguments are key=value; quote a value that holds spaces or brackets.";
      throw new Failure("invalid_arguments", `Cannot read ${JSON.stringify(word)}. ${advice}${rightForm(tool.name)}`);
    }
    if (property.type === "array") {
      args.set(key, [...((args.get(key) as unknown[] | undefined) ?? []), ...listOf(value!, property.items ?? {})]);
    } else if (holdsStrings(property)) {
      args.set(key, { ...(args.get(key) as object | undefined), ...entriesOf(key, value!) });
    } else if (args.has(key)) throw new Failure("invalid_arguments", `${key} is given twice.`);
    else args.set(key, value === undefined ? true : typed(value, property));
  }
  return Object.fromEntries(args);
}

/** The first word needs no key. It is then the symbol, or what stands in its place for that tool. */
function withKey(word: string, properties: Map<string, Property>): string {
  const name = /^(\w+)=(?!=)/.exec(word)?.[1] ?? word;
  if (name !== word || properties.get(word)?.type === "boolean") return word;
  const isPath = word.endsWith(".java") || word.includes("/");
  const keys = ["pattern", ...(isPath ? ["file", "path"] : []), "symbol", "query", "tests", "file", "path", "changeId"];
  const key = keys.find((each) => properties.has(each));
  return key ? `${key}=${word}` : word;
}

/**
 * A list is given as JSON, or by repeating its key for each item. Commas do not separate items, since Java types hold
 * commas.
 */
function listOf(value: string, item: Property): unknown[] {
  const parsed = parseJson(value);
  return Array.isArray(parsed) ? parsed : [typed(value, item)];
}

export function holdsStrings({ type, additionalProperties }: Property): boolean {
  return type === "object" && additionalProperties?.type === "string";
}

/** An object of strings is given as JSON, or by repeating its key for each entry, as in `env=NAME=value`. */
function entriesOf(key: string, value: string): Record<string, unknown> {
  const parsed = parseJson(value);
  if (isObject(parsed)) return parsed;
  const [, name, text] = /^([^={][^=]*)=(.*)$/s.exec(value) ?? [];
  if (name === undefined)
    throw new Failure("invalid_arguments", `${key}: expected ${key}=NAME=value, or a JSON object.`);
  return { [name]: text };
}

function typed(value: string, { type }: Property): unknown {
  if (type === "string") return value;
  if (type === "boolean") return flag.read(value) ?? value;
  if (type === "integer" || type === "number") return /^-?\d+(\.\d+)?$/.test(value) ? Number(value) : value;
  const parsed = parseJson(value);
  return (type === "object" && !isObject(parsed) ? undefined : parsed) ?? value;
}
