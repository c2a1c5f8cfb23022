// The part of the symbolic execution (see statements.ts) that evaluates names, operators, assignments and arrays, in
// Java's order of evaluation and with its numeric conversions.
import { assignedBy, bare, is, part, parts, variableOf, within, type Code, type Referent } from "./code.js";
import { isImmutable, places } from "./library-effects.js";
import { Machine } from "./machine.js";
import { isPrimitive, promoted, unboxed, type Value } from "./values.js";

const string = "java.lang.String";

interface Operand {
  value: Value;
  type: string | undefined;
}

/** A variable, field or element whose holder has been worked out. */
interface Cell {
  get: () => Value;
  set: (value: Value) => void;
}

/** Names, operators and arrays. */
export abstract class Expressions extends Machine {
  protected value(code: Code): Value {
    const { values, trace } = this;
    const [first, second, third] = code.parts as [Code, Code, Code];
    if (assignedBy(code)) return this.assignment(code);
    if (variableOf(code) || code.kind === "ArrayAccess") return this.cell(bare(code)).get();
    switch (code.kind) {
      case "ParenthesizedExpression":
        return this.value(first);
      case "ThisExpression":
        return this.frame.self(code.outer ?? 0);
      case "InfixExpression":
        return code.parts.slice(1).reduce((left, right) => this.operation(code, code.text!, left, right), {
          value: this.value(first),
          type: first.type,
        }).value;
      case "PrefixExpression":
        return values.of(code.text!, this.valueAs(first, code.type));
      case "ConditionalExpression": {
        const condition = this.valueAs(first, "boolean");
        const arm = (each: Code) => () => this.valueAs(each, code.type);
        return values.of("choice", condition, ...this.branch(condition, arm(second), arm(third)));
      }
      case "CastExpression": {
        const value = this.valueAs(second, code.type);
        if (code.canFail && !isPrimitive(second.type)) trace.risk(code, values.of("cast", this.typeOf(code), value));
        return value;
      }
      case "InstanceofExpression":
      case "PatternInstanceofExpression":
        return this.match(second, this.value(first));
      case "TypeLiteral":
        return values.of("class", this.typeOf(first));
      case "ArrayCreation": {
        const sizes = parts(code, "dimensions").map((each) => this.valueAs(each, "int"));
        const elements = part(code, "initializer");
        return elements ? this.value(elements) : trace.create(code, values.of("sized", this.typeOf(code), ...sizes));
      }
      case "ArrayInitializer":
        return this.array(code, code.type, code.parts);
      default:
        return values.of(
          code.kind,
          code.kind.endsWith("Name") ? "" : String(code.text ?? code.booleanValue),
          ...(code.kind.endsWith("Name") ? [] : code.parts.map((each) => this.value(each))),
        );
    }
  }

  protected typeOf({ type }: Code): string {
    return this.reading.identifyType(type);
  }

  protected array(code: Code, type: string | undefined, elements: Code[]): Value {
    const values = elements.map((each) => this.valueAs(each, type?.slice(0, -2)));
    const array = this.values.of("array", this.reading.identifyType(type), ...values);
    return elements.length === 0 ? array : this.trace.create(code, array);
  }

  /** Binds the variables of a pattern, and gives whether it matches. */
  protected match(pattern: Code, subject: Value): Value {
    const inner = within(pattern);
    const variables = inner.filter(({ kind, referent }) => kind.includes("VariableDeclaration") && referent);
    variables.forEach(({ referent }, at) => this.locals.set(referent!, this.values.of("part", subject, String(at))));
    const types = inner.filter(({ kind }) => kind.endsWith("Type")).map((each) => this.typeOf(each));
    return this.values.of("matches", subject, ...types);
  }

  /** The object that a member is used on. Undefined for a static one. */
  protected receiver(code: Code, written: Code | undefined, member: Referent | undefined): Value | undefined {
    const isValue =
      written && !written.kind.endsWith("Type") && (!written.kind.endsWith("Name") || variableOf(written));
    const value = isValue ? this.value(written) : undefined;
    if (is("static", member)) return undefined;
    if (value === undefined) return this.frame.self((part(code, "name") ?? code).outer ?? 0);
    const isSure =
      /^(this|self) /.test(value) || ["new", "StringLiteral", "class"].some((by) => this.values.operands(value, by));
    if (!isSure) this.trace.risk(code, this.values.of("dereference", value));
    return value;
  }

  private cell(code: Code): Cell {
    const { values, trace, reading } = this;
    const variable = variableOf(code);
    const [holder, index] = code.parts;
    if (code.kind === "ArrayAccess") {
      const element = values.of("element", this.value(holder!), this.valueAs(index!, "int"));
      trace.risk(code, element);
      return this.stored(code, "an element", element, places.contents);
    }
    if (!variable) return this.stored(code, "?", "?", places.anything);
    const written = code.kind === "SimpleName" || code.kind === "SuperFieldAccess" ? undefined : holder;
    if (variable.kind === "variable" && written) {
      return { get: () => values.of("length", this.receiver(code, written, variable)!), set: () => undefined };
    }
    if (variable.kind === "field" && reading.isTemporary(variable)) {
      // It holds its value until code runs that could set it again, as a recursive call would.
      const state = (): string => trace.version([reading.identify(variable)]);
      const get = (): Value => {
        const [value = "unset", since] = values.operands(this.locals.get(variable) ?? "", "held") ?? [];
        return since === state() ? value : "overwritten";
      };
      return { get, set: (value) => void this.locals.set(variable, values.of("held", value, state())) };
    }
    if (variable.kind === "variable") {
      const get = (): Value => {
        const value = this.locals.get(variable) ?? "unset";
        this.read.add(value);
        return value;
      };
      return { get, set: (value) => void this.locals.set(variable, value) };
    }
    const field = values.of("field", this.idOf(variable), this.receiver(code, written, variable) ?? "");
    const cell = this.stored(code, this.idOf(variable), field, reading.identify(variable));
    const constant = is("final", variable) && is("static", variable) && reading.expansionOf(variable, false);
    if (constant) return { ...cell, get: () => this.constant(constant) };
    if (is("volatile", variable))
      return { ...cell, get: () => trace.step(code, `read ${this.idOf(variable)}`, [field]) };
    return is("final", variable) ? { ...cell, get: () => field } : cell;
  }

  private stored(code: Code, name: string, cell: Value, place: string): Cell {
    const { values, trace } = this;
    return {
      get: () => values.of("content", cell, trace.version([place])),
      set: (value) => void trace.step(code.parent!, `write ${name}`, [cell, value], [place]),
    };
  }

  /** A constant is worked out once, with its class. */
  private constant(field: Code): Value {
    const [initializer, { frame }] = [part(field, "initializer"), this];
    if (!initializer || frame.expanding.includes(field)) return this.values.of("field", this.idOf(field.referent), "");
    this.frame = { ...frame, expanding: [...frame.expanding, field] };
    const value = this.trace.under("once", () => this.valueAs(initializer, field.type));
    this.frame = frame;
    return value;
  }

  private assignment(code: Code): Value {
    const [target, given] = [assignedBy(code)!, code.parts[1]];
    const cell = this.cell(target);
    if (code.text === "=") {
      const value = this.valueAs(given!, target.type);
      cell.set(value);
      return value;
    }
    const old = { value: cell.get(), type: target.type };
    const result = given ? this.operation(code, code.text!.slice(0, -1), old, given) : undefined;
    const value = result
      ? this.values.converted(result.value, result.type, target.type)
      : this.values.of(code.text!, old.value);
    cell.set(value);
    return code.kind === "PostfixExpression" ? old.value : value;
  }

  private operation(code: Code, operator: string, left: Operand, rightCode: Code): Operand {
    const { values, trace } = this;
    const as = ({ value, type }: Operand, wanted: string | undefined): Value => values.converted(value, type, wanted);
    if (operator === "&&" || operator === "||") {
      const condition = as(left, "boolean");
      const [go, stop] = [() => this.valueAs(rightCode, "boolean"), () => ""];
      const right = (operator === "&&" ? this.branch(condition, go, stop) : this.branch(condition, stop, go)).join("");
      return { value: values.chain(operator, [condition, right]), type: "boolean" };
    }
    const right = { value: this.value(rightCode), type: rightCode.type };
    if (operator === "+" && (left.type === string || right.type === string)) {
      const textOf = ({ value, type }: Operand): Value =>
        isImmutable(type)
          ? as({ value, type }, unboxed(type))
          : values.of("text", value, trace.version([places.anything]));
      return { value: values.chain("join", [textOf(left), textOf(right)]), type: string };
    }
    const isIdentity = /^[=!]=$/.test(operator) && !isPrimitive(left.type) && !isPrimitive(right.type);
    const isShift = /^(<<|>>>?)$/.test(operator);
    const type = isIdentity ? undefined : promoted(left.type, ...(isShift ? [] : [right.type]));
    const operands = [as(left, type), as(right, isShift ? unboxed(right.type) : type)];
    const isWhole = type === "int" || type === "long";
    const isGroupable = /^[+*&|^]$/.test(operator) && (isWhole || type === "boolean");
    const value = isGroupable ? values.chain(operator, operands) : values.of(`${operator} ${isWhole}`, ...operands);
    const divisor = values.operands(right.value, "NumberLiteral")?.[0];
    const mayBeZero = isWhole && /^[/%]$/.test(operator) && !/^[1-9]/.test(divisor ?? "");
    if (mayBeZero && trace.risk(code, value)) trace.step(code, "divide", operands, [places.outcome]);
    return { value, type: /^([=!<>]=|<|>)$/.test(operator) ? "boolean" : type };
  }
}
