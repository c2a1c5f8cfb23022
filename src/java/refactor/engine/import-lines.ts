import type { Document } from "../../../files/document.js";
import type { Importable } from "../../../jdtls/edit-facts.js";
import type { Sources } from "../../../session/sources.js";
import { tokensOf } from "../../symbols/identifiers.js";
import { outlineOf } from "../../symbols/source.js";
import type { Import } from "../../syntax/declaration.js";
import { looseDocument, type Edit } from "./edits.js";
import type { Rewrite } from "./rewrite.js";

const filesSampled = 200;

/** Puts each import among those that are most like it, and leaves the order of the others alone. */
export function addImports(rewrite: Rewrite, path: string, lines: readonly Importable[]): void {
  for (const line of lines) {
    rewrite.edit(path, [insertion(rewrite.draft, looseDocument(path, rewrite.text(path)), line)]);
  }
}

function insertion(view: Sources, document: Document, { name, isStatic }: Importable): Edit {
  const text = `import ${isStatic ? "static " : ""}${name};`;
  const before = (start: number, gap: string): Edit => ({ start, end: start, text: text + gap });
  const after = (end: number, gap: string): Edit => {
    // A comment at the end of the line belongs to it.
    const start = end + (/^[ \t]*\/\/.*/.exec(document.text.slice(end, end + 500))?.[0].length ?? 0);
    return { start, end: start, text: gap + text };
  };
  const { imports, packageName, types } = outlineOf(document);
  const kin = imports.filter((line) => line.isStatic === isStatic);
  if (kin.length > 0) {
    const top = (line: { name: string }): string => line.name.split(".", 1)[0]!;
    const family = kin.filter((line) => top(line) === top({ name }));
    const near = family.length > 0 ? family : kin;
    const next = near.find((line) => line.name > name);
    const isApart = (line: Import, index: number): boolean =>
      /\n\s*\n/.test(document.text.slice(kin[index - 1]?.end ?? line.start, line.start));
    const gap = family.length === 0 && kin.some(isApart) ? "\n\n" : "\n";
    return next ? before(next.start, gap) : after(near.at(-1)!.end, gap);
  }
  if (imports.length > 0)
    return isStatic === staticsGoFirst(view) ? before(imports[0]!.start, "\n\n") : after(imports.at(-1)!.end, "\n\n");
  const { texts, starts } = tokensOf(document);
  if (packageName !== "") return after(starts[texts.indexOf(";", texts.indexOf("package"))]! + 1, "\n\n");
  return before(Math.min(types[0]?.docStart ?? Infinity, starts[0] ?? 0), "\n\n");
}

/**
 * Whether static imports come first. This follows most of the project's files, and Eclipse if they do not decide it.
 */
function staticsGoFirst(view: Sources): boolean {
  const { lead } = view.remember("static imports", () => {
    const stride = Math.ceil(view.sources.length / filesSampled);
    const votes = view.sources.map((path, index): number => {
      const text = index % stride === 0 ? view.text(path) : "";
      const [fixed, plain] = [text.search(/^import static /m), text.search(/^import (?!static )/m)];
      return fixed < 0 || plain < 0 ? 0 : Math.sign(plain - fixed);
    });
    return { lead: votes.reduce((sum, vote) => sum + vote, 0) };
  });
  return lead >= 0;
}
