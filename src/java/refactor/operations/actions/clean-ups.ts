import type { Document } from "../../../../files/document.js";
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

export function cleanUps({ uri, path }: Document): Action[] {
  return Object.entries(cleanUpIds).map(([name, ids]) => ({
    name,
    group: "Clean up the whole file",
    run: async (rewrite) => {
      await rewrite.draft.configure({ "java.cleanup.actions": ids });
      rewrite.take(await rewrite.draft.request("cleanUp", { uri }));
      return { title: `${name} in ${path}`, ifEmpty: `${name} finds nothing to change in ${path}.`, keeps: "bindings" };
    },
  }));
}
