import { groupBy } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { Span } from "../../../files/document.js";
import type { Importable, ImportFact, Standing } from "../../../jdtls/edit-facts.js";
import type { Sources } from "../../../session/sources.js";
import { sourcesHolding } from "../../symbols/identifiers.js";
import { outlineOf, textOf } from "../../symbols/source.js";
import { lastSegment, qualifierOf } from "../../symbols/symbol-name.js";
import type { Edit } from "./edits.js";
import { addImports } from "./import-lines.js";
import { dropImports, importFacts, importKey, importsMarked } from "./imports.js";
import type { Rewrite } from "./rewrite.js";

/** A range of new code. */
export interface Written {
  start: number;
  end: number;
  /** A static member at its start is to be imported. */
  startsBare?: boolean;
}

/**
 * Imports the types that new code names, with or without their packages, and drops the imports that were used before
 * and no longer are. A qualified name stays where its simple one means something else. A static member is imported if
 * it is in `statics` or the file imports it already. Type arguments that a new call does not take are dropped.
 */
export async function importNames(
  rewrite: Rewrite,
  written: ReadonlyMap<string, Written[]>,
  usedBefore: ReadonlyMap<string, Set<string>>,
  statics: readonly string[] = [],
): Promise<void> {
  const { draft } = rewrite;
  if (written.size === 0) return;
  await rewrite.stage();
  const within = [...written.values()].map((parts) => parts.flatMap(({ start, end }) => [start, end]).join());
  const guesses = new Map<string, Importable>();
  for (const [path, facts] of await importFacts(draft, [...written.keys()], within)) {
    const orphans = new Set([...importsMarked(facts, "unused")].filter((key) => usedBefore.get(path)?.has(key)));
    const plan = new ImportPlan(outlineOf(draft.document(path)).imports, orphans);
    for (const { candidates, ...name } of facts.filter((fact) => fact.candidates?.length)) {
      const key = JSON.stringify(candidates);
      if (!guesses.has(key)) guesses.set(key, likeliest(draft, textOf(name), candidates!));
      plan.admits(guesses.get(key)!, "shadowed");
    }
    const bareStarts = new Set(written.get(path)!.flatMap(({ start, startsBare }) => (startsBare ? start : [])));
    const surplus = facts.filter(({ kind }) => kind === "surplus").map(({ start, end }) => ({ start, end, text: "" }));
    const qualified = facts.filter(
      ({ kind, start }) => kind === "qualified" && !surplus.some((each) => each.start <= start && start < each.end),
    );
    const isWanted = (name: string, { start }: Span): boolean => statics.includes(name) || bareStarts.has(start);
    rewrite.edit(path, [...surplus, ...qualified.flatMap((fact) => shortening(fact, plan, isWanted))]);
    // New imports come first, so that they can take the place of those that go.
    addImports(rewrite, path, plan.added);
    dropImports(rewrite, path, (line) => orphans.has(importKey(line)));
  }
  for (const { name } of guesses.values()) draft.warn("assumed", `${lastSegment(name)} is taken to be ${name}.`);
}

function shortening(fact: ImportFact & Span, plan: ImportPlan, isWanted: (name: string, at: Span) => boolean): Edit[] {
  const { document, start, end, name = "", standing = "taken", member } = fact;
  if (member) {
    const line = { name: `${name}.${textOf({ document, ...member })}`, isStatic: true };
    if ((isWanted(line.name, fact) || plan.has(line)) && plan.admits(line, member.standing))
      return [{ start, end: member.start, text: "" }];
  }
  return plan.admits({ name, isStatic: false }, standing) ? [{ start, end, text: lastSegment(name) }] : [];
}

/** The imports that one file is to have. It takes those that are needed again out of `orphans`. */
class ImportPlan {
  readonly added: Importable[] = [];

  constructor(
    private readonly existing: readonly Importable[],
    private readonly orphans: Set<string>,
  ) {}

  has(line: Importable): boolean {
    return [line, starOf(line)].some((each) => this.existing.some((old) => importKey(old) === importKey(each)));
  }

  /** Whether the simple name can stand for this one, with a new import if need be. */
  admits(line: Importable, standing: Standing): boolean {
    if (standing === "taken") return false;
    const namesakes = [...this.existing, ...this.added].filter(
      ({ name }) => lastSegment(name) === lastSegment(line.name),
    );
    const byMeaning = groupBy(namesakes, (each) => importKey(each) === importKey(line));
    const rivals = byMeaning.get(false) ?? [];
    if (rivals.some((rival) => !this.orphans.has(importKey(rival)))) return false;
    if (standing === "visible") return true;
    const hasStar = standing === "free" && this.has(line);
    if (byMeaning.has(true)) this.orphans.delete(importKey(line));
    else if (hasStar) this.orphans.delete(importKey(starOf(line)));
    else this.added.push(line);
    return true;
  }
}

function starOf({ name, isStatic }: Importable): Importable {
  return { name: `${qualifierOf(name)}.*`, isStatic };
}

/** The only candidate outside the JDK's internals, or else the only one that the project imports elsewhere. */
function likeliest(view: Sources, simple: string, all: Importable[]): Importable {
  const open = all.filter(({ name }) => !/^(com\.sun|sun|jdk)\./.test(name));
  const isImported = ({ name }: Importable): boolean => sourcesHolding(view, ` ${name};`).length > 0;
  const [first, second] = open.length === 1 ? open : all.filter(isImported);
  if (first && !second) return first;
  const candidates = (open.length > 0 ? open : all).map(({ name }) => name);
  const message = `${simple} could be ${some(candidates, 12)}. Give the right one in imports, or spell it out.`;
  throw new Failure("ambiguous_symbol", message, { candidates });
}
