/** The little that is read from the text of Kotlin, Groovy and Scala. All else comes from their class files. */

const stringOrComment = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[^]*?\*\//g;
/** A dollar sign starts a name in a string. */
const words = /[\p{L}_][\p{L}\p{N}\p{M}_]*/gu;

/** The text with spaces in place of its comments. Strings stay, since these languages put code into them. */
export function withoutComments(text: string): string {
  return text.replace(stringOrComment, (part) => (part.startsWith("/") ? part.replace(/[^\r\n]/g, " ") : part));
}

/** By word, the offsets at which it stands outside comments. */
export function wordsIn(text: string): Map<string, number[]> {
  const found = new Map<string, number[]>();
  for (const { 0: word, index } of withoutComments(text).matchAll(words))
    if (!found.get(word)?.push(index)) found.set(structuredClone(word), [index]);
  return found;
}

/** The ways to write a member's name there. An accessor is used as a property. */
export function spellingsOfMember(name: string): string[] {
  const [, verb, rest = ""] = /^(get|set|is)(\p{Lu}.*)$/u.exec(name) ?? [];
  if (!verb) return [name];
  // Kotlin reads getURLText as urlText, and Groovy as URLText.
  const lowered = rest.replace(/^\p{Lu}+(?=\p{Lu}\p{Ll})|^\p{Lu}+(?!\p{Ll})|^\p{Lu}/u, (head) => head.toLowerCase());
  const asBean = /^\p{Lu}{2}/u.test(rest) ? rest : lowered;
  return [...new Set([name, lowered, asBean, ...(verb === "set" ? [`is${rest}`] : [])])];
}

/** The methods that an operator or a statement of these languages calls without naming them. */
export const operatorMethods =
  /^(plus|minus|times|multiply|div|rem|remainder|mod|power|inc|dec|next|previous|hasNext|not|and|or|xor|(left|right)Shift(Unsigned)?|bitwiseNegate|unary\w+|negative|positive|\w+Assign|range(To|Until)|get|set|getAt|putAt|apply|update|invoke|call|contains|isCase|asType|asBoolean|compareTo|equals|toString|iterator|component\d+|[gs]etValue|close|foreach|map|flatMap)$/;

/** An operator after an operand that is no number, so that it may call a method of ours. */
const after = (operator: string): string => String.raw`(?<=(?:[\p{L}_$][\p{L}\p{N}_$]*|[)\]}])[ \t]*)(?:${operator})`;
const before = (operator: string): string => String.raw`(?:${operator})(?=[\p{L}_$(])`;

/** Groovy's operators by the methods that they call. Those of `Object` and `Comparable` are left out, as in Java. */
const groovyOperators = new Map(
  Object.entries({
    plus: after(String.raw`\+(?!\+)`),
    minus: after("-(?![->])"),
    multiply: after(String.raw`\*(?![*.])`),
    div: after("/"),
    mod: after("%"),
    remainder: after("%"),
    power: after(String.raw`\*\*`),
    and: after("&(?!&)"),
    or: after(String.raw`\|(?!\|)`),
    xor: after(String.raw`\^`),
    leftShift: after("<<"),
    rightShift: after(">>(?!>)"),
    rightShiftUnsigned: after(">>>"),
    getAt: after(String.raw`\??\[(?!\])`),
    putAt: after(String.raw`\??\[(?!\])`),
    asType: after(String.raw`\bas\b`),
    next: String.raw`\+\+|\.\.`,
    previous: String.raw`--|\.\.`,
    negative: before("-"),
    positive: before(String.raw`\+`),
    bitwiseNegate: before("~"),
    isCase: String.raw`\b(?:in|case)\b`,
    asBoolean: String.raw`\b(?:if|while|assert|expect|then)\b|!(?!=)|\?(?!\.)|&&|\|\|`,
    // A variable with arguments after it, or the result of a call.
    call: String.raw`(?<![\w.])(\w+)(?=\()(?<=\b\1\b(?!\()[^]*)|(?<=[)\]])\(`,
  }).map(([name, pattern]) => [name, new RegExp(pattern, "gu")]),
);

/** The operators in Groovy's text that may call a method of this name. Which class they call is known only at run time. */
export function groovyOperatorsIn(text: string, method: string): { start: number; end: number }[] {
  const pattern = groovyOperators.get(method);
  if (!pattern) return [];
  const code = text.replace(stringOrComment, (part) => (/^".*\$\{/s.test(part) ? part : " ".repeat(part.length)));
  return [...code.matchAll(pattern)].map(({ 0: { length }, index }) => ({ start: index, end: index + length }));
}

export function isImportAt(text: string, offset: number): boolean {
  return /^\s*import\s/.test(text.slice(text.lastIndexOf("\n", offset) + 1, offset + 1));
}
