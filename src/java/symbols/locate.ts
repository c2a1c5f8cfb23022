import { floorIndex, uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import { count, some } from "../../base/words.js";
import type { Document, Span } from "../../files/document.js";
import { withBindings, withIndex, type Binder } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { enclosing } from "../syntax/declaration.js";
import { isIdentifier, tokenize, wordAround } from "../syntax/tokens.js";
import { bindingAt, declaredOf, factsAt } from "./bindings.js";
import { memberOfFrame } from "./frames.js";
import { lookUp } from "./lookup.js";
import { declarationSpans } from "./lsp.js";
import { symbolOf } from "./naming.js";
import { isInOtherLanguage } from "./other-code.js";
import { declaredAt, nameSpan, outlineOf, textOf, type Declared } from "./source.js";

/** How a caller points at something. `line` and `character` are zero-based here. */
export interface Pointer {
  symbol?: string | undefined;
  /** A line of a stack trace. */
  frame?: string | undefined;
  file?: string | undefined;
  line?: number | undefined;
  character?: number | undefined;
  name?: string | undefined;
}

export interface Target {
  /** The identifier to ask jdtls about: the one that the caller pointed at, else the declaration's. */
  origin: Span;
  /** The name in its declaration. */
  place: Span;
  /** Undefined for a local variable, a parameter or a type variable. */
  declared: Declared | undefined;
  /** Its symbol, or a phrase such as `total in com.acme.Order#sum()`. */
  label: string;
}

export function targetOf(declared: Declared): Target {
  const place = nameSpan(declared);
  return { origin: declared.use ?? place, place, declared, label: symbolOf(declared) };
}

/** Resolves what a caller points at, or says why it cannot. */
export async function locate(view: TextView, pointer: Pointer): Promise<Target> {
  const { symbol, frame, file, line, character, name } = pointer;
  if (frame !== undefined) {
    if ((symbol ?? file ?? line) === undefined) return targetOf(await memberOfFrame(view, frame));
    throw new Failure("invalid_arguments", "Give frame or another target, not both.");
  }
  if (symbol !== undefined && line === undefined && character === undefined && name === undefined) {
    const declared = await lookUp(view, symbol, file === undefined ? undefined : view.javaFile(file));
    view.requireCovered(declared.document);
    return targetOf(declared);
  }
  if (symbol !== undefined || file === undefined || line === undefined || (character ?? name) === undefined) {
    // Check the path first, since one that leaves the root is the more serious error.
    if (file !== undefined) view.existingPath(file);
    throw new Failure("invalid_arguments", "Give either symbol, or file and line with character or name.");
  }
  const document = view.javaFile(file);
  view.requireCovered(document);
  const origins = identifiersPointedAt(document, line, character, name);
  const targets: Target[] = [];
  for (const origin of origins.slice(0, 20)) targets.push(...(await resolve(view, origin)));
  const distinct = uniqueBy(targets, ({ place }) => `${place.document.uri} ${place.start}`);
  const where = `${textOf(origins[0]!)} at ${document.path}:${line + 1}`;
  for (const { place } of distinct.filter((each) => isInOtherLanguage(each.place))) view.requireCovered(place.document);
  if (distinct.length === 1) return distinct[0]!;
  if (distinct.length === 0) {
    const causes = "It may be a package, lie in a comment or string, or not compile; java_diagnostics would say so.";
    throw new Failure("symbol_not_found", `${where} does not resolve to a declaration. ${causes}`);
  }
  const choices = distinct.map(
    ({ origin, label }) => `character ${document.positionAt(origin.start).character + 1}: ${label}`,
  );
  throw new Failure("ambiguous_symbol", `${where} means ${distinct.length} things:\n${choices.join("\n")}`, {
    candidates: distinct.flatMap(({ declared, label }) => (declared ? [label] : [])),
  });
}

/** What the identifier at a place refers to. */
export async function resolve(view: TextView, origin: Span): Promise<Target[]> {
  const declared = declaredAt(origin);
  if (declared) return [targetOf(declared)];
  const isOwn = origin.document.library === undefined && view.covers(origin.document);
  const plain = isOwn && (await boundTarget(withBindings(view), origin));
  if (plain) return [{ ...plain, origin }];
  const resolver = withIndex(view);
  const places = await declarationSpans(resolver, "definition", origin);
  // In decompiled text jdtls finds the class, but often not the member.
  const isInLibrary =
    origin.document.library === undefined &&
    places.some((place) => place.document.library !== undefined || isInOtherLanguage(place));
  const binding = isInLibrary ? await bindingAt(resolver, origin) : undefined;
  const bound = binding && (await declaredOf(view, binding));
  return bound ? [{ ...targetOf(bound), origin }] : places.map((place) => ({ ...targetAt(place), origin }));
}

/**
 * What an identifier refers to, by its binding, which may be stored. It leaves to jdtls's own search all but a plain use of a
 * declaration that is written under that name, in code that compiles.
 */
async function boundTarget(view: Binder, origin: Span): Promise<Target | undefined> {
  const { document, start } = origin;
  const name = textOf(origin);
  const { facts, errors } = await factsAt(view, origin);
  const here = facts.filter(({ end }) => end === origin.end);
  const created = here.find(({ kind, binding }) => kind === "new" && binding.kind === "constructor");
  const { binding, kind } = created ?? (here.length === 1 ? here[0]! : {});
  const isAnonymous = outlineOf(document).all.some((each) => each.nameStart === start);
  if (errors.length > 0 || binding?.name !== name || kind === "javadoc" || isAnonymous) return undefined;
  if (binding.kind === "variable") {
    const place = { document, start: binding.start!, end: binding.start! + name.length };
    return binding.start! >= 0 && textOf(place) === name ? targetAt(place) : undefined;
  }
  // Lombok may have generated another member of this name.
  if (view.files.get(view.pathOf(binding.uri ?? "") ?? "")?.usesLombok && binding.kind !== "type") return undefined;
  const found = await declaredOf(view, binding);
  return found?.declaration.name === name ? targetOf(found) : undefined;
}

/** The target whose declaration has its name at this place. */
export function targetAt(place: Span): Target {
  const declared = declaredAt(place);
  if (declared) return targetOf(declared);
  const { document } = place;
  const declaration = enclosing(outlineOf(document), place.start);
  const label = `${textOf(place).split(/\s/, 1)[0]} in ${declaration ? symbolOf({ document, declaration }) : document.path}`;
  return { origin: place, place, declared, label };
}

/** The identifier at the character, or each one on the line with that name. */
export function identifiersPointedAt(document: Document, line: number, character?: number, name?: string): Span[] {
  if (line >= document.lineCount) {
    const lines = count(document.lineCount - Number(document.line(document.lineCount - 1) === ""), "line");
    throw new Failure("invalid_arguments", `${document.path} has ${lines}, so there is no line ${line + 1}.`);
  }
  const text = document.line(line);
  const offset = document.offsetAt({ line, character: 0 });
  const words: Span[] = [];
  for (let index = 0; index < text.length; index++) {
    const { start, end } = wordAround(text, index);
    const word = text.slice(start, end);
    if (isIdentifier(word) || word === "this" || word === "super") {
      words.push({ document, start: offset + start, end: offset + end });
    }
    index = Math.max(index, end);
  }
  const pointed = words.filter(
    (word) =>
      (name === undefined || textOf(word) === name) &&
      (character === undefined || (word.start <= offset + character && offset + character <= word.end)),
  );
  if (pointed.length > 0) return pointed;
  // Words in comments can be pointed at, for Javadoc links. But the error suggests only words in code.
  const { starts } = tokenize(document.text);
  const inCode = words.filter(({ start }) => starts[floorIndex(starts, start)] === start);
  const identifiers = [...new Set(inCode.map(textOf))].slice(0, 30);
  const listed = uniqueBy(inCode, textOf).map((word) => `${textOf(word)} (${word.start - offset + 1})`);
  const wanted = [name ?? "identifier", ...(character === undefined ? [] : [`at character ${character + 1}`])];
  const hint = listed.length > 0 ? `Its identifiers, with their characters: ${some(listed, 30)}.` : "It has none.";
  throw new Failure("symbol_not_found", `${document.path}:${line + 1} has no ${wanted.join(" ")}. ${hint}`, {
    identifiers,
  });
}
