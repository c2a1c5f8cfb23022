// The trace that symbolic execution records (see statements.ts). Reads are not steps of it. A value that is read
// carries the number of earlier writes that could have changed it, so a read may move as long as it passes no such
// write. Operations that have no side effect but can throw are kept apart, with the conditions that guard them.
import type { Code } from "./code.js";
import { isState, places } from "./library-effects.js";
import type { Value, Values } from "./values.js";

/** Something that code does and that can be noticed: a call with effects, a write, a jump, a loop, a lock. */
export interface TraceStep {
  /** What is done, without its operands. */
  action: string;
  operands: Value[];
  /** The conditions, loops and other blocks that it stands in, from the outside in. */
  guards: string[];
  code: Code;
}

/** An operation without effects that can throw. */
export interface Risk {
  guards: string[];
  /** How many jumps come before it. */
  exits: number;
  code: Code;
}

/** What is kept of a member, with the lambdas and local classes in it. */
export class Account {
  readonly steps: TraceStep[] = [];
  readonly risks = new Map<Value, Risk[]>();
  /** Method references whose parameters are in a new order. They have no arguments that could follow. */
  readonly misordered: Code[] = [];
}

/** Whether the operation has already been tried wherever the later one is. */
export function covers(earlier: Risk, later: Risk): boolean {
  const rest = later.guards.slice(earlier.guards.length);
  const isInside = earlier.guards.every((guard, index) => later.guards[index] === guard);
  return isInside && earlier.exits <= later.exits && !rest.some((guard) => guard.startsWith("try"));
}

/** The steps of one body in their order. What is read between them is told apart by the writes that came before. */
export class Trace {
  guards: string[];
  private readonly own: Value[] = [];
  private readonly writes = new Map<string, number>();
  private readonly made = new Map<Value, number>();
  private readonly depth: number;
  /** How many of the guards are those of the code around. */
  private readonly start: number;
  private allWrites = 0;
  private exits = 0;

  constructor(
    private readonly values: Values,
    readonly account: Account,
    outer?: Trace,
  ) {
    this.depth = outer ? outer.depth + 1 : 0;
    this.guards = outer ? [...outer.guards, "later"] : [];
    this.start = this.guards.length;
  }

  /** All that it does, as one value. */
  get whole(): Value {
    return this.values.of("trace", ...this.own);
  }

  /** A name that the same place in an equal trace gets too. */
  name(what: string): Value {
    return `${what} ${this.depth}`;
  }

  step(code: Code, action: string, operands: Value[], writes: Iterable<string> = []): Value {
    const { guards, account } = this;
    account.steps.push({ action, operands, guards, code });
    this.own.push(this.values.of(action, guards.slice(this.start).join(), ...operands));
    this.touch(writes);
    return this.name(`step ${this.own.length}`);
  }

  jump(code: Code, action: string, operands: Value[] = []): void {
    this.step(code, action, operands);
    this.exits++;
  }

  touch(writes: Iterable<string>): void {
    for (const place of writes) {
      this.writes.set(place, (this.writes.get(place) ?? 0) + 1);
      if (isState(place)) this.allWrites++;
    }
  }

  /** The state of these places now. */
  version(reads: Iterable<string>): string {
    const all = [...reads];
    if (all.length === 0) return "";
    if (all.includes(places.anything)) return this.name(`all ${this.allWrites}`);
    return this.name(String([places.anything, ...all].reduce((sum, place) => sum + (this.writes.get(place) ?? 0), 0)));
  }

  /** True where nothing before it would have failed in its place. */
  risk(code: Code, operation: Value): boolean {
    const risk = { guards: this.guards, exits: this.exits, code };
    const known = this.account.risks.get(operation) ?? [];
    if (known.some((each) => covers(each, risk))) return false;
    this.account.risks.set(operation, [...known, risk]);
    return true;
  }

  /** A new object, which differs from one that is made the same way another time. */
  create(code: Code, value: Value, isPerRound = true): Value {
    this.made.set(value, (this.made.get(value) ?? 0) + 1);
    const rounds = isPerRound ? this.guards.slice(this.start).filter((guard) => /^(loop|once)/.test(guard)) : [];
    return this.values.of("new", value, String(this.made.get(value)), isPerRound ? this.name("") : "", ...rounds);
  }

  under<T>(guard: string, work: () => T): T {
    const { guards } = this;
    this.guards = [...guards, guard];
    const result = work();
    this.guards = guards;
    return result;
  }
}
