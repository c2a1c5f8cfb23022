import { Failure } from "../../../../base/errors.js";
import type { Document, Span } from "../../../../files/document.js";
import type { Binding, NameFact } from "../../../../jdtls/facts.js";
import type { Resolver } from "../../../../session/resolver.js";
import { Codebase, membersOf } from "../../../conventions/codebase.js";
import { bindFiles, fitsDeclared, type Bound } from "../../../symbols/bindings.js";
import { isName, tokenIndex, tokensOf } from "../../../symbols/identifiers.js";
import { targetOf } from "../../../symbols/locate.js";
import { symbolOf } from "../../../symbols/naming.js";
import { frameworkAnnotation, isVirtual } from "../../../symbols/roles.js";
import { outlineOf, type Declared } from "../../../symbols/source.js";
import { enclosing, isType, lineage, type Declaration } from "../../../syntax/declaration.js";
import { isIdentifier } from "../../../syntax/tokens.js";
import { useSpans } from "../../../uses/references.js";

/** A name in the class's file, with the declaration in that file that it refers to, if any. */
export type Name = Bound<NameFact> & { member: Declaration | undefined };

const staticFlag = 8;

export function isStaticBinding({ modifiers }: Binding): boolean {
  return (modifiers & staticFlag) !== 0;
}

export function isIn(offset: number, { docStart, end }: Declaration): boolean {
  return docStart <= offset && offset < end;
}

/** A class, the members that are to leave it, and what the compiler says of the names in it. */
export class Split {
  readonly document: Document;
  readonly type: Declaration;
  /** The field through which the class reaches the new one, and the field that leads back. */
  readonly delegate: string;
  readonly owner: string;
  readonly code: Codebase;

  private constructor(
    view: Resolver,
    readonly source: Declared,
    readonly moved: Declaration[],
    readonly newName: string,
    readonly names: Name[],
    /** The uses of moved fields in other files. */
    readonly usesElsewhere: (Span & { member: Declaration })[],
  ) {
    ({ document: this.document, declaration: this.type } = source);
    this.code = new Codebase(view);
    const documents = new Set([this.document, ...usesElsewhere.map(({ document }) => document)]);
    for (const { document } of this.code.withSupertypes(source)) documents.add(document);
    const taken = new Set([...documents].flatMap((document) => tokensOf(document).texts));
    this.delegate = freeName(newName, taken);
    this.owner = freeName(this.type.name, taken.add(this.delegate));
  }

  static async of(view: Resolver, source: Declared, moved: Declaration[], newName: string): Promise<Split> {
    const { document } = source;
    const { all, damaged } = outlineOf(document);
    const words = [...new Set(tokensOf(document).texts.filter(isIdentifier))];
    const { facts, errors } = await bindFiles(view, "names", { name: words }, [document.path], () => true);
    if (damaged || errors.length > 0)
      throw new Failure("refused", `${document.path} does not compile, so a use may be missed. Fix its errors first.`);
    const members = new Map<Binding, Declaration | undefined>();
    const names = facts.map((fact): Name => {
      const { binding } = fact;
      const isIt = (declaration: Declaration): boolean =>
        declaration.name === binding.name && fitsDeclared(view, binding, { document, declaration });
      if (!members.has(binding)) members.set(binding, all.find(isIt));
      return { ...fact, member: members.get(binding) };
    });
    const elsewhere: Split["usesElsewhere"] = [];
    for (const member of moved.filter(({ kind, modifiers }) => kind === "field" && !modifiers.includes("private"))) {
      const uses = await useSpans(view, targetOf({ document, declaration: member }));
      const inCode = uses.filter((use) => use.document.path !== document.path && use.kind !== "javadoc");
      elsewhere.push(...inCode.map((use) => ({ ...use, member })));
    }
    return new Split(view, source, moved, newName, names, elsewhere);
  }

  label(declaration: Declaration): string {
    return symbolOf({ document: this.document, declaration });
  }

  isMoved(member: Declaration | undefined): boolean {
    return member !== undefined && this.moved.includes(member);
  }

  isInMoved(offset: number): boolean {
    return this.moved.some((member) => isIn(offset, member));
  }

  /** The uses in code, without declarations and Javadoc, between two offsets. */
  usesIn(start: number, end: number): Name[] {
    return this.names.filter(
      (name) => start <= name.start && name.start < end && !["declaration", "javadoc"].includes(name.kind),
    );
  }

  /** The token at some distance from an offset. */
  tokenAt(offset: number, ahead: number): string | undefined {
    return tokensOf(this.document).texts[tokenIndex({ document: this.document, start: offset, end: offset }) + ahead];
  }

  isAfterColons({ start }: Name): boolean {
    return this.tokenAt(start, -1) === ":" && this.tokenAt(start, -2) === ":";
  }

  isQualified(name: Name): boolean {
    return this.tokenAt(name.start, -1) === "." || this.isAfterColons(name);
  }

  /** Whether a name is used on the class's own object without a qualifier. */
  isOnImplicitThis(name: Name): boolean {
    const { binding, receiver, kind } = name;
    const isMember = (binding.kind === "field" || binding.kind === "method") && kind !== "annotation";
    return isMember && !isStaticBinding(binding) && !this.isQualified(name) && receiver?.[0] === this.label(this.type);
  }

  /** The places between two offsets where `this` or `super` means the class's own object, with `Outer.` before it. */
  selvesIn(
    start: number,
    end: number,
    word: "this" | "super" = "this",
  ): { start: number; end: number; next: Name | undefined }[] {
    const { texts, starts } = tokensOf(this.document);
    return starts.flatMap((at, index) => {
      if (at < start || at >= end || texts[index] !== word || texts[index + 1] === "(" || texts[index - 1] === "?")
        return [];
      const isQualified = texts[index - 1] === ".";
      const around = lineage(enclosing(outlineOf(this.document), at)).find(isType);
      if (isQualified ? texts[index - 2] !== this.type.name : around !== this.type) return [];
      const follower = starts[index + (texts[index + 1] === "." ? 2 : 3)];
      const next = [".", ":"].includes(texts[index + 1]!)
        ? this.names.find((name) => name.start === follower)
        : undefined;
      let first = index;
      while (texts[first - 1] === ".") first -= 2;
      return { start: starts[first]!, end: at + word.length, next: next?.binding.kind === "type" ? undefined : next };
    });
  }

  /** Calls of such a method must go on through the old class, so that they reach the override. */
  isOverridden(method: Declaration): boolean {
    const isTwin = ({ declaration }: Declared): boolean =>
      declaration.name === method.name && declaration.parameters?.length === method.parameters?.length;
    return isVirtual(method) && this.code.withSubtypes(this.source).slice(1).flatMap(membersOf).some(isTwin);
  }

  /**
   * Whether the old class keeps a method that passes the call on. A private one is kept only if calls cannot bypass it.
   */
  keepsMethod(member: Declaration): boolean {
    if (member.kind !== "method") return false;
    const isIndirect = (name: Name): boolean =>
      name.member === member &&
      name.kind === "reference" &&
      !(this.isInMoved(name.start) && this.tokenAt(name.start, -3) === "this");
    return (
      !member.modifiers.includes("private") || frameworkAnnotation(member) !== undefined || this.names.some(isIndirect)
    );
  }
}

function freeName(typeName: string, taken: Set<string>): string {
  const stem = typeName.replace(/^\p{Lu}+(?!\p{Ll})|^./u, (first) => first.toLowerCase());
  let name = [stem, `the${typeName}`].find((each) => isName(each) && !taken.has(each));
  for (let number = 2; name === undefined; number++) if (!taken.has(stem + number)) name = stem + number;
  return name;
}
