// Symbolic execution of one member, used to check that a refactoring keeps behaviour. It walks the code once and
// records a trace (trace.ts): the calls with side effects, writes, jumps and locks, in order, each with its operands
// and the conditions around it. Local variables are replaced by their values (values.ts), so their names and number do
// not show. Two members with equal traces are taken to do the same.
//
// The walk is one class in four layers: `Machine` holds the state, and `Expressions`, `Calls` and `Statements` each add
// their part of the language.
import { Calls } from "./calls.js";
import { assignedBy, isClass, part, parts, variableOf, within, type Code } from "./code.js";
import { isState, places } from "./library-effects.js";
import type { Tail, TraceOptions } from "./machine.js";
import type { Account } from "./trace.js";
import type { Value } from "./values.js";

/** What a member does, in a form that extracting, inlining, renaming and moving leave as it is. */
export function traceOf(member: Code, reading: TraceOptions): { whole: Value; account: Account } {
  const walk = new Statements(reading);
  walk.member(member);
  return { whole: walk.whole, account: walk.account };
}

class Statements extends Calls {
  get whole(): Value {
    return this.trace.whole;
  }

  protected override value(code: Code): Value {
    if (code.kind === "SwitchExpression") return this.choose(code);
    if (code.kind !== "VariableDeclarationExpression") return super.value(code);
    this.run(code);
    return this.values.of(
      "variables",
      ...parts(code, "fragments").map(({ referent }) => this.locals.get(referent!) ?? ""),
    );
  }

  protected run(code: Code, tail?: Tail): void {
    const { trace, frame } = this;
    const [expression, body] = [part(code, "expression"), part(code, "body")];
    switch (code.kind) {
      case "Block":
        return code.parts.forEach((each, at) => this.run(each, at === code.parts.length - 1 ? tail : undefined));
      case "VariableDeclarationStatement":
      case "VariableDeclarationExpression":
        for (const fragment of parts(code, "fragments")) {
          const initializer = part(fragment, "initializer");
          this.locals.set(
            fragment.referent ?? fragment,
            initializer ? this.valueAs(initializer, fragment.type) : "unset",
          );
        }
        return;
      case "IfStatement": {
        const arm = (role: string) => () => part(code, role) && this.run(part(code, role)!, tail);
        return void this.branch(this.valueAs(expression!, "boolean"), arm("thenStatement"), arm("elseStatement"));
      }
      case "ReturnStatement":
        if (expression) this.giveBack(code, expression);
        if (expression && !frame.slot) this.isAlive = false;
        else if (tail !== "return") this.leave(code, "leave");
        return;
      case "ContinueStatement":
      case "BreakStatement":
        if (code.kind === "ContinueStatement" && code.parts.length === 0) {
          return tail === "continue" ? undefined : this.leave(code, "leave");
        }
        return this.leave(code, `${code.kind} ${code.parts[0]?.text ?? ""}`);
      case "ThrowStatement":
      case "YieldStatement":
        return this.leave(code, code.kind, expression && [this.value(expression)]);
      case "SynchronizedStatement":
        return this.holding(expression!, this.value(expression!), () => this.run(body!, tail));
      case "AssertStatement":
        return void trace.under("if assertions", () =>
          trace.step(
            code,
            "assert",
            code.parts.map((each) => this.value(each)),
          ),
        );
      case "ForStatement":
      case "EnhancedForStatement":
      case "WhileStatement":
      case "DoStatement":
        return this.loop(code);
      case "SwitchStatement":
        return void this.choose(code);
      case "TryStatement":
        return this.attempt(code, tail);
      case "LabeledStatement":
        return void this.region(code, "label", [], [() => this.run(body!)]);
      case "TypeDeclarationStatement":
        return void trace.step(
          code,
          "declare",
          code.parts.filter(isClass).map((each) => this.classBody(each)),
        );
      default:
        this.value(code.kind === "ExpressionStatement" ? expression! : code);
    }
  }

  private leave(code: Code, action: string, operands?: Value[]): void {
    this.trace.jump(code, action, operands);
    this.exits.push(new Map(this.locals));
    this.isAlive = false;
  }

  /** A statement whose parts can be entered and left in many ways. A local that one changes may hold any of its values. */
  private region(code: Code, action: string, operands: Value[], sections: (() => void)[]): Value {
    const id = this.trace.step(code, action, operands);
    const [entry, outer] = [new Map(this.locals), this.exits];
    this.exits = [];
    for (const [at, section] of sections.entries()) {
      this.trace.under(`${action} ${id} ${at}`, section);
      if (this.isAlive) this.exits.push(new Map(this.locals));
      this.isAlive = true;
      for (const [key, first] of entry) {
        const held = new Set([first, ...this.exits.map((locals) => locals.get(key) ?? first)]);
        this.locals.set(key, held.size === 1 ? first : this.values.of("any", id, ...held));
      }
    }
    this.exits = outer;
    return id;
  }

  private loop(code: Code): void {
    const { trace, values } = this;
    const [condition, body, element] = [part(code, "expression"), part(code, "body")!, part(code, "parameter")];
    for (const each of parts(code, "initializers")) this.value(each);
    const source = element ? [this.value(condition!), trace.version([places.contents])] : [];
    const repeated = code.parts.filter((each) => each.role !== "initializers" && !(element && each === condition));
    const written = repeated.flatMap((each) => within(each)).flatMap((each) => assignedBy(each) ?? []);
    const changing = [...new Set(written.map(variableOf))].filter((each) => each && this.locals.has(each)) as object[];
    const test = (): unknown =>
      condition && !element && trace.step(condition, "test", [this.valueAs(condition, "boolean")]);
    const round = (): void => {
      // Each round but the first comes after all that a round writes.
      if (repeated.some((each) => this.changesState(each))) trace.touch([places.anything]);
      const id = trace.guards.at(-1)!;
      const starts = changing.map((key) => values.of("round", id, this.locals.get(key)!));
      changing.forEach((key, at) => this.locals.set(key, starts[at]!));
      if (element?.referent) this.locals.set(element.referent, values.of("element of", id));
      if (code.kind !== "DoStatement") test();
      this.run(body, "continue");
      for (const each of parts(code, "updaters")) this.value(each);
      if (code.kind === "DoStatement") test();
      const carried = changing.flatMap((key, at) =>
        this.read.has(starts[at]!) ? values.of(starts[at]!, this.locals.get(key)!) : [],
      );
      trace.step(code, "repeat", carried.sort());
    };
    this.region(code, "loop", source, [round]);
  }

  private changesState(code: Code): boolean {
    return [...this.reading.effects.of(code).writes].some(isState);
  }

  private choose(code: Code): Value {
    const subject = this.value(part(code, "expression")!);
    const groups: Code[][] = [];
    for (const each of parts(code, "statements")) {
      if (each.kind === "SwitchCase") groups.push([]);
      groups.at(-1)?.push(each);
    }
    const labelOf = (label: Code): Value => {
      if (label.kind !== "GuardedPattern")
        return label.kind.endsWith("Pattern") ? this.match(label, subject) : this.value(label);
      return this.values.of(...label.parts.map(labelOf));
    };
    const sections = groups.map(([label, ...statements]) => () => {
      this.trace.step(label!, "case", label!.parts.map(labelOf));
      for (const each of statements) this.run(each);
    });
    return this.region(code, "switch", [subject], sections);
  }

  private attempt(code: Code, tail: Tail): void {
    const { trace } = this;
    const body = (): void => {
      for (const each of parts(code, "resources")) trace.step(each, "open", [this.value(each)]);
      this.run(part(code, "body")!, tail);
      if (part(code, "resources")) trace.touch([places.anything]);
    };
    const handlers = parts(code, "catchClauses").map((clause) => () => {
      trace.step(clause, "catch", [this.match(part(clause, "exception")!, trace.guards.at(-1)!)]);
      this.run(part(clause, "body")!, tail);
    });
    const last = parts(code, "finally").map((block) => () => this.run(block));
    this.region(code, "try", [], [body, ...handlers, ...last]);
  }
}
