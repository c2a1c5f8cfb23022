import { compareText, uniqueBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Document, Span } from "../../../files/document.js";
import type { Importable, ImportFact } from "../../../jdtls/edit-facts.js";
import { outlineOf } from "../../symbols/source.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import { looseDocument } from "../engine/edits.js";
import { addImports } from "../engine/import-lines.js";
import { dropImports, importFacts, importKey } from "../engine/imports.js";
import { selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";
import { scopeText, sourcesInScope } from "../engine/scope.js";
import type { Proposal } from "../steps/step.js";

/** A simple name that several types could stand for. */
export interface Ambiguity {
  path: string;
  name: string;
  candidates: string[];
}

interface Question {
  candidates: { fullyQualifiedName: string }[];
}

export function ambiguitiesText(ambiguities: Ambiguity[]): string {
  const lines = ambiguities.map(({ name, candidates }) => `${name}: ${some(candidates, 8)}`);
  return `Ambiguous, so not imported; pass the right ones as choose:\n${[...new Set(lines)].slice(0, 30).join("\n")}`;
}

/** `choices` are qualified names. The names that they do not settle are added to `open`. */
export async function organizeImports(
  rewrite: Rewrite,
  file: string | undefined,
  choices: readonly string[],
  open: Ambiguity[],
): Promise<Proposal> {
  const { draft } = rewrite;
  const documents = await sourcesInScope(draft, file);
  const unused = new Set(choices);
  const facts = await importFacts(
    draft,
    documents.map(({ path }) => path),
  );
  for (const document of documents) {
    const choose = ([, questions]: unknown[]): unknown[] =>
      (questions as Question[]).flatMap(({ candidates }) => {
        const chosen = candidates.find(({ fullyQualifiedName }) => choices.includes(fullyQualifiedName));
        const names = candidates.map(({ fullyQualifiedName }) => fullyQualifiedName).sort(byLikelihood);
        if (chosen) unused.delete(chosen.fullyQualifiedName);
        else open.push({ path: document.path, name: lastSegment(names[0]!), candidates: names });
        return chosen ?? [];
      });
    const { result } = await draft.converse("organizeImports", selection({ document, start: 0, end: 0 }), {
      "java.action.organizeImports.chooseImports": choose,
    });
    rewrite.take(result);
    restoreNeeded(rewrite, document, facts.get(document.path) ?? []);
  }
  if (unused.size > 0)
    draft.warn("not_changed", `choose: ${some([...unused])} is no candidate for any ambiguous name.`);
  if (open.length > 0 && rewrite.fileEdits.length === 0) {
    const candidates = [...new Set(open.flatMap((each) => each.candidates))];
    throw new Failure("ambiguous_symbol", ambiguitiesText(open), { candidates, ambiguous: open });
  }
  const scope = scopeText(documents);
  return { title: `Organize the imports of ${scope}`, ifEmpty: `The imports of ${scope} are in order already.` };
}

/**
 * Restores the imports that JDT gets wrong. It imports an inherited static member from the declaring class, which may
 * be inaccessible. And it drops an import that a module import covers, although the module may have two types of that
 * name.
 */
function restoreNeeded(rewrite: Rewrite, document: Document, facts: (ImportFact & Span)[]): void {
  const { path, text } = document;
  const { imports, types, packageName } = outlineOf(document);
  const isCompact = types[0] !== undefined && !text.startsWith(types[0].name, types[0].nameStart);
  const hasModules = isCompact || imports.some(({ start, end }) => /^import\s+module\s/.test(text.slice(start, end)));
  const needed = imports.flatMap((line) => {
    const { brings = [] } = facts.find(({ start, end }) => start <= line.start && line.start < end) ?? {};
    return brings.map((simple) => ({ name: `${qualifierOf(line.name)}.${simple}`, isStatic: line.isStatic }));
  });
  const now = outlineOf(looseDocument(path, rewrite.text(path))).imports;
  const isNeeded = (line: Importable): boolean => needed.some(({ name }) => name === line.name);
  const strays = now.filter((line) => !isNeeded(line) && !imports.some(({ name }) => name === line.name));
  const strayFor = (line: Importable): Importable | undefined =>
    strays.find(({ name }) => lastSegment(name) === lastSegment(line.name));
  const missing = uniqueBy(needed, importKey).filter((line) => {
    if (now.some(({ name }) => name === line.name)) return false;
    return line.isStatic ? strayFor(line) : hasModules && !["java.lang", packageName].includes(qualifierOf(line.name));
  });
  const replaced = strays.filter(({ name }) =>
    missing.some((line) => line.isStatic && lastSegment(line.name) === lastSegment(name)),
  );
  addImports(rewrite, path, missing);
  dropImports(rewrite, path, ({ name }) => replaced.some((line) => line.name === name));
}

/** The JDK's internals come last, so that a cut list still shows the likely ones. */
function byLikelihood(a: string, b: string): number {
  const rank = (name: string): number => Number(/^(com\.sun|sun|jdk)\./.test(name));
  return rank(a) - rank(b) || compareText(a, b);
}
