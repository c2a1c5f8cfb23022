import { some } from "../../../base/words.js";
import type { Span } from "../../../workspace/mirror/document.js";
import { encodeLike } from "../../../workspace/changes/encoding.js";
import type { Slot } from "../../../jdtls/shapes.js";
import type { Draft } from "../../../workspace/draft.js";
import { compareProblems } from "../../../workspace/problems.js";
import { symbolOf } from "../../symbols/naming.js";
import { declaredAt, textOf, type Declared } from "../../symbols/source.js";
import { Cursor } from "../../syntax/cursor.js";
import { occurrences, placeText, tokenIndex, tokensAround, tokensOf } from "../engine/names.js";
import type { Ties } from "./ties.js";
import { errorsOf } from "../engine/trial.js";

/** What a change of parameters does that no compiler notices. Ask before the change is staged. */
export async function parameterHazards(draft: Draft, ties: Ties, slots: Slot[]): Promise<string[]> {
  const { target, uses, relatives } = ties;
  const names = target.declared!.declaration.parameters!.map(({ name }) => name);
  const kept = slots.map(({ originalIndex }) => originalIndex);
  const dropped = [...names.keys()].filter((index) => !kept.includes(index));
  const methods = [target.place, ...relatives].flatMap((place) => declaredAt(place) ?? []);
  const hazards = methods.flatMap((method) => {
    const own = method.declaration.parameters?.map(({ name }) => name) ?? [];
    const hiding = slots.filter(
      ({ name }) => !own.includes(name) && !names.includes(name) && isVariableIn(method, name),
    );
    const missed = dropped.flatMap((index) => own[index] ?? []).filter((name) => isVariableIn(method, name));
    return [
      ...hiding.map(({ name }) => `The parameter ${name} would hide the ${name} that ${symbolOf(method)} uses.`),
      ...missed.map((name) => `${symbolOf(method)} uses the parameter ${name}, which would mean something else.`),
    ];
  });
  if (kept.some((original, index) => original !== index) && slots.length === names.length) {
    // A method reference has no arguments to put in order, and still compiles where the types agree.
    const references = [...uses.filter(followsColons), ...(await referencesImplementing(draft, target.declared!))];
    const where = some([...new Set(references.map(placeText))]);
    if (where) hazards.push(`The method reference at ${where} would get its arguments in the wrong places.`);
  }
  const effects = uses.filter((use) =>
    argumentsOf(use).some((tokens, index) => {
      const isDropped = dropped.includes(Math.min(index, names.length - 1));
      return isDropped && /[\w>] \(|\+ \+|- -/.test(tokens.filter((token) => !/^["']/.test(token)).join(" "));
    }),
  );
  if (effects.length > 0) {
    draft.warn(`Arguments that may have side effects are dropped at ${some([...new Set(effects.map(placeText))])}.`);
  }
  return hazards;
}

/**
 * No search finds the method references that stand for an interface's method. A second abstract method, in the mirror
 * alone, makes each of them an error.
 */
async function referencesImplementing(draft: Draft, { document, declaration }: Declared): Promise<Span[]> {
  const { parent, headerEnd, end } = declaration;
  const { path, text } = document;
  if (parent?.kind !== "interface" || text.slice(headerEnd, end).trim() !== ";") return [];
  const [before, bytes] = [await errorsOf(draft), draft.bytes(path)];
  const probe = `${text.slice(0, parent.end - 1)}void $probe();${text.slice(parent.end - 1)}`;
  await draft.stage(new Map([[path, encodeLike(bytes, probe, draft.project.encodingOf(path), path)]]));
  const places = compareProblems(before, await errorsOf(draft)).added.map(({ path, range }) => {
    const document = draft.document(path);
    return { document, start: document.offsetAt(range.start), end: document.offsetAt(range.end) };
  });
  await draft.stage(new Map([[path, bytes]]));
  return places.filter((place) => textOf(place).includes("::") && !textOf(place).includes("->"));
}

function followsColons(use: Span): boolean {
  const [{ texts }, index] = [tokensOf(use.document), tokenIndex(use)];
  const colonsAt = (at: number): boolean => texts[at] === ":" && texts[at + 1] === ":";
  return colonsAt(index - 2) || colonsAt(index + 1);
}

function isVariableIn({ document, declaration: { headerEnd, end } }: Declared, name: string): boolean {
  return occurrences(document, name).some((place) => {
    const [before, after] = tokensAround(place);
    return headerEnd <= place.start && place.start < end && before !== "." && after !== "(";
  });
}

/** The tokens of each argument of a call. */
function argumentsOf(use: Span): string[][] {
  const cursor = new Cursor(tokensOf(use.document));
  cursor.at = tokenIndex(use) + 1;
  cursor.typeArguments();
  if (cursor.peek() !== "(") return [];
  const close = cursor.partner;
  const found: string[][] = [];
  while (++cursor.at < close) {
    const from = cursor.at;
    while (cursor.at < close && cursor.peek() !== ",") if (!cursor.typeArguments()) cursor.skip();
    found.push(cursor.texts.slice(from, cursor.at));
  }
  return found;
}
