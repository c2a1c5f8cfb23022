import type { MarkedString } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import type { Place } from "../../workspace/mirror/document.js";
import type { View } from "../../workspace/view.js";
import { compareSpots, foundOf, spotKey, type Found } from "./findings.js";
import { targetAt, targetOf, type Target } from "./locate.js";
import { at, declarationPlaces } from "./lsp.js";
import { mentionsIn } from "../uses/words.js";
import type { Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";
import { isType } from "../syntax/declaration.js";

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
  const places = await declarationPlaces(view, written ? "definition" : "typeDefinition", written ?? target.origin);
  return sorted(places.map(targetAt).map(foundOf));
}

function writtenType({ document, declaration: { type = "", start, nameStart } }: Declared): Place | undefined {
  const mentions = mentionsIn(document, lastSegment(type.replace(/\[\]|\.\.\./g, "")));
  return mentions.find((place) => start <= place.start && place.start < nameStart);
}

export interface Description {
  /** With resolved types, as seen from where the caller pointed. */
  signature: string;
  /** The Javadoc as Markdown. */
  documentation: string;
}

export async function describe(view: View, target: Target): Promise<Description> {
  if (target.declared?.use === null) return { signature: foundOf(target).signature, documentation: "" };
  const hover = await view.request("hover", at(target.origin));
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
