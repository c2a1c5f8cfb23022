// Words an exception with all its causes and suppressed exceptions. Any of them may be the useful one (in Spring it is in
// the middle), so they share one budget: short messages stay whole, and long ones are all cut to the same length.
import { clip, count } from "../../base/words.js";
import type { Thrown } from "../jvm/facts.js";

/** In characters: for all messages together, and the bounds for one. */
const budget = 3600;
const longest = 1200;
const shortest = 100;

/** Assertions need no name: their messages say what they are. */
const assertion = /\.(AssertionError|AssertionFailedError|ComparisonFailure|\w*WithFacts)$/;

/** `translate` is applied to each message before it is cut. */
export function causesText(chain: Thrown[], translate: (text: string) => string): string {
  const texts = new Map(flattened(chain).map((each) => [each, textOf(each, translate)]));
  const length = evenLength([...texts.values()].map((text) => text.length));
  const shown = (each: Thrown): string => clip(texts.get(each)!, length);
  const linesOf = (causes: Thrown[], lead: string, indent: string): string[] =>
    causes.flatMap((each, index) => {
      const { suppressed = [], omitted } = each;
      // Many a wrapper quotes its cause, and a group quotes its failures. What can be read there is not repeated.
      const wrapper = causes[index - 1];
      const isQuoted = wrapper && !wrapper.omitted?.causes && shown(wrapper).includes(texts.get(each)!);
      const unquoted = suppressed.filter((own) => flattened(own).some((one) => !shown(each).includes(texts.get(one)!)));
      return [
        ...(isQuoted ? [] : [`${indent}${wrapper ? "caused by " : lead}${shown(each)}`]),
        ...unquoted.flatMap((own) => linesOf(own, "suppressed ", `${indent}  `)),
        ...(omitted?.suppressed ? [`${indent}  suppressed ${omitted.suppressed} more, not shown`] : []),
        ...(omitted?.causes ? [`${indent}caused by ${count(omitted.causes, "more exception")}, not shown`] : []),
      ];
    });
  return linesOf(chain, "", "").join("\n");
}

/** Cuts the first exception's message in a text of `causesText`, and keeps the others. */
export function withShortHead(text: string, length: number): string {
  return text.replace(/^.*?(?=\ncaused by |\n {2}suppressed |$)/s, (head) => clip(head, length));
}

function flattened(chain: Thrown[]): Thrown[] {
  return chain.flatMap((each) => [each, ...(each.suppressed ?? []).flatMap(flattened)]);
}

function textOf({ type, message = "" }: Thrown, translate: (text: string) => string): string {
  const text = translate(message).trim();
  return assertion.test(type) && text ? text : `${type.replace(/^java\.\w+\./, "")}${text && `: ${text}`}`;
}

/** The length to cut all texts to, so that together they fit the budget. */
function evenLength(lengths: number[]): number {
  let left = budget;
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - index));
    if (length > share) return Math.max(Math.min(share, longest), shortest);
    left -= length;
  }
  return longest;
}
