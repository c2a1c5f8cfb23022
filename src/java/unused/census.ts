import type { Span } from "../../files/document.js";
import type { NameFact } from "../../jdtls/facts.js";
import type { Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import { bindFiles, keyOfBinding, type Bound } from "../symbols/bindings.js";
import { targetOf } from "../symbols/locate.js";
import { isOverride } from "../symbols/roles.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../symbols/source.js";
import { identifierPattern } from "../syntax/tokens.js";
import { useSpans } from "../uses/references.js";

/** Where a declaration is used outside itself. The first that applies counts. */
export type Usage = "code" | "tests" | "imports" | "none";

/** Where one declaration is used. Only in its own file does the place matter. */
interface Tally {
  inMain: boolean;
  inTests: boolean;
  inImports: boolean;
  inOwnFile: number[];
}

const newTally = (): Tally => ({ inMain: false, inTests: false, inImports: false, inOwnFile: [] });
const words = new RegExp(identifierPattern, "gu");

/** Files per request: few enough to let other calls in between, and enough to be worth the compiler's set-up time. */
const batchSize = 40;

/** Counts the uses of everything that some files declare, in one pass of the compiler over the workspace. */
export class Census {
  /** Files with errors, in which a use may not have been bound. */
  readonly broken = new Set<string>();
  /** The files that have yet to be read. */
  readonly pending: string[];
  private readonly names = new Set<string>();
  private readonly tallies = new Map<string, Tally>();
  /** The declarations, by the path and offset of their names. */
  private readonly declarations = new Map<string, { key: string; overrides: boolean }>();

  constructor(view: Sources, files: string[]) {
    this.pending = [...view.sources];
    for (const path of files) {
      for (const { name } of outlineOf(view.document(path)).all) this.names.add(name);
    }
  }

  /** Binds the next batch of files and counts their uses. Several callers may do so at once. */
  async advance(view: Binder): Promise<void> {
    const { names, pending } = this;
    // An annotation's one argument is its `value`, without saying so.
    const namesIn = (text: string): string[] =>
      [...(text.match(words) ?? []), ...(text.includes("@") ? ["value"] : [])].filter((word) => names.has(word));
    const [first, batch, wanted] = [pending[0], [] as string[], new Set<string>()];
    let taken = 0;
    while (taken < pending.length && batch.length < batchSize) {
      const path = pending[taken++]!;
      const found = namesIn(view.text(path));
      if (found.length > 0) batch.push(path);
      for (const name of found) wanted.add(name);
    }
    const fields = { name: [...wanted], isBrief: "yes" };
    const { facts, errors } = await bindFiles(view, "names", fields, batch, (body) => namesIn(body).length > 0);
    if (pending[0] !== first) return;
    for (const fact of facts) this.take(view, fact);
    for (const { path } of errors) this.broken.add(path);
    pending.splice(0, taken);
  }

  async usageOf(view: Binder, declared: Declared): Promise<Usage> {
    const known = this.declarations.get(placeOf(declared));
    const tally = known ? (this.tallies.get(known.key) ?? newTally()) : await searched(view, declared);
    const { document, declaration } = declared;
    // Fields that are declared together share their start.
    const start = declaration.kind === "field" ? declaration.nameStart : declaration.start;
    const isUsedBeside = tally.inOwnFile.some((offset) => offset < start || offset >= declaration.end);
    // For a declaration in test code, a use in a test counts as a use in code.
    if (isUsedBeside || tally.inMain || (tally.inTests && view.project.isTest(document.path))) return "code";
    return tally.inTests ? "tests" : tally.inImports ? "imports" : "none";
  }

  overrides(view: Binder, declared: Declared): Promise<boolean> {
    return isOverride(view, declared, this.declarations.get(placeOf(declared))?.overrides);
  }

  private take(view: Sources, fact: Bound<NameFact>): void {
    const { binding, kind, document, start } = fact;
    const home = binding.kind === "variable" || kind === "javadoc" ? undefined : view.pathOf(binding.uri ?? "");
    if (home === undefined) return;
    const key = keyOfBinding(binding);
    if (kind === "declaration")
      return void this.declarations.set(`${document.path} ${start}`, {
        key,
        overrides: Boolean(binding.overrides?.length),
      });
    if (!this.tallies.has(key)) this.tallies.set(key, newTally());
    count(view, this.tallies.get(key)!, home, fact);
  }
}

function placeOf({ document, declaration }: Declared): string {
  return `${document.path} ${declaration.nameStart}`;
}

function count(view: Sources, tally: Tally, home: string, use: Span): void {
  const { path } = use.document;
  if (isInImport(use)) tally.inImports = true;
  else if (path === home) tally.inOwnFile.push(use.start);
  else tally[view.project.isTest(path) ? "inTests" : "inMain"] = true;
}

/** Searches for the uses of a declaration that the compiler did not bind in the pass over the workspace. */
async function searched(view: Binder, declared: Declared): Promise<Tally> {
  const tally = newTally();
  for (const use of await useSpans(view, targetOf(declared)))
    if (!isInComment(use)) count(view, tally, declared.document.path, use);
  return tally;
}
