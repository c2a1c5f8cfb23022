import { floorIndex } from "../../../base/collections.js";
import type { Document } from "../../../files/document.js";
import type { Draft } from "../../../session/draft.js";
import { tokensOf } from "../../symbols/identifiers.js";
import { outlineOf } from "../../symbols/source.js";
import { isCallable, isType } from "../../syntax/declaration.js";
import { profileOf, settingPrefix } from "./formatter-profile.js";
import { indentationOf } from "./indentation.js";

const bracesOf = {
  type: ["type_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration"],
  method: ["method_declaration", "constructor_declaration", "record_constructor"],
  block: ["block", "block_in_case", "switch"],
};

/** The formatter settings that reproduce how a file places its braces and spaces. */
function habitsOf(document: Document): Record<string, string> {
  const { texts, starts } = tokensOf(document);
  const opensLine = (offset: number): boolean =>
    /[\r\n][ \t]*$/.test(document.text.slice(Math.max(0, offset - 200), offset));
  const mostly = (votes: boolean[]): boolean | undefined =>
    votes.length > 0 ? votes.filter(Boolean).length * 2 > votes.length : undefined;
  const tokens = (isMeant: (text: string, index: number) => boolean): number[] =>
    starts.filter((_, index) => isMeant(texts[index]!, index));
  const bodies = outlineOf(document).all.flatMap(({ kind, headerEnd }) => {
    const next = floorIndex(starts, headerEnd - 1) + 1;
    return texts[next] === "{" ? { kind, brace: starts[next]! } : [];
  });
  const heads = new Set(bodies.map(({ brace }) => brace));
  const blocks = tokens((text, at) => text === "{" && /^(\)|else|try|do)$/.test(texts[at - 1] ?? ""));
  const type = mostly(bodies.filter(isType).map(({ brace }) => opensLine(brace)));
  const method = mostly(bodies.filter(isCallable).map(({ brace }) => opensLine(brace))) ?? type;
  const block = mostly(blocks.filter((start) => !heads.has(start)).map(opensLine)) ?? method;
  const sequels = tokens((text, at) => /^(else|catch|finally)$/.test(text) && texts[at - 1] === "}");
  const conditions = tokens((text, at) => text === "(" && /^(if|for|while|switch)$/.test(texts[at - 1] ?? ""));
  const settings: [keys: string[], value: string | false | undefined][] = [
    ...Object.entries({ type, method, block }).map(([kind, isOnNextLine]): (typeof settings)[number] => [
      bracesOf[kind as keyof typeof bracesOf].map((name) => `brace_position_for_${name}`),
      isOnNextLine && "next_line",
    ]),
    [
      ["else_in_if_statement", "catch_in_try_statement", "finally_in_try_statement"].map(
        (at) => `insert_new_line_before_${at}`,
      ),
      (mostly(sequels.map(opensLine)) ?? block) && "insert",
    ],
    [
      ["if", "for", "while", "switch", "catch"].map((word) => `insert_space_before_opening_paren_in_${word}`),
      mostly(conditions.map((start) => /\w/.test(document.text[start - 1]!))) && "do not insert",
    ],
  ];
  return Object.fromEntries(
    settings.flatMap(([keys, value]) => (value ? keys.map((key) => [settingPrefix + key, value]) : [])),
  );
}

export function opensBraceOnNextLine(document: Document, kind: "type" | "method"): boolean {
  return `${settingPrefix}brace_position_for_${bracesOf[kind][0]}` in habitsOf(document);
}

/** Sets jdtls's formatter settings. They stay in force until the next call of this function. */
export async function setStyle(draft: Draft, settings: Record<string, string>): Promise<void> {
  await draft.facts("style", { key: Object.keys(settings), value: Object.values(settings), file: [], skip: [] });
}

/** The formatter settings for new code in a file: the project's profile, overridden by the file's own style. */
export function styleOf(draft: Draft, document: Document): Record<string, string> {
  const { insertSpaces, tabSize } = indentationOf(document);
  return {
    ...profileOf(draft, document.path)?.settings,
    ...habitsOf(document),
    [`${settingPrefix}tabulation.char`]: insertSpaces ? "space" : "tab",
    [`${settingPrefix}tabulation.size`]: String(tabSize),
    [`${settingPrefix}indentation.size`]: String(tabSize),
  };
}
