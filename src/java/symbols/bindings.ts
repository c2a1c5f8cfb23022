// Resolves names with the compiler. To bind a file is to have JDT resolve each name in it to its declaration, its
// binding. Our bundle in jdtls does that for a list of files and answers one question about them with a list of facts.
// To save time, it skips the method bodies that our own parser finds irrelevant to the question. Files whose
// bindings are stored (../store) are not sent at all.
import { floorIndex, remembered } from "../../base/collections.js";
import type { Document, Span } from "../../files/document.js";
import type { Binding, Facts, NameFact, Questions } from "../../jdtls/facts.js";
import { Draft } from "../../session/draft.js";
import { documentAt, type Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import type { TextView } from "../../session/text-view.js";
import { storedAnswer } from "../store/answers.js";
import { isCallable, isType, lineage, type Declaration } from "../syntax/declaration.js";
import { parameterFit, symbolOf } from "./naming.js";
import { Classes, isInOtherLanguage, isOtherClass } from "./other-code.js";
import { declaredAt, outlineOf, textOf, type Declared } from "./source.js";

/** A fact with the place and the declarations that it refers to. */
export type Bound<Fact> = Omit<Fact, "binding"> & Span & { binding: Binding; table: Binding[] };

export interface BindingError {
  path: string;
  start: number;
  end: number;
  message: string;
}

/** `bindings` is the table of the facts that jdtls gave. A stored fact has another, so only `table` fits every fact. */
type BoundFiles<Fact> = Omit<Facts<never>, "facts" | "errors"> & { facts: Bound<Fact>[]; errors: BindingError[] };

export type Relevance = (body: string, declaration: Declaration, document: Document) => boolean;

/**
 * Has the compiler bind files. It skips the method bodies that `isRelevant` rejects, which saves most of the work.
 * `isExact` promises that those hold no fact, so that a file with stored bindings need not be parsed to find them.
 */
export async function bindFiles<Verb extends keyof Questions>(
  view: Binder,
  verb: Verb,
  fields: Questions[Verb]["fields"],
  paths: string[],
  isRelevant: Relevance,
  isExact = false,
): Promise<BoundFiles<Questions[Verb]["fact"]>> {
  const [documents, skips] = [new Map<number, Document>(), new Map<number, number[]>()];
  const documentOf = (file: number): Document => remembered(documents, file, () => view.document(paths[file]!));
  const skipOf = (file: number): number[] => remembered(skips, file, () => idleBodies(documentOf(file), isRelevant));
  const isBound = ({ file, start }: { file: number; start: number }): boolean =>
    floorIndex(skipOf(file), start) % 2 !== 0;
  // The files of a draft may change before its facts are read.
  if (view instanceof Draft) for (const file of paths.keys()) documentOf(file);
  const { missing, ...stored } = storedAnswer(view, verb, fields, paths);
  const request = {
    file: missing.map((file) => documentOf(file).uri),
    skip: missing.map((file) => skipOf(file).join()),
  };
  const isAllStored = missing.length === 0 && paths.length > 0;
  const asked = isAllStored ? undefined : await view.facts(verb, { ...fields, ...request });
  const bound = (
    fact: { file: number; binding?: unknown },
    file: number,
    table: Binding[],
  ): { file: number } & Record<string, unknown> => ({
    ...fact,
    file,
    // Most files that hold a name hold no use of the target, and are then never read.
    get document() {
      return documentOf(file);
    },
    binding: table[(fact.binding as number | undefined) ?? -1],
    table,
  });
  const facts = [
    ...stored.facts.filter((fact) => isExact || isBound(fact)).map((fact) => bound(fact, fact.file, stored.bindings)),
    ...(asked?.facts ?? []).map((fact) => bound(fact, missing[fact.file]!, asked!.bindings)),
  ].sort(byFile) as unknown as Bound<Questions[Verb]["fact"]>[];
  const errors = (asked?.errors ?? [])
    .toSorted(byFile)
    .map(({ file, ...error }) => ({ ...error, path: paths[missing[file]!]! }));
  return { bindings: [], ...asked, facts, errors };
}

/** The order must not depend on which files were stored. */
function byFile(a: { file: number }, b: { file: number }): number {
  return a.file - b.file;
}

function idleBodies(document: Document, isRelevant: Relevance): number[] {
  const { all, damaged } = outlineOf(document);
  const { text } = document;
  const braceOf = ({ headerEnd }: Declaration): number =>
    headerEnd + text.slice(headerEnd, headerEnd + 200).search(/\S/);
  const hasBody = (each: Declaration): boolean =>
    each.kind === "method" &&
    text[braceOf(each)] === "{" &&
    each.parent?.kind !== "annotation" &&
    lineage(each.parent).every(isType);
  return (damaged ? [] : all)
    .filter((each) => hasBody(each) && !isRelevant(text.slice(each.headerEnd, each.end), each, document))
    .flatMap((each) => [braceOf(each) + 1, each.end - 1]);
}

/** Each place in the files that declares or uses something of this name, and the errors around such places. */
export async function bindName(
  view: Binder,
  name: string,
  paths: string[],
): Promise<Pick<BoundFiles<NameFact>, "facts" | "errors">> {
  // An annotation's one argument is its `value`, without saying so.
  const isRelevant = (body: string): boolean => body.includes(name) || (name === "value" && body.includes("@"));
  if (paths.length === 0) return { facts: [], errors: [] };
  return bindFiles(view, "names", { name }, paths, isRelevant, true);
}

export async function namesIn(view: Binder, name: string, paths: string[]): Promise<Bound<NameFact>[]> {
  return (await bindName(view, name, paths)).facts;
}

/** What the identifier at a place in the workspace binds to. In `new T()` it is the constructor. */
export async function bindingAt(view: Binder, place: Span): Promise<Binding | undefined> {
  return (await factAt(view, place))?.binding;
}

export async function factAt(view: Binder, place: Span): Promise<Bound<NameFact> | undefined> {
  const { facts } = await factsAt(view, place);
  return facts.find(({ binding }) => binding.kind === "constructor") ?? facts[0];
}

/** All that the identifier at a place stands for, and the errors in its method and in the file's declarations. */
export async function factsAt(view: Binder, place: Span): Promise<Pick<BoundFiles<NameFact>, "facts" | "errors">> {
  const { document, start } = place;
  const holds = (_: string, each: Declaration): boolean => each.headerEnd <= start && start < each.end;
  const { facts, errors } = await bindFiles(view, "names", { name: textOf(place) }, [document.path], holds);
  return { facts: facts.filter((fact) => fact.start === start && fact.kind !== "implicit"), errors };
}

export function overriddenBy({ binding, table }: { binding: Binding; table: Binding[] }): Binding[] {
  return (binding.overrides ?? []).map((index) => table[index]!);
}

/** A key that is equal for one declaration in every answer of the bundle. */
export function keyOfBinding({ kind, name, uri, type, start, parameters }: Binding): string {
  return JSON.stringify([kind, name, uri?.startsWith("file:") && uri, type, start, parameters]);
}

export function isSameBinding(a: Binding, b: Binding): boolean {
  return a.name === b.name && keyOfBinding(a) === keyOfBinding(b);
}

/**
 * Whether a binding refers to this declaration. It also works where the compiler has no source for it: in a library, or
 * for a generated member.
 */
export function fitsDeclared(view: Sources, binding: Binding, declared: Declared): boolean {
  const { document, declaration } = declared;
  if (
    view.pathOf(binding.uri ?? "") !==
    (document.library === undefined && !isInOtherLanguage(declared) ? document.path : undefined)
  )
    return false;
  if (binding.start !== undefined) return binding.start === declaration.nameStart && binding.name === declaration.name;
  const owner = lineage(declaration).find(isType)!;
  if (binding.type !== symbolOf({ document, declaration: owner })) return false;
  if (binding.kind === "type" || isType(declaration)) return binding.kind === "type" && isType(declaration);
  return memberFor(binding, { document, declaration: owner }, declaration) === declaration;
}

/** `extra` is a member that the type's text lacks. */
export function memberFor(
  binding: Pick<Binding, "kind" | "name" | "parameters">,
  { document, declaration: type }: Declared,
  extra?: Declaration,
): Declaration | undefined {
  const members = [...type.children, ...(extra ? [extra] : [])].filter((each) =>
    binding.kind === "constructor"
      ? each.kind === "constructor"
      : each.name === binding.name && !isType(each) && each.kind !== "constructor",
  );
  const { parameters } = binding;
  if (!parameters) return members.find((each) => !isCallable(each));
  const fitOf = (each: Declaration): number =>
    each.kind === "recordComponent" && parameters.length === 0
      ? 0.5
      : parameterFit({ document, declaration: each }, parameters);
  return members.filter(fitOf).sort((a, b) => fitOf(b) - fitOf(a))[0];
}

/** The symbol of a library's type or member. Its class is not opened, which would take jdtls and a good part of a second. */
export function librarySymbolOf({ kind, type = "", name, written }: Binding): string {
  return kind === "type" ? type : written === undefined ? `${type}#${name}` : `${type}#${name}(${written})`;
}

/** The declaration in its source or decompiled text. A constructor that nobody wrote gives its type. */
export async function declaredOf(view: TextView, binding: Binding): Promise<Declared | undefined> {
  if (binding.uri === undefined) return undefined;
  const other = isOtherClass(binding.uri) ? (await Classes.of(view))?.declared(binding.type ?? "") : undefined;
  const document = other?.document ?? (await documentAt(view, binding.uri));
  if (binding.start !== undefined) return declaredAt({ document, start: binding.start, end: binding.start });
  const declaration = outlineOf(document).all.find(
    (each) => isType(each) && symbolOf({ document, declaration: each }) === binding.type,
  );
  if (!declaration || binding.kind === "type") return declaration && { document, declaration };
  const member =
    memberFor(binding, { document, declaration }) ?? (binding.kind === "constructor" ? declaration : undefined);
  return member && { document, declaration: member };
}
