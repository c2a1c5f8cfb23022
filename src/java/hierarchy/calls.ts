import type { CallHierarchyItem } from "vscode-languageserver-protocol";
import { groupBy, uniqueBy } from "../../base/collections.js";
import { Failure } from "../../base/errors.js";
import type { Span } from "../../files/document.js";
import { withIndex, type Binder, type Resolver } from "../../session/resolver.js";
import {
  bindFiles,
  declaredOf,
  keyOfBinding,
  librarySymbolOf,
  memberFor,
  type Relevance,
} from "../symbols/bindings.js";
import {
  compareRanges,
  fileRangeOf,
  rangeKey,
  summaryInLibrary,
  summaryOf,
  type FileRange,
  type SymbolSummary,
} from "../symbols/findings.js";
import { targetOf, type Target } from "../symbols/locate.js";
import { at, identifierIn, libraryTypeName, otherTypeAt, spanOf } from "../symbols/lsp.js";
import { isInOtherLanguage } from "../symbols/other-code.js";
import { declaredAt, isInComment, isInImport, nameSpan, outlineOf, textOf, type Declared } from "../symbols/source.js";
import { lastSegment, parseSymbolName } from "../symbols/symbol-name.js";
import { enclosing, isCallable, isType, lineage, type Declaration } from "../syntax/declaration.js";
import { isIdentifier, tokenize } from "../syntax/tokens.js";
import { implementations } from "../uses/implementations.js";
import { placesAcrossLanguages, useSpans } from "../uses/references.js";
import { growTree, type Branch, type HierarchyTree } from "./tree.js";

export type CallDirection = "callers" | "callees";

/** With `to`, only the paths that reach that member, or any member of that type. */
export function callTree(
  view: Binder,
  target: Target,
  direction: CallDirection,
  depth: number,
  to?: Target,
): Promise<HierarchyTree> {
  const { declared, place, label } = target;
  if (!declared || (direction === "callees" && isType(declared.declaration))) {
    const what = declared ? "a type; name one of its methods or constructors" : "a variable; use java_references";
    throw new Failure("invalid_arguments", `${label} is ${what}.`);
  }
  const expand = (): Promise<Branch[]> => (direction === "callers" ? callers(view, target) : callees(view, declared));
  const isGoal =
    to && (({ symbol }: SymbolSummary): boolean => symbol === to.label || symbol.startsWith(`${to.label}#`));
  return view.cached(
    `${direction} ${depth} ${place.document.uri} ${place.start} ${label} ${textOf(target.origin)} ${to?.label}`,
    () => growTree(view, { found: summaryOf(target), expand }, depth, isGoal),
  );
}

/** The member whose code holds a place. Code in a lambda or in an inner class of a method belongs to that method. */
export function ownerOf({ document, start }: Span): Declared | undefined {
  const around = lineage(enclosing(outlineOf(document), start));
  const declaration = around.findLast((each) => !isType(each)) ?? around[0];
  return declaration && { document, declaration };
}

function spotsOf(places: Span[]): FileRange[] {
  return uniqueBy(places.map(fileRangeOf), rangeKey).sort(compareRanges);
}

/** Finds callers with the same search as java_references, so that the two tools agree. */
async function callers(view: Binder, target: Target): Promise<Branch[]> {
  const others = (await placesAcrossLanguages(view, target)).filter(
    ({ kind }) => kind !== "import" && kind !== "override",
  );
  const calls = [...(await useSpans(view, target)), ...others].filter(
    (place) => !isInComment(place) && !isInImport(place),
  );
  return [...groupBy(calls, (place) => ownerOf(place)?.declaration).values()].flatMap((places) => {
    const caller = ownerOf(places[0]!);
    if (!caller) return [];
    const expand = isCallable(caller.declaration) ? () => callers(view, targetOf(caller)) : undefined;
    // A call that names a supertype's method may run another override.
    const via = places.every((place) => place.via) ? places[0]!.via!.replace(/#.*/, "").replace(/.*\./, "") : undefined;
    const note = places.every(({ isPossible }) => isPossible) ? "possible, by name" : via && `possible, via ${via}`;
    return { found: summaryOf(targetOf(caller)), calls: spotsOf(places), note, expand };
  });
}

async function callees(view: Binder, member: Declared): Promise<Branch[]> {
  const { document, declaration } = member;
  if (member.signature !== undefined) return [];
  const hasCode =
    isInOtherLanguage(member) || declaration.kind !== "method" || document.text[declaration.end - 1] === "}";
  if (!hasCode) return overrides(view, member);
  return (await boundCallees(view, member)) ?? searchedCallees(withIndex(view), member);
}

/** From bindings. Undefined for a library's member, and where Lombok or another language may play a part. */
async function boundCallees(view: Binder, { document, declaration }: Declared): Promise<Branch[] | undefined> {
  if (document.library !== undefined || view.otherSources.length > 0) return undefined;
  const { start, end } = declaration;
  const isInside = (place: { start: number }): boolean => start <= place.start && place.start < end;
  // `this(...)` and `super(...)` call constructors without naming them.
  const types = outlineOf(document).all.filter(isType);
  const implied = ["Object", ...types.flatMap(({ name, supertypes }) => [name, ...supertypes.map(lastSegment)])];
  const name = [...new Set([...tokenize(document.text.slice(start, end)).texts.filter(isIdentifier), ...implied])];
  const holds: Relevance = (_, each) => each.start <= start && start < each.end;
  const { facts, errors } = await bindFiles(view, "names", { name }, [document.path], holds);
  if (errors.some((error) => error.start < end && start < error.end)) {
    const { symbol } = summaryOf(targetOf({ document, declaration }));
    view.warn("code_has_errors", `${symbol} has compile errors, so some of its calls may be missing.`);
  }
  const calls = facts.filter(
    (fact) =>
      isInside(fact) &&
      isCallable(fact.binding as Pick<Declaration, "kind">) &&
      ["call", "new", "reference"].includes(fact.kind) &&
      // The constructor of Object, which an anonymous class of an interface calls, is written nowhere.
      !(fact.kind === "new" && fact.binding.type === "java.lang.Object" && textOf(fact) !== "Object"),
  );
  const branches: Branch[] = [];
  for (const sites of groupBy(calls, ({ binding }) => keyOfBinding(binding)).values()) {
    const { binding } = sites[0]!;
    const spots = spotsOf(sites.map((site) => (site.keyword ? identifierIn(site, site.keyword) : site)));
    const path = view.pathOf(binding.uri ?? "");
    if (path === undefined && binding.uri !== undefined) {
      branches.push({ found: summaryInLibrary(binding.uri, librarySymbolOf(binding), "method"), calls: spots });
      continue;
    }
    if (view.files.get(path ?? "")?.usesLombok) return undefined;
    // What the compiler adds to a type, such as an enum's `values()`, is shown as that type.
    const callee = (await declaredOf(view, binding)) ?? (await declaredOf(view, { ...binding, kind: "type" }));
    if (!callee) return undefined;
    branches.push({ ...calleeBranch(view, callee), calls: spots });
  }
  return [...groupBy(branches, ({ found }) => `${found.path} ${found.symbol}`).values()].map((same) => ({
    ...same[0]!,
    calls: same.flatMap((each) => each.calls!).sort(compareRanges),
  }));
}

async function searchedCallees(view: Resolver, member: Declared): Promise<Branch[]> {
  const { document } = member;
  // This request also clears what jdtls has cached from before the last edit.
  const [item] = (await view.request("callItem", at(nameSpan(member)))) ?? [];
  const params = item && { item: { ...item, range: item.selectionRange } };
  const calls = params && (await view.request("callees", params));
  const branches: Branch[] = [];
  for (const { to, fromRanges } of uniqueBy(
    calls ?? [],
    (call) => `${call.to.uri} ${call.to.detail} ${call.to.name}`,
  )) {
    const name = to.name.replace(/[(<].*/s, "");
    const sites = await Promise.all(fromRanges.map((range) => spanOf(view, { uri: document.uri, range })));
    const branch = await calleeOf(view, to);
    if (branch) branches.push({ ...branch, calls: spotsOf(sites.map((site) => identifierIn(site, name))) });
  }
  return branches;
}

async function calleeOf(view: Resolver, { uri, name, selectionRange }: CallHierarchyItem): Promise<Branch | undefined> {
  if (view.pathOf(uri) === undefined) {
    const type = libraryTypeName(uri);
    const { path, parameters } = parseSymbolName(name.replace(/\)[^)]*$/s, ")"));
    const other = await otherTypeAt(view, uri);
    if (other) {
      const kind = path === other.declaration.name ? "constructor" : "method";
      const declaration = memberFor({ kind, name: path, parameters }, other) ?? other.declaration;
      return { found: summaryOf(targetOf({ ...other, declaration })), note: "its calls are not listed" };
    }
    const symbol = parameters ? `${type}#${path}(${parameters.join(", ")})` : type;
    return { found: summaryInLibrary(uri, symbol, parameters ? "method" : "class", selectionRange) };
  }
  const callee = declaredAt(await spanOf(view, { uri, range: selectionRange }));
  // An anonymous class has no name. A type stands for its implicit constructor, and a field for a generated accessor.
  return callee && calleeBranch(view, callee);
}

function calleeBranch(view: Binder, callee: Declared): Branch {
  const expand = isCallable(callee.declaration) ? () => callees(view, callee) : undefined;
  return { found: summaryOf(targetOf(callee)), isAccessor: isAccessor(callee), expand };
}

/** A field or record component stands for its generated accessor. */
function isAccessor({ document, declaration: { kind, headerEnd, end } }: Declared): boolean {
  if (kind !== "method") return kind === "field" || kind === "recordComponent";
  const body = tokenize(document.text.slice(headerEnd, end)).texts.join(" ");
  return (
    /^\{ (return (this \. )?[\p{L}_$]\S*|(this \. )?\S+ = [\p{L}_$]\S*) ; \}$/u.test(body) &&
    !/ (null|true|false|this) ;/.test(body)
  );
}

/** A call of an abstract method goes on in the workspace's implementations of it. */
async function overrides(view: Binder, method: Declared): Promise<Branch[]> {
  const found = (await implementations(view, targetOf(method))).filter(({ library }) => library === undefined);
  return found.map((each) => {
    const document = view.document(each.path);
    const declared = declaredAt({ document, start: document.offsetAt(each.range.start), end: 0 });
    if (isInOtherLanguage({ document })) return { found: each, note: "implements it; its calls are not listed" };
    if (!declared || each.kind === "lambda") return { found: each, note: "has a lambda that implements it" };
    return { ...calleeBranch(view, declared), note: "implements it" };
  });
}
