// Finds the static fields that are used before their initializer has run. It plays class initialization through: from
// one class, it follows each initializer in order into the methods that it calls, and into the classes that these use.
import {
  assignedBy,
  initializersOf,
  initialValueOf,
  is,
  isCall,
  isMethodReference,
  ownerOf,
  part,
  typeNamedBy,
  variableOf,
  within,
  type Code,
  type Referent,
} from "../../flow/code.js";
import type { Declarations } from "../../flow/declarations.js";
import type { PairedMember } from "./pairing.js";

export interface EarlyRead {
  field: Referent;
  /** The field or block whose initialization gets to it. */
  initializer: Code;
}

export class InitializationRun {
  /** By the ids of the field and of the initializer. */
  readonly early = new Map<string, EarlyRead>();
  /** The classes that were initialized, by their ids. */
  readonly types = new Map<string, Referent>();
  /** A declaration that the run would have had to go into, and that has not been read. */
  unread: Referent | undefined;
  private readonly stored = new Set<Code>();
  private readonly pending = new Set<string>();

  private readonly compared: Map<string, Code>;

  constructor(
    members: PairedMember[],
    private readonly declarations: Declarations,
  ) {
    this.compared = new Map(members.filter(({ code }) => !code.isSkipped).map(({ id, code }) => [id, code]));
  }

  initialize(type: Referent): void {
    const id = this.declarations.identify(type);
    const code = this.types.has(id) ? undefined : this.codeOf(type);
    if (!code) return;
    this.types.set(id, type);
    const initializers = initializersOf(code, true).filter(({ constant }) => constant === undefined);
    for (const each of initializers) {
      if (each.referent && (initialValueOf(each) || is("final", each.referent)))
        this.pending.add(this.idOf(each.referent));
    }
    const above = typeNamedBy(part(code, "superclassType"));
    if (above) this.initialize(above);
    for (const each of initializers) {
      const value = each.referent ? initialValueOf(each) : each;
      if (value) this.follow(each.kind === "EnumConstantDeclaration" ? value : each, each, new Set());
      if (value && each.referent) this.pending.delete(this.idOf(each.referent));
    }
  }

  private idOf(referent: Referent): string {
    return this.declarations.identify(referent);
  }

  /** The declaration as it is on this side. What the change does not reach is the same on both. */
  private codeOf(referent: Referent): Code | undefined {
    const { declarations } = this;
    if (referent.path === undefined || referent.start !== undefined) return undefined;
    const own = this.compared.get(this.idOf(referent));
    if (own) return own;
    if (!declarations.isRead(referent)) this.unread ??= referent;
    return declarations.of(referent);
  }

  /** A function that is passed to a call may run at once. One that is stored may run when any function is called. */
  private follow(top: Code, initializer: Code, entered: Set<Code>): void {
    const isStored = (code: Code): boolean => {
      const isFunction = code.kind === "LambdaExpression" || isMethodReference(code);
      const holder = isFunction ? code : code.kind === "MethodDeclaration" ? code.parent!.parent : undefined;
      if (!holder || holder.role === "arguments") return false;
      this.stored.add(code);
      return true;
    };
    if (entered.has(top)) return;
    entered.add(top);
    const all = within(top, isStored);
    for (const code of all.sort((a, b) => a.end - b.end || b.start - a.start)) {
      const { referent } = code;
      const written = code.text === "=" ? variableOf(assignedBy(code)!) : undefined;
      if (written && is("final", written)) this.pending.delete(this.idOf(written));
      if (!referent) continue;
      if (isCall(code) || isMethodReference(code)) this.call(referent, initializer, entered);
      if (code.kind !== "SimpleName" || referent.kind !== "field" || !is("static", referent)) continue;
      if (code.constant !== undefined || (is("final", referent) && code.role === "leftHandSide")) continue;
      this.initialize(ownerOf(referent));
      const reader = initializer.referent ? this.idOf(initializer.referent) : "a block";
      if (this.pending.has(this.idOf(referent)))
        this.early.set(`${this.idOf(referent)} ${reader}`, { field: referent, initializer });
    }
  }

  private call(callee: Referent, initializer: Code, entered: Set<Code>): void {
    for (const each of callee.isFunction || callee.start !== undefined ? this.stored : [])
      this.follow(each, initializer, entered);
    if (callee.path === undefined) return;
    const isVirtual = callee.kind === "method" && !is("static", callee);
    if (!isVirtual) this.initialize(ownerOf(callee));
    const type = callee.kind === "constructor" ? this.codeOf(ownerOf(callee)) : undefined;
    const overriders = isVirtual && !is("private", callee) ? this.declarations.overridersOf(callee) : [];
    if (!overriders) this.unread ??= callee;
    const others = (overriders ?? []).map(({ referent }) => this.codeOf(referent!));
    for (const each of [...(type ? initializersOf(type, false) : []), this.codeOf(callee), ...others])
      if (each) this.follow(each, initializer, entered);
    const above = type && !entered.has(type) && typeNamedBy(part(type, "superclassType"));
    if (type) entered.add(type);
    if (above) this.call({ ...above, kind: "constructor", parameters: [] }, initializer, entered);
  }
}
