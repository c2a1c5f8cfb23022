import { posix } from "node:path";
import { Failure } from "../../base/errors.js";
import { clip, count } from "../../base/words.js";
import type { CodePlace, FieldDeclaration, FieldPlace, Place } from "../../run/context/place.js";
import { withIndex } from "../../session/resolver.js";
import type { TextView } from "../../session/text-view.js";
import { ambiguity, lookUp } from "../symbols/lookup.js";
import { erasedParameters, symbolOf } from "../symbols/naming.js";
import { binaryNameOf, isInOtherLanguage } from "../symbols/other-code.js";
import type { Declared } from "../symbols/source.js";
import { allSupertypes } from "../symbols/supertypes.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isCallable, isType } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";

/** `src/A.java:12`, or the symbol of a method, a field or an exception. A file's name will do if it is the only one. */
export async function placeOf(view: TextView, at: string): Promise<Place> {
  const [, file, line] = /^(.*\.java):(\d+)(?::\d+)?$/s.exec(at.trim()) ?? [];
  if (file) return lineIn(view, file, Number(line));
  const declared = await lookUp(view, at);
  const { document, declaration } = declared;
  const symbol = symbolOf(declared);
  if (isType(declaration)) return { kind: "exception", at: symbol, type: await exceptionNamed(view, declared) };
  if (isInOtherLanguage(declared))
    throw new Failure(
      "invalid_arguments",
      `${symbol} is in ${document.path}. Watches and breakpoints work in Java code.`,
    );
  if (declared.signature) throw new Failure("invalid_arguments", `Lombok generates ${symbol}, so it has no line.`);
  if (!isCallable(declaration))
    return {
      kind: "field",
      at: symbol,
      type: binaryNameOf(declared),
      name: declaration.name,
      declared: fieldIn(declared),
    };
  if (document.library === undefined && document.text[declaration.end - 1] !== "}")
    throw new Failure("invalid_arguments", `${symbol} has no body. java_implementation lists the methods that have.`);
  const name = declaration.kind === "constructor" ? "<init>" : declaration.name;
  if (document.library !== undefined) {
    const parameters = erasedParameters(declaration).map((type) => lastSegment(type.replace("...", "[]")));
    return { kind: "library", at: symbol, type: binaryNameOf(declared), name, parameters };
  }
  const [first, last] = [declaration.nameStart, declaration.end].map((offset) => document.positionAt(offset).line + 1);
  return {
    kind: "method",
    at: symbol,
    path: document.path,
    line: first!,
    lines: [first!, last!],
    offset: declaration.nameStart,
    type: binaryNameOf(declared),
    name,
  };
}

/** Undefined for a field that cannot be watched: a library's, or a constant of an interface. */
function fieldIn({ document, declaration }: Declared): FieldDeclaration | undefined {
  const { kind, end, children } = declaration.parent!;
  if (document.library !== undefined || kind === "interface" || kind === "annotation") return undefined;
  return {
    path: document.path,
    isStatic: declaration.kind === "enumConstant" || declaration.modifiers.includes("static"),
    classEnd: end - 1,
    siblings: children.filter((each) => !isType(each) && !isCallable(each) && each.name).map(({ name }) => name),
  };
}

export async function watchedPlaceOf(view: TextView, at: string): Promise<CodePlace | FieldPlace> {
  const place = await placeOf(view, at);
  if ("path" in place) return place;
  if (place.kind === "field" && place.declared) return { ...place, declared: place.declared };
  const message = `${place.at} is no line, method or class's field in the project's sources. java_debug can stop there.`;
  throw new Failure("invalid_arguments", message);
}

/** The binary name of an exception class. Throws if the type is no `Throwable`. */
export async function exceptionNamed(view: TextView, type: Declared | string): Promise<string> {
  const declared = typeof type === "string" ? await lookUpException(view, type) : type;
  const names = isType(declared.declaration)
    ? [declared, ...(await allSupertypes(withIndex(view), declared))].map(symbolOf)
    : [];
  if (names.includes("java.lang.Throwable")) return binaryNameOf(declared);
  throw new Failure("invalid_arguments", `${symbolOf(declared)} is no exception. For code, give a line or a method.`);
}

/** Prefers the class in java.lang if the name is ambiguous, since many libraries have classes of the same names. */
function lookUpException(view: TextView, name: string): Promise<Declared> {
  return lookUp(view, name).catch((error: unknown) => {
    const candidates = error instanceof Failure ? (error.details.candidates as string[] | undefined) : undefined;
    if (!candidates?.includes(`java.lang.${name}`)) throw error;
    return lookUp(view, `java.lang.${name}`);
  });
}

function lineIn(view: TextView, file: string, line: number): CodePlace {
  const named = view.files.has(file) ? [] : view.sources.filter((path) => posix.basename(path) === file);
  if (named.length > 1)
    throw ambiguity(
      file,
      named.map((path) => `${path}:${line}`),
    );
  const document = view.javaFile(named[0] ?? file);
  view.requireCovered(document);
  const at = `${document.path}:${line}`;
  if (line < 1 || line > document.lineCount)
    throw new Failure("invalid_arguments", `There is no ${at}: the file has ${count(document.lineCount, "line")}.`);
  if (!tokenize(document.text).starts.some((start) => document.positionAt(start).line === line - 1))
    throw new Failure("invalid_arguments", `${at} has no code: it is blank or a comment.`);
  return { kind: "line", at, path: document.path, line };
}

const closers: Record<string, string> = { "(": ")", "[": "]", "{": "}" };

/** A caller's expression on one line and without comments, so that it can stand inside a line of a source. */
export function oneLine(expression: string): string {
  const { texts, starts } = tokenize(expression.replace(/;\s*$/, ""));
  const open: string[] = [];
  const isWhole = texts.every((text) => {
    if (Object.hasOwn(closers, text)) return open.push(closers[text]!);
    if (/^["']/.test(text)) return /^(["'])(\\.|[^\\\r\n])*\1$/.test(text);
    return text === ";" ? open.includes("}") : !")]}".includes(text) || open.pop() === text;
  });
  if (!isWhole || open.length > 0 || texts.length === 0)
    throw new Failure(
      "invalid_arguments",
      `${JSON.stringify(clip(expression, 200))} is not one expression with its brackets and quotes closed, and no text block.`,
    );
  const isApart = (index: number): boolean =>
    index > 0 && starts[index - 1]! + texts[index - 1]!.length < starts[index]!;
  return texts.map((text, index) => (isApart(index) ? ` ${text}` : text)).join("");
}
