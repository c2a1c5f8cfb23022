/**
 * Finds the uses of a declaration in Kotlin, Groovy and Scala.
 *
 * The class files say which member each line calls, reads or writes, and which types a file refers to. Those uses are
 * exact. Imports, inlined constants, the elements of annotations and Groovy's dynamic calls leave no such trace, and
 * neither does code that was not compiled. There, each match of the name is a possible use, and so is each of
 * Groovy's operators that calls a method of that name.
 */
import { groupBy, uniqueBy } from "../../base/collections.js";
import { accessFlags, type ClassFacts, type MemberUse } from "../../compile/class-facts.js";
import type { OtherCode } from "../../compile/other-code.js";
import { has } from "../../compile/units.js";
import type { Document, Span } from "../../files/document.js";
import { languageOf } from "../../files/languages.js";
import type { Sources } from "../../session/sources.js";
import { memberFor } from "../symbols/bindings.js";
import { erasedParameters, symbolOf } from "../symbols/naming.js";
import { binaryNameOf, Classes, otherFilesWith } from "../symbols/other-code.js";
import { nameSpan, outlineOf, type Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { isType, lineage, type Declaration } from "../syntax/declaration.js";
import { groovyOperatorsIn, isImportAt, operatorMethods, spellingsOfMember, wordsIn } from "../syntax/other-text.js";
import type { UseKind } from "../../jdtls/facts.js";

export interface OtherUse extends Span {
  kind?: UseKind | undefined;
  reads?: boolean;
  writes?: boolean;
  receiver?: string[];
  /** The overridden method that the call names. */
  via?: string | undefined;
  /** Only the name matches. */
  isPossible?: boolean;
}

type LocatedUse = MemberUse & { path: string };

const nothing: OtherCode = { units: new Map(), classes: new Map() };
const indexes = new WeakMap<OtherCode, Map<string, LocatedUse[]>>();
/** How far from its line the name of a call may stand, as in a chain of calls over several lines. */
const nearLines = [0, 1, -1, 2, -2, 3, -3];

function usesByName(code: OtherCode): Map<string, LocatedUse[]> {
  if (!indexes.has(code)) {
    // Code that was inlined from a library lies in no file of ours.
    const located = [...code.units].flatMap(([own, { compiled = [] }]) =>
      compiled
        .flatMap(({ uses }) => uses)
        .flatMap((use) => {
          const path = use.fileOf === undefined ? own : code.classes.get(use.fileOf)?.path;
          return path === undefined ? [] : { ...use, path };
        }),
    );
    // Kotlin calls this twin of a function when it leaves out an argument that has a default.
    indexes.set(
      code,
      groupBy(located, ({ name }) => name.replace(/\$default$/, "")),
    );
  }
  return indexes.get(code)!;
}

function spellingsOf({ document, declaration: { kind, name } }: Declared): string[] {
  if (kind === "method") return spellingsOfMember(name.replace(/(?<=.)\$[\w$]+$/, ""));
  // Lombok names its accessors after the field.
  const verbs = kind === "field" && document.text.includes("lombok.") ? ["get", "set", "is", "with"] : [];
  return [name.replace(/.*\$(?=\D)/, ""), ...verbs.map((verb) => verb + name[0]!.toUpperCase() + name.slice(1))];
}

/** The classes of the project, unless no source in another language can use this. Then no compiler is waited for. */
async function classesFor(view: Sources, target: Declared): Promise<Classes | undefined> {
  const { declaration } = target;
  if (view.otherSources.length === 0 || declaration.name === "") return undefined;
  const isImplied =
    declaration.kind === "constructor" || (declaration.kind === "method" && operatorMethods.test(declaration.name));
  if (!isImplied && otherFilesWith(view, spellingsOf(target)).length === 0) return undefined;
  return (await Classes.of(view)) ?? new Classes(view, nothing);
}

/** `known` are the classes to search in place of the view's present ones. */
export async function usesInOtherLanguages(
  view: Sources,
  target: Declared | undefined,
  known?: Classes,
): Promise<OtherUse[]> {
  const classes = target && (known ?? (await classesFor(view, target)));
  if (!classes) return [];
  const search = new Search(view, classes, target);
  const exact = isType(target.declaration) ? search.typeUses() : [...search.memberUses(), ...search.overrides()];
  const keyOf = ({ document, start }: Span): string => `${document.path} ${start}`;
  return uniqueBy([...exact, ...search.possibleUses(), ...search.possibleOperators()], keyOf).filter(
    (use) => keyOf(use) !== keyOf(nameSpan(target)),
  );
}

/** What extends a type or overrides a method there. A span stands for an anonymous class or a lambda. */
export function implementersInOtherLanguages(
  view: Sources,
  classes: Classes,
  target: Declared,
  isDirect: boolean,
): (Declared | Span)[] {
  return new Search(view, classes, target).implementers(isDirect);
}

/** The methods of the project that one in another language overrides. */
export function overriddenByOther(view: Sources, classes: Classes, target: Declared): Declared[] {
  return new Search(view, classes, target).overridden();
}

class Search {
  private readonly owner: string;
  private readonly type: Declared;
  private readonly spellings: string[];

  constructor(
    private readonly view: Sources,
    private readonly classes: Classes,
    private readonly target: Declared,
  ) {
    this.owner = binaryNameOf(target);
    this.type = { document: target.document, declaration: lineage(target.declaration).find(isType)! };
    this.spellings = spellingsOf(target);
  }

  /** A file that refers to the type means it wherever it writes its name, unless it refers to another of that name too. */
  typeUses(): OtherUse[] {
    return otherFilesWith(this.view, this.spellings)
      .filter((path) => this.typesNamedIn(path).join() === this.owner)
      .flatMap((path) => this.matchesIn(path))
      .map((span) => ({ ...span, kind: isImportAt(span.document.text, span.start) ? "import" : "type" }));
  }

  memberUses(): OtherUse[] {
    const { kind, name } = this.target.declaration;
    const candidates = usesByName(this.classes.code).get(kind === "constructor" ? "<init>" : name) ?? [];
    const taken = new Set<string>();
    return candidates.flatMap((use): OtherUse[] => {
      const relation = use.kind !== "lambda" && this.hasLines(use.path) ? this.relationOf(use) : undefined;
      const span = relation && this.spanOf(use, taken);
      if (!span) return [];
      const receiver = [...this.classes.ancestorsOf(use.owner)].map((each) => each.replace(/\$(?=\D)/g, "."));
      const access = { reads: use.kind === "read", writes: use.kind === "write" };
      return [{ kind: use.kind as UseKind, ...span, ...access, receiver, ...relation }];
    });
  }

  overrides(): OtherUse[] {
    const found = this.target.declaration.kind === "method" ? this.implementers(false) : [];
    return found.flatMap((each) => ("declaration" in each ? { ...nameSpan(each), kind: "override" as const } : []));
  }

  possibleUses(): OtherUse[] {
    const paths = otherFilesWith(this.view, this.spellings).filter((path) => this.canSee(path));
    return paths.flatMap((path) =>
      this.matchesIn(path)
        .filter(this.doubtIn(path))
        .map((span) => {
          const kind = isImportAt(span.document.text, span.start) ? ("import" as const) : undefined;
          return { ...span, kind, isPossible: true };
        }),
    );
  }

  possibleOperators(): OtherUse[] {
    const { kind, name, modifiers } = this.target.declaration;
    if (kind !== "method" || modifiers.includes("static") || !operatorMethods.test(name)) return [];
    return this.view.otherSources
      .filter((path) => languageOf(path) === "Groovy" && this.canSee(path))
      .map((path) => this.classes.documentOf(path))
      .flatMap((document) =>
        groovyOperatorsIn(document.text, name).map((place) => ({ document, ...place, isPossible: true })),
      );
  }

  /** Tells whether a match of the name in a file may be a use that its classes do not show. */
  private doubtIn(path: string): (match: Span) => boolean {
    const { declaration } = this.target;
    const { kind, modifiers, parent } = declaration;
    const unit = this.classes.code.units.get(path);
    const isCompiled = unit?.isStub === false && this.hasLines(path);
    const isUnknown = !isCompiled || languageOf(path) === "Groovy";
    const document = this.classes.documentOf(path);
    const { text } = document;
    if (kind === "constructor") return ({ end }) => isUnknown && /^\s*[(<]|^(::|\.&)new/.test(text.substr(end, 20));
    const named = this.typesNamedIn(path);
    const isPrivate = modifiers.includes("private");
    const isConstant =
      kind === "enumConstant" ||
      (kind === "field" &&
        (parent?.kind === "interface" || (modifiers.includes("static") && modifiers.includes("final"))));
    // A type may stand only in type arguments, an alias or an annotation that is not kept.
    const isOpen = isType(declaration)
      ? named.length === 0 || named.includes(this.owner)
      : isUnknown || (!isPrivate && (isConstant || parent?.kind === "annotation"));
    const declared = new Set(isCompiled ? outlineOf(document).all.map(({ nameStart }) => nameStart) : []);
    return ({ start, end }) => {
      const word = text.slice(start, end);
      const line = document.line(document.positionAt(start).line);
      if (isImportAt(text, start) && line.includes(this.type.declaration.name) && !isType(declaration)) return true;
      // A call such as `sum()` is no use of `getSum`.
      if (!isOpen || declared.has(start) || (kind === "method" && word !== this.spellings[0] && text[end] === "("))
        return false;
      // Groovy reaches a private member too, through an object or as a named argument.
      return !isPrivate || isType(declaration) || /[.@&]/.test(text[start - 1] ?? "") || text[end] === ":";
    };
  }

  implementers(isDirect: boolean): (Declared | Span)[] {
    const { classes, owner, view } = this;
    const { declaration } = this.target;
    const isBelow = ({ name, supertypes }: ClassFacts): boolean =>
      isDirect ? supertypes.includes(owner) : name !== owner && classes.ancestorsOf(name).has(owner);
    const found = [...classes.code.units].flatMap(([path, { compiled = [] }]) =>
      (view.files.has(path) ? compiled.filter(isBelow) : []).flatMap((facts): (Declared | Span)[] => {
        const type = classes.declared(facts.name);
        const methods = facts.members.filter(
          ({ name, access, parameters }) =>
            !(access & (accessFlags.static | accessFlags.private)) &&
            name === declaration.name &&
            parameters &&
            this.fits(parameters),
        );
        if (isType(declaration) ? type : methods.length === 0) return type && isType(declaration) ? [type] : [];
        // A bridge method has the erased parameters, and leads to one with as many.
        const own = type?.declaration.children.filter(
          (each) => each.name === declaration.name && each.parameters?.length === declaration.parameters?.length,
        );
        const best = type && (this.memberOf(type, methods[0]!.parameters) ?? own?.[0]);
        if (type) return best && best.start < best.end ? [{ document: type.document, declaration: best }] : [];
        const [line] = (isType(declaration) ? facts.members : methods)
          .flatMap(({ lines }) => lines?.[0] ?? [])
          .sort((a, b) => a - b);
        return line === undefined ? [] : [this.lineSpan(classes.documentOf(path), line - 1)];
      }),
    );
    const lambdas = [...usesByName(classes.code).values()]
      .flat()
      .filter(
        (use) =>
          use.kind === "lambda" &&
          classes.ancestorsOf(use.owner).has(owner) &&
          this.hasLines(use.path) &&
          (isType(declaration) || use.name === declaration.name),
      );
    return [
      ...found,
      ...(isDirect ? [] : lambdas.map(({ path, line }) => this.lineSpan(classes.documentOf(path), line - 1))),
    ];
  }

  overridden(): Declared[] {
    const { declaration } = this.target;
    if (declaration.kind !== "method" || declaration.modifiers.some((each) => each === "static" || each === "private"))
      return [];
    return [...this.classes.ancestorsOf(this.owner)].slice(1).flatMap((name) => {
      const type = this.classes.declared(name);
      const methods = type?.declaration.children.filter((each) => this.mayOverride(each)) ?? [];
      return methods.map((each) => ({ document: type!.document, declaration: each }));
    });
  }

  /** Whether the target overrides this method of a supertype. A type variable there stands for any class. */
  private mayOverride(method: Declaration): boolean {
    const { name, parameters = [] } = this.target.declaration;
    if (method.kind !== "method" || method.name !== name || method.parameters?.length !== parameters.length)
      return false;
    const simple = (type: string): string => lastSegment(type.replace("...", "[]"));
    const [own, theirs] = [erasedParameters(this.target.declaration), erasedParameters(method)];
    return theirs.every(
      (type, index) =>
        simple(type) === simple(own[index]!) || type !== method.parameters![index]!.type || type === "Object",
    );
  }

  /** Undefined if the use is of something else. */
  private relationOf({ owner, name, parameters: given }: MemberUse): Pick<OtherUse, "via" | "isPossible"> | undefined {
    const { classes } = this;
    const { declaration, document } = this.target;
    if ((given === undefined) !== (declaration.kind === "field" || declaration.kind === "enumConstant"))
      return undefined;
    const isStatic = declaration.modifiers.includes("static");
    const parameters = name.endsWith("$default") ? given!.slice(isStatic ? 0 : 1, -2) : given;
    if (declaration.kind === "constructor")
      return owner === this.owner && this.fitsConstructor(parameters!) ? {} : undefined;
    let hasLibrary = false;
    for (const each of classes.ancestorsOf(owner)) {
      if (each === this.owner) return this.fits(parameters) ? {} : undefined;
      const type = classes.declared(each);
      hasLibrary ||= !type && each !== "java.lang.Object";
      const member = type && this.memberOf(type, parameters);
      if (!member) continue;
      const isAbove = !isStatic && classes.ancestorsOf(this.owner).has(owner) && this.mayOverride(member);
      const isBelow = document.library !== undefined && classes.ancestorsOf(each).has(this.owner);
      return isAbove || isBelow ? { via: symbolOf({ document: type.document, declaration: member }) } : undefined;
    }
    if (!hasLibrary || isStatic || parameters?.length !== declaration.parameters?.length) return undefined;
    // Which of a library's classes extend each other is not known here.
    if (document.library !== undefined) return this.fits(parameters) ? { isPossible: true } : undefined;
    const written = [...classes.ancestorsOf(this.owner)].flatMap(
      (each) => classes.declared(each)?.declaration.supertypes ?? [],
    );
    const isAbove = written.some((each) => lastSegment(each) === lastSegment(owner.replaceAll("$", ".")));
    return isAbove && parameters ? { via: `${owner}#${name}` } : undefined;
  }

  private fits(parameters: string[] | undefined): boolean {
    const { declaration } = this.target;
    return this.memberOf(this.type, parameters, declaration) === declaration;
  }

  /** The constructor of an inner class also takes the outer object, and Kotlin adds two arguments for defaults. */
  private fitsConstructor(given: string[]): boolean {
    const { parent, modifiers } = this.type.declaration;
    const parameters = given.at(-1)?.endsWith(".DefaultConstructorMarker") ? given.slice(0, -2) : given;
    return (
      this.fits(parameters) || (parent !== undefined && !modifiers.includes("static") && this.fits(parameters.slice(1)))
    );
  }

  private memberOf(type: Declared, parameters: string[] | undefined, extra?: Declaration): Declaration | undefined {
    const { kind, name } = this.target.declaration;
    return memberFor(
      { kind: kind === "constructor" ? kind : parameters ? "method" : "field", name, parameters },
      type,
      extra,
    );
  }

  /** Whether the lines of its classes are those of its present text. */
  private hasLines(path: string): boolean {
    return this.view.files.has(path) && this.classes.code.units.get(path)?.hash === this.view.files.get(path)!.hash;
  }

  /** The name on the use's line or near it. A use that writes none, such as an operator, gets the start of its line. */
  private spanOf({ path, line, kind }: LocatedUse, taken: Set<string>): (Span & { kind?: UseKind }) | undefined {
    const document = this.classes.documentOf(path);
    if (line > document.lineCount) return undefined;
    const declared = new Set(outlineOf(document).all.map(({ nameStart }) => nameStart));
    const all = this.matchesIn(path);
    const lineOf = ({ start }: Span): number => document.positionAt(start).line + 1;
    const isImplied = kind === "new" || operatorMethods.test(this.target.declaration.name);
    for (const distance of isImplied ? [0] : nearLines) {
      const here = all.filter((span) => lineOf(span) === line + distance && !declared.has(span.start));
      const span = here.find(({ start }) => !taken.has(`${path} ${start}`)) ?? here[0];
      if (span && taken.add(`${path} ${span.start}`)) return span;
    }
    // The compiler's own helpers, such as the twin of a function with defaults, lie on the line of a declaration.
    const isHelper = all.some((span) => lineOf(span) === line);
    return isHelper ? undefined : { ...this.lineSpan(document, line - 1), kind: "implicit" };
  }

  private lineSpan(document: Document, line: number): Span {
    const text = document.line(line);
    const start = document.offsetAt({ line, character: Math.max(text.search(/\S/), 0) });
    return { document, start, end: start + text.trim().length };
  }

  private matchesIn(path: string): Span[] {
    const [document, words] = [this.classes.documentOf(path), this.view.perFile(path, wordsIn)];
    const spans = this.spellings.flatMap((word) =>
      (words.get(word) ?? []).map((start) => ({ document, start, end: start + word.length })),
    );
    return spans.sort((a, b) => a.start - b.start);
  }

  /** The classes of the target's simple name that a file's classes refer to. */
  private typesNamedIn(path: string): string[] {
    const unit = this.classes.code.units.get(path);
    if (!unit || !this.hasLines(path)) return [];
    const simple = this.type.declaration.name;
    const others = unit.uses
      .split(" ")
      .filter((name) => name !== this.owner && name.replace(/.*[.$](?=.)/, "") === simple);
    return [...(has(unit.uses, this.owner) ? [this.owner] : []), ...others];
  }

  /** Groovy finds a method at run time, so a module needs the target only then. Main code never has test code. */
  private canSee(path: string): boolean {
    const { project } = this.view;
    const { document } = this.target;
    const [own] = project.setsAround(path);
    if (!own || document.library !== undefined) return true;
    const homes = project.setsAround(document.path).map(({ id }) => id);
    const seen = [
      own.id,
      own.other?.partner,
      ...own.patches,
      ...own.classPath.flatMap((each) => ("set" in each ? each.set : [])),
    ];
    return homes.length === 0 || homes.some((id) => seen.includes(id));
  }
}
