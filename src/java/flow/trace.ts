// Symbolic execution of one member, used to check that a refactoring keeps behaviour. It walks the code once and gives
// one value (values.ts) for all that the member does: its steps in their order, what it throws and what it returns, each
// with the conditions for it. A step is a call with side effects, a write, a lock or a loop. Locals are replaced by
// their values, so their names and number do not show. Two members with the same value do the same.
//
// machine.ts holds the state. This module sends each kind of node to the module that knows it, and gives up on the rest.
import { array, call, giveBack, holding } from "./calls.js";
import { around, assignedBy, isKind, isKnown, part, parts, typeNamedBy, type Code } from "./code.js";
import { places } from "./footprint.js";
import { creation, declareClass, lambda, member, methodReference } from "./functions.js";
import { isImmutable } from "./library-effects.js";
import { loop } from "./loops.js";
import { Machine, NotUnderstood, type TraceEvent } from "./machine.js";
import { assignment, infix, prefix } from "./operators.js";
import type { TraceOptions } from "./options.js";
import { cast, instanceOf, match } from "./patterns.js";
import { choose } from "./switches.js";
import { attempt } from "./tries.js";
import { stringType } from "./types.js";
import { nullValue, type Value } from "./values.js";
import { cellOf } from "./variables.js";

export interface Trace {
  whole: Value;
  events: TraceEvent[];
}

/** What a member does, in a form that extracting, inlining, renaming and moving leave as it is. */
export function traceOf(code: Code, options: TraceOptions): Trace {
  const machine = new Execution(options);
  if (!isKnown(code)) throw new NotUnderstood(code);
  member(machine, code);
  return { whole: machine.finish(), events: machine.events };
}

const isLoop = (code: Code): boolean =>
  isKind(code, "ForStatement", "EnhancedForStatement", "WhileStatement", "DoStatement");

/** Where a `break`, `continue` or `yield` leads. */
function targetOf(jump: Code): Code | undefined {
  const label = part(jump, "label")?.text;
  const holders = around(jump);
  if (jump.kind === "YieldStatement") return holders.find(({ kind }) => kind === "SwitchExpression");
  if (label === undefined)
    return holders.find((each) => isLoop(each) || (each.kind === "SwitchStatement" && jump.kind === "BreakStatement"));
  let target = holders.find((each) => each.kind === "LabeledStatement" && part(each, "label")!.text === label);
  while (jump.kind === "ContinueStatement" && target?.kind === "LabeledStatement") target = part(target, "body");
  return target;
}

class Execution extends Machine {
  value(code: Code): Value {
    const value = this.presets.get(code) ?? this.evaluated(code);
    return code.type === "boolean" ? this.values.test(value) : value;
  }

  run(code: Code): void {
    if (!this.state.isReached) return;
    if (!isKnown(code)) throw new NotUnderstood(code);
    const [expression, body] = [part(code, "expression"), part(code, "body")];
    switch (code.kind) {
      case "Block":
      case "EmptyStatement":
        return code.parts.forEach((each) => this.run(each));
      case "ExpressionStatement":
        return void this.value(expression!);
      case "VariableDeclarationStatement":
        return void this.declare(code);
      case "TypeDeclarationStatement":
        return declareClass(this, code.parts[0]!);
      case "SuperConstructorInvocation":
      case "ConstructorInvocation": {
        const isBare = code.parts.length === 0 && code.parent!.parts[0] === code;
        return isBare && code.kind === "SuperConstructorInvocation" ? undefined : void call(this, code);
      }
      case "IfStatement": {
        const arm = (statement: Code | undefined) => () => statement && this.run(statement);
        const condition = this.condition(expression!);
        return void this.branch(condition, arm(part(code, "thenStatement")), arm(part(code, "elseStatement")));
      }
      case "ReturnStatement":
        return giveBack(this, code, expression);
      case "BreakStatement":
      case "ContinueStatement":
        return this.jump(code.kind === "BreakStatement" ? "break" : "continue", "", targetOf(code));
      case "YieldStatement": {
        if (code.isImplicit && code.parent!.kind === "SwitchStatement")
          return void (expression && this.value(expression));
        const target = targetOf(code);
        return this.jump("break", this.valueAs(expression!, target?.type), target);
      }
      case "ThrowStatement":
        return this.throw(code, this.value(expression!));
      case "AssertStatement":
        return this.assert(code, expression!);
      case "SynchronizedStatement":
        return holding(this, expression!, this.value(expression!), () => this.run(body!));
      case "LabeledStatement":
        return void this.land(
          this.jumpsOf(
            () => this.run(body!),
            ({ target }) => target === code,
          ),
        );
      case "ForStatement":
      case "EnhancedForStatement":
      case "WhileStatement":
      case "DoStatement":
        return loop(this, code);
      case "SwitchStatement":
        return void choose(this, code);
      case "TryStatement":
        return attempt(this, code);
      default:
        throw new NotUnderstood(code);
    }
  }

  private evaluated(code: Code): Value {
    const { values, options } = this;
    const [first, second, third] = code.parts as [Code, Code, Code];
    if (!isKnown(code)) throw new NotUnderstood(code);
    if (assignedBy(code)) return assignment(this, code);
    switch (code.kind) {
      case "BooleanLiteral":
      case "CharacterLiteral":
      case "NumberLiteral":
      case "StringLiteral":
      case "TextBlock":
        if (code.constant === undefined) throw new NotUnderstood(code);
        return values.literal(code.type!, code.constant);
      case "NullLiteral":
        return nullValue;
      case "TypeLiteral": {
        const named = typeNamedBy(first);
        return values.object("class", named?.start === undefined ? options.identifyType(first.type) : this.idOf(named));
      }
      case "SimpleName":
      case "QualifiedName":
      case "FieldAccess":
      case "SuperFieldAccess":
      case "ArrayAccess":
        return cellOf(this, code).get();
      case "ParenthesizedExpression":
        return this.value(first);
      case "ThisExpression":
        return this.outer(code.outer);
      case "InfixExpression":
        return infix(this, code);
      case "PrefixExpression":
        return prefix(this, code);
      case "ConditionalExpression": {
        const arm = (each: Code) => () => this.valueAs(each, code.type);
        return this.branch(this.condition(first), arm(second), arm(third));
      }
      case "SwitchExpression":
        return choose(this, code);
      case "CastExpression":
        return cast(this, code);
      case "InstanceofExpression":
        return instanceOf(this, this.value(first), second);
      case "PatternInstanceofExpression":
        return match(this, second, this.value(first));
      case "ArrayCreation":
        return this.newArray(code);
      case "ArrayInitializer":
        return array(this, code, code.type, code.parts);
      case "VariableDeclarationExpression":
        return this.declare(code);
      case "MethodInvocation":
      case "SuperMethodInvocation":
        return call(this, code);
      case "ClassInstanceCreation":
        return creation(this, code);
      case "LambdaExpression":
        return lambda(this, code);
      case "ExpressionMethodReference":
      case "TypeMethodReference":
      case "SuperMethodReference":
      case "CreationReference":
        return methodReference(this, code);
      default:
        throw new NotUnderstood(code);
    }
  }

  /** Gives the value of the last variable. */
  private declare(code: Code): Value {
    let value = "unset";
    for (const fragment of parts(code, "fragments")) {
      const [initializer, { referent }] = [part(fragment, "initializer"), fragment];
      if (referent && this.options.isNewBuilder(referent)) value = this.values.literal(stringType, "");
      else value = initializer ? this.valueAs(initializer, fragment.type) : "unset";
      this.state.locals.set(referent ?? fragment, value);
    }
    return value;
  }

  private newArray(code: Code): Value {
    const { values } = this;
    const elements = part(code, "initializer");
    if (elements) return this.value(elements);
    const sizes = parts(code, "dimensions").map((each) => this.valueAs(each, "int"));
    for (const size of sizes.filter((each) => !(Number(values.constants.get(each)) >= 0)))
      this.failIf(code, values.test(values.of("<", size, values.literal("int", "0"))), "a negative size");
    return this.createContainer(code, values.of("sized", this.options.identifyType(code.type), ...sizes));
  }

  private throw(code: Code, exception: Value): void {
    this.dereference(code, exception);
    this.note(code, "throw", [exception]);
    this.jump("throw", exception);
  }

  private assert(code: Code, condition: Code): void {
    const { values } = this;
    const message = part(code, "message");
    const fail = (): void => {
      const text = message
        ? [this.value(message), ...this.state.versionsOf(isImmutable(message.type) ? [] : [places.anything])]
        : [];
      this.throw(code, values.object("assertion", ...text));
    };
    const check = (): Value => this.branch(this.condition(condition), () => undefined, fail);
    this.branch(values.test("assertions are on"), check, () => undefined);
  }
}
