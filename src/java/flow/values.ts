// Symbolic values, by value numbering: a value is an operator with its operands, and equal terms get the same id. So
// two computations can be compared as two strings.
//
// A value that depends on conditions is a reduced, ordered decision diagram. Its inner nodes test an atom, such as
// `a < b`, and its leaves are plain terms. A condition is such a diagram with the leaves `yes` and `no`. The diagram
// is the same however the code nests, negates or splits its conditions.

/** A value, by how it was worked out. Equal ones are one string. */
export type Value = string;

export const [yes, no, nullValue] = ["true", "false", "null"];

/** A leaf for the cases that cannot occur. */
const impossible = "impossible";

/** The most terms for the comparison of one member. */
const mostTerms = 400_000;

/** The code has more paths than can be compared in a moment. */
export class TooComplex extends Error {}

export interface Choice {
  atom: Value;
  ifTrue: Value;
  ifFalse: Value;
}

/** The values of all traces that are compared with each other. */
export class Values {
  /** Values that are known not to be null. */
  readonly objects = new Set<Value>();
  /** The compile-time constants among the values, as Java prints them. */
  readonly constants = new Map<Value, string>();
  private readonly ids = new Map<string, Value>();
  private readonly terms = new Map<Value, string[]>();
  private readonly choices = new Map<Value, Choice & { rank: number }>();
  private readonly ranks = new Map<Value, number>();
  private readonly chosen = new Map<string, Value>();

  of(...term: string[]): Value {
    const key = term.join("\0");
    let id = this.ids.get(key);
    if (id === undefined) {
      if (this.ids.size > mostTerms) throw new TooComplex();
      this.ids.set(key, (id = `v${this.ids.size}`));
      this.terms.set(id, term);
    }
    return id;
  }

  /** A value that is never null. */
  object(...term: string[]): Value {
    const value = this.of(...term);
    this.objects.add(value);
    return value;
  }

  literal(type: string, text: string): Value {
    if (type === "boolean") return text;
    const value = this.object("literal", type, JSON.stringify(text));
    this.constants.set(value, text);
    return value;
  }

  /** The operator and the operands. */
  termOf(value: Value): string[] | undefined {
    return this.terms.get(value);
  }

  /** The operands of a value, if this operator made it. */
  operands(value: Value, operator: string): Value[] | undefined {
    const term = this.terms.get(value);
    return term?.[0] === operator ? term.slice(1) : undefined;
  }

  choiceOf(value: Value): Choice | undefined {
    return this.choices.get(value);
  }

  /** For an operator whose grouping makes no difference. */
  chain(operator: string, operands: Value[]): Value {
    return this.of(operator, ...operands.flatMap((each) => this.operands(each, operator) ?? each));
  }

  /** A boolean value as a condition. */
  test(value: Value): Value {
    return this.map(value, (leaf) => (leaf === yes || leaf === no ? leaf : this.node(leaf, yes, no)));
  }

  and(a: Value, b: Value): Value {
    return this.choose(a, b, no);
  }

  or(a: Value, b: Value): Value {
    return this.choose(a, yes, b);
  }

  not(condition: Value): Value {
    return this.choose(condition, no, yes);
  }

  /** `a == b`, for whole numbers and for references. */
  same(a: Value, b: Value): Value {
    if (a === b) return yes;
    if (a === nullValue || b === nullValue) return this.isNull(a === nullValue ? b : a);
    const [left, right] = [a, b].map((each) => this.operands(each, "literal"));
    return left && left[0] === right?.[0] ? no : this.test(this.of("same", ...[a, b].sort()));
  }

  isNull(value: Value): Value {
    return this.map(value, (leaf) => {
      if (leaf === nullValue) return yes;
      return this.objects.has(leaf) ? no : this.test(this.of("same", nullValue, leaf));
    });
  }

  /** `condition ? a : b`. */
  choose(condition: Value, a: Value, b: Value): Value {
    if (condition === yes || a === b) return a;
    if (condition === no) return b;
    if (a === yes && b === no) return condition;
    const key = `${condition} ${a} ${b}`;
    let result = this.chosen.get(key);
    if (result === undefined) {
      if (this.chosen.size > 4 * mostTerms) throw new TooComplex();
      const all = [condition, a, b];
      const tops = all.map((each) => this.choices.get(each));
      const { atom } = tops.reduce((first, each) => (each && each.rank < first!.rank ? each : first))!;
      const given = (side: "ifTrue" | "ifFalse"): Value => {
        const [test, one, other] = all.map((each, at) => (tops[at]?.atom === atom ? tops[at][side] : each));
        return this.choose(test!, one!, other!);
      };
      this.chosen.set(key, (result = this.node(atom, given("ifTrue"), given("ifFalse"))));
    }
    return result;
  }

  /** The value of whichever case holds. The conditions exclude each other, and one of them is taken to hold. */
  select(cases: [condition: Value, value: Value][]): Value {
    if (cases.every(([, value]) => value === cases[0]![1])) return cases[0]?.[1] ?? impossible;
    const whole = cases.reduceRight((rest, [condition, value]) => this.choose(condition, value, rest), impossible);
    return this.fold(whole, String, (atom, a, b) =>
      a === impossible ? b : b === impossible ? a : this.node(atom, a, b),
    );
  }

  /** Where two values part, if one of them tests a condition there that an assumption leaves open. */
  partingOf(first: Value, second: Value, assumption: Value): Value | undefined {
    let [a, b] = [first, second];
    for (;;) {
      const [one = [], other = []] = [this.terms.get(a), this.terms.get(b)];
      const atoms = [a, b].flatMap((each) => this.choices.get(each)?.atom ?? []);
      if (atoms.length > 0 && atoms[0] !== atoms[1]) {
        const isOpen = (test: Value): boolean => ![no, assumption].includes(this.and(assumption, test));
        atoms.sort((x, y) => this.ranks.get(x)! - this.ranks.get(y)!);
        return atoms.map((atom) => this.test(atom)).find(isOpen);
      }
      const at = one.findIndex((each, index) => each !== other[index]);
      if (at <= 0 || one.length !== other.length) return undefined;
      [a, b] = [one[at]!, other[at]!];
    }
  }

  /** Changes each leaf. */
  map(value: Value, change: (leaf: Value) => Value): Value {
    return this.fold(value, change, (atom, a, b) => this.choose(this.node(atom, yes, no), a, b));
  }

  private fold(top: Value, leaf: (value: Value) => Value, join: (atom: Value, a: Value, b: Value) => Value): Value {
    if (!this.choices.has(top)) return leaf(top);
    const done = new Map<Value, Value>();
    const visit = (value: Value): Value => {
      if (!done.has(value)) {
        const choice = this.choices.get(value);
        done.set(value, choice ? join(choice.atom, visit(choice.ifTrue), visit(choice.ifFalse)) : leaf(value));
      }
      return done.get(value)!;
    };
    return visit(top);
  }

  private node(atom: Value, ifTrue: Value, ifFalse: Value): Value {
    if (ifTrue === ifFalse) return ifTrue;
    // `a == b ? a : b` is `b`.
    const compared = this.operands(atom, "same");
    if (compared?.includes(ifTrue) && compared.includes(ifFalse)) return ifFalse;
    if (!this.ranks.has(atom)) this.ranks.set(atom, this.ranks.size);
    const id = this.of("choice", atom, ifTrue, ifFalse);
    if (!this.choices.has(id)) this.choices.set(id, { atom, ifTrue, ifFalse, rank: this.ranks.get(atom)! });
    return id;
  }
}
