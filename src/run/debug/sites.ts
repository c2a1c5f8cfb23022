import type { Site } from "../../compile/facts.js";
import type { FieldPlace } from "../context/place.js";

export interface Insertion {
  at: number;
  /** How many characters it replaces. */
  replaces: number;
  text: string;
  /** Orders insertions at one offset, so that their braces nest. */
  rank: number;
}

const tiers: Record<Site["role"], number> = {
  round: 0,
  entry: 0,
  statement: 0,
  lambda: 0,
  block: 0,
  around: 1,
  inLambda: 1,
  operand: 1,
  body: 2,
  end: 3,
};

/** The site for a field's watch: a method at the end of the field's class. */
export function siteOfField({ type, declared }: FieldPlace): Site {
  const { isStatic, classEnd: start, siblings: fields } = declared;
  const form = isStatic ? "staticMethod" : "method";
  return { asked: [], role: "statement", form, start, anchor: start, type, locals: {}, fields };
}

/** The sites of the line that begins at `offset`, in the order in which a caller is likely to mean them. */
export function inOrder(sites: Site[], text: string, offset: number): Site[] {
  const tierOf = ({ role, anchor }: Site): number => (role === "operand" && anchor >= offset ? 0 : tiers[role]);
  const rankOf = (site: Site): number[] => [
    tierOf(site),
    // Of those that lie around the line, the innermost runs when the line does.
    tierOf(site) === tiers.around ? -site.anchor : site.anchor,
    Number(site.role !== "round"),
    Number(site.after !== undefined),
  ];
  return sites
    .filter((site) => isHarmless(site, text.slice(site.start, site.end)))
    .flatMap((site) => [...(headerEnd(site, text) ? [site] : []), { ...site, test: undefined }])
    .sort((a, b) => rankOf(a).reduce((order, each, index) => order || each - rankOf(b)[index]!, 0));
}

/** Whether the site's form leaves its code's meaning as it is. */
function isHarmless({ form }: Site, code: string): boolean {
  // A second copy must add no line and no class.
  if (form === "repeat") return !/"""|\)\s*\{/.test(code);
  // One of the branches would lose the variable of a pattern.
  return !((form === "ifTrue" || form === "ifFalse") && /\binstanceof\b/.test(code));
}

/** Code on one line. Only a line's end and a comment hold a line break, since it has no text block. */
function joined(code: string): string {
  return code.replace(
    /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|\/\/.*|\/\*[^]*?\*\/|[\r\n]/g,
    (_, text?: string) => text ?? " ",
  );
}

/** Whether the site takes conditions that are always true, each followed by `&&`, in place of statements. */
export function isInExpression({ form }: Site): boolean {
  return ["and", "or", "ifTrue", "ifFalse", "repeat"].includes(form);
}

/** The offset after a loop's header, if its test can move there and stay on its line. */
function headerEnd({ test, start }: Site, text: string): number | undefined {
  const header = test && text.slice(test.start, start).trimEnd();
  return header?.endsWith(")") && !/[\r\n{]|->/.test(header) ? test!.start + header.length : undefined;
}

/** The edits that make `code` run at a site. They add no line, so line numbers stay the same. */
export function insertionsFor(site: Site, code: string, text: string): Insertion[] {
  const { form, start, end = start, test } = site;
  const opening = (at: number, added: string): Insertion => ({ at, replaces: 0, text: added, rank: 2 ** 31 - end });
  const closing = (at: number, added: string): Insertion => ({ at, replaces: 0, text: added, rank: -start });
  const around = (before: string, after: string, from = start, to = end): Insertion[] => [
    opening(from, `{ ${code} ${before}`),
    closing(to, `${after} }`),
  ];
  if (test) {
    const condition = text.slice(test.start, test.end);
    const always = { ...opening(test.start, "(true)"), replaces: condition.length };
    return [always, ...around(`if (!(${condition})) break; `, "", headerEnd(site, text))];
  }
  switch (form) {
    case "insert":
      return [{ ...opening(start, ` ${code} `), rank: 1 }];
    case "member":
    case "static":
      return [opening(start, `${form === "static" ? "static " : ""}{ ${code} } `)];
    case "method":
    case "staticMethod": {
      // src/jvm/runner/FieldWatch calls it. The semicolon ends an enum's constants.
      const head = form === "method" ? "void watch$" : "static void staticWatch$";
      return [opening(start, `; private ${head}(int id$, java.lang.Object written$) { ${code} } `)];
    }
    case "and":
      return [opening(start, `${code} true && `)];
    case "or":
      return [opening(start, `!(${code} true) || `)];
    case "ifTrue":
      return [opening(start, "(("), closing(end, `) && ${code} true)`)];
    case "ifFalse":
      return [opening(start, "(("), closing(end, `) || !(${code} true))`)];
    case "repeat":
      // With the same code in both branches, the expression keeps its type, and a call its overload.
      return [opening(start, `(${code} true ? (`), closing(end, `) : (${joined(text.slice(start, end))}))`)];
    case "wrap":
      return around("", "");
    case "yield":
      return around("yield ", "", start, text.indexOf(";", end - 1) + 1);
    default:
      return around(form === "return" ? "return " : "", ";");
  }
}

/**
 * Describes for the caller where a probe for the line `asked` runs. `line` is that of the site's anchor. Undefined where
 * it is simply before the line.
 */
export function whereOf({ role, test, after }: Site, line: number, asked: number): string | undefined {
  if (test) return "before each test of the loop";
  if (after) return `after the call of ${after}(…)`;
  return {
    statement: undefined,
    entry: "on entry",
    lambda: "in the lambda",
    inLambda: `in the lambda, at line ${line}`,
    operand: line === asked ? undefined : `before its part of the expression, at line ${line}`,
    around: `before its statement, at line ${line}`,
    round: "at the start of each round",
    body: "at the start of the body",
    block: "at the start of the block",
    end: "at the end of the block",
  }[role];
}
