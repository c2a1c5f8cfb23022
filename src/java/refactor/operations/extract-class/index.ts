// extract_class: moves instance fields and methods into a new class in the same package. The old class keeps one field,
// the delegate, and a forwarding method for each moved method that others can call. JDT's own refactoring moves only
// fields, so the edits are made here, from the compiler's bindings (split.ts, references.ts, texts.ts).
//
// The general comparison of behaviour cannot follow a field into another object. The edits keep each name's meaning by
// construction, and what else can change is checked here (construction.ts, hazards.ts).
import { groupBy, uniqueBy } from "../../../../base/collections.js";
import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import { targetOf } from "../../../symbols/locate.js";
import { memberName, symbolOf } from "../../../symbols/naming.js";
import { outlineOf, type Declared } from "../../../symbols/source.js";
import { isType, lineage, type Declaration } from "../../../syntax/declaration.js";
import { findMentions, spellings } from "../../../uses/mentions.js";
import { dropImports, dropOrphanedImports, importFacts, importKey, importsMarked } from "../../engine/imports.js";
import { modifierEdit } from "../../engine/modifiers.js";
import { createType } from "../../engine/new-type.js";
import type { Rewrite } from "../../engine/rewrite.js";
import { takeStep, type Proposal } from "../../steps/step.js";
import type { Edit } from "../../engine/edits.js";
import { constructionOf } from "./construction.js";
import { delegateHazards } from "./hazards.js";
import { referencesOf, type References } from "./references.js";
import { isIn, Split } from "./split.js";
import { ClassTexts } from "./texts.js";

export async function extractClass(
  rewrite: Rewrite,
  source: Declared,
  members: Declaration[],
  newName: string,
): Promise<Proposal> {
  const { draft } = rewrite;
  const { document, declaration: type } = source;
  requireSplittable(source, members);
  const moved = type.children.filter((each) => members.some(({ start }) => start === each.start));
  const along = moved.filter((each) => !members.includes(each)).map(({ name }) => name);
  if (along.length > 0) draft.warn("side_effect", `${some(along)} will move too, being declared with a moved field.`);
  const split = await Split.of(draft, source, moved, newName);
  const [references, construction] = [referencesOf(split), constructionOf(split)];
  requireMovable(split, references);
  const widenings = uniqueBy(references.hidden, ({ start }) => start).flatMap((each) =>
    modifierEdit(document, each, "private"),
  );
  const hazards = [
    ...(await hazardsOfWidening(rewrite, document.path, widenings)),
    ...construction.hazards,
    ...delegateHazards(split),
  ];
  if (construction.thawed.length > 0)
    draft.warn(
      "side_effect",
      `No longer final, since ${type.name} sets it after the ${newName} is made: ${some(construction.thawed.map(({ name }) => name))}.`,
    );

  const texts = new ClassTexts(split, references, construction);
  rewrite.edit(document.path, [{ start: 0, end: document.text.length, text: texts.oldClass(widenings) }]);
  for (const [path, uses] of groupBy(split.usesElsewhere, (use) => use.document.path))
    rewrite.edit(
      path,
      uses.map(({ start }) => ({ start, end: start, text: `${split.delegate}.` })),
    );
  const path = createType(
    rewrite,
    { packageName: outlineOf(document).packageName, name: newName, origin: document },
    texts.newClass(),
  );
  await dropOrphanedImports(rewrite, document.path);
  await rewrite.stage();
  const unused = importsMarked((await importFacts(draft, [path])).get(path) ?? [], "unused");
  dropImports(rewrite, path, (line) => unused.has(importKey(line)));
  const gone = moved
    .filter((each) => !split.keepsMethod(each))
    .map((declaration) => targetOf({ document, declaration }));
  return {
    title: `Extract class ${newName} with ${some(moved.map(memberName))} from ${symbolOf(source)}`,
    keeps: "nothing",
    hazards: () => hazards,
    mentions: () => findMentions(draft, gone.flatMap(spellings)),
  };
}

function requireSplittable(source: Declared, members: Declaration[]): void {
  const { document, declaration: type } = source;
  const isInner = type.parent?.kind !== "interface" && type.parent !== undefined && !type.modifiers.includes("static");
  if (isInner || !lineage(type).every(isType))
    throw new Failure(
      "refused",
      `${symbolOf(source)} is an inner class. Only a top-level or static class can be split.`,
    );
  for (const declaration of members) {
    const modifier = ["static", "abstract", "native", "synchronized"].find((word) =>
      declaration.modifiers.includes(word),
    );
    const remedy =
      { static: " Move it with java_move.", synchronized: " It would lock another object." }[modifier ?? ""] ?? "";
    if (modifier)
      throw new Failure(
        "refused",
        `${symbolOf({ document, declaration })} is ${modifier}, so it cannot go behind a delegate.${remedy}`,
      );
  }
}

function requireMovable(split: Split, { usesOfOwner }: References): void {
  for (const member of split.moved) {
    if (split.selvesIn(member.start, member.end, "super").length > 0)
      throw new Failure("refused", `${split.label(member)} uses super, so it has to stay in its class.`);
    const early = member.kind === "field" ? usesOfOwner.find((offset) => isIn(offset, member)) : undefined;
    if (early === undefined) continue;
    const needed = split.tokenAt(early, split.tokenAt(early, 0) === "this" && split.tokenAt(early, 1) === "." ? 2 : 0);
    throw new Failure(
      "refused",
      `The initial value of ${split.label(member)} uses ${needed}, which stays. Move both or neither.`,
    );
  }
}

/** A member that is no longer private may be overridden, or win over another overload. The general check finds that. */
async function hazardsOfWidening(rewrite: Rewrite, path: string, widenings: Edit[]): Promise<string[]> {
  if (widenings.length === 0) return [];
  const start = rewrite.mark();
  const widen = (): Promise<Proposal> => {
    rewrite.edit(path, widenings);
    return Promise.resolve({ title: "Widen visibility" });
  };
  const { hazards } = await takeStep(rewrite, widen, false);
  await rewrite.reset(start);
  return hazards;
}
