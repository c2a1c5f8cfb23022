/** The declarations of the project's Kotlin, Groovy and Scala, and the hierarchy that they share with its Java. */
import { posix } from "node:path";
import { remembered } from "../../base/collections.js";
import type { ClassFacts } from "../../compile/class-facts.js";
import type { OtherCode } from "../../compile/other-code.js";
import type { Unit } from "../../compile/units.js";
import type { Document } from "../../files/document.js";
import { languageOf } from "../../files/languages.js";
import type { TextView } from "../../session/text-view.js";
import { isType, lineage } from "../syntax/declaration.js";
import { otherOutline, typeNameOf } from "../syntax/other-outline.js";
import { wordsIn } from "../syntax/other-text.js";
import { outlineOf, setOutline, type Declared } from "./source.js";

const outlined = new WeakMap<Document, ClassFacts[] | undefined>();

/** The document of a source that another compiler is given, with the outline that its classes give it. */
export function otherDocument(view: TextView, path: string, unit: Unit | undefined): Document {
  const document = view.document(path);
  if (view.covers(document)) return document;
  if (!outlined.has(document) || outlined.get(document) !== unit?.compiled) {
    outlined.set(document, unit?.compiled);
    setOutline(document, otherOutline(document, unit?.compiled ?? []));
  }
  return document;
}

/** Whether jdtls knows this class only since we gave it the class file of another language. */
export function isOtherClass(uri: string): boolean {
  return !uri.startsWith("file:") && uri.includes(".other-classes");
}

/** The sources in other languages that hold one of these words outside comments. */
export function otherFilesWith(view: TextView, words: string[]): string[] {
  return view.otherSources.filter((path) => words.some((word) => view.perFile(path, wordsIn).has(word)));
}

/** The types or members of a name that other languages declare. It waits for their compilers only if there may be any. */
export async function otherDeclaredNamed(
  view: TextView,
  group: "types" | "members",
  words: string[],
): Promise<Declared[]> {
  const [name = ""] = words;
  const facades = view.otherSources.filter((path) =>
    name.toLowerCase().startsWith(posix.parse(path).name.toLowerCase()),
  );
  const paths = [...new Set([...otherFilesWith(view, words), ...(group === "types" ? facades : [])])];
  const code = paths.length > 0 ? await view.otherCode() : undefined;
  return paths.flatMap((path) => {
    const document = otherDocument(view, path, code?.units.get(path));
    return outlineOf(document)
      .all.filter((each) => each.name === name && isType(each) === (group === "types"))
      .map((declaration) => ({ document, declaration }));
  });
}

export function binaryNameOf({ document, declaration }: Declared): string {
  const { packageName } = outlineOf(document);
  const name = lineage(declaration).find(isType)!.typeName!.replaceAll(".", "$");
  return packageName ? `${packageName}.${name}` : name;
}

/** The project's classes in all its languages, by binary name. */
export class Classes {
  private readonly ancestors = new Map<string, Set<string>>();

  constructor(
    private readonly view: TextView,
    readonly code: OtherCode,
  ) {}

  /** Undefined in a project with Java alone. */
  static async of(view: TextView): Promise<Classes | undefined> {
    const code = await view.otherCode();
    return code && new Classes(view, code);
  }

  documentOf(path: string): Document {
    return otherDocument(this.view, path, this.code.units.get(path));
  }

  /** Takes a binary name, or one with dots for nested classes. Undefined for a library's class or a local one. */
  declared(name: string): Declared | undefined {
    let binary = name;
    while (!this.code.classes.has(binary) && binary.includes(".")) binary = binary.replace(/\.(?=[^.]*$)/, "$");
    const path = this.code.classes.get(binary)?.path;
    if (path === undefined || !this.view.files.has(path)) return undefined;
    const document = this.documentOf(path);
    const declaration = outlineOf(document).all.find(({ typeName }) => typeName === typeNameOf(binary));
    return declaration && { document, declaration };
  }

  /** The class itself, then all that it extends, the nearest first. What a library's class extends is unknown. */
  ancestorsOf(name: string): Set<string> {
    return remembered(this.ancestors, name, () => {
      const found = new Set([name]);
      for (const each of found) for (const next of this.code.classes.get(each)?.supertypes ?? []) found.add(next);
      return found;
    });
  }

  /** The files of the classes that extend this one, directly or not. */
  filesBelow(name: string): string[] {
    const below = [...this.code.classes].filter(([each]) => each !== name && this.ancestorsOf(each).has(name));
    return [...new Set(below.map(([, { path }]) => path))].filter((path) => this.view.files.has(path));
  }
}

export function isInOtherLanguage({ document }: Pick<Declared, "document">): boolean {
  return document.library === undefined && languageOf(document.path) !== undefined;
}
