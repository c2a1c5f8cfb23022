import type { Hover, Location, MarkedString } from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import { Failure } from "../base/errors.js";
import type { Place } from "../workspace/document.js";
import type { View } from "../workspace/view.js";
import { declaredNamed } from "./declared-names.js";
import { codeAt, compareSpots, foundInLibrary, foundOf, spotKey, useOf, type Found } from "./findings.js";
import { targetAt, targetOf, type Target } from "./locate.js";
import { at, declarationPlaces, libraryTypeName, placeOf } from "./lsp.js";
import { mentionsIn } from "./mentions.js";
import { erasedParameters, parameterFit } from "./naming.js";
import { declaredAt, outlineOf, type Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";
import { isType } from "./syntax/declaration.js";

function sorted(found: Found[]): Found[] {
  return uniqueBy(found, spotKey).sort(compareSpots);
}

/** The type of a variable or field, or of what a method returns. There is none for a primitive. */
export async function typeDefinitions(view: View, target: Target): Promise<Found[]> {
  const { declared } = target;
  if (declared && isType(declared.declaration)) return [foundOf(target)];
  if (declared && ["constructor", "enumConstant"].includes(declared.declaration.kind)) {
    return [foundOf(targetOf({ ...declared, declaration: declared.declaration.parent! }))];
  }
  // On a declaration jdtls finds nothing for a method, so the type is looked up where it is written.
  const written = target.origin.start === target.place.start && declared ? writtenType(declared) : undefined;
  const places = await declarationPlaces(
    view,
    written ? "textDocument/definition" : "textDocument/typeDefinition",
    written ?? target.origin,
  );
  return sorted(places.map(targetAt).map(foundOf));
}

function writtenType({ document, declaration: { type = "", start, nameStart } }: Declared): Place | undefined {
  const mentions = mentionsIn(document, lastSegment(type.replace(/\[\]|\.\.\./g, "")));
  return mentions.find((place) => start <= place.start && place.start < nameStart);
}

/** The subtypes of a type, or the overrides of a method, with anonymous classes and lambdas. */
export function implementations(view: View, { place, declared, label }: Target): Promise<Found[]> {
  return view.cached(`implementations ${place.document.uri} ${place.start}`, async () => {
    if (!declared || !(isType(declared.declaration) || declared.declaration.kind === "method")) {
      throw new Failure("invalid_arguments", `${label} is neither a type nor a method, so nothing implements it.`);
    }
    if (label.startsWith("java.lang.Object#")) return overridesOfObject(view, declared);
    refuseObject(label);
    const found: Found[] = [];
    for (const location of (await view.request<Location[] | null>("textDocument/implementation", at(place))) ?? []) {
      const { uri, range } = location;
      if (view.pathOf(uri) !== undefined) found.push(implementationAt(await placeOf(view, location)));
      else if (isType(declared.declaration)) found.push(foundInLibrary(uri, libraryTypeName(uri), "class", range));
      else found.push(foundInLibrary(uri, `${libraryTypeName(uri)}#${declared.declaration.name}`, "method", range));
    }
    // jdtls counts a method with a body as its own implementation.
    const self = [label, label.replace(/\(.*/, "")];
    return sorted(found.filter(({ symbol, kind }) => kind === "lambda" || !self.includes(symbol)));
  });
}

/** jdtls would take minutes over every class of the JDK and the dependencies. */
export function refuseObject(symbol: string): void {
  if (symbol !== "java.lang.Object") return;
  throw new Failure(
    "limit_exceeded",
    "Every type extends java.lang.Object. To list types, use java_workspace_symbols.",
  );
}

function overridesOfObject(view: View, { declaration }: Declared): Found[] {
  view.warn("Overrides of java.lang.Object's methods are listed for the workspace only.");
  const parameters = erasedParameters(declaration);
  const overrides = declaredNamed(view, "members", declaration.name).filter((each) => parameterFit(each, parameters));
  return sorted(overrides.map(targetOf).map(foundOf));
}

function implementationAt(place: Place): Found {
  const { document, start, end } = place;
  const declaration =
    declaredAt(place)?.declaration ??
    outlineOf(document).all.find((type) => isType(type) && type.nameStart === start && type.nameEnd <= end);
  if (declaration) return foundOf(targetOf({ document, declaration }));
  const symbol = useOf(place).enclosing ?? document.path;
  return { ...foundOf(targetAt(place)), kind: "lambda", symbol, signature: codeAt(place) };
}

export interface Description {
  /** With resolved types, as seen from where the caller pointed. */
  signature: string;
  /** The Javadoc as Markdown. */
  documentation: string;
}

export async function describe(view: View, target: Target): Promise<Description> {
  if (target.declared?.use === null) return { signature: foundOf(target).signature, documentation: "" };
  const hover = await view.request<Hover | null>("textDocument/hover", at(target.origin));
  const parts = [hover?.contents ?? []].flat() as MarkedString[];
  const code = parts.flatMap((part) => (typeof part === "string" ? [] : [part.value]));
  const prose = parts.filter((part) => typeof part === "string").filter((part) => !part.startsWith("Source: *"));
  return {
    signature: code.join("\n") || foundOf(target).signature,
    documentation: view.translate(withoutLinks(prose.join("\n\n"))),
  };
}

/** Links lead into the mirror or to `jdt:` handles, which no caller can open, so only their text stays. */
function withoutLinks(markdown: string): string {
  return markdown
    .replace(/\[((?:[^[\]]|\[\]|\\[[\]])*)\]\((?:jdt|file):(?:[^\s()]|\\[()]|\([^\s()]*\))*\)/g, "$1")
    .replace(/\(?jdt:\/\/\S+/g, "")
    .replace(/^ +$/gm, "")
    .replace(/\n{3,}/g, "\n\n")
    .trim();
}
