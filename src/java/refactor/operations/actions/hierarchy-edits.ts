import { groupBy } from "../../../../base/collections.js";
import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import { occurrences, tokensAround } from "../../../symbols/identifiers.js";
import { memberName } from "../../../symbols/naming.js";
import { outlineOf, type Declared } from "../../../symbols/source.js";
import { looseDocument } from "../../engine/edits.js";
import type { Rewrite } from "../../engine/rewrite.js";
import { restructure, type Restructured } from "../../engine/restructure.js";

/**
 * How many further members may be pulled up because the moved code needs them. More would not be the change that was
 * asked for.
 */
const mostAlong = 5;

/** Replaces `this.` for a while. It has the same length, so that no offset changes. */
const mask = "/*~*/";

/** JDT is first asked which members are concerned, and then for the edits. */
export async function pullUp(rewrite: Rewrite, members: Declared[], to: string | undefined): Promise<Restructured> {
  const survey = await restructure(rewrite, members, { action: "pullUp", to, edits: "false" });
  const [along = [], merged = []] = (["along", "merged"] as const).map((kind) =>
    survey.factsOf(kind).flatMap(({ declared }) => declared ?? []),
  );
  if (along.length > mostAlong) {
    const needed = some(
      along.map(({ declaration }) => memberName(declaration)),
      30,
    );
    throw new Failure("refused", `The moved code needs more members. To pull them up too, add to members: ${needed}.`);
  }
  const start = rewrite.mark();
  const { hazards } = await withoutThis(rewrite, [...members, ...along, ...merged], () =>
    restructure(rewrite, [...members, ...along], { action: "pullUp", to: survey.destination }),
  );
  const steps = rewrite.since(start);
  const shapesIn = (text: string): string[] =>
    outlineOf(looseDocument("", text)).all.map(({ name, parameters }) => `${name} ${parameters?.length}`);
  const known = new Set(steps.flatMap(({ oldText }) => shapesIn(oldText)));
  const grown = steps.flatMap(({ text }) => shapesIn(text)).find((shape) => !known.has(shape));
  if (grown) throw new Failure("refused", `${grown.split(" ")[0]} uses this as a value, which JDT cannot pull up.`);
  return { ...survey, hazards };
}

export function pushDown(rewrite: Rewrite, members: Declared[], hasHeirs: boolean): Promise<Restructured> {
  return withoutThis(rewrite, members, () =>
    restructure(rewrite, members, { action: "pushDown", hasHeirs: String(hasHeirs) }),
  );
}

/**
 * Hides `this.` in the methods from JDT while `work` runs. JDT takes it for a use of the class that a method leaves, so
 * it would add a parameter when it pulls the method up, and report an error when it pushes it down.
 */
async function withoutThis<T>(rewrite: Rewrite, members: Declared[], work: () => Promise<T>): Promise<T> {
  const methods = members.filter(
    ({ document, declaration }) => declaration.kind === "method" && !document.text.includes(mask),
  );
  const masked = groupBy(methods.flatMap(qualifiersIn), ({ document }) => document.path);
  const start = rewrite.mark();
  for (const [path, words] of masked) {
    rewrite.edit(
      path,
      words.map(({ start, end }) => ({ start, end: end + 1, text: mask })),
    );
  }
  await rewrite.stage();
  const result = await work();
  for (const { to: path, oldText, text } of rewrite.since(start)) {
    if (!oldText.includes(mask))
      rewrite.edit(path!, [{ start: 0, end: text.length, text: text.replaceAll(mask, "this.") }]);
  }
  return result;
}

function qualifiersIn({ document, declaration }: Declared): ReturnType<typeof occurrences> {
  return occurrences(document, "this").filter(
    (word) =>
      declaration.start <= word.start &&
      word.end <= declaration.end &&
      tokensAround(word)[0] !== "." &&
      /^\.(?!new\b)\p{L}/u.test(document.text.slice(word.end, word.end + 5)),
  );
}
