import { groupBy } from "../../../base/collections.js";
import type { Span } from "../../../files/document.js";
import { encodeLike } from "../../../session/changes/encoding.js";
import type { Draft } from "../../../session/draft.js";
import { namesIn, overriddenBy } from "../../symbols/bindings.js";
import type { Target } from "../../symbols/locate.js";
import { generatedMembers, type Generated } from "../../symbols/lombok-members.js";
import { symbolOf } from "../../symbols/naming.js";
import { outlineOf, type Declared } from "../../symbols/source.js";
import { filesWithWord } from "../../symbols/words.js";
import { isType, lineage } from "../../syntax/declaration.js";
import { identifierPattern } from "../../syntax/tokens.js";
import type { Rewrite } from "../engine/rewrite.js";

/** What Lombok derives from a field that is being renamed. */
export interface Derived {
  /** Old names with their new ones. */
  names: Map<string, string>;
  uses: (Span & { newName: string })[];
}

/**
 * Lombok has many rules and options for its names, so the compiler is given the renamed field and asked which members
 * disappear and appear. Call this before the rename itself is written to the mirror.
 */
export async function derivedFrom(draft: Draft, { declared }: Target, newName: string): Promise<Derived> {
  const derived: Derived = { names: new Map(), uses: [] };
  if (!declared || !["field", "recordComponent"].includes(declared.declaration.kind)) return derived;
  const { document, declaration } = declared;
  const { path, text } = document;
  const before = await generatedIn(draft, path, declaration.parent!.typeName);
  if (before.length === 0) return derived;
  const original = draft.bytes(path);
  const renamed = text.slice(0, declaration.nameStart) + newName + text.slice(declaration.nameEnd);
  await draft.stage(new Map([[path, encodeLike(original, renamed, draft.project.encodingOf(path), path)]]));
  const after = await generatedIn(draft, path, declaration.parent!.typeName);
  await draft.stage(new Map([[path, original]]));
  for (const { owner, name, replacement } of replacements(before, after)) {
    derived.names.set(name, replacement);
    const facts = await namesIn(draft, name, filesWithWord(draft, name));
    const uses = facts.filter((fact) =>
      [fact.binding, ...overriddenBy(fact)].some(
        ({ type, kind }) => type === owner.symbol && (kind === "method") === owner.isMethod,
      ),
    );
    derived.uses.push(...uses.map(({ document, start, end }) => ({ document, start, end, newName: replacement })));
  }
  warnOfVisibleName(draft, declared, before);
  return derived;
}

/**
 * The members that Lombok generates in the type and in its nested classes, such as a builder that it creates or only
 * fills.
 */
async function generatedIn(draft: Draft, path: string, typeName: string | undefined): Promise<Generated[]> {
  const document = draft.document(path);
  const types = outlineOf(document).all.filter(
    (each) =>
      isType(each) &&
      lineage(each)
        .slice(0, 2)
        .some((outer) => outer.typeName === typeName),
  );
  const withMembers = (member: Generated): Generated[] => [member, ...member.members.flatMap(withMembers)];
  const all: Generated[] = [];
  for (const declaration of types) all.push(...(await generatedMembers(draft, { document, declaration })));
  return all.flatMap(withMembers);
}

/** Pairs the old names with the new ones by position, since Lombok generates its members in a fixed order. */
function replacements(
  before: Generated[],
  after: Generated[],
): { owner: { symbol: string; isMethod: boolean }; name: string; replacement: string }[] {
  const ownerOf = ({ document, declaration: { parent, kind } }: Generated): string =>
    JSON.stringify({ symbol: symbolOf({ document, declaration: parent! }), isMethod: kind === "method" });
  const later = groupBy(after, ownerOf);
  return [...groupBy(before, ownerOf)].flatMap(([owner, members]) => {
    const namesOf = (some: Generated[] = []): string[] => [...new Set(some.map(({ declaration }) => declaration.name))];
    const [had, has] = [namesOf(members), namesOf(later.get(owner))];
    const [gone, come] = [had.filter((name) => !has.includes(name)), has.filter((name) => !had.includes(name))];
    // Where a new name is taken, Lombok makes no member. The compiler then reports the calls that are left.
    if (gone.length !== come.length) return [];
    const parsed = JSON.parse(owner) as { symbol: string; isMethod: boolean };
    return gone.map((name, index) => ({ owner: parsed, name, replacement: come[index]! }));
  });
}

function warnOfVisibleName(draft: Draft, { declaration }: Declared, generated: Generated[]): void {
  const annotations = [...declaration.annotations, ...declaration.parent!.annotations];
  const shown = [
    generated.some((each) => each.declaration.name === "toString" && each.declaration.parent === declaration.parent) &&
      "toString()",
    annotations.some((name) => name.endsWith("FieldNameConstants")) && "constant for the field",
  ].filter((each) => typeof each === "string");
  if (shown.length > 0)
    draft.warn(
      "check_behaviour",
      `Lombok's ${shown.join(" and its ")} will give the new name in place of "${declaration.name}".`,
    );
}

/**
 * Renames the uses of generated members. A rename replaces one word by another, so each use is still the nth word of
 * its file.
 */
export function renameDerived(rewrite: Rewrite, { uses }: Derived): void {
  const wordsOf = (text: string): RegExpExecArray[] => [...text.matchAll(new RegExp(identifierPattern, "gu"))];
  for (const [path, found] of groupBy(uses, ({ document }) => document.path)) {
    const { document } = found[0]!;
    if (document.generated) continue;
    const ordinals = new Map(wordsOf(document.text).map(({ index }, ordinal) => [index, ordinal]));
    const words = wordsOf(rewrite.text(path));
    const edits = found.flatMap(({ start, end, newName }) => {
      const word = words[ordinals.get(start) ?? -1];
      const isAsItWas = word?.[0] === document.text.slice(start, end);
      return isAsItWas ? { start: word.index, end: word.index + end - start, text: newName } : [];
    });
    rewrite.edit(path, edits);
  }
}
