import type { Site } from "../../compile/facts.js";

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
  body: 2,
  end: 3,
};

/** The sites of one line, in the order in which a caller is likely to mean them. */
export function inOrder(sites: Site[], text: string): Site[] {
  const rankOf = (site: Site): number[] => [
    tiers[site.role],
    site.role === "around" ? -site.start : site.anchor,
    Number(site.role !== "round"),
  ];
  return sites
    .flatMap((site) => [...(headerEnd(site, text) ? [site] : []), { ...site, test: undefined }])
    .sort((a, b) => rankOf(a).reduce((order, each, index) => order || each - rankOf(b)[index]!, 0));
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
  const around = (before: string, after: string, from = start, to = end): Insertion[] => [
    opening(from, `{ ${code} ${before}`),
    { at: to, replaces: 0, text: `${after} }`, rank: -start },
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
    case "wrap":
      return around("", "");
    case "yield":
      return around("yield ", "", start, text.indexOf(";", end - 1) + 1);
    default:
      return around(form === "return" ? "return " : "", ";");
  }
}

/** Describes for the caller where a probe runs. Undefined where it is simply before the line. */
export function whereOf({ role, test }: Site, line: number): string | undefined {
  if (test) return "before each test of the loop";
  return {
    statement: undefined,
    entry: "on entry",
    lambda: "in the lambda",
    around: `before its statement, at line ${line}`,
    round: "at the start of each round",
    body: "at the start of the body",
    block: "at the start of the block",
    end: "at the end of the block",
  }[role];
}
