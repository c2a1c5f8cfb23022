// Symbolic values, by value numbering: a value is an operator with its operands, and equal terms get the same id. So
// two computations can be compared as two strings.
/** A value, by how it was worked out. Equal ones are one string. */
export type Value = string;

const numbers = ["byte", "short", "char", "int", "long", "float", "double"];
const boxes = new Map(
  ["Byte", "Short", "Character", "Integer", "Long", "Float", "Double", "Boolean"].map((name, index) => [
    `java.lang.${name}`,
    numbers[index] ?? "boolean",
  ]),
);

export function isPrimitive(type: string | undefined): boolean {
  return type === "boolean" || numbers.includes(type!);
}

export function unboxed(type: string | undefined): string | undefined {
  return boxes.get(type!) ?? type;
}

/** The type in which an operator works on numbers of these types. */
export function promoted(...types: (string | undefined)[]): string | undefined {
  const ranks = types.map((type) => numbers.indexOf(unboxed(type)!));
  if (ranks.includes(-1)) return types.every((type) => unboxed(type) === "boolean") ? "boolean" : undefined;
  return numbers[Math.max(numbers.indexOf("int"), ...ranks)];
}

/** The values of all traces that are compared with each other. */
export class Values {
  private readonly ids = new Map<string, Value>();
  private readonly terms = new Map<Value, string[]>();

  /** Without `tellsTypes`, a number is the same in every type: for a change that is meant to change types. */
  constructor(private readonly tellsTypes: boolean) {}

  of(...term: string[]): Value {
    const key = term.join("\0");
    let id = this.ids.get(key);
    if (id === undefined) {
      this.ids.set(key, (id = `v${this.ids.size}`));
      this.terms.set(id, term);
    }
    return id;
  }

  /** The operands of a value, if this operator made it. */
  operands(value: Value, operator: string): Value[] | undefined {
    const term = this.terms.get(value);
    return term?.[0] === operator ? term.slice(1) : undefined;
  }

  /** For an operator whose grouping makes no difference. */
  chain(operator: string, operands: Value[]): Value {
    return this.of(operator, ...operands.flatMap((each) => this.operands(each, operator) ?? each));
  }

  /** Boxing, unboxing, widening and narrowing. */
  converted(value: Value, from: string | undefined, to: string | undefined): Value {
    if (!this.tellsTypes || !from || !to || from === to || (!isPrimitive(from) && !isPrimitive(to))) return value;
    if (!isPrimitive(to)) return this.of("box", this.converted(value, from, boxes.get(to) ?? from));
    if (isPrimitive(from)) return this.of(`as ${to}`, value);
    return this.converted(this.operands(value, "box")?.[0] ?? this.of("unbox", value), boxes.get(from) ?? to, to);
  }
}
