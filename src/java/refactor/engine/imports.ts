import { outlineOf } from "../../symbols/source.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import type { Import } from "../../syntax/declaration.js";
import { applyEdits, looseDocument } from "./edits.js";
import { occurrences, sourcesHolding, tokensOf, wordPattern } from "./names.js";
import { packagesOf, typesOf } from "./packages.js";
import { paragraphRemoval } from "./removal.js";
import type { Rewrite } from "./rewrite.js";
import { errorsOf } from "./trial.js";

/** The compiler's id for "The import is never used". */
const unusedImport = "268435844";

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

/** Puts an import before the first that sorts after it, else after the last, else after the package line. */
function addImport(rewrite: Rewrite, path: string, name: string): void {
  const document = looseDocument(path, rewrite.text(path));
  const { imports } = outlineOf(document);
  const [top] = name.split(".");
  const next = imports.find((line) => !line.isStatic && line.name.startsWith(`${top}.`) && line.name > name);
  const { texts, starts } = tokensOf(document);
  const at = next?.start ?? imports.at(-1)?.end ?? starts[texts.indexOf(";")]! + 1;
  const text = next ? `import ${name};\n` : `${imports.length > 0 ? "" : "\n"}\nimport ${name};`;
  rewrite.edit(path, [{ start: at, end: at, text }]);
}

/** jdtls forgets some of the imports that a moved file needs from the package that it left. */
export async function importFormerNeighbours(rewrite: Rewrite, path: string, home: string): Promise<void> {
  const { draft } = rewrite;
  await rewrite.stage();
  const errors = (await errorsOf(draft)).filter((error) => error.path === path);
  const unresolved = new Set(errors.map(({ message }) => /^([^\s.]+)\S* cannot be resolved/.exec(message)?.[1]));
  if (errors.length === 0 || home === "") return;
  for (const type of typesOf(draft, home)) if (unresolved.has(type)) addImport(rewrite, path, `${home}.${type}`);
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

/** Drops the imports that only the deleted code of a file needed. Those that were unused before stay. */
export async function dropOrphanedImports(rewrite: Rewrite, path: string): Promise<void> {
  const { draft } = rewrite;
  const isNeeded = (text: string, { name }: Import): boolean => {
    const document = looseDocument(path, text);
    const body = outlineOf(document).imports.at(-1)?.end ?? 0;
    const links = [...text.matchAll(/(?:\{@(?:link|linkplain|value)\s[^}]*|@(?:see|throws|exception)\s.*)/g)].join();
    const simple = lastSegment(name);
    return occurrences(document, simple).some(({ start }) => start >= body) || wordPattern([simple]).test(links);
  };
  const unusedLines = async (): Promise<Set<string>> => {
    const problems = (await draft.problems()).filter((each) => each.path === path && each.code === unusedImport);
    return new Set(problems.map(({ message }) => `${message.split(" ")[2]}.*`));
  };
  const [before, after] = [draft.document(path).text, rewrite.text(path)];
  const hasStars = outlineOf(draft.document(path)).imports.some(({ name }) => name.endsWith("*"));
  const unusedBefore = await unusedLines();
  dropImports(rewrite, path, (line) => !line.name.endsWith("*") && isNeeded(before, line) && !isNeeded(after, line));
  if (!hasStars) return;
  // Only the compiler knows what a star brings in.
  await rewrite.stage();
  const unused = await unusedLines();
  dropImports(rewrite, path, ({ name }) => unused.has(name) && !unusedBefore.has(name));
}
