// Sums up the footprint of some code for effects.ts: it goes through the code and into each method that a call may
// reach. Each member counts once, which ends recursion.
import {
  around,
  assignedBy,
  bare,
  classOf,
  initializersOf,
  initialValueOf,
  is,
  isCall,
  isDeferred,
  isKind,
  isKnown,
  isMethodReference,
  isObject,
  ownerOf,
  part,
  parts,
  typeNamedBy,
  variableOf,
  within,
  type Code,
  type Referent,
} from "./code.js";
import type { Declarations } from "./declarations.js";
import { addTo, footprint, places, unknownFootprint, type Footprint } from "./footprint.js";
import {
  isFunction,
  isImmutable,
  isStream,
  libraryFootprint,
  libraryMethod,
  takesContainer,
  toStringMethod,
} from "./library-effects.js";
import { isBox, isPrimitive, stringType } from "./types.js";

export interface EffectContext {
  readonly declarations: Declarations;
  ofInitialization(type: Referent): Footprint;
  isNeverNull(code: Code): boolean;
}

type IsOwn = (object: Code | undefined) => boolean;

const objectType = "java.lang.Object";

/** A call that the compiler adds, on an object of which only the type is known. */
function impliedCall(place: Code, method: Referent | undefined, type: string | undefined): Code {
  const receiver: Code = { ...place, kind: "ThisExpression", role: "expression", type, parts: [] };
  return { ...place, kind: "MethodInvocation", referent: method, parts: [receiver] };
}

export class EffectWalk {
  readonly total = footprint();
  private readonly declarations: Declarations;

  /** `initialized` is the class whose initializers are walked. What happens to its static fields does not count. */
  constructor(
    private readonly context: EffectContext,
    private readonly initialized?: string,
    private readonly visited = new Set<Code>(),
  ) {
    this.declarations = context.declarations;
  }

  enter(member: Code): void {
    if (this.visited.has(member) || !classOf(member)) return;
    this.visited.add(member);
    if (is("synchronized", member.referent)) this.total.writes.add(places.outcome);
    this.code(member.kind === "EnumConstantDeclaration" ? initialValueOf(member)! : member, true);
  }

  /** In a callee, what happens to objects that it has just made is nobody else's concern. */
  code(top: Code, isCallee = false): void {
    const all = within(top, (each) => isDeferred(each) || each.role === "modifiers");
    const made = new Set(isCallee ? all.filter(declaresNew).map(({ referent }) => referent) : []);
    for (const each of all) made.delete(assignedBy(each) && variableOf(assignedBy(each)!));
    const isBuilding = isCallee && top.referent?.kind !== "method";
    const isOwn: IsOwn = (code) => {
      if (!code || code.kind === "ThisExpression") return isBuilding && !code?.outer;
      const variable = variableOf(code);
      if (variable) return made.has(variable) || (this.isBeingInitialized(variable) && this.startsNew(variable));
      return isCreation(code) || (code.referent?.name === "append" && isOwn(part(code, "expression")));
    };
    for (const each of all) {
      if (!isKnown(each)) this.add(unknownFootprint());
      this.access(each, isOwn);
      this.implied(each);
      if (isCall(each)) this.call(each, isOwn);
      this.total.canFail ||= this.canFail(each, made);
      this.total.creates ||= isKind(each, "ArrayCreation", "ArrayInitializer");
    }
  }

  call(call: Code, isOwn?: IsOwn): void {
    const { referent: callee } = call;
    if (!callee || part(call, "anonymousClassDeclaration")) return this.add(anonymousFootprint(call));
    if (isOwn) this.useOfClass(callee, call);
    if (callee.path === undefined) return this.libraryCall(call, callee, isOwn);
    if (callee.kind === "constructor") this.construct(callee);
    const isVirtual = call.kind === "MethodInvocation" && !is("static", callee) && !is("private", callee);
    const reached = isVirtual && !is("final", callee) ? this.implementationsOf(callee) : [];
    const isRead = this.declarations.isRead(callee);
    if (!isRead || !reached || callee.isFunction || is("native", callee)) return this.add(unknownFootprint());
    const declaration = this.declarations.of(callee);
    const isEmptied = declaration?.isGenerated && !part(declaration, "body")?.parts[0];
    // Something else implements it: a framework, a mock, or a user of this library.
    const isOpen = is("abstract", callee) && !reached.some((each) => part(each, "body"));
    if (isEmptied || isOpen) return this.add(unknownFootprint());
    if (!declaration && callee.kind === "method") this.unwritten(callee);
    for (const each of declaration ? [declaration, ...reached] : reached) this.enter(each);
  }

  /** String concatenation and the like call `toString`. */
  text(type: string | undefined): void {
    if (isImmutable(type)) return;
    const isBuilder = type === "java.lang.StringBuilder";
    this.total.reads.add(isBuilder ? places.text : places.anything);
    if (!isBuilder) this.overridersOfLibrary(toStringMethod, type);
  }

  private access(code: Code, isOwn: IsOwn): void {
    const { total, declarations } = this;
    const target = assignedBy(code);
    const written = target && variableOf(target);
    if (target && written?.kind !== "variable" && !this.isBeingInitialized(written)) {
      const holder = target.parts[0] && bare(target.parts[0]);
      if (is("static", written) || target.outer || !isOwn(holder))
        total.writes.add(written ? declarations.identify(written) : places.contents);
    }
    const field = code.kind === "SimpleName" && code.referent?.kind === "field" ? code.referent : undefined;
    if (field && code.constant === undefined && !this.isBeingInitialized(field)) {
      const isOfNewObject = this.initialized !== undefined && !is("static", field) && isOwn(undefined);
      const access = code.role === "name" ? code.parent! : code;
      const isOnlyWritten = access.role === "leftHandSide" && access.parent!.text === "=";
      if (!isOfNewObject && !isOnlyWritten)
        total[is("final", field) ? "finals" : "reads"].add(declarations.identify(field));
      if (is("volatile", field)) total.writes.add(places.anything);
      this.useOfClass(field, code);
    }
    if (code.kind === "ArrayAccess" && !isOwn(code.parts[0])) total.reads.add(places.contents);
  }

  /** What statements and operators do without a written call. */
  private implied(code: Code): void {
    const { kind, type, implied, role } = code;
    if (kind === "InfixExpression" || kind === "Assignment") {
      if (type === stringType && code.text !== "=") for (const each of code.parts) this.text(each.type);
    }
    if (isKind(code, "ThrowStatement", "SynchronizedStatement", "AssertStatement"))
      this.total.writes.add(places.outcome);
    if (role === "resources") this.call(impliedCall(code, implied, type));
    if (role !== "expression" || code.parent?.kind !== "EnhancedForStatement") return;
    this.total.reads.add(places.contents);
    if (type?.endsWith("[]")) return;
    this.call(impliedCall(code, implied, type));
    // The loop's iterator is its own, and a collection's is trusted.
    if (!code.supertypes?.includes("java.util.Collection")) this.add(unknownFootprint());
  }

  private canFail(code: Code, made: Set<Referent | undefined>): boolean {
    const { kind, role, text, parent, type } = code;
    if (isKind(code, "ArrayAccess", "SwitchExpression", "RecordPattern") || code.canFail) return true;
    if (kind === "ArrayCreation") return parts(code, "dimensions").some(({ constant }) => !(Number(constant) >= 0));
    if (isKind(code, "InfixExpression", "Assignment") && /^[/%]/.test(text!))
      return code.parts.slice(1).some(({ constant }) => !Number(constant));
    if (!parent || isPrimitive(type) || !type) return false;
    const isReceiver =
      (role === "expression" || role === "qualifier") &&
      (isCall(parent) ||
        isMethodReference(parent) ||
        isKind(parent, "FieldAccess", "QualifiedName", "EnhancedForStatement", "SwitchStatement"));
    const isChecked = role === "arguments" && parent.referent && libraryMethod(parent.referent)?.needsArguments;
    const isExpression = variableOf(code) !== undefined || isCall(code) || code.kind === "CastExpression";
    const isPassedOn = parent.kind === "ReturnStatement" && isBox(enclosingResult(parent));
    const mayUnbox = isBox(type) && isExpression && role !== "name" && role !== "leftHandSide" && !isPassedOn;
    if (!mayUnbox && !isChecked && !(isReceiver && isObject(code))) return false;
    return !made.has(variableOf(code)) && !this.context.isNeverNull(code);
  }

  private isBeingInitialized(field: Referent | undefined): boolean {
    return this.initialized !== undefined && is("static", field) && field!.type === this.initialized;
  }

  /** The field is no second name for another class's object. */
  private startsNew(field: Referent): boolean {
    const declaration = this.declarations.of(field);
    const value = declaration && part(declaration, "initializer");
    return declaration !== undefined && (!value || isCreation(value));
  }

  /** The first use of a class's static member or constructor runs its initializers. */
  private useOfClass(member: Referent, place: Code): void {
    if (member.kind !== "constructor" && !is("static", member)) return;
    const isStarted = member.type === this.initialized || classOf(place)?.supertypes?.includes(member.type!);
    if (!isStarted) this.add(this.context.ofInitialization(ownerOf(member)));
  }

  /** A class can implement an interface with a method that it inherits, which then overrides nothing. */
  private implementationsOf(method: Referent): Code[] | undefined {
    const overriders = this.declarations.overridersOf(method);
    if (!overriders || !is("abstract", method)) return overriders;
    const fits = ({ referent }: Code): boolean =>
      is("public", referent) && !is("static", referent) && referent!.parameters!.join() === method.parameters!.join();
    return [...overriders, ...this.declarations.namesakesOf(method)!.filter(fits)];
  }

  /** The methods that the compiler adds to records and enums. */
  private unwritten({ name, ...method }: Referent): void {
    const kind = this.declarations.of(ownerOf({ name, ...method }))?.kind;
    const isContract = ["toString", "hashCode", "equals"].includes(name);
    if (kind === "RecordDeclaration") this.add(footprint(isContract ? [places.anything] : []));
    else if (kind === "EnumDeclaration" && name === "values") this.add(footprint([], [], false, true));
    else if (kind === "EnumDeclaration" && name === "valueOf") this.add(footprint([], [places.outcome], true));
    else this.add(unknownFootprint());
  }

  private libraryCall(call: Code, callee: Referent, isOwn?: IsOwn): void {
    const entry = libraryMethod(callee);
    if (!entry) return this.add(unknownFootprint());
    if (entry.runsFunctions) return this.pipeline(call);
    const receiver = part(call, "expression");
    const given = parts(call, "arguments").map(({ type }) => type);
    const own = libraryFootprint(callee, entry, given);
    // Any stream but the standard ones may write into an object of the workspace.
    if (own.writes.has(places.output) && (!receiver || variableOf(receiver)?.type !== "java.lang.System"))
      return this.add(unknownFootprint());
    const [place] = entry.state ?? [];
    if (place && place !== places.anything && isObject(receiver) && isOwn?.(receiver)) {
      if (!takesContainer(callee)) own.reads.delete(place);
      if (callee.name !== "toArray") own.writes.delete(place);
    }
    this.add(own);
    const isDispatched = call.kind === "MethodInvocation" && !is("static", callee) && !is("final", callee);
    if (isDispatched) this.overridersOfLibrary(callee, receiver ? receiver.type : classOf(call)?.referent?.type);
    const mayRender = !entry.onlyHolds && !["equals", "hash", "hashCode"].includes(callee.name);
    const isRendering = mayRender && (entry.state?.[0] !== places.contents || callee.name.endsWith("oString"));
    if (isRendering) for (const type of given) this.text(type);
  }

  /**
   * The workspace may override a library's method. Where such an override calls something unknown, it is trusted to
   * keep the method's contract. What it is seen to read and write does count.
   */
  private overridersOfLibrary(method: Referent, receiverType = objectType): void {
    const { declarations } = this;
    if (isImmutable(receiverType) || receiverType === "java.lang.StringBuilder" || receiverType.endsWith("[]")) return;
    const overriders = declarations.overridersOf(method);
    if (!overriders) return declarations.isTooCommon(method.name) ? undefined : this.add(unknownFootprint());
    const isOurs = overriders.length > 0 && !receiverType.startsWith("java.");
    const namesakes = isOurs ? declarations.named(receiverType.replace(/.*\./, "")) : [];
    if (!namesakes) return this.add(unknownFootprint());
    const above = namesakes.find(({ referent }) => referent!.kind === "type" && referent!.type === receiverType);
    const walk = new EffectWalk(this.context, this.initialized, new Set(this.visited));
    const { misses } = declarations;
    for (const each of overriders) {
      if (classOf(each)!.supertypes?.includes(receiverType) || above?.supertypes?.includes(each.referent!.type!))
        walk.enter(each);
    }
    if (declarations.misses > misses) return this.add(unknownFootprint());
    const trusted = [places.anything, places.outcome];
    this.add(
      footprint(
        [...walk.total.reads],
        [...walk.total.writes].filter((place) => !trusted.includes(place)),
      ),
    );
  }

  /** A stream or an optional does what its functions do, where the whole chain and they are written out. */
  private pipeline(call: Code): void {
    const receiver = part(call, "expression");
    // Putting a comparator or a collector together runs nothing yet.
    if (isFunction(call.type) && call.referent!.result !== objectType) return this.add(footprint());
    const thrown = call.referent!.name === "orElseThrow" ? [places.outcome] : [];
    this.add(footprint([places.anything], thrown, true, true));
    if (isObject(receiver) && isStream(receiver.type)) {
      const source = bare(receiver);
      if (isCall(source) && source.referent?.path === undefined) this.call(source);
      else this.add(unknownFootprint());
    } else if (call.referent!.name === "forEach") this.overridersOfLibrary(call.referent!, receiver?.type);
    for (const given of parts(call, "arguments")) this.functionGiven(bare(given));
  }

  private functionGiven(given: Code): void {
    const isComposed = isCall(given) && isFunction(given.type) && given.referent && libraryMethod(given.referent);
    if (given.kind === "LambdaExpression") this.code(part(given, "body")!);
    else if (isMethodReference(given)) this.referenced(given);
    else if (isComposed && given.referent!.result !== objectType)
      for (const each of given.parts.filter(({ role }) => role !== "name" && role !== "typeArguments").filter(isObject))
        this.functionGiven(bare(each));
    else if (isFunction(given.type) || isStream(given.type) || isPassedAsFunction(given) || given.role === "expression")
      this.add(unknownFootprint());
  }

  private referenced(reference: Code): void {
    const { referent, signature = [] } = reference;
    const [, ...types] = signature;
    const given = types.slice(types.length - (referent?.parameters?.length ?? 0));
    const call = impliedCall(reference, referent, reference.parts[0]?.type);
    call.parts.push(...given.map((type): Code => ({ ...reference, kind: "SimpleName", role: "arguments", type })));
    if (referent || reference.parts[0]?.kind !== "ArrayType") this.call(call, () => false);
  }

  private construct(constructor: Referent): void {
    this.total.creates = true;
    const type = this.declarations.of(ownerOf(constructor));
    if (!type) return this.add(unknownFootprint());
    if (this.visited.has(type)) return;
    this.visited.add(type);
    for (const each of initializersOf(type, false)) this.enter(each);
    const written = part(type, "superclassType");
    const above = typeNamedBy(written);
    const implied: Referent | undefined = above && { ...above, kind: "constructor", parameters: [] };
    if (implied) this.call({ ...written!, kind: "SuperConstructorInvocation", referent: implied, parts: [] });
  }

  private add(part: Footprint): void {
    addTo(this.total, part);
  }
}

/** Making an anonymous class runs nothing if it only implements an interface's methods. */
function anonymousFootprint(creation: Code): Footprint {
  const body = part(creation, "anonymousClassDeclaration");
  const base = typeNamedBy(part(creation, "type"));
  const isInterface = base?.type === objectType || base?.isInterface === true;
  const isPlain = body && isInterface && initializersOf(body, false).length === 0;
  return isPlain ? footprint([], [], false, true) : unknownFootprint();
}

function enclosingResult(statement: Code | undefined): string | undefined {
  if (!statement || statement.kind === "LambdaExpression") return undefined;
  return statement.kind === "MethodDeclaration" ? statement.type : enclosingResult(statement.parent);
}

function isCreation(code: Code): boolean {
  return isKind(bare(code), "ClassInstanceCreation", "ArrayCreation", "ArrayInitializer");
}

function declaresNew(code: Code): boolean {
  const value = part(code, "initializer");
  return code.referent?.kind === "variable" && value !== undefined && isCreation(value);
}

/** An object of a class that implements the function's interface. */
function isPassedAsFunction(given: Code): boolean {
  const call = around(given).find((each) => each !== given && isCall(each));
  const at = call ? parts(call, "arguments").findIndex((each) => bare(each) === given) : -1;
  return isFunction(call?.referent?.parameters?.[at]);
}
