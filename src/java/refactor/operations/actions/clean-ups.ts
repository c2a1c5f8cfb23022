import { some } from "../../../../base/words.js";
import type { Document } from "../../../../files/document.js";
import type { Code } from "../../../flow/code.js";
import { outlineOf } from "../../../symbols/source.js";
import { isType, lineage, type Declaration } from "../../../syntax/declaration.js";
import { looseDocument } from "../../engine/edits.js";
import { indentLike } from "../../engine/requests.js";
import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";
import type { Action } from "./action.js";

/**
 * Maps our names of clean-ups to jdtls's. Its `invertEquals` is left out, since that changes what happens with null.
 */
const cleanUpIds: Record<string, string[]> = {
  add_override: ["addOverride"],
  add_deprecated: ["addDeprecated"],
  add_final: ["addFinalModifier"],
  use_lambdas: ["lambdaExpressionFromAnonymousClass", "lambdaExpression"],
  use_instanceof_patterns: ["instanceofPatternMatch"],
  use_switch_expressions: ["switchExpression"],
  use_text_blocks: ["stringConcatToTextBlock"],
  use_try_with_resources: ["tryWithResource"],
  qualify_members: ["qualifyMembers"],
  qualify_static_members: ["qualifyStaticMembers"],
  remove_redundant_code: [
    "redundantComparisonStatement",
    "redundantFallingThroughBlockEnd",
    "redundantIfCondition",
    "redundantModifiers",
    "redundantSuperCall",
  ],
};

/** The Java version that brought what a clean-up writes. */
const levels: Record<string, number> = {
  use_lambdas: 8,
  use_switch_expressions: 14,
  use_text_blocks: 15,
  use_instanceof_patterns: 16,
};

/** `place` names the file or folder that the documents are. */
export function cleanUps(documents: Document[], place = documents[0]?.path): Action[] {
  return Object.entries(cleanUpIds).map(([name, ids]) => ({
    name,
    group: "Clean up the whole file",
    run: async (rewrite) => {
      const { draft } = rewrite;
      await draft.configure({ "java.cleanup.actions": ids });
      for (const document of documents) {
        await indentLike(draft, document);
        rewrite.take(await draft.request("cleanUp", { uri: document.uri }));
      }
      const title = `${name} in ${place}`;
      const cleaned = new Map(documents.map((document) => [document, rewrite.text(document.path)]));
      const used = documents.flatMap(({ path }) => draft.project.setsAround(path).map(({ level }) => level));
      const [level, needed = 0] = [Math.max(...used), levels[name]];
      const cause =
        used.length > 0 && level < needed ? `: it needs Java ${needed}, and the build compiles for Java ${level}` : "";
      return {
        title,
        ifEmpty: `${name} finds nothing to change in ${place}${cause}.`,
        mend: (altered) => Promise.resolve(withoutMembers(rewrite, title, cleaned, altered)),
      };
    },
  }));
}

/** The clean-up again, without the members whose behaviour it may change. */
function withoutMembers(
  rewrite: Rewrite,
  title: string,
  cleaned: Map<Document, string>,
  altered: Code[],
): Proposal | undefined {
  const membersIn = (document: Document): Declaration[] =>
    outlineOf(document).all.filter((each) => !isType(each) && lineage(each.parent).every(isType));
  let isLeft = false;
  for (const [document, whole] of cleaned) {
    const [old, now] = [membersIn(document), membersIn(looseDocument(document.path, whole))];
    if (old.length !== now.length) return undefined;
    let text = whole;
    let done = Infinity;
    for (const [at, { start, end }] of [...old.entries()].reverse()) {
      const holds = (code: Code): boolean =>
        code.document.path === document.path && start < code.end && code.end <= end;
      // Fields that are declared together share their start.
      if (start >= done || !altered.some(holds)) continue;
      text = text.slice(0, now[at]!.start) + document.text.slice(start, end) + text.slice(now[at]!.end);
      done = start;
    }
    isLeft ||= text !== document.text;
    if (text !== document.text) rewrite.edit(document.path, [{ start: 0, end: document.text.length, text }]);
  }
  const onKept = (hazards: string[]): void =>
    rewrite.draft.warn("not_changed", `Left out, since it may change behaviour: ${some(hazards, 5)}`);
  return isLeft ? { title, onKept } : undefined;
}
