import type { Document } from "../../files/document.js";
import type { Sources } from "../../session/sources.js";
import { declaredNamed } from "../symbols/declared-names.js";
import { symbolOf } from "../symbols/naming.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment, qualifierOf } from "../symbols/symbol-name.js";
import { filesMentioning } from "../symbols/words.js";
import { isType } from "../syntax/declaration.js";

/** Tells from a file's text whether the file is worth parsing. The result is kept until the file changes. */
export type Clue = (text: string) => boolean;

export function declarationsOf(document: Document): Declared[] {
  return outlineOf(document).all.map((declaration) => ({ document, declaration }));
}

export function membersOf({ document, declaration }: Declared): Declared[] {
  return declaration.children.map((each) => ({ document, declaration: each }));
}

export function ownerOf({ document, declaration }: Declared): Declared {
  return { document, declaration: isType(declaration) ? declaration : (declaration.parent ?? declaration) };
}

/**
 * The project's sources as our parser reads them, with some files replaced. That way the code before and after a change
 * can be read side by side. Names of types are resolved by packages and imports alone.
 */
export class Codebase {
  private readonly known = new Map<unknown, unknown>();

  constructor(
    readonly view: Sources,
    /** Null for a file that does not exist on this side. */
    private readonly replaced: ReadonlyMap<string, Document | null> = new Map(),
  ) {}

  /** Computes a value once for each key. */
  once<T>(key: unknown, compute: () => T): T {
    if (!this.known.has(key)) this.known.set(key, compute());
    return this.known.get(key) as T;
  }

  documentsWith(clue: Clue): Document[] {
    return this.once(clue, () => {
      const { view } = this;
      return this.merged(
        view.sources.filter((path) => view.perFile(path, clue)),
        clue,
      );
    });
  }

  /** The types of the project that a name, as it is written in a file, may mean. */
  typesMeant(document: Document, written: string): Declared[] {
    const name = lastSegment(written);
    if (!/^\p{Lu}/u.test(name)) return [];
    const all = this.once(`types ${name}`, () => {
      const paths = new Set(declaredNamed(this.view, "types", name).map((each) => each.document.path));
      return this.merged([...paths], (text) => text.includes(name))
        .flatMap(declarationsOf)
        .filter(({ declaration }) => isType(declaration) && declaration.name === name);
    });
    const { imports, packageName } = outlineOf(document);
    const imported = imports.find((line) => lastSegment(line.name) === name)?.name;
    const homes = [packageName, ...imports.flatMap((line) => (line.name.endsWith("*") ? qualifierOf(line.name) : []))];
    const own = all.filter((each) => each.document.path === document.path);
    if (written !== name) return all.filter((each) => `.${symbolOf(each)}`.endsWith(`.${written}`));
    if (own.length > 0) return own;
    if (imported) return all.filter((each) => symbolOf(each) === imported);
    const near = all.filter((each) => homes.includes(qualifierOf(symbolOf(each))));
    return near.length > 0 ? near : all;
  }

  /** The type, then all types of the project that it extends or implements. */
  withSupertypes(type: Declared): Declared[] {
    return closureOf([type], ({ document, declaration }) =>
      declaration.supertypes.flatMap((name) => this.typesMeant(document, name)),
    );
  }

  /** The type, then all types of the project that extend or implement it. */
  withSubtypes(type: Declared): Declared[] {
    return closureOf([type], (each) => this.directSubtypes(each));
  }

  directSubtypes(type: Declared): Declared[] {
    const { name } = type.declaration;
    const isIt = (document: Document, written: string): boolean =>
      lastSegment(written) === name &&
      this.typesMeant(document, written).some((each) => symbolOf(each) === symbolOf(type));
    return this.once(`subtypes ${symbolOf(type)}`, () =>
      (name === "" ? [] : this.merged(filesMentioning(this.view, name), (text) => text.includes(name)))
        .flatMap(declarationsOf)
        .filter(({ document, declaration }) => declaration.supertypes.some((written) => isIt(document, written))),
    );
  }

  /** The files that are as in the view, and those of the replaced ones that fit. */
  private merged(paths: string[], fits: Clue): Document[] {
    const { view, replaced } = this;
    const kept = paths.filter((path) => !replaced.has(path) && !view.files.get(path)?.generated);
    const others = [...replaced.values()].flatMap((document) => (document && fits(document.text) ? document : []));
    return [...kept.map((path) => view.document(path)), ...others];
  }
}

/** The types, and all that `next` leads to from them. */
export function closureOf(types: Declared[], next: (type: Declared) => Declared[]): Declared[] {
  const found = new Map(types.map((type) => [symbolOf(type), type]));
  for (const type of found.values()) {
    for (const each of next(type)) if (!found.has(symbolOf(each))) found.set(symbolOf(each), each);
  }
  return [...found.values()];
}
