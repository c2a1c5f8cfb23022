import type { Span } from "../../workspace/mirror/document.js";
import type { Resolver } from "../../workspace/resolver.js";
import type { Sources } from "../../workspace/sources.js";
import { mayHaveSubtypes } from "../uses/implementations.js";
import { resolve, targetOf } from "../symbols/locate.js";
import { filesMentioning, mentionsIn } from "../uses/words.js";
import { erasedParameters } from "../symbols/naming.js";
import { useSpans } from "../uses/references.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isCallable } from "../syntax/declaration.js";
import type { Evidence } from "./evidence.js";

/** The strongest use that a declaration has outside itself. */
export type Usage = "code" | "tests" | "imports" | "none";

/** So many mentions are tried, in the hope of a quick proof, before a full search. */
const guesses = 3;

/** Tries the cheap ways first. Only an `isExact` result can prove that there is no use. */
export async function usageOf(
  view: Resolver,
  evidence: Evidence,
  declared: Declared,
): Promise<{ usage: Usage; isExact: boolean }> {
  const { document, declaration } = declared;
  const outside = (path: string): Span[] =>
    mentionsIn(view.document(path), declaration.name).filter((place) => !isWithin(place, declared));
  const compiled = isCallable(declaration) ? await compiledUsage(view, evidence, declared) : undefined;
  if (compiled === "code") return { usage: compiled, isExact: true };
  const own = outside(document.path);
  const others = declaration.modifiers.includes("private")
    ? []
    : filesMentioning(view, declaration.name).filter((path) => path !== document.path);
  // A constructor is also called without its name.
  if (own.length + others.length === 0 && declaration.kind !== "constructor") return { usage: "none", isExact: true };
  if (compiled) return { usage: compiled, isExact: false };
  if (!isCallable(declaration) && isPlainlyUsed(declared, own)) return { usage: "code", isExact: true };
  const inCode = (places: Span[]): Span[] => places.filter((place) => !isInImport(place));
  const elsewhere = others.filter((path) => counts(view, path, declared)).slice(0, guesses);
  const tries = [...inCode(own).slice(0, guesses), ...elsewhere.flatMap((path) => inCode(outside(path)).slice(0, 1))];
  for (const place of isCallable(declaration) ? [] : tries) {
    if (await means(view, place, declared)) return { usage: "code", isExact: true };
  }
  return { usage: await searchedUsage(view, declared), isExact: true };
}

/**
 * Whether the file's own text shows a use: `this.name`, or a bare capitalized name, which by convention no variable has.
 * A mistake here can only keep dead code off the list.
 */
function isPlainlyUsed({ document, declaration }: Declared, mentions: Span[]): boolean {
  const twins = outlineOf(document).all.filter(
    ({ name, kind }) => name === declaration.name && kind !== "constructor" && kind !== "method",
  );
  const isPlain = (place: Span): boolean => {
    const before = document.text.slice(Math.max(0, place.start - 20), place.start);
    if (/^\p{Lu}/u.test(declaration.name)) return !/\.\s*$/.test(before) && !isInImport(place);
    return /\bthis\.$/.test(before) && document.text[place.end] !== "(";
  };
  return twins.length === 1 && mentions.some(isPlain);
}

export async function searchedUsage(view: Resolver, declared: Declared): Promise<Usage> {
  const all = await useSpans(view, targetOf(declared));
  const places = all.filter((place) => !isInComment(place) && !isWithin(place, declared));
  const inCode = places.filter((place) => !isInImport(place));
  if (inCode.some(({ document }) => counts(view, document.path, declared))) return "code";
  return inCode.length > 0 ? "tests" : places.length > 0 ? "imports" : "none";
}

/** Whether a mention is of the declaration or, for a type, of one of its constructors. */
async function means(view: Resolver, place: Span, { document, declaration }: Declared): Promise<boolean> {
  const meant = (await resolve(view, place))[0]?.declared;
  const found = meant?.declaration.kind === "constructor" ? meant.declaration.parent : meant?.declaration;
  return meant?.document.path === document.path && found?.nameStart === declaration.nameStart;
}

function isWithin(place: Span, { document, declaration }: Declared): boolean {
  // Fields that are declared together share their start.
  const start = declaration.kind === "field" ? declaration.nameStart : declaration.start;
  return place.document.path === document.path && start <= place.start && place.start < declaration.end;
}

/** A use in a test is a full use of other test code. */
function counts(view: Sources, path: string, { document }: Declared): boolean {
  return !view.project.isTest(path) || view.project.isTest(document.path);
}

/** What the class files say of a method or constructor, if they leave no doubt. They lack code that can never run. */
async function compiledUsage(view: Resolver, { calls }: Evidence, declared: Declared): Promise<Usage | undefined> {
  const { document, declaration } = declared;
  if (calls.size === 0) return undefined;
  const isMethod = declaration.kind === "method";
  const type = declaration.parent!;
  const owner = [outlineOf(document).packageName, type.typeName!.replaceAll(".", "$")].filter(Boolean).join(".");
  const parameters = erasedParameters(declaration)
    .map((name) => lastSegment(name.replace("...", "[]")))
    .join();
  // A call names its receiver's type, which for an inherited method is a subtype.
  const isInherited = isMethod && !declaration.modifiers.includes("private") && mayHaveSubtypes(view, type.name);
  const alike = (calls.get(isMethod ? declaration.name : "<init>") ?? [])
    .filter((call) => call.owner === owner || (isInherited && !/^javax?\./.test(call.owner)))
    // The compiler puts an outer instance, or a constant's name and ordinal, before a constructor's own parameters.
    .filter((call) => (isMethod ? call.parameters.join() === parameters : call.parameters.join().endsWith(parameters)));
  let sure = alike.filter((call) => call.owner === owner && call.from && call.parameters.join() === parameters);
  // A class file does not say which of its methods makes a call, so that may be the method itself.
  if (isMethod && !sure.some(({ from }) => from !== document.path && counts(view, from!, declared))) {
    const inside = mentionsIn(document, declaration.name).filter((place) => place.isCall && isWithin(place, declared));
    for (const place of sure.length > 0 ? inside : []) {
      if (await means(view, place, declared)) sure = sure.filter(({ from }) => from !== document.path);
    }
  }
  if (sure.some(({ from }) => counts(view, from!, declared))) return "code";
  if (sure.length < alike.length) return undefined;
  return sure.length > 0 ? "tests" : "none";
}
