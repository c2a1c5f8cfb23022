import { uniqueBy } from "../../../../base/collections.js";
import { Failure } from "../../../../base/errors.js";
import { some } from "../../../../base/words.js";
import type { Draft } from "../../../../session/draft.js";
import { placeText } from "../../../symbols/identifiers.js";
import { outlineOf } from "../../../symbols/source.js";
import { enclosing, isType, lineage } from "../../../syntax/declaration.js";
import { indentLike } from "../../engine/requests.js";
import type { Rewrite } from "../../engine/rewrite.js";
import { sourcesInScope } from "../../engine/scope.js";
import type { Proposal } from "../../steps/step.js";
import type { Action, ActionInput } from "./action.js";
import { cleanUps } from "./clean-ups.js";
import { classExtraction, codeExtractions, interfaceExtraction } from "./extract.js";
import { generations } from "./generate.js";
import { hierarchyMoves } from "./hierarchy.js";
import { inlineUses, memberChanges } from "./members.js";
import { proposalsAt, quickFixes, rewriteKinds, rewrites } from "./proposals.js";
import { recordConversion } from "./record.js";
import { select, type Extent, type Selected } from "./selection.js";

/** The actions for the type around a place and for its file, which need no request to be known. */
function standing({ document, start, isWholeFile }: Selected): Action[] {
  const outline = outlineOf(document);
  const declaration = (isWholeFile ? undefined : lineage(enclosing(outline, start)).find(isType)) ?? outline.types[0];
  const type = declaration && { document, declaration };
  if (!type) return cleanUps([document]);
  const inner = isWholeFile ? undefined : enclosing(outline, start);
  const pointed = inner && !isType(inner) ? { document, declaration: inner } : type;
  const restructurings = [...memberChanges(pointed), ...recordConversion(type), ...hierarchyMoves(pointed)];
  return [
    ...interfaceExtraction(type),
    ...classExtraction(type, pointed),
    ...restructurings,
    ...generations(type),
    ...cleanUps([document]),
  ];
}

async function offeredAt(draft: Draft, selected: Selected): Promise<Action[]> {
  const fixes = await quickFixes(draft, selected);
  if (selected.isWholeFile) return fixes;
  const offered = await proposalsAt(draft, selected, rewriteKinds);
  const others = rewrites(draft, selected, offered).filter(({ name }) => !fixes.some((fix) => fix.name === name));
  const extractions = codeExtractions(
    selected,
    offered.map(({ kind }) => kind),
  );
  return [...fixes, ...uniqueBy(others, ({ name }) => name), ...extractions];
}

/** The clean-ups, if the caller names a folder of sources and nothing in it. */
async function ofFolder(draft: Draft, extent: Extent): Promise<{ where: string; actions: Action[] } | undefined> {
  const { file, ...rest } = extent;
  if (file === undefined || Object.values(rest).some((given) => given !== undefined)) return undefined;
  const folder = draft.existingPath(file);
  if (!draft.sources.some((path) => path.startsWith(folder && `${folder}/`))) return undefined;
  return { where: folder || ".", actions: cleanUps(await sourcesInScope(draft, file), folder || ".") };
}

export async function listActions(draft: Draft, extent: Extent): Promise<{ where: string; actions: Action[] }> {
  const folder = await ofFolder(draft, extent);
  if (folder) return folder;
  const selected = await select(draft, extent);
  const where = selected.isWholeFile ? selected.document.path : placeText(selected);
  return { where, actions: [...(await offeredAt(draft, selected)), ...standing(selected)] };
}

/** `wanted` is an action's name, or a prefix that only one action has. */
export async function runAction(
  rewrite: Rewrite,
  extent: Extent,
  wanted: string,
  input: ActionInput,
): Promise<Proposal> {
  const { draft } = rewrite;
  const folder = await ofFolder(draft, extent);
  if (folder) {
    const action = folder.actions.find(({ name }) => name === wanted);
    if (action) return action.run(rewrite, input);
    const candidates = folder.actions.map(({ name }) => name);
    const message = `action: only a clean-up takes a folder. Choose from: ${candidates.join(", ")}.`;
    throw new Failure("invalid_arguments", message, { candidates });
  }
  const selected = await select(draft, extent);
  await indentLike(draft, selected.document);
  if (input.keepDeclaration && wanted === "inline") return inlineUses(rewrite, selected);
  const fixed = [...codeExtractions(selected), ...standing(selected)].find(({ name }) => name === wanted);
  if (fixed) return fixed.run(rewrite, input);
  const offered = await offeredAt(draft, selected);
  const exact = offered.filter(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  const matches =
    exact.length > 0 ? exact : offered.filter(({ name }) => name.toLowerCase().startsWith(wanted.toLowerCase()));
  const names = (actions: Action[]): string[] => [...new Set(actions.map(({ name }) => name))];
  if (names(matches).length === 1) {
    if (matches.length > 1)
      draft.warn("assumed", `${matches.length} problems offer this; it is taken from: ${matches[0]!.group}`);
    return matches[0]!.run(rewrite, input);
  }
  const candidates = names(matches.length > 0 ? matches : [...offered, ...standing(selected)]);
  const cause = matches.length > 0 ? "starts several actions" : `is not offered at ${placeText(selected)}`;
  const message = `action: ${JSON.stringify(wanted)} ${cause}. Choose from: ${some(
    candidates.map((name) => JSON.stringify(name)),
    50,
  )}`;
  throw new Failure("invalid_arguments", message, { candidates });
}
