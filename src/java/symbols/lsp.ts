import type { Location, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import { Failure } from "../../base/errors.js";
import type { Span } from "../../files/document.js";
import { libraryInfo } from "../../files/documents.js";
import { languageOf } from "../../files/languages.js";
import { documentAt, type Resolver } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { tokenize } from "../syntax/tokens.js";
import { Classes, isOtherClass } from "./other-code.js";
import { namedWithin, nameSpan, outlineOf, textOf, type Declared } from "./source.js";

/** The parameters that point jdtls at a place. */
export function at({ document, start }: Span): TextDocumentPositionParams {
  const language = document.library === undefined ? languageOf(document.path) : undefined;
  if (language)
    throw new Failure(
      "invalid_arguments",
      `${document.path} is ${language}, and this can be asked only about Java. java_source shows the code.`,
    );
  // Right behind `::` or `->`, jdtls would answer about the functional interface's method and not about the name.
  const inside = /::|->/.test(document.text.substring(start - 2, start)) ? start + 1 : start;
  return { textDocument: { uri: document.uri }, position: document.positionAt(inside) };
}

export async function spanOf(view: Resolver, { uri, range }: Location): Promise<Span> {
  const document = await documentAt(view, uri);
  return { document, start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
}

/** Sends a request that answers with declarations, and returns the places of their names. */
export async function declarationSpans(
  view: Resolver,
  question: "definition" | "typeDefinition",
  from: Span,
): Promise<Span[]> {
  const answer = await view.request(question, at(from));
  const places: Span[] = [];
  for (const location of [answer ?? []].flat()) {
    const other = await otherTypeAt(view, location.uri);
    places.push(other ? nameSpan(other) : narrowToName(await spanOf(view, location), location.uri));
  }
  return places;
}

/** The declaration in Kotlin, Groovy or Scala for a class file that jdtls names. */
export async function otherTypeAt(view: TextView, uri: string): Promise<Declared | undefined> {
  return isOtherClass(uri) ? (await Classes.of(view))?.declared(libraryTypeName(uri)) : undefined;
}

/** In decompiled text jdtls gives a whole method, or the file's start for a type. */
export function narrowToName(place: Span, uri = place.document.uri): Span {
  const { document, end } = place;
  if (document.library === undefined) return place;
  const { all } = outlineOf(document);
  const typeName = classNameOf(uri);
  const named =
    end === 0
      ? (all.find((each) => each.typeName?.replaceAll(".", "$") === typeName) ?? all[0])
      : namedWithin(place).find(({ name }) => name !== "");
  return named ? { document, start: named.nameStart, end: named.nameEnd } : place;
}

/** `Map$Entry`, from the handle that ends a library class's URI. */
export function classNameOf(uri: string): string | undefined {
  return /\(([^(]+)\.class$/.exec(decodeURIComponent(uri))?.[1];
}

/** `java.util.Map.Entry`, for the URI of a library's class. */
export function libraryTypeName(uri: string): string {
  const { path, library = "" } = libraryInfo(uri);
  const names = path.slice(library.length + 1, -".java".length).split("/");
  return [...names.slice(0, -1), (classNameOf(uri) ?? names.at(-1)!).replace(/\$(?=\D)/g, ".")].join(".");
}

/** jdtls's range may run from a qualifier or `new` to the closing bracket of a call. */
export function identifierIn(place: Span, name: string): Span {
  const { texts, starts } = tokenize(textOf(place));
  let depth = 0;
  const outer = texts.map((text, index) => {
    // Inside parentheses an angle bracket may be a comparison, so there it is not counted.
    if (text === "(" || text === "{") depth += 1000;
    else if (text === ")" || text === "}") depth -= 1000;
    else if (depth < 1000) depth += Number(text === "<") - Number(text === ">" && texts[index - 1] !== "-");
    return depth === 0 ? text : "";
  });
  const index = [name, "super", "this"].map((word) => outer.lastIndexOf(word)).find((found) => found >= 0) ?? 0;
  const start = place.start + (starts[index] ?? 0);
  return { document: place.document, start, end: start + (texts[index]?.length ?? 0) };
}
