// The syntax trees that flow analysis works on. Our bundle in jdtls sends JDT's trees with their resolved bindings, and
// this module links them to their parents and declarations. `kind` and `role` are the names of JDT's node types and
// properties.
import type { Document, Span } from "../../files/document.js";
import type { Binding, TreeFact } from "../../jdtls/facts.js";
import type { Resolver } from "../../session/resolver.js";
import { bindFiles, type Relevance } from "../symbols/bindings.js";

/** A declaration that code refers to. */
export interface Referent extends Omit<Binding, "overrides"> {
  /** Of the workspace's file that declares it. */
  path: string | undefined;
  overrides: Referent[];
}

/** A piece of code as the compiler has bound it. */
export interface Code extends Span, Omit<TreeFact, "binding" | "called" | "parts"> {
  referent?: Referent | undefined;
  called?: Referent | undefined;
  parent?: Code | undefined;
  parts: Code[];
}

/** Names a declaration. A change's two sides give one name to what it keeps, however it is renamed or moved. */
export type Identify = (referent: Referent) => string;

const flags = { private: 2, static: 8, final: 16, synchronized: 32, volatile: 64, native: 256, abstract: 1024 };

export function is(modifier: keyof typeof flags, referent: Referent | undefined): boolean {
  return ((referent?.modifiers ?? 0) & flags[modifier]) !== 0;
}

/** The top-level types of some files. The method bodies that `isRelevant` rejects are empty, or with `isBrief` left out with their methods. */
export async function readCode(
  view: Resolver,
  paths: string[],
  isRelevant: Relevance,
  isBrief = false,
): Promise<Code[]> {
  if (paths.length === 0) return [];
  const { facts, bindings } = await bindFiles(view, "trees", isBrief ? { isBrief: "yes" } : {}, paths, isRelevant);
  const referents = bindings.map((each): Referent => ({ ...each, path: view.pathOf(each.uri ?? ""), overrides: [] }));
  bindings.forEach(
    ({ overrides = [] }, index) => (referents[index]!.overrides = overrides.map((at) => referents[at]!)),
  );
  const link = (fact: TreeFact, document: Document, parent?: Code): Code => {
    const { binding = -1, called = -1, parts = [] } = fact;
    const added = { document, parent, referent: referents[binding], called: referents[called] };
    const code = Object.assign(fact, added) as Code;
    code.parts = parts.map((part) => link(part, document, code));
    return code;
  };
  return facts.map(({ tree, document }) => link(tree, document));
}

export function part(code: Code, role: string): Code | undefined {
  return code.parts.find((each) => each.role === role);
}

export function parts(code: Code, role: string): Code[] {
  return code.parts.filter((each) => each.role === role);
}

/** The code and all in it, in source order, without what `isClosed` rejects below the top. */
export function within(code: Code, isClosed?: (inner: Code) => boolean, found: Code[] = []): Code[] {
  found.push(code);
  for (const each of code.parts) if (!isClosed?.(each)) within(each, isClosed, found);
  return found;
}

/** The code itself, then all that holds it. */
export function around(code: Code | undefined): Code[] {
  const line: Code[] = [];
  for (let each = code; each; each = each.parent) line.push(each);
  return line;
}

export function bare(code: Code): Code {
  return code.kind === "ParenthesizedExpression" ? bare(code.parts[0]!) : code;
}

export function isClass({ kind }: Code): boolean {
  return /^(Type|Enum|Record|AnnotationType|ImplicitType|AnonymousClass)Declaration$/.test(kind);
}

/** Code that does not run where it stands. */
export function isDeferred(code: Code): boolean {
  return code.kind === "LambdaExpression" || isClass(code);
}

/** What a class declares: types, methods, initializers, and each field by itself. */
export function membersOf(type: Code): Code[] {
  return type.parts
    .filter(({ role }) => ["bodyDeclarations", "enumConstants", "recordComponents"].includes(role))
    .flatMap((each) => (each.kind === "FieldDeclaration" ? parts(each, "fragments") : each));
}

export function classOf(code: Code): Code | undefined {
  return around(code.parent).find(isClass);
}

/** The fields and blocks that run when a class is first used, or else when an instance is made. */
export function initializersOf(type: Code, isStatic: boolean): Code[] {
  return membersOf(type).filter((each) =>
    each.kind === "Initializer"
      ? each.parts.some(({ text }) => text === "static") === isStatic
      : each.referent?.kind === "field" && is("static", each.referent) === isStatic,
  );
}

/** The variable or field that an expression names. */
export function variableOf(code: Code): Referent | undefined {
  const name = bare(code);
  const { referent } = /^(QualifiedName|FieldAccess|SuperFieldAccess)$/.test(name.kind) ? part(name, "name")! : name;
  const isName = /Name$|FieldAccess$/.test(name.kind);
  return isName && (referent?.kind === "field" || referent?.kind === "variable") ? referent : undefined;
}

/** What an assignment, an increment or a decrement writes to. */
export function assignedBy(code: Code): Code | undefined {
  const writes = code.kind === "Assignment" || (/fixExpression$/.test(code.kind) && /^(\+\+|--)$/.test(code.text!));
  return writes ? bare(code.parts[0]!) : undefined;
}

/** `a.B#f(int)`, or the bare name of what is local. */
export function labelOf({ kind, type, name, parameters }: Referent): string {
  const list = parameters ? `(${parameters.map((each) => each.replace(/.*\./, "")).join(", ")})` : "";
  return kind === "type" ? (type ?? name) : `${type ? `${type}#` : ""}${name}${list}`;
}
