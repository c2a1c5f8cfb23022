// Finds the strings by which code asks for a declaration at run time: in calls of reflection, and in annotations that
// name a member. Any other string that holds a name is only a mention (../uses/mentions.ts).
import { posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import type { Document } from "../../files/document.js";
import { placeText, tokensOf } from "../symbols/identifiers.js";
import { isMain } from "../symbols/roles.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, lineage } from "../syntax/declaration.js";
import { buildFile } from "../uses/mentions.js";
import { annotationAmong, annotationsOn, isString, listAt } from "./annotations.js";
import { declarationsOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import type { Convention, OuterName } from "./outer-name.js";

interface Lookup {
  document: Document;
  start: number;
  /** A type's binary name, or a member's simple name. */
  name: string;
  finds: "type" | "field" | "method" | "enumConstant" | "service";
  /** The simple name of the type that is searched, if the code spells it out. */
  owner?: string | undefined;
}

/** The calls, annotations and annotation elements whose first string names a declaration. */
const finders: Record<string, Lookup["finds"]> = Object.fromEntries(
  Object.entries({
    type: "forName loadClass",
    field: `getField getDeclaredField newUpdater findGetter findSetter findStaticGetter findStaticSetter findVarHandle
      findStaticVarHandle findField setField readField writeField readDeclaredField writeDeclaredField FieldSource
      mappedBy MapsId OrderBy`,
    method: `getMethod getDeclaredMethod findVirtual findStatic findSpecial findMethod invokeMethod MethodSource EnabledIf
      DisabledIf dependsOnMethods initMethod destroyMethod fallbackMethod`,
    enumConstant: "valueOf",
  }).flatMap(([finds, words]) => words.split(/\s+/).map((word) => [word, finds as Lookup["finds"]])),
);

const finder = new RegExp(
  `\\b(${Object.keys(finders).join("|")})\\s*[(=][^;]{0,200}?"|(Method|Field)Source|ServiceLoader`,
);
const looksUp: Clue = (text) => finder.test(text);

export function lookupsIn(document: Document): Lookup[] {
  const { texts, starts } = tokensOf(document);
  const classAt = (index: number): string | undefined =>
    texts[index + 1] === "." && texts[index + 2] === "class" ? texts[index] : undefined;
  const found = texts.flatMap((word, at): Lookup[] => {
    const isService = word === "ServiceLoader" && texts[at + 2] === "load";
    const service = isService ? listAt(texts, at + 3).items.flatMap(([, end]) => classAt(end - 3) ?? []) : [];
    if (service[0]) return [{ document, start: starts[at]!, name: service[0], finds: "service" }];
    if (!Object.hasOwn(finders, word) || !["(", "="].includes(texts[at + 1] ?? "")) return [];
    const finds = finders[word]!;
    const listed = (open: number): [number, number][] =>
      texts[open + 1] === "{"
        ? listAt(texts, open + 1).items
        : texts[open] === "("
          ? listAt(texts, open).items
          : [[open + 1, open + 2]];
    const items = listed(texts[at + 2] === "value" && texts[at + 3] === "=" ? at + 3 : at + 1);
    const named = items.filter(([from, to]) => to === from + 1 && isString(texts[from])).map(([from]) => from);
    const receiver = finds === "enumConstant" && texts[at - 2] !== "Enum" ? texts[at - 2] : classAt(at - 4);
    const owner = receiver ?? (items[0] && classAt(items[0][1] - 3));
    return named.slice(0, texts[at - 1] === "." ? 1 : undefined).map((index) => {
      const [, type, name = ""] = /^"(?:([^#"]*)#)?([^"( ]*)/.exec(texts[index]!) ?? [];
      return {
        document,
        start: starts[index]!,
        name,
        finds,
        owner: type ? lastSegment(type.replaceAll("$", ".")) : owner,
      };
    });
  });
  // Without a value, JUnit looks for a member with the test's own name.
  const implied = declarationsOf(document).flatMap((test): Lookup[] => {
    const source = annotationAmong(annotationsOn(test), "MethodSource FieldSource");
    if (!source || source.values.size > 0) return [];
    return [{ document, start: source.start, name: test.declaration.name, finds: finders[source.name]! }];
  });
  return [...found, ...implied];
}

function lookupsOf(code: Codebase, name: string): Lookup[] {
  const all = (): Map<string, Lookup[]> => groupBy(code.documentsWith(looksUp).flatMap(lookupsIn), (each) => each.name);
  return code.once("lookups", all).get(name) ?? [];
}

function outerNameOf({ document, start, name }: Lookup): OuterName {
  const place = placeText({ document, start, end: start });
  return { use: `it is looked up as "${name}"`, kind: "entry", lookup: { path: document.path, place, name } };
}

function binaryNameOf({ document, declaration }: Declared): string {
  return [outlineOf(document).packageName, declaration.typeName!.replaceAll(".", "$")].filter(Boolean).join(".");
}

export const reflection: Convention = (code, declared) => {
  const { kind, name, annotations } = declared.declaration;
  if (isType(declared.declaration)) return lookupsOf(code, binaryNameOf(declared)).slice(0, 1).map(outerNameOf);
  const isFactory = ({ document, start }: Lookup): boolean =>
    document.path !== declared.document.path ||
    start < declared.declaration.start ||
    start > declared.declaration.nameStart;
  const fitting = lookupsOf(code, name).filter(
    (each) =>
      (each.finds === kind || (each.finds === "field" && kind !== "method")) &&
      (annotations.length === 0 || isFactory(each)),
  );
  if (fitting.length === 0 || kind === "constructor") return [];
  const owners = code.withSubtypes(ownerOf(declared)).map(({ declaration }) => declaration.name);
  // Where the class is only known at run time, the lookup counts for the classes that its file names.
  const searchesOwner = ({ owner, document }: Lookup): boolean =>
    owner ? owners.includes(owner) : owners.some((each) => tokensOf(document).texts.includes(each));
  return fitting.filter(searchesOwner).slice(0, 1).map(outerNameOf);
};

/** A service that the project loads, and its providers, are found through a file in META-INF/services. */
export const services: Convention = (code, declared) => {
  if (!isType(declared.declaration)) return [];
  const { view } = code;
  const isLoaded = (path: string): boolean =>
    lookupsOf(code, lastSegment(posix.basename(path).replaceAll("$", "."))).some(({ finds }) => finds === "service");
  const files = code.once("service files", () =>
    [...view.files.keys()].filter((path) => /(^|\/)META-INF\/services\//.test(path) && isLoaded(path)),
  );
  const name = binaryNameOf(declared);
  return files
    .filter((path) => posix.basename(path) === name || view.text(path).replace(/#.*/g, "").split(/\s+/).includes(name))
    .map((path) => ({ use: `ServiceLoader finds it as ${name} through ${path}`, kind: "entry" }));
};

/** The class that a build or a manifest names as the one to start. */
export const mainClasses: Convention = (code, declared) => {
  const { declaration } = declared;
  if (!declaration.children.some(isMain) || !lineage(declaration).every(isType)) return [];
  const { view } = code;
  const name = binaryNameOf(declared);
  const files = code.once("build files", () =>
    [...view.files.keys()].filter((path) => buildFile.test(path) || /(^|\/)MANIFEST\.MF$/.test(path)),
  );
  const namesIt = (path: string): boolean =>
    view
      .text(path)
      .replace(/<!--.*?-->/gs, "")
      .split(/[^\p{L}\p{N}_$.]+/u)
      .includes(name);
  return files.filter(namesIt).map((path) => ({ use: `${path} starts it as ${name}`, kind: "entry" }));
};
