import type { MarkedString } from "vscode-languageserver-protocol";
import { uniqueBy } from "../../base/collections.js";
import type { Span } from "../../files/document.js";
import type { Resolver } from "../../session/resolver.js";
import { isType } from "../syntax/declaration.js";
import { compareRanges, rangeKey, summaryOf, type SymbolSummary } from "./findings.js";
import { targetAt, targetOf, type Target } from "./locate.js";
import { at, declarationSpans } from "./lsp.js";
import { isInOtherLanguage } from "./other-code.js";
import type { Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";
import { mentionsIn } from "./words.js";

function sorted(found: SymbolSummary[]): SymbolSummary[] {
  return uniqueBy(found, rangeKey).sort(compareRanges);
}

/** The type of a variable or field, or of what a method returns. There is none for a primitive. */
export async function typeDefinitions(view: Resolver, target: Target): Promise<SymbolSummary[]> {
  const { declared } = target;
  if (declared && isType(declared.declaration)) return [summaryOf(target)];
  if (declared && ["constructor", "enumConstant"].includes(declared.declaration.kind)) {
    return [summaryOf(targetOf({ ...declared, declaration: declared.declaration.parent! }))];
  }
  // On a declaration jdtls finds nothing for a method, so the type is looked up where it is written.
  const written = target.origin.start === target.place.start && declared ? writtenType(declared) : undefined;
  const places = await declarationSpans(view, written ? "definition" : "typeDefinition", written ?? target.origin);
  return sorted(places.map(targetAt).map(summaryOf));
}

function writtenType({ document, declaration: { type = "", start, nameStart } }: Declared): Span | undefined {
  const mentions = mentionsIn(document, lastSegment(type.replace(/\[\]|\.\.\./g, "")));
  return mentions.find((place) => start <= place.start && place.start < nameStart);
}

export interface Description {
  /** With resolved types, as seen from where the caller pointed. */
  signature: string;
  /** The Javadoc as Markdown. */
  documentation: string;
}

export async function describe(view: Resolver, target: Target): Promise<Description> {
  if (target.declared?.use === null || isInOtherLanguage(target.origin))
    return { signature: summaryOf(target).signature, documentation: "" };
  const hover = await view.request("hover", at(target.origin));
  const parts = [hover?.contents ?? []].flat() as MarkedString[];
  const code = parts.flatMap((part) => (typeof part === "string" ? [] : [part.value]));
  const prose = parts.filter((part) => typeof part === "string").filter((part) => !part.startsWith("Source: *"));
  return {
    signature: code.join("\n") || summaryOf(target).signature,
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
