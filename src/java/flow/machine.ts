// The state of the symbolic execution of one member (see statements.ts): the value of each local variable, the current
// call frame and the trace. At a branch both arms are executed, and a local that differs becomes a choice between the
// two.
import type { Code, Identify, Referent } from "./code.js";
import type { Effects } from "./effects.js";
import { Account, Trace } from "./trace.js";
import type { Value, Values } from "./values.js";

/** How one side of a change is read, so that equal behaviour gives equal traces on both. */
export interface TraceOptions {
  values: Values;
  effects: Effects;
  identify: Identify;
  identifyType: (name: string | undefined) => string;
  /** The method or constant to look through, because the other side has its code in place of the name. */
  expansionOf: (referent: Referent, isDispatched: boolean) => Code | undefined;
  /** A field that only this side has, and that holds a value between two places as a local would. */
  isTemporary: (field: Referent) => boolean;
  /** For a method whose parameters change: each one's place in the old list, or -1 if the other side lacks it. */
  slotsOf: (method: Referent | undefined) => number[] | undefined;
  /** The new arguments are the caller's wish, and have nothing to be compared with. */
  skipsNewArguments: boolean;
}

/** What differs between a member and a method that is looked through. */
export interface CallFrame {
  /** The instance of the class that lies so many levels out. */
  self: (outer: number) => Value;
  /** Turns what a `return` gives into the result. */
  result: (value: Value, type: string | undefined) => Value;
  /** Set where a `return` only hands its value to the caller's expression, under this key. */
  slot?: object;
  expanding: Code[];
}

export type Locals = Map<object, Value>;

/** The jump that would change nothing at the end of a statement. */
export type Tail = "return" | "continue" | undefined;

/** The state of a walk through one member. Locals hold values, so neither their names nor their number matter. */
export abstract class Machine {
  readonly account = new Account();
  protected readonly values: Values;
  protected trace: Trace;
  protected locals: Locals = new Map();
  protected frame: CallFrame = { self: (outer) => `this ${outer}`, result: (value) => value, expanding: [] };
  protected isAlive = true;
  /** The locals at each jump out of the innermost block that can be left. */
  protected exits: Locals[] = [];
  protected readonly read = new Set<Value>();
  /** For what local classes declare. */
  protected readonly labels = new Map<Referent, string>();

  constructor(protected readonly reading: TraceOptions) {
    this.values = reading.values;
    this.trace = new Trace(reading.values, this.account);
  }

  protected abstract value(code: Code): Value;

  protected abstract run(statement: Code, tail?: Tail): void;

  protected valueAs(code: Code, type: string | undefined): Value {
    return this.values.converted(this.value(code), code.type, type);
  }

  protected idOf(referent: Referent | undefined): string {
    if (!referent) return "?";
    return referent.start === undefined ? this.reading.identify(referent) : (this.labels.get(referent) ?? "local");
  }

  /** Takes both ways, and leaves in each local the choice between them. */
  protected branch<T>(condition: Value, ifTrue: () => T, ifFalse: () => T): [T, T] {
    const before = new Map(this.locals);
    const first = this.trace.under(`if ${condition}`, ifTrue);
    const [locals, isAlive] = [new Map(this.locals), this.isAlive];
    this.locals.clear();
    for (const [key, value] of before) this.locals.set(key, value);
    this.isAlive = true;
    const second = this.trace.under(`else ${condition}`, ifFalse);
    for (const [key, value] of isAlive ? locals : []) {
      const other = this.isAlive ? (this.locals.get(key) ?? value) : value;
      this.locals.set(key, other === value ? value : this.values.of("choice", condition, value, other));
    }
    this.isAlive ||= isAlive;
    return [first, second];
  }

  /** What code does that runs at another time, as a value. */
  protected later(frame: Partial<CallFrame>, work: () => void): Value {
    const saved = { trace: this.trace, locals: this.locals, frame: this.frame, exits: this.exits };
    const { isAlive } = this;
    const trace = new Trace(this.values, this.account, this.trace);
    const inner = { ...this.frame, slot: undefined, ...frame };
    Object.assign(this, { trace, locals: new Map(this.locals), frame: inner, exits: [], isAlive: true });
    work();
    Object.assign(this, saved, { isAlive });
    return trace.whole;
  }
}
