// The syntax trees that flow analysis works on. Our bundle in jdtls sends JDT's trees with their resolved bindings, and
// this module links them to their parents and declarations.
import { inTurns } from "../../base/turns.js";
import type { Document, Span } from "../../files/document.js";
import type { Binding } from "../../jdtls/facts.js";
import { nodeRoles, type NodeKind, type Role, type TreeFact } from "../../jdtls/tree-facts.js";
import type { Resolver } from "../../session/resolver.js";
import { bindFiles, type Relevance } from "../symbols/bindings.js";

/** A declaration that code refers to. */
export interface Referent extends Omit<Binding, "overrides"> {
  /** Of the workspace's file that declares it. */
  path: string | undefined;
  overrides: Referent[];
  /** A library's method that may do more in this project than library-table.ts says. */
  isUnpredictable?: boolean;
}

/** A piece of code as the compiler has bound it. */
export interface Code extends Span, Omit<TreeFact, "binding" | "called" | "implied" | "parts"> {
  referent?: Referent | undefined;
  called?: Referent | undefined;
  implied?: Referent | undefined;
  parent?: Code | undefined;
  parts: Code[];
}

/** Names a declaration. A change's two sides give one name to what it keeps, however it is renamed or moved. */
export type Identify = (referent: Referent) => string;

const flags = {
  public: 1,
  private: 2,
  protected: 4,
  static: 8,
  final: 16,
  synchronized: 32,
  volatile: 64,
  native: 256,
  abstract: 1024,
};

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
  const isMapLookup = ({ name, type }: Binding): boolean =>
    /^get(OrDefault)?$/.test(name) && /^java\.util\.(Linked)?(Hash)?Map$/.test(type ?? "");
  const mayReorder = bindings.some(isMapLookup) && view.sources.some((path) => view.perFile(path, ordersMapByAccess));
  const marked = bindings.map((each) => (mayReorder && isMapLookup(each) ? { ...each, isUnpredictable: true } : each));
  return linkTrees(facts, marked, (uri) => view.pathOf(uri));
}

/** In such a map, as in many a cache, a lookup changes the order of the entries. */
function ordersMapByAccess(text: string): boolean {
  return (
    text.includes("LinkedHashMap") && /(LinkedHashMap\s*(<[^;(]*>)?|super)\s*\([^;{]*,[^;{]*,(?!\s*false\b)/.test(text)
  );
}

/** It loops where it could recurse, since a chain of calls can be thousands of nodes deep. */
export async function linkTrees(
  trees: { tree: TreeFact; document: Document }[],
  bindings: Binding[],
  pathOf: (uri: string) => string | undefined,
): Promise<Code[]> {
  const referents = bindings.map((each): Referent => ({ ...each, path: pathOf(each.uri ?? ""), overrides: [] }));
  bindings.forEach(
    ({ overrides = [] }, index) => (referents[index]!.overrides = overrides.map((at) => referents[at]!)),
  );
  const pending: [Code, TreeFact[]][] = [];
  const link = (fact: TreeFact, document: Document, parent?: Code): Code => {
    const { binding = -1, called = -1, implied = -1, parts = [] } = fact;
    const added = { referent: referents[binding], called: referents[called], implied: referents[implied] };
    const code: Code = Object.assign(fact, added, { document, parent, parts: [] });
    pending.push([code, parts]);
    return code;
  };
  const types: Code[] = [];
  await inTurns(trees, ({ tree, document }) => {
    types.push(link(tree, document));
    for (const [code, parts] of pending) code.parts = parts.map((each) => link(each, document, code));
    pending.length = 0;
  });
  return types;
}

/** Whether flow analysis knows this kind of node, and the roles of its parts. */
export function isKnown({ kind, parts }: Code): boolean {
  const roles = nodeRoles[kind] as readonly Role[] | undefined;
  return roles !== undefined && parts.every(({ role }) => roles.includes(role));
}

export function isKind(code: Code | undefined, ...kinds: NodeKind[]): boolean {
  return code !== undefined && kinds.includes(code.kind);
}

export function part(code: Code, role: Role): Code | undefined {
  return code.parts.find((each) => each.role === role);
}

export function parts(code: Code, role: Role): Code[] {
  return code.parts.filter((each) => each.role === role);
}

/** The code and all in it, in source order, without what `isClosed` rejects below the top. */
export function within(code: Code, isClosed?: (inner: Code) => boolean): Code[] {
  const [found, pending]: [Code[], Code[]] = [[], [code]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    found.push(next);
    for (let at = next.parts.length - 1; at >= 0; at--) if (!isClosed?.(next.parts[at]!)) pending.push(next.parts[at]!);
  }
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

const classKinds = new Set<NodeKind>([
  "TypeDeclaration",
  "EnumDeclaration",
  "RecordDeclaration",
  "AnnotationTypeDeclaration",
  "ImplicitTypeDeclaration",
  "AnonymousClassDeclaration",
]);

export function isClass({ kind }: Code): boolean {
  return classKinds.has(kind);
}

export function isCall(code: Code): boolean {
  return isKind(code, "MethodInvocation", "SuperMethodInvocation", "ClassInstanceCreation") || isDelegation(code);
}

/** `this(...)` or `super(...)`. */
export function isDelegation(code: Code): boolean {
  return isKind(code, "ConstructorInvocation", "SuperConstructorInvocation");
}

export function isMethodReference(code: Code): boolean {
  return isKind(code, "ExpressionMethodReference", "TypeMethodReference", "SuperMethodReference", "CreationReference");
}

export function isAnnotation(code: Code): boolean {
  return isKind(code, "MarkerAnnotation", "SingleMemberAnnotation", "NormalAnnotation");
}

/** Whether what stands before a dot or `::` is an object, and not the name of a type or a package. */
export function isObject(code: Code | undefined): code is Code {
  if (!code || code.role === "type") return false;
  return !isKind(code, "SimpleName", "QualifiedName") || variableOf(code) !== undefined;
}

/** An enum constant as the `new` that it stands for, and any other field's initial value. */
export function initialValueOf(field: Code): Code | undefined {
  if (field.kind !== "EnumConstantDeclaration") return part(field, "initializer");
  const operands = field.parts.filter(({ role }) => role === "arguments" || role === "anonymousClassDeclaration");
  return { ...field, kind: "ClassInstanceCreation", referent: field.called, parts: operands };
}

/** The type that a type's node names. */
export function typeNamedBy(code: Code | undefined): Referent | undefined {
  if (code?.kind === "ParameterizedType") return typeNamedBy(code.parts[0]);
  return code && within(code).findLast(({ referent }) => referent?.kind === "type")?.referent;
}

/** The type that declares a member. */
export function ownerOf(member: Referent): Referent {
  const name = member.type?.replace(/.*\./, "") ?? member.name;
  return { ...member, kind: "type", name, parameters: undefined, overrides: [] };
}

/** Code that does not run where it stands. */
export function isDeferred(code: Code): boolean {
  return code.kind === "LambdaExpression" || isClass(code);
}

/** What a class declares: types, methods, initializers, and each field by itself. */
export function membersOf(type: Code): Code[] {
  return type.parts
    .filter(({ role }) => role === "bodyDeclarations" || role === "enumConstants" || role === "recordComponents")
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
  const isAccess = isKind(name, "QualifiedName", "FieldAccess", "SuperFieldAccess");
  const referent = isAccess ? part(name, "name")!.referent : name.kind === "SimpleName" ? name.referent : undefined;
  return referent?.kind === "field" || referent?.kind === "variable" ? referent : undefined;
}

/** What an assignment, an increment or a decrement writes to. */
export function assignedBy(code: Code): Code | undefined {
  const isCounting =
    isKind(code, "PrefixExpression", "PostfixExpression") && (code.text === "++" || code.text === "--");
  return code.kind === "Assignment" || isCounting ? bare(code.parts[0]!) : undefined;
}

/** `a.B#f(int)`, or the bare name of what is local. */
export function labelOf({ kind, type, name, parameters }: Referent): string {
  const list = parameters ? `(${parameters.map((each) => each.replace(/.*\./, "")).join(", ")})` : "";
  return kind === "type" ? (type ?? name) : `${type ? `${type}#` : ""}${name}${list}`;
}
