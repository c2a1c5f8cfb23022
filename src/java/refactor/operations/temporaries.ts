import { groupBy } from "../../../base/collections.js";
import type { Span } from "../../../files/document.js";
import type { Resolver } from "../../../session/resolver.js";
import { around, assignedBy, isDeferred, readCode, variableOf, within, type Code } from "../../flow/code.js";
import { effectsIn } from "../../flow/effects.js";
import { placeText } from "../../symbols/identifiers.js";
import type { Declaration } from "../../syntax/declaration.js";
import { indentLike, refactorEdit } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";

/** The most variables to introduce, since each takes a request to jdtls. */
const mostTemporaries = 60;

function isValue(code: Code): boolean {
  const isName = code.kind.endsWith("Name");
  const isDeclared = code.kind.endsWith("Type") || code.kind.includes("Declaration") || code.role === "name";
  return code.type !== undefined && !isDeclared && code.role !== "leftHandSide" && (!isName || !!variableOf(code));
}

/** The operands that a statement has evaluated by the time that it reaches an offset. */
function operandsBefore(type: Code, end: number): Code[] {
  const innermost = within(type).findLast((each) => each.start < end && end < each.end);
  const line = around(innermost);
  const top = line.findIndex((each) => /Statement$|ConstructorInvocation$/.test(each.kind) || isDeferred(each));
  const done = line.slice(0, top + 1).flatMap((holder) => holder.parts.filter((each) => each.end <= end));
  return done.flatMap((each) => (each.role === "leftHandSide" ? each.parts : each)).filter(isValue);
}

/** Of those operands, the ones whose order matters: they have a side effect, can throw, or read state that one could change. */
async function orderedOperands(view: Resolver, cuts: Span[]): Promise<Code[]> {
  const byPath = groupBy(cuts, ({ document }) => document.path);
  const holdsCut = (_: string, { start, end }: Declaration, { path }: Span["document"]): boolean =>
    byPath.get(path)!.some((cut) => start < cut.end && cut.end < end);
  const types = await readCode(view, [...byPath.keys()], holdsCut);
  const all = types.flatMap((type) => byPath.get(type.document.path)!.flatMap(({ end }) => operandsBefore(type, end)));
  const effects = effectsIn(view);
  const isOrdered = (operand: Code): boolean => {
    const { reads, writes, canFail } = effects.of(operand);
    return !isDeferred(operand) && (reads.size + writes.size > 0 || canFail || within(operand).some(assignedBy));
  };
  return effects.declarations.settle(
    () => [...new Set(all)].filter(isOrdered),
    ({ length }) => length === 0,
  );
}

/**
 * Extracts the operands before the end of each span into variables, so that later code can move without changing the
 * order of evaluation. The text from the end of each span on stays as it is. Returns false if there are no such
 * operands, or too many.
 */
export async function hoistOperands(rewrite: Rewrite, cuts: Span[]): Promise<boolean> {
  const { draft } = rewrite;
  const operands = await orderedOperands(draft, cuts);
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
