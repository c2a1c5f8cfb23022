import { groupBy } from "../../../base/collections.js";
import { isDeferred, variableOf, within, type Code } from "../../flow/code.js";
import { placeText } from "../engine/names.js";
import { indentLike, refactorEdit } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";

/** A point in a member, up to which its statement must run as it does now. */
export interface Cut {
  member: Code;
  ordered: Set<Code>;
  end: number;
}

/** Each takes a request. */
const mostTemporaries = 60;

function isValue(code: Code): boolean {
  const isName = code.kind.endsWith("Name");
  const isDeclared = code.kind.endsWith("Type") || code.kind.includes("Declaration") || code.role === "name";
  return code.type !== undefined && !isDeclared && code.role !== "leftHandSide" && (!isName || !!variableOf(code));
}

/** The operands that the statement has worked out by then, and whose turn matters. */
function operandsOf({ member, ordered, end }: Cut): Code[] {
  const holders = within(member).filter((each) => each.start < end && end < each.end);
  const statement = holders.findLastIndex(
    ({ kind }) =>
      /Statement$|Invocation$|^LambdaExpression$/.test(kind) &&
      kind !== "MethodInvocation" &&
      kind !== "SuperMethodInvocation",
  );
  const done = holders
    .slice(Math.max(statement, 0))
    .flatMap((holder) => holder.parts.filter((each) => each.end <= end));
  const operands = done.flatMap((each) => (each.role === "leftHandSide" ? each.parts : each)).filter(isValue);
  return operands.filter((each) => !isDeferred(each) && within(each, isDeferred).some((inner) => ordered.has(inner)));
}

/**
 * Puts those operands into variables, so that what comes after them can move without overtaking them. The text from each
 * cut on stays as it is. False if there are none, or too many.
 */
export async function hoistOperands(rewrite: Rewrite, cuts: Cut[]): Promise<boolean> {
  const { draft } = rewrite;
  const operands = [...new Set(cuts.flatMap(operandsOf))];
  if (operands.length === 0 || operands.length > mostTemporaries) return false;
  for (const [original, inFile] of groupBy(operands, ({ document }) => document)) {
    await indentLike(draft, original);
    let done = 0;
    for (const operand of inFile.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (operand.start < done) continue;
      done = operand.end;
      const document = draft.document(original.path);
      const shift = document.text.length - original.text.length;
      const span = { document, start: operand.start + shift, end: operand.end + shift };
      const cannot = `The operand at ${placeText(operand)} cannot go into a variable.`;
      rewrite.take((await refactorEdit(draft, "extractVariable", span, [], cannot)).edit);
      await rewrite.stage();
    }
  }
  return true;
}
