// Side-effect analysis: which fields and other state a piece of code may read and write, including all that it calls.
// Methods of the workspace are loaded on demand. A method that has not been loaded is assumed to do anything and is
// noted, and `settle` loads the noted methods and repeats the analysis, a few calls deep. Library methods are never
// read; library-effects.ts says what is known of them.
import type { Resolver } from "../../session/resolver.js";
import { declaredNamed } from "../symbols/declared-names.js";
import type { Declaration } from "../syntax/declaration.js";
import {
  assignedBy,
  bare,
  classOf,
  initializersOf,
  is,
  isClass,
  isDeferred,
  membersOf,
  part,
  parts,
  readCode,
  variableOf,
  within,
  type Code,
  type Identify,
  type Referent,
} from "./code.js";
import {
  footprint,
  isFunction,
  isImmutable,
  isPipeline,
  isStream,
  libraryFootprint,
  places,
  unknownFootprint,
  type Footprint,
} from "./library-effects.js";

/** How far calls are followed, and through how many files in one step. Beyond that, code may do anything. */
const depth = 4;
const breadth = 80;

export function isCall({ kind }: Code): boolean {
  return kind.endsWith("Invocation") || kind === "ClassInstanceCreation";
}

/** What code reads and writes, with all that it calls. The workspace's methods are read when they are first missed. */
export class Effects {
  private readonly declared = new Map<string, Code>();
  private readonly overriders = new Map<string, Code[]>();
  private readonly studied = new Set<string>();
  private readonly missed = new Map<string, Referent>();
  private known = new WeakMap<Code, Footprint>();

  constructor(
    private readonly view: Resolver,
    private readonly identify: Identify,
  ) {}

  /** Runs `work` again after reading the methods that it missed, until it misses none or `isDone`. */
  async settle<T>(work: () => T, isDone: (result: T) => boolean): Promise<T> {
    for (let round = 0; ; round++) {
      this.missed.clear();
      this.known = new WeakMap();
      const result = work();
      if (isDone(result) || round === depth || !(await this.study())) return result;
    }
  }

  /** A workspace member with its code, once that has been read. */
  declarationOf(referent: Referent): Code | undefined {
    return this.isRead(referent) ? this.declared.get(this.identify(referent)) : undefined;
  }

  /** The methods that override one, or undefined until they have been looked for. */
  overridersOf(method: Referent): Code[] | undefined {
    return this.isRead(method) ? (this.overriders.get(this.identify(method)) ?? []) : undefined;
  }

  /** Of a call alone, without its operands. */
  ofCall(call: Code): Footprint {
    if (!this.known.has(call))
      this.known.set(
        call,
        this.gather((walk) => walk.call(call)),
      );
    return this.known.get(call)!;
  }

  of(code: Code): Footprint {
    return this.gather((walk) => walk.code(code));
  }

  private isRead(referent: Referent): boolean {
    const { path, name, start } = referent;
    if (start !== undefined) return false;
    const key = `${name} ${path}`;
    if (path !== undefined && !this.studied.has(key)) this.missed.set(key, referent);
    return this.studied.has(key);
  }

  private async study(): Promise<boolean> {
    const [names, paths] = [new Set<string>(), new Set<string>()];
    for (const [key, { name, path }] of this.missed) {
      const holders = [...declaredNamed(this.view, "members", name), ...declaredNamed(this.view, "types", name)];
      if (paths.size + holders.length > breadth) continue;
      names.add(name);
      this.studied.add(key);
      // What Lombok adds stands in no outline.
      if (this.view.files.has(path!)) paths.add(path!);
      for (const { document } of holders) paths.add(document.path);
    }
    const isWanted = ({ name, children }: Declaration): boolean => names.has(name) || children.some(isWanted);
    for (const type of await readCode(this.view, [...paths], (_, declaration) => isWanted(declaration))) {
      for (const code of [type, ...within(type).filter(isClass).flatMap(membersOf)]) {
        const { referent } = code;
        if (!referent || !names.has(referent.name)) continue;
        this.declared.set(this.identify(referent), code);
        for (const id of referent.overrides.map(this.identify))
          this.overriders.set(id, [...(this.overriders.get(id) ?? []), code]);
      }
    }
    return names.size > 0;
  }

  private gather(start: (walk: Walk) => void): Footprint {
    const walk = new Walk(this, this.identify);
    start(walk);
    return walk.total;
  }
}

/** One sum of footprints. Each member counts once, which ends recursion. */
class Walk {
  readonly total = footprint([], [], false);
  private readonly visited = new Set<Code>();

  constructor(
    private readonly effects: Effects,
    private readonly identify: Identify,
  ) {}

  /** In a callee, what happens to objects that it has just made is nobody else's concern. */
  code(top: Code, isCallee = false): void {
    const { total } = this;
    const all = within(top, isDeferred);
    const made = new Set(isCallee ? all.filter(declaresNew).map(({ referent }) => referent) : []);
    for (const each of all) made.delete(assignedBy(each) && variableOf(assignedBy(each)!));
    const isBuilding = isCallee && top.referent?.kind !== "method";
    const isOwn = (code: Code | undefined): boolean => {
      if (!code || code.kind === "ThisExpression") return isBuilding;
      const variable = variableOf(code);
      if (variable) return made.has(variable);
      return isCreation(code) || (code.referent?.name === "append" && isOwn(part(code, "expression")));
    };
    for (const each of all) {
      const { kind, referent, type, text } = each;
      const target = assignedBy(each);
      const field = target && variableOf(target);
      if (target && field?.kind !== "variable") {
        const holder = target.parts[0] && bare(target.parts[0]);
        if (is("static", field) || !isOwn(holder)) total.writes.add(field ? this.identify(field) : places.contents);
      }
      if (kind === "SimpleName" && referent?.kind === "field" && !is("final", referent))
        total.reads.add(this.identify(referent));
      if (kind === "ArrayAccess" || kind === "EnhancedForStatement") total.reads.add(places.contents);
      if (kind === "InfixExpression" && type === "java.lang.String" && !each.parts.every((it) => isImmutable(it.type)))
        total.reads.add(places.anything);
      if (kind === "ThrowStatement" || kind === "SynchronizedStatement") total.writes.add(places.outcome);
      if (kind === "TryStatement" && part(each, "resources")) total.writes.add(places.anything);
      if (isCall(each)) this.call(each, isOwn);
      const isReached = /^(QualifiedName|FieldAccess)$/.test(kind) && each.parts[0]!.kind !== "ThisExpression";
      total.canFail ||=
        kind === "ArrayAccess" || each.canFail === true || (kind === "InfixExpression" && /[/%]/.test(text!));
      total.canFail ||= isReached && variableOf(each.parts[0]!) !== undefined;
      total.creates ||= kind === "ArrayCreation" || kind === "ArrayInitializer";
    }
  }

  call(call: Code, isOwn?: (receiver: Code) => boolean): void {
    const { referent: callee } = call;
    const receiver = part(call, "expression");
    const given = parts(call, "arguments").map(({ type }) => type);
    if (isOwn && receiver && receiver.kind !== "ThisExpression" && !is("static", callee)) this.total.canFail = true;
    if (!callee || part(call, "anonymousClassDeclaration")) return this.add(anonymousFootprint(call));
    if (callee.path === undefined && isPipeline(callee)) return this.pipeline(call);
    if (callee.path === undefined) {
      const own = libraryFootprint(callee, given);
      if (receiver && isOwn?.(receiver)) own.writes.delete(places.contents);
      return this.add(own);
    }
    if (callee.kind === "constructor") this.construct(callee);
    const overriders = this.effects.overridersOf(callee);
    if (!overriders || callee.isFunction || is("native", callee)) return this.add(unknownFootprint());
    const declaration = this.effects.declarationOf(callee);
    // Nobody writes a record's accessors, an enum's methods or a default constructor.
    const isImplied = callee.kind === "constructor" || callee.parameters!.length === 0 || callee.name === "valueOf";
    if (declaration ? declaration.isGenerated && !part(declaration, "body")?.parts[0] : !isImplied)
      return this.add(unknownFootprint());
    if (!declaration && callee.name === "values") this.total.creates = true;
    if (is("synchronized", callee)) this.total.writes.add(places.outcome);
    for (const each of [declaration, ...(call.kind === "MethodInvocation" ? overriders : [])])
      if (each) this.enter(each);
  }

  /** A stream or an optional does what its functions do, where the whole chain and they are written out. */
  private pipeline(call: Code): void {
    const receiver = part(call, "expression");
    this.add(footprint([places.anything], call.referent!.name === "orElseThrow" ? [places.outcome] : [], true, true));
    if (receiver && isStream(receiver.type) && !is("static", call.referent)) {
      const source = bare(receiver);
      if (isCall(source) && source.referent?.path === undefined) this.call(source);
      else this.add(unknownFootprint());
    }
    for (const given of parts(call, "arguments").map(bare)) {
      if (given.kind === "LambdaExpression") this.code(part(given, "body")!);
      else if (given.kind.endsWith("Reference")) this.call({ ...given, kind: "MethodInvocation", parts: [] });
      else if (isCall(given) && given.referent && isPipeline(given.referent)) this.call(given);
      else if (isFunction(given.type) || isStream(given.type)) this.add(unknownFootprint());
    }
  }

  private construct(constructor: Referent): void {
    this.total.creates = true;
    const type = this.effects.declarationOf({ ...constructor, kind: "type", parameters: undefined });
    if (!type) return this.add(unknownFootprint());
    if (this.visited.has(type)) return;
    this.visited.add(type);
    for (const each of initializersOf(type, false)) this.enter(each);
    const written = part(type, "superclassType");
    const above = written && within(written).find(({ referent }) => referent?.kind === "type")?.referent;
    const implied = above && { ...above, kind: "constructor" as const, parameters: [] };
    if (implied) this.call({ ...written, kind: "SuperConstructorInvocation", referent: implied, parts: [] });
  }

  private enter(member: Code): void {
    if (this.visited.has(member) || !classOf(member)) return;
    this.visited.add(member);
    this.code(member, true);
  }

  private add({ reads, writes, canFail, creates }: Footprint): void {
    for (const each of reads) this.total.reads.add(each);
    for (const each of writes) this.total.writes.add(each);
    this.total.canFail ||= canFail;
    this.total.creates ||= creates;
  }
}

/** Making an anonymous class runs nothing if it only implements an interface's methods. */
function anonymousFootprint(creation: Code): Footprint {
  const body = part(creation, "anonymousClassDeclaration");
  const base =
    body && within(part(creation, "type") ?? body).find(({ referent }) => referent?.kind === "type")?.referent;
  const isInterface = base?.type === "java.lang.Object" || base?.isInterface === true;
  const isPlain = isInterface && parts(creation, "arguments").length === 0 && initializersOf(body!, false).length === 0;
  return isPlain ? footprint([], [], false, true) : unknownFootprint();
}

function isCreation(code: Code): boolean {
  return /^(ClassInstanceCreation|ArrayCreation|ArrayInitializer)$/.test(bare(code).kind);
}

function declaresNew(code: Code): boolean {
  const value = part(code, "initializer");
  return code.referent?.kind === "variable" && value !== undefined && isCreation(value);
}
