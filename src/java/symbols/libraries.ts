import { compareText, uniqueBy } from "../../base/collections.js";
import { documentAt, type Resolver } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import type { Kind } from "../syntax/declaration.js";
import { outlineOf, type Declared } from "./source.js";
import { abbreviates, lastSegment } from "./symbol-name.js";

/** A type that jdtls's index knows and the mirrored sources do not: a library's, or an annotation processor's. */
export interface IndexedType {
  name: string;
  kind: Kind;
  uri: string;
}

const kinds: Record<number, Kind> = { 10: "enum", 11: "interface", 8: "annotation" };

/** jdtls matches by prefix, camel case and `*`. */
export function searchIndex(view: Resolver, query: string): Promise<IndexedType[]> {
  return view.cached(`index ${query}`, async () => {
    const hits = await view.request("types", { query, sourceOnly: false });
    const types = hits
      .filter(({ location }) => !view.files.has(view.pathOf(location.uri) ?? ""))
      .map(({ name, containerName, kind, location }) => ({
        name: containerName ? `${containerName}.${name}` : name,
        kind: kinds[kind] ?? "class",
        uri: location.uri,
      }))
      .sort((a, b) => compareText(a.name, b.name) || compareText(a.uri, b.uri));
    // Each module that depends on a library has its own handle for the same class.
    return uniqueBy(types, ({ name }) => name);
  });
}

/** The indexed types that a name can mean. Of several, those that the workspace sees without a full name win. */
export async function indexedTypesNamed(view: Resolver, name: string): Promise<IndexedType[]> {
  const found = (await searchIndex(view, lastSegment(name))).filter((type) => abbreviates(name, type.name));
  if (found.length < 2) return found;
  const outer = (type: IndexedType): string => type.name.slice(0, -name.length) + name.split(".")[0];
  const isImported = (type: IndexedType): boolean => {
    const lines = [type.name, outer(type), outer(type).replace(/[^.]+$/, "*")].map((each) => `\n${each}\n`);
    return view.sources.some((path) => lines.some((line) => view.perFile(path, importsIn).includes(line)));
  };
  const preferences = [
    (type: IndexedType) => type.name === name,
    (type: IndexedType) => type.name === `java.lang.${name}` || isImported(type),
    (type: IndexedType) => !/^(com\.sun|sun|jdk\.internal)\./.test(type.name),
  ];
  return preferences.map((prefers) => found.filter(prefers)).find((kept) => kept.length > 0) ?? found;
}

function importsIn(text: string): string {
  return ["", ...[...text.matchAll(/\bimport\s+([\p{L}\w$.*]+)\s*;/gu)].map(([, name]) => name), ""].join("\n");
}

/** Undefined when the class has no text, attached or decompiled. */
export async function openType(
  view: TextView,
  { name, uri }: Omit<IndexedType, "kind">,
): Promise<Declared | undefined> {
  const document = await documentAt(view, uri);
  const { all } = outlineOf(document);
  // A nested class that is decompiled alone is declared as `Outer$Inner`.
  const declaration = all
    .filter(({ typeName }) => typeName && abbreviates(typeName.replaceAll("$", "."), name.replaceAll("$", ".")))
    .at(-1);
  return declaration && { document, declaration };
}
