import { posix } from "node:path";
import { groupBy } from "../../../base/collections.js";
import type { Document } from "../../../files/document.js";
import type { Sources } from "../../../session/sources.js";
import { placeText, tokensOf } from "../../symbols/identifiers.js";
import { outlineOf } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { identifierPattern, isIdentifier } from "../../syntax/tokens.js";

/** A name such as `com.acme.Order.Line`, in code or in a comment. */
export interface Dotted {
  segments: { text: string; start: number }[];
  /** The token before it. */
  after: string | undefined;
}

/** Whether `name` is the package or one below it. */
export function isWithin(packageName: string, name: string): boolean {
  return `${name}.`.startsWith(`${packageName}.`);
}

/** The workspace's packages, each with its files. */
export function packagesOf(view: Sources): Map<string, string[]> {
  return view.remember("packages", () => groupBy(view.sources, (path) => view.files.get(path)!.packageName ?? ""));
}

export function typesOf(view: Sources, packageName: string): string[] {
  const files = packagesOf(view).get(packageName) ?? [];
  return files.flatMap((path) => outlineOf(view.document(path)).types.map(({ name }) => name));
}

const dottedInComment = new RegExp(`(?<![\\p{L}\\p{N}_$./])${identifierPattern}(?:\\.${identifierPattern})+`, "gu");

export function dottedNames(document: Document): Dotted[] {
  const { texts, starts, comments } = tokensOf(document);
  const names: Dotted[] = [];
  for (let index = 0; index < texts.length; index++) {
    if (!isIdentifier(texts[index]) || texts[index - 1] === ".") continue;
    const name: Dotted = { segments: [{ text: texts[index]!, start: starts[index]! }], after: texts[index - 1] };
    for (; texts[index + 1] === "." && (isIdentifier(texts[index + 2]) || texts[index + 2] === "*"); index += 2) {
      name.segments.push({ text: texts[index + 2]!, start: starts[index + 2]! });
    }
    names.push(name);
  }
  for (let index = 0; index < comments.length; index += 2) {
    for (const match of document.text.slice(comments[index], comments[index + 1]).matchAll(dottedInComment)) {
      const first = comments[index]! + match.index;
      const segments = [...match[0].matchAll(/[^.]+/g)].map((part) => ({ text: part[0], start: first + part.index }));
      names.push({ segments, after: "/*" });
    }
  }
  return names;
}

/**
 * The workspace's package that a dotted name starts with. A variable or a library's package can be spelled the same, so
 * the name must go on with one of the package's types, or stand where only a package can.
 */
export function packageIn(view: Sources, document: Document, { segments, after }: Dotted): string | undefined {
  const words = segments.map(({ text }) => text);
  const directives = posix.basename(document.path) === "module-info.java" ? ["exports", "opens"] : ["package", "/*"];
  for (let length = words.length; length > 0; length--) {
    const [name, next] = [words.slice(0, length).join("."), words[length]];
    if (!packagesOf(view).has(name)) continue;
    const types = (): string[] => view.remember(`types of ${name}`, () => typesOf(view, name));
    if (next === undefined ? directives.includes(after ?? "") : next === "*" || types().includes(next)) return name;
    // An import of a type that does not exist, or that an annotation processor writes.
    if (next !== undefined && after === "import" && /^\p{Lu}/u.test(next)) return name;
  }
  return undefined;
}

/** Where a document spells a package, also as the start of a package below it. */
export function packageUses(view: Sources, document: Document, packageName: string): { start: number; end: number }[] {
  const words = packageName.split(".");
  return dottedNames(document).flatMap((dotted) => {
    const { segments } = dotted;
    if (!words.every((word, index) => segments[index]?.text === word)) return [];
    const last = segments[words.length - 1]!;
    const isUse = isWithin(packageName, packageIn(view, document, dotted) ?? "");
    return isUse ? { start: segments[0]!.start, end: last.start + last.text.length } : [];
  });
}

/** The names that would mean another type if a file joined a package, whose types win over `java.lang` and `*`. */
export function capturedBy(view: Sources, document: Document, other: string): string[] {
  const { imports, all, packageName } = outlineOf(document);
  if (imports.some(({ name }) => name === `${other}.*`)) return [];
  const settled = new Set([
    ...[...imports, ...all].map(({ name }) => lastSegment(name)),
    ...typesOf(view, packageName),
  ]);
  const firsts = dottedNames(document).flatMap(({ segments, after }) => (after === "/*" ? [] : segments[0]!));
  return typesOf(view, other).flatMap((type) => {
    const use = !settled.has(type) && firsts.find(({ text }) => text === type);
    return use
      ? `${type} at ${placeText({ document, start: use.start, end: use.start })} would mean ${other}.${type}.`
      : [];
  });
}
