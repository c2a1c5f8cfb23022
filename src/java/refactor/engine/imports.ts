import { groupBy } from "../../../base/collections.js";
import type { Span } from "../../../files/document.js";
import type { Importable, ImportFact } from "../../../jdtls/edit-facts.js";
import type { Resolver } from "../../../session/resolver.js";
import { bindFiles } from "../../symbols/bindings.js";
import { sourcesHolding } from "../../symbols/identifiers.js";
import { outlineOf, textOf } from "../../symbols/source.js";
import type { Import } from "../../syntax/declaration.js";
import { applyEdits, looseDocument } from "./edits.js";
import { addImports } from "./import-lines.js";
import { packagesOf, typesOf } from "./packages.js";
import { paragraphRemoval } from "./removal.js";
import type { Rewrite } from "./rewrite.js";

export function importKey({ name, isStatic }: Importable): string {
  return `${isStatic ? "static " : ""}${name}`;
}

/** What the compiler says of each file's imports and simple names. */
export async function importFacts(
  view: Resolver,
  paths: string[],
  within?: string[],
): Promise<Map<string, (ImportFact & Span)[]>> {
  if (paths.length === 0) return new Map();
  const { facts } = await bindFiles(view, "imports", { within }, paths, () => true);
  return groupBy(facts, ({ document }) => document.path);
}

/** The keys of the imports that one file's facts mark in this way. */
export function importsMarked(facts: (ImportFact & Span)[], mark: "used" | "unused"): Set<string> {
  const lines = facts.flatMap(({ kind, document, start, end }) =>
    kind === mark ? outlineOf(document).imports.filter((line) => start <= line.start && line.start < end) : [],
  );
  return new Set(lines.map(importKey));
}

export async function usedImports(view: Resolver, paths: string[]): Promise<Map<string, Set<string>>> {
  return new Map([...(await importFacts(view, paths))].map(([path, facts]) => [path, importsMarked(facts, "used")]));
}

export function dropImports(rewrite: Rewrite, path: string, isDropped: (line: Import) => boolean): void {
  const before = rewrite.text(path);
  const dropped = outlineOf(looseDocument(path, before)).imports.filter(isDropped);
  // One at a time, so that the last of a block takes the blank line after it along.
  const text = dropped.reduceRight(
    (left, { start, end }) => applyEdits(left, [paragraphRemoval(left, start, end)]),
    before,
  );
  if (dropped.length > 0) rewrite.edit(path, [{ start: 0, end: before.length, text }]);
}

/** jdtls forgets some of the imports that a moved file needs from the package that it left. */
export async function importFormerNeighbours(rewrite: Rewrite, path: string, home: string): Promise<void> {
  const { draft } = rewrite;
  await rewrite.stage();
  if (home === "") return;
  const facts = (await importFacts(draft, [path])).get(path) ?? [];
  const unresolved = new Set(facts.filter(({ kind }) => kind === "unresolved").map(textOf));
  const missing = typesOf(draft, home).filter((type) => unresolved.has(type));
  addImports(
    rewrite,
    path,
    missing.map((type) => ({ name: `${home}.${type}`, isStatic: false })),
  );
}

/** `import a.b.*` stops compiling when the package's last file has left. */
export function dropImportsOfEmptied(rewrite: Rewrite, packageName: string, leaving: string): void {
  if (
    packagesOf(rewrite.draft)
      .get(packageName)
      ?.some((path) => path !== leaving)
  )
    return;
  for (const document of sourcesHolding(rewrite.draft, `${packageName}.*`)) {
    const path = rewrite.pathNow(document.path);
    if (path) dropImports(rewrite, path, ({ name }) => name === `${packageName}.*`);
  }
}

/**
 * Drops the imports that only the removed code needed. Call it before that edit is written to the mirror. Imports that
 * were unused before stay.
 */
export async function dropOrphanedImports(rewrite: Rewrite, ...paths: string[]): Promise<void> {
  const { draft } = rewrite;
  const importing = paths.filter((path) => outlineOf(draft.document(path)).imports.length > 0);
  if (importing.length === 0) return;
  const before = await usedImports(draft, importing);
  await rewrite.stage();
  for (const [path, facts] of await importFacts(draft, importing)) {
    const unused = importsMarked(facts, "unused");
    dropImports(
      rewrite,
      path,
      (line) => unused.has(importKey(line)) && before.get(path)?.has(importKey(line)) === true,
    );
  }
}
