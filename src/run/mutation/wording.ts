/**
 * Puts a mutant's change into the words of the source. javac usually compiles `a < b` to a jump on `a >= b`, but not
 * always, so the jump alone does not tell the operator. It is read from the line where the line's operators can be
 * matched with its jumps. Otherwise the words name no operator.
 */
import { clip } from "../../base/words.js";
import type { MutantFacts } from "../jvm/facts.js";

const opposite: Record<string, string> = { "<": ">=", ">=": "<", ">": "<=", "<=": ">", "==": "!=", "!=": "==" };
const boundary: Record<string, string> = { "<": "<=", "<=": "<", ">": ">=", ">=": ">" };

/** By the end of the opcode's name: the operator, and what PIT makes of it. */
const arithmetic: Record<string, [string, string]> = {
  ADD: ["+", "-"],
  SUB: ["-", "+"],
  MUL: ["*", "/"],
  DIV: ["/", "*"],
  REM: ["%", "*"],
  AND: ["&", "|"],
  OR: ["|", "&"],
  XOR: ["^", "&"],
  SHL: ["<<", ">>"],
  SHR: [">>", "<<"],
  USHR: [">>>", "<<"],
};

/** A line of code with underscores in place of its literals, comments and type arguments. */
function masked(code: string): string {
  const blank = ({ length }: string): string => "_".repeat(length);
  return code
    .replace(/"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|\/\/.*|\/\*.*?\*\//g, blank)
    .replace(/(?<=\b\p{Lu}\w*|\.)<(\s*[\p{Lu}?][\w\s,.?[\]<>]*|[\w.]*(\[\])*)?>/gu, blank);
}

/** The operands of a line's `&&` and `||`, or its only condition. Empty where a `?` or a lambda may hold more. */
function conditionsIn(code: string): string[] {
  const bare = masked(code);
  if (/\?|->/.test(bare)) return [];
  const from = /^(\W*else\s+)?(if|while)\s*\(|^return\b|^[^(]*?\s=\s/.exec(bare)?.[0].length;
  if (from === undefined && !/^(&&|\|\|)|^[^(]*(\([^()]*\)[^(]*)*(&&|\|\|)$/.test(bare)) return [];
  return [...bare.slice(from).matchAll(/(?:(?!&&|\|\|).)+|&&|\|\|/g)].flatMap(({ 0: part, index }) => {
    const open: number[] = [];
    const ends = (char: string, at: number): boolean =>
      char === ")" ? open.pop() === undefined : char === ";" || (char === "(" && open.push(at) < 0);
    const end = part.split("").findIndex(ends);
    const start = (from ?? 0) + index;
    const text = code.slice(start + (open.at(-1) ?? -1) + 1, start + (end < 0 ? part.length : end)).trim();
    return /\w/.test(text) ? text : [];
  });
}

function operatorsIn(code: string): string[] {
  return masked(code).match(/->|\+\+|--|&&|\|\||>>>?=?|<<=?|[-+*/%&|^<>=!]=?/g) ?? [];
}

/** The two operators that a jump can stand for. */
function operatorsOf(opcode: string): string[] {
  if (/(LT|GE)$/.test(opcode)) return ["<", ">="];
  return /(GT|LE)$/.test(opcode) ? [">", "<="] : ["==", "!="];
}

/** Says which one is meant, if the line has several. */
function numbered(change: string, nth: number, total: number): string {
  return total > 1 ? `${change} (${nth + 1} of ${total} on the line)` : change;
}

function conditionChange({ mutator, opcodes, nth, places }: MutantFacts, code: string): string {
  const jumps = opcodes.slice(0, Math.max(nth + 1, Math.ceil(opcodes.length / places.length)));
  const possible = operatorsOf(jumps[nth]!);
  const isAlike = (opcode: string): boolean => operatorsOf(opcode)[0] === possible[0];
  const written = operatorsIn(code).filter((operator) => possible.includes(operator));
  const isBoundary = mutator === "ConditionalsBoundary";
  if (written.length !== jumps.filter(isAlike).length) {
    const conditions = conditionsIn(code);
    if (!isBoundary && conditions.length === jumps.length) return `${clip(conditions[nth]!, 80)} was negated`;
    return numbered(isBoundary ? "a comparison's boundary was moved" : "a condition was negated", nth, jumps.length);
  }
  const place = jumps.slice(0, nth).filter(isAlike).length;
  const operator = written[place]!;
  const same = (all: string[]): number => all.filter((each) => each === operator).length;
  const change = `${operator} became ${(isBoundary ? boundary : opposite)[operator]}`;
  return numbered(change, same(written.slice(0, place)), same(written));
}

function otherChange({ mutator, description, opcodes, nth }: MutantFacts, code: string): string {
  const operators = operatorsIn(code);
  const [from, to] = arithmetic[opcodes[nth]!.slice(1)] ?? [];
  if (mutator === "Math" && from && to) {
    if (operators.includes(from)) return `${from} became ${to}`;
    if (operators.includes(`${from}=`)) return `${from}= became ${to}=`;
    if ("+-".includes(from) && operators.includes(from + from)) return `${from + from} became ${to + to}`;
    return from === "^" && code.includes("~") ? "~ was removed" : `${from} became ${to}`;
  }
  const step = Number(/increment from (-?\d+)/.exec(description)?.[1]);
  if (step) {
    const [sign, other] = step > 0 ? ["+", "-"] : ["-", "+"];
    if (Math.abs(step) === 1 && operators.includes(sign + sign)) return `${sign + sign} became ${other + other}`;
    return `${sign}= ${Math.abs(step)} became ${other}= ${Math.abs(step)}`;
  }
  if (mutator === "InvertNegs") return "a minus sign was removed";
  const value = /^replaced \w* ?return(?: value)? with (.*?) for /.exec(description)?.[1];
  return value ? `returns ${value.replace(/^(True|False)$/, (word) => word.toLowerCase())} instead` : description;
}

/** `code` is the mutant's line. */
export function changeOf(facts: MutantFacts, code: string): string {
  const { mutator, description, opcodes, nth, places } = facts;
  if (mutator.includes("Conditionals")) return conditionChange(facts, code);
  const call = /^removed call to .*::(.*)/.exec(description)?.[1];
  if (call) return `the call to ${call} was removed`;
  return numbered(otherChange(facts, code), nth, Math.max(nth + 1, Math.ceil(opcodes.length / places.length)));
}
