import type { Hover, MarkedString } from "vscode-languageserver-protocol";
import { uniqueBy } from "../base/collections.js";
import type { View } from "../workspace/view.js";
import { codeAt, compareSpots, foundOf, spotKey, useOf, type Found } from "./findings.js";
import { targetAt, targetOf, type Target } from "./locate.js";
import { at, declarationPlaces } from "./lsp.js";
import { declaredAt, outlineOf } from "./source.js";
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
  const places = await declarationPlaces(view, "textDocument/typeDefinition", target.origin);
  return sorted(places.map(targetAt).map(foundOf));
}

/** The subtypes of a type, or the overrides of a method, with anonymous classes and lambdas. */
export function implementations(view: View, target: Target): Promise<Found[]> {
  const { place } = target;
  return view.cached(`implementations ${place.document.uri} ${place.start}`, async () => {
    const places = await declarationPlaces(view, "textDocument/implementation", place);
    const found = places
      // jdtls counts a method with a body as its own implementation.
      .filter(({ document, start }) => document.path !== place.document.path || start !== place.start)
      .map((each): Found => {
        const { document, start, end } = each;
        const declaration =
          declaredAt(each)?.declaration ??
          outlineOf(document).all.find((type) => isType(type) && start <= type.nameStart && type.nameEnd <= end);
        if (declaration) return foundOf(targetOf({ document, declaration }));
        const symbol = useOf(each).enclosing ?? document.path;
        return { ...foundOf(targetAt(each)), kind: "lambda", symbol, signature: codeAt(each) };
      });
    return sorted(found);
  });
}

export interface Description {
  /** With resolved types, as seen from where the caller pointed. */
  signature: string;
  /** The Javadoc as Markdown. */
  documentation: string;
}

export async function describe(view: View, target: Target): Promise<Description> {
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
