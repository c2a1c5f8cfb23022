// The core of the symbolic execution of one member (see trace.ts): its state, and the few things that code can do to
// it. Code takes a step, fails on a condition, branches, or jumps. A jump waits in a list, with a copy of the state,
// until the statement that it leads to takes it. An exception is such a jump too.
import { groupBy } from "../../base/collections.js";
import { ownerOf, type Code, type Referent } from "./code.js";
import { finalPrefix, merged, State } from "./state.js";
import type { TraceOptions } from "./options.js";
import { isBox, isPrimitive, unboxed } from "./types.js";
import { no, yes, type Value, type Values } from "./values.js";

/** The code holds something that the analysis has no model of. */
export class NotUnderstood extends Error {
  constructor(readonly code: Code) {
    super(code.kind);
  }
}

export interface Jump {
  kind: "return" | "throw" | "break" | "continue";
  /** The statement or switch that a `break`, `yield` or `continue` leads to. */
  target?: Code | undefined;
  value: Value;
  state: State;
}

/** A step, a result or a way to fail. Events only serve to put a difference into words. */
export interface TraceEvent {
  /** What is done, without its operands. */
  action: string;
  operands: Value[];
  /** The condition under which it happens, and the step before it. */
  path: Value;
  last: Value;
  /** The kinds of block that it stands in, from the outside in. */
  blocks: string;
  code: Code;
}

/** What belongs to one body: the member's, a lambda's, or that of a method of a local class. */
export interface Body {
  depth: number;
  jumps: Jump[];
  /** For each value that a loop starts its rounds with, what the next round gets. */
  rounds: [start: Value, next: Value][];
  /** How many objects and loops of each kind there have been. */
  counts: Map<Value, number>;
  /** For a collection or an array that it makes, the place that stands for the contents. */
  containers: Map<Value, string>;
  /** The loops around the present place. */
  loops: Value[];
  /** How many `try` statements are around it. */
  tries: number;
}

/** What differs between a member and a method that is looked through. */
export interface Frame {
  self: Value;
  resultType: string | undefined;
  expanding: Code[];
}

export const failures = {
  null: "java.lang.NullPointerException",
  index: "java.lang.IndexOutOfBoundsException",
  cast: "java.lang.ClassCastException",
  arithmetic: "java.lang.ArithmeticException",
};

export abstract class Machine {
  readonly values: Values;
  readonly events: TraceEvent[] = [];
  state: State;
  body: Body = newBody(0);
  frame: Frame = { self: "this", resultType: undefined, expanding: [] };
  /** The names of what local classes declare. */
  readonly labels = new Map<Referent, string>();
  /** The methods of local classes that are looked through. */
  readonly localMethods = new Map<Referent, Code>();
  /** For the instance of a local class, the instance that it was made in. */
  readonly enclosing = new Map<Value, Value>();
  /** The values of made-up nodes. */
  protected readonly presets = new WeakMap<Code, Value>();
  private blocks: string[] = [];

  constructor(readonly options: TraceOptions) {
    this.values = options.values;
    this.state = new State(options.assumption, "start");
    this.state.initialized = new Set(options.initialized);
    this.values.objects.add("this");
  }

  abstract value(code: Code): Value;

  abstract run(statement: Code): void;

  /** A made-up node with a given value, for the calls that the compiler adds. */
  standIn(place: Code, role: Code["role"], type: string | undefined, value: Value): Code {
    const { document, start, end, parent } = place;
    const code: Code = { document, start, end, parent, kind: "ThisExpression", role, type, parts: [] };
    this.presets.set(code, value);
    return code;
  }

  /** Such a call. Its operands are made-up nodes: the receiver, and then the arguments. */
  impliedCall(place: Code, method: Referent | undefined, ...operands: Code[]): Value {
    return this.value({ ...place, kind: "MethodInvocation", referent: method, type: method?.result, parts: operands });
  }

  valueAs(code: Code, type: string | undefined): Value {
    return this.converted(code, this.value(code), code.type, type);
  }

  condition(code: Code): Value {
    return this.values.test(this.valueAs(code, "boolean"));
  }

  /** Boxing, unboxing, widening and narrowing. */
  converted(code: Code, value: Value, from: string | undefined, to: string | undefined): Value {
    const { values, options } = this;
    if (!options.tellsTypes || !from || !to || to === "void" || from === to) return value;
    if (!isPrimitive(from)) {
      if (!isPrimitive(to)) return value;
      this.dereference(code, value);
      const plain = values.map(value, (leaf) => this.unwrapped(leaf) ?? values.of("unbox", leaf));
      return this.converted(code, to === "boolean" ? values.test(plain) : plain, isBox(from) ? unboxed(from) : to, to);
    }
    if (isPrimitive(to)) return values.map(value, (leaf) => this.resized(leaf, to));
    const plain = this.converted(code, value, from, isBox(to) ? unboxed(to) : from);
    const box = values.map(plain, (leaf) => values.object("box", leaf));
    return options.tellsObjects && from !== "boolean" ? this.create(box) : box;
  }

  /** The primitive in a box that the code has made. */
  unwrapped(value: Value): Value | undefined {
    return this.values.operands(this.values.operands(value, "new")?.[0] ?? value, "box")?.[0];
  }

  idOf(referent: Referent | undefined): string {
    if (!referent) return "?";
    return this.labels.get(referent) ?? (referent.start === undefined ? this.options.identify(referent) : "local");
  }

  /** The instance of the class that lies so many levels out. */
  outer(levels = 0, self = this.frame.self): Value {
    return levels === 0 ? self : this.outer(levels - 1, this.enclosing.get(self) ?? this.values.object("outer", self));
  }

  placeOf(id: string, isFinal: boolean): string {
    return isFinal || this.options.isFinal(id) ? finalPrefix + id : id;
  }

  note(code: Code, action: string, operands: Value[], path = this.state.path): void {
    if (path !== no)
      this.events.push({ action, operands, path, last: this.state.last, blocks: this.blocks.join(), code });
  }

  /** Does something that can be noticed, and gives its result. */
  step(code: Code, action: string, operands: Value[], writes: string[] = []): Value {
    const { state } = this;
    this.note(code, action, operands);
    state.last = this.values.of(action, state.last, ...operands);
    state.wrote(writes);
    return state.last;
  }

  /** Any call may throw. Outside a `try` that ends the member, and the order of the steps says all about it. */
  mayThrow(step: Value): void {
    const { values } = this;
    if (this.body.tries > 0) this.jumpIf(values.test(values.of("throws", step)), values.object("thrown by", step));
  }

  /** Throws on a condition. Outside a `try`, the exceptions that come from faults in the code count as one. */
  failIf(code: Code, condition: Value, exception: Value, isFault = true): void {
    const { values, state } = this;
    this.note(code, "fail", [condition], values.and(state.path, condition));
    this.jumpIf(condition, values.object("exception", isFault && this.body.tries === 0 ? "fault" : exception));
  }

  dereference(code: Code, object: Value): void {
    this.failIf(code, this.values.isNull(object), failures.null);
  }

  /** A use of a static member or a constructor initializes its class. That is a step if it can be noticed. */
  initialize(code: Code, member: Referent): void {
    const { state, options } = this;
    const id = options.identifyType(member.type);
    if (state.initialized.has(id)) return;
    const { reads, writes } = options.effects.ofInitialization(ownerOf(member));
    if (reads.size + writes.size === 0) return;
    this.step(code, `initialize ${member.type === undefined ? "" : id}`, [], [...writes]);
    state.initialized = new Set([...state.initialized, id]);
  }

  /** A new object, which differs from one that is made the same way another time. */
  create(value: Value, isPerRound = true): Value {
    const { depth, loops } = this.body;
    return this.values.object("new", value, this.count(value), ...(isPerRound ? [String(depth), ...loops] : []));
  }

  /** A new collection or array, which is no view of another. */
  createContainer(code: Code, value: Value): Value {
    const made = this.create(value);
    this.body.containers.set(made, `contents made at ${code.document.path} ${code.start}`);
    return made;
  }

  count(kind: Value): string {
    const { counts } = this.body;
    counts.set(kind, (counts.get(kind) ?? 0) + 1);
    return String(counts.get(kind));
  }

  /** Goes on where the condition is false, and gives the state in which it is true. */
  split(condition: Value): State {
    const { state, values } = this;
    const other = state.fork(values.and(state.path, condition));
    state.path = values.and(state.path, values.not(condition));
    return other;
  }

  /** Takes both ways, and gives the choice between their results. */
  branch(condition: Value, ifTrue: () => Value | void, ifFalse: () => Value | void): Value {
    const starts = [this.split(condition), this.state];
    const ends = [ifTrue, ifFalse].map((work, at) => {
      this.state = starts[at]!;
      const result = this.state.isReached ? this.inside("if", work) : undefined;
      return { state: this.state, value: this.state.isReached ? (result ?? "") : undefined };
    });
    this.join(ends.map(({ state }) => state));
    const [a, b] = ends.map(({ value }) => value);
    return a !== undefined && b !== undefined ? this.values.choose(condition, a, b) : (a ?? b ?? "");
  }

  join(states: State[]): void {
    this.state = merged(this.values, states);
  }

  jump(kind: Jump["kind"], value: Value, target?: Code): void {
    if (this.state.isReached) this.body.jumps.push({ kind, target, value, state: this.split(yes) });
  }

  /** Runs some code, and takes the wanted jumps out of it. */
  jumpsOf(work: () => void, isWanted: (jump: Jump) => boolean): Jump[] {
    const { jumps } = this.body;
    const mark = jumps.length;
    work();
    const made = jumps.splice(mark);
    jumps.push(...made.filter((each) => !isWanted(each)));
    return made.filter(isWanted);
  }

  /** Goes on from here and from these jumps, and gives the value that they bring. */
  land(jumps: Jump[]): Value {
    const value = this.valueOfJumps(jumps);
    this.join([this.state, ...jumps.map(({ state }) => state)]);
    return value;
  }

  valueOfJumps(jumps: Jump[]): Value {
    return this.values.select(jumps.map(({ state, value }) => [state.path, value]));
  }

  /** Runs `last` on every way out of `work`. Each way then goes on as it would have. */
  finally(work: () => void, last: () => void): void {
    const { values } = this;
    const jumps = this.jumpsOf(work, () => true);
    const normal = this.state.path;
    const ways = [...groupBy(jumps, ({ kind, target }) => `${kind} ${target?.start}`).values()].map((alike) => ({
      ...alike[0]!,
      value: this.valueOfJumps(alike),
      path: alike.reduceRight((rest, { state }) => values.or(state.path, rest), no),
    }));
    this.join([this.state, ...jumps.map(({ state }) => state)]);
    last();
    for (const { path, ...jump } of ways) {
      const state = this.state.fork(values.and(this.state.path, path));
      if (state.isReached) this.body.jumps.push({ ...jump, state });
    }
    this.state.path = values.and(this.state.path, normal);
  }

  inside<T>(block: string, work: () => T): T {
    this.blocks.push(block);
    const result = work();
    this.blocks.pop();
    return result;
  }

  /** Runs code only to look at the result. The machine is then as it was before. */
  trial<T>(work: () => T): T {
    const { state, body, events } = this;
    const { length } = events;
    this.state = state.fork(state.path);
    this.body = { ...body, jumps: [], rounds: [], counts: new Map(body.counts) };
    const result = work();
    Object.assign(this, { state, body });
    events.length = length;
    return result;
  }

  /** What code does that runs at another time, as a value. It sees the locals, and what is known of them. */
  later(frame: Partial<Frame>, work: () => void): Value {
    const saved = { state: this.state, body: this.body, frame: this.frame };
    this.body = newBody(saved.body.depth + 1);
    this.state = new State(saved.state.path, `start ${this.body.depth}`, new Map(saved.state.locals));
    this.state.initialized = saved.state.initialized;
    this.frame = { ...saved.frame, ...frame };
    this.inside("later", work);
    const whole = this.finish();
    Object.assign(this, saved);
    return whole;
  }

  /** All that the present body does, as one value: its steps, how it ends, and what its loops carry that matters. */
  finish(): Value {
    const { values, body } = this;
    this.jump("return", "");
    const steps = values.select(body.jumps.map(({ state }) => [state.path, state.last]));
    const thrown = values.select(
      body.jumps.map(({ state, kind, value }) => [state.path, kind === "throw" ? value : ""]),
    );
    const result = this.valueOfJumps(body.jumps.filter(({ kind }) => kind === "return"));
    const ends = [steps, thrown, result];
    return values.of("body", ...ends, ...this.carriedFor(ends));
  }

  /** The rounds of each loop, with those of the variables that anything depends on. */
  private carriedFor(ends: Value[]): Value[] {
    const { values, body } = this;
    if (body.rounds.length === 0) return [];
    const next = new Map(body.rounds);
    // Under an assumption a variable may only seem unused.
    const isKept = (start: Value): boolean => this.options.assumption !== yes || !values.operands(start, "carried");
    const needed = new Set([...ends, ...[...next.keys()].filter(isKept)]);
    for (const value of needed) {
      for (const each of values.termOf(value) ?? []) needed.add(each);
      if (next.has(value)) needed.add(next.get(value)!);
    }
    return [...next.keys()]
      .filter((start) => needed.has(start))
      .sort()
      .map((start) => values.of("round", start, next.get(start)!));
  }

  private jumpIf(condition: Value, exception: Value): void {
    if (this.values.and(this.state.path, condition) === no) return;
    this.body.jumps.push({ kind: "throw", value: exception, state: this.split(condition) });
  }

  private resized(value: Value, type: string): Value {
    const { values } = this;
    const [from] = values.operands(value, "literal") ?? [];
    const text = values.constants.get(value)!;
    const isExact =
      from === "int" && (type === "long" || (Math.abs(Number(text)) < 1e7 && /^(float|double)$/.test(type)));
    return isExact ? values.literal(type, type === "long" ? text : `${text}.0`) : values.of(`as ${type}`, value);
  }
}

function newBody(depth: number): Body {
  return { depth, jumps: [], rounds: [], counts: new Map(), containers: new Map(), loops: [], tries: 0 };
}
