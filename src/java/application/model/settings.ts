// The keys that .properties and YAML files set, each with its profile and its place.
import { posix } from "node:path";
import type { Module } from "../../../build/module.js";
import type { Sources } from "../../../session/sources.js";
import { textsOf } from "./merged.js";
import type { Place } from "./places.js";
import type { Program } from "./program.js";
import type * as Yaml from "./yaml.js";

export interface Setting extends Place {
  key: string;
  value: string;
  /** Such as `dev`, or an expression. Absent if it is set for all. */
  profile?: string | undefined;
}

type Entry = Omit<Setting, "path">;

/** The entries of each document in a file, and where the file is malformed. */
interface Parsed {
  documents: Entry[][];
  errorAt?: number | undefined;
}

let yaml: typeof Yaml | undefined;

/** The parser is large, so it is loaded when it is first needed. */
export async function loadYaml(): Promise<void> {
  yaml ??= await import("./yaml.js");
}

export function loadedYaml(): typeof Yaml {
  return yaml!;
}

const escapes: Record<string, string> = { t: "\t", n: "\n", r: "\r", f: "\f" };

function unescaped(text: string): string {
  return text.replace(/\\(?:u([\da-fA-F]{4})|(?:\r\n?|\n)[ \t\f]*|([^]))/g, (_, code?: string, other?: string) =>
    code ? String.fromCharCode(parseInt(code, 16)) : other === undefined ? "" : (escapes[other] ?? other),
  );
}

const propertyLine =
  /^[ \t\f]*(?:([#!].*)|((?:\\\r\n|\\[^]|[^\s:=\\])+)[ \t\f]*[:=]?[ \t\f]*((?:\\\r\n|\\[^]|[^\r\n\\])*))/gm;

export function parseProperties(text: string): Parsed {
  const documents: Entry[][] = [[]];
  for (const { 0: line, 1: comment, 2: key, 3: value = "", index } of text.matchAll(propertyLine)) {
    if (comment !== undefined && /^[#!]---\s*$/.test(line)) documents.push([]);
    if (key === undefined) continue;
    const start = index + line.indexOf(key);
    documents.at(-1)!.push({ key: unescaped(key), value: unescaped(value), start, end: start + key.length });
  }
  return { documents };
}

/** An alias can repeat a part of a document, so a small file could stand for endless entries. */
const mostEntries = 100_000;

export function parseYaml(text: string): Parsed {
  const { parseAllDocuments, isAlias, isMap, isScalar, isSeq } = loadedYaml();
  const parsed = parseAllDocuments(text, { uniqueKeys: false, schema: "failsafe" });
  let steps = 0;
  const documents = parsed.map((document) => {
    const entries = new Map<string, Entry>();
    const walk = (given: unknown, key: string, [start = 0, end = 0]: number[], around: unknown[]): void => {
      const node = isAlias(given) ? given.resolve(document) : given;
      if (around.includes(node) || steps++ > mostEntries) return;
      const inside = [...around, node];
      if (isMap(node) && node.items.length > 0) {
        const pairs = node.items.flatMap(({ key: name, value }) => (isScalar(name) ? { name, value } : []));
        for (const { value } of pairs.filter(({ name }) => name.value === "<<"))
          for (const each of isSeq(value) ? value.items.toReversed() : [value]) walk(each, key, [start, end], inside);
        for (const { name, value } of pairs.filter(({ name }) => name.value !== "<<")) {
          const part = String(name.value);
          walk(value, key === "" || part.startsWith("[") ? key + part : `${key}.${part}`, name.range!, inside);
        }
      } else if (isSeq(node) && node.items.length > 0) {
        node.items.forEach((item, index) => walk(item, `${key}[${index}]`, (item as Yaml.Node).range ?? [], inside));
      } else if (key !== "") entries.set(key, { key, value: isScalar(node) ? String(node.value) : "", start, end });
    };
    walk(document.contents, "", [], []);
    return [...entries.values()];
  });
  // Maven replaces a value such as @project.version@ before anything parses it.
  const error = parsed.flatMap(({ errors }) => errors).find(({ code }) => code !== "BAD_SCALAR_START");
  return { documents, errorAt: steps > mostEntries ? 0 : error?.pos[0] };
}

export const settingsFile = /\.(properties|ya?ml)$/;
const applicationFile = /^(?:(?:application|bootstrap|microprofile-config)(?:-(.+))?)\.(?:properties|ya?ml)$/;

/** Whether the framework loads the file by its name. */
export function isApplicationFile(path: string): boolean {
  return applicationFile.test(posix.basename(path));
}

/** Call `loadYaml` first. */
export function settingsIn(view: Sources, path: string): Setting[] {
  const { documents, errorAt } = view.perFile(path, path.endsWith(".properties") ? parseProperties : parseYaml);
  if (errorAt !== undefined && isApplicationFile(path)) {
    const { line } = view.document(path).positionAt(errorAt);
    view.warn("not_analysed", `${path}:${line + 1} is not valid YAML, so keys in that file may be missing or wrong.`);
  }
  const ofFile = applicationFile.exec(posix.basename(path))?.[1];
  return documents.flatMap((entries) => {
    const ofDocument = entries
      .filter(({ key }) => /^spring\.(config\.activate\.on-?profile|profiles)(\[\d+\])?$/i.test(key))
      .map(({ value }) => value)
      .join(",");
    return entries.map((entry): Setting => {
      // MicroProfile Config writes the profile before the key.
      const [, ofKey, key = entry.key] = /^%([^.]+)\.(.+)/.exec(entry.key) ?? [];
      return { ...entry, key, path, profile: [ofFile, ofDocument, ofKey].filter(Boolean).join(" & ") || undefined };
    });
  });
}

/** The parts of a key in the form in which Spring Boot compares them: `a.max-items[0]` gives a, maxitems and 0. */
export function partsOf(key: string): string[] {
  const parts = key.match(/\[[^\]]*\]|"[^"]*"|[^.[\]]+/g) ?? [];
  return parts.map((part) => (/^["[]/.test(part) ? part.slice(1, -1) : part.replace(/[-_]/g, "").toLowerCase()));
}

export function isSameKey(a: string, b: string): boolean {
  return partsOf(a).join(".") === partsOf(b).join(".");
}

/**
 * What the main resources on a module's class path set: the application's files, and those that they import or that
 * `@PropertySource` names. Call `loadYaml` first.
 */
export function settingsOf(view: Sources, program: Program, module: Module): Setting[] {
  const modules = program.modulesSeenBy(module);
  const files = view
    .remember("settings files", () => [...view.files.keys()].filter((path) => settingsFile.test(path)).sort())
    .filter((path) => modules.has(view.project.moduleOf(path)!) && !/(^|\/)src\/(it|\w*test\w*)\//i.test(path));
  const own = files.filter(isApplicationFile).flatMap((path) => settingsIn(view, path));
  const sources = program
    .typesSeenBy(module)
    .flatMap((type) => program.merged(type).filter((each) => each.type.endsWith(".PropertySource")));
  const named = [
    ...own
      .filter(({ key }) => /^(spring\.config\.import|quarkus\.config\.locations)/.test(key))
      .map(({ value }) => value),
    ...sources.flatMap((each) => textsOf(each, "value")),
  ].flatMap((text) => text.split(/[,:/\s]+/));
  const others = files.filter((path) => !isApplicationFile(path) && named.includes(posix.basename(path)));
  return [...own, ...others.flatMap((path) => settingsIn(view, path))];
}

export interface Placeholder {
  key: string;
  /** What it gives if the key is not set. */
  fallback: string | undefined;
  start: number;
  end: number;
}

/** Each `${key}` and `${key:default}` in a text, those inside another one after it. */
export function placeholdersIn(text: string): Placeholder[] {
  return [...text.matchAll(/\$\{([^:{}$]+)(?=[:}])/g)].flatMap(({ index: start, 0: head, 1: key }) => {
    let end = start + head.length;
    for (let depth = 1; depth > 0; end++) {
      if (end >= text.length) return [];
      depth += Number(text[end] === "{") - Number(text[end] === "}");
    }
    const rest = text.slice(start + head.length, end - 1);
    return { key: key!.trim(), fallback: rest === "" ? undefined : rest.slice(1), start, end };
  });
}

/**
 * Fills in the placeholders whose value is the same under every profile. The others stay. `used` gets a phrase for each
 * that says where the value is from, or why there is none.
 */
export function filledIn(text: string, settings: Setting[], used: Set<string>, within: string[] = []): string {
  let [result, at] = ["", 0];
  for (const { key, fallback, start, end } of placeholdersIn(text)) {
    if (start < at) continue;
    const found = settings.filter((each) => isSameKey(each.key, key));
    const base = found.some(({ profile }) => profile === undefined) ? [] : [fallback];
    const values = [...new Set([...base, ...found.map(({ value }) => value)])];
    const value = values.length === 1 && !within.includes(key) ? values[0] : undefined;
    const source = found[0] ? `as ${posix.basename(found[0].path)} sets it` : "at its default";
    const lack = found.length > 0 ? "differs between profiles or files" : "is not set in the project";
    used.add(value === undefined ? `${key} ${lack}` : `${key} ${source}`);
    const filled = value === undefined ? text.slice(start, end) : filledIn(value, settings, used, [...within, key]);
    result += text.slice(at, start) + filled;
    at = end;
  }
  return result + text.slice(at);
}
