// The declarations of the edited files before and after a change, as our parser reads them. Types are paired by their
// names, then by their places in a file, and then across files.
import { groupBy } from "../../../base/collections.js";
import type { Document } from "../../../files/document.js";
import { isJava } from "../../../files/exclusions.js";
import type { Sources } from "../../../session/sources.js";
import { Codebase, declarationsOf } from "../../conventions/codebase.js";
import { outlineOf, type Declared } from "../../symbols/source.js";
import { isType } from "../../syntax/declaration.js";
import { looseDocument } from "../engine/edits.js";
import type { FileStep } from "../engine/rewrite.js";

/** A type of an edited file. It lacks one side if the change deletes or creates it. */
export interface TypePair {
  before?: Declared | undefined;
  after?: Declared | undefined;
}

export interface Sides {
  steps: FileStep[];
  before: Codebase;
  after: Codebase;
  /** Only of the files in which a declaration changes. */
  types: TypePair[];
}

function headersOf(document: Document | null): string {
  const { packageName = "", all = [] } = document ? outlineOf(document) : {};
  return [packageName, ...all.map(({ start, headerEnd }) => document!.text.slice(start, headerEnd))].join("\0");
}

export function sidesOf(view: Sources, steps: FileStep[]): Sides {
  const files = steps
    .filter(({ from, to }) => isJava(from ?? to!))
    .map(({ from, to, oldText, text }) => ({
      old: from ? looseDocument(from, oldText) : null,
      now: to ? looseDocument(to, text) : null,
    }));
  const present = (documents: (Document | null)[]): [string, Document][] =>
    documents.flatMap((document) => (document ? [[document.path, document]] : []));
  const [olds, nows] = [present(files.map(({ old }) => old)), present(files.map(({ now }) => now))];
  const absent = [...olds, ...nows].map(([path]): [string, null] => [path, null]);
  const typesIn = (document: Document | null): Declared[] =>
    document ? declarationsOf(document).filter(({ declaration }) => isType(declaration)) : [];
  const inFiles = files
    .filter(({ old, now }) => headersOf(old) !== headersOf(now))
    .flatMap(({ old, now }) => {
      const alone = [...typesIn(old).map((before) => ({ before })), ...typesIn(now).map((after) => ({ after }))];
      const byName = joined(alone, ({ declaration }) => declaration.typeName);
      return joined(byName, () => "");
    });
  return {
    steps,
    before: new Codebase(view, new Map([...absent, ...olds])),
    after: new Codebase(view, new Map([...absent, ...nows])),
    types: joined(inFiles, ({ declaration }) => declaration.name),
  };
}

/** Pairs the types that lack a side in order, wherever both sides have equally many with one key. */
function joined(pairs: TypePair[], keyOf: (type: Declared) => unknown): TypePair[] {
  const open = pairs.filter(({ before, after }) => !before || !after);
  const closed = [...groupBy(open, ({ before, after }) => keyOf((before ?? after)!)).values()].flatMap((group) => {
    const [gone, come] = [group.filter(({ before }) => before), group.filter(({ after }) => after)];
    return gone.length === come.length
      ? gone.map(({ before }, index) => ({ before, after: come[index]!.after }))
      : group;
  });
  return [...pairs.filter(({ before, after }) => before && after), ...closed];
}

/** The type and its members, without the types in it, which have pairs of their own. */
export function ownDeclarations(type: Declared | undefined): Declared[] {
  const members = type?.declaration.children.filter((each) => !isType(each)) ?? [];
  return type ? [type, ...members.map((declaration) => ({ document: type.document, declaration }))] : [];
}
