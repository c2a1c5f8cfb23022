import { count, some } from "../../../../base/words.js";
import type { Resolver } from "../../../../session/resolver.js";
import { placeText } from "../../../symbols/identifiers.js";
import { tokenize } from "../../../syntax/tokens.js";
import type { Match } from "../../../uses/search.js";
import type { Template } from "./template.js";

export function placesOf(matches: Match[]): string {
  return `${count(matches.length, "match", "matches")} (${some([...new Set(matches.map(placeText))], 3)})`;
}

/**
 * Warns of matches in which the rule drops, repeats or reorders a call or a write. Its author may not have thought of
 * those.
 */
export function warnOfEffects(view: Resolver, matches: Match[], { holes }: Template): void {
  const order = holes.map(({ name }) => name);
  const warn = (what: string, isMeant: (acting: Match["holes"]) => boolean): void => {
    const meant = matches.filter((match) => isMeant(match.holes.filter(({ acts }) => acts)));
    if (meant.length > 0)
      view.warn("check_behaviour", `In ${placesOf(meant)}, code that calls or writes something ${what}.`);
  };
  warn("is dropped", (acting) => acting.some(({ name }) => !order.includes(name)));
  warn("is repeated", (acting) => acting.some(({ name }) => order.indexOf(name) !== order.lastIndexOf(name)));
  warn("changes its order", (acting) => {
    const ranks = acting.toSorted((a, b) => a.start - b.start).map(({ name }) => order.indexOf(name));
    return ranks.filter((rank) => rank >= 0).some((rank, index, all) => rank < (all[index - 1] ?? 0));
  });
}

/** The hazards where a variable that the replacement declares hides a name in a hole. No rule intends that. */
export function captures(matches: Match[], { declares, holes }: Template): string[] {
  return [...new Set(declares)].flatMap((variable) => {
    const captured = matches.filter(({ document, holes: filled }) =>
      filled.some(({ name, start, end }) => {
        const { texts } = tokenize(document.text.slice(start, end));
        const isBare = (text: string, index: number): boolean =>
          text === variable && texts[index - 1] !== "." && texts[index + 1] !== "(";
        return holes.some((hole) => hole.name === name) && texts.some(isBare);
      }),
    );
    const remedy = "Give it another name.";
    return captured.length > 0
      ? `The replacement's ${variable} may hide another in ${placesOf(captured)}. ${remedy}`
      : [];
  });
}
