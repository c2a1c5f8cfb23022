import { Failure } from "../../../../base/errors.js";
import type { Span } from "../../../../files/document.js";
import type { Resolver } from "../../../../session/resolver.js";
import { requireEditable, tokensOf } from "../../../symbols/identifiers.js";
import { identifiersPointedAt, locate, type Pointer } from "../../../symbols/locate.js";
import { tokenize } from "../../../syntax/tokens.js";

/** Zero-based, like the rest of a pointer. */
export interface Extent extends Pointer {
  endLine?: number | undefined;
  endCharacter?: number | undefined;
  /** The text to select, at or after `line`. */
  code?: string | undefined;
}

export interface Selected extends Span {
  isWholeFile: boolean;
}

/** A declaration's name, an identifier, a piece of code, whole lines, or a whole file. */
export async function select(view: Resolver, extent: Extent): Promise<Selected> {
  const { symbol, file, line, character, name, endLine, endCharacter, code } = extent;
  if (symbol !== undefined || file === undefined) {
    const target = await locate(view, extent);
    requireEditable(target);
    if (code === undefined) return { ...target.place, isWholeFile: false };
    const { start, end } = target.declared!.declaration;
    return find({ ...target.place, start, end }, code, `${target.label} does not hold that code.`);
  }
  const document = view.javaFile(file);
  view.requireCovered(document);
  const { text, path } = document;
  if (Math.max(line ?? 0, endLine ?? 0) >= document.lineCount) {
    throw new Failure("invalid_arguments", `${path} has no line ${Math.max(line ?? 0, endLine ?? 0) + 1}.`);
  }
  const offset = (at: number, column = Infinity): number =>
    document.offsetAt({ line: at, character: Math.min(column, document.line(at).length) });
  const from = offset(line ?? 0, character ?? 0);
  if (code !== undefined) {
    const end = line === undefined ? text.length : offset(endLine ?? line);
    return find(
      { document, start: from, end },
      code,
      `That code is not in ${path}${line === undefined ? "" : `:${line + 1}`}.`,
    );
  }
  if (line === undefined) {
    if ((character ?? name ?? endLine ?? endCharacter) !== undefined)
      throw new Failure("invalid_arguments", "Give line too.");
    return { document, start: 0, end: 0, isWholeFile: true };
  }
  const hasEnd = (endLine ?? endCharacter) !== undefined;
  if (!hasEnd && name !== undefined)
    return { ...identifiersPointedAt(document, line, character, name)[0]!, isWholeFile: false };
  if (!hasEnd && character !== undefined) return { document, start: from, end: from, isWholeFile: false };
  const to = offset(endLine ?? line, endCharacter);
  if (to < from) throw new Failure("invalid_arguments", "The selection ends before it starts.");
  const { texts, starts } = tokensOf(document);
  const inside = [...starts.keys()].filter((index) => from <= starts[index]! && starts[index]! < to);
  const last = inside.at(-1);
  const end = last === undefined ? from : starts[last]! + texts[last]!.length;
  return { document, start: starts[inside[0] ?? -1] ?? from, end, isWholeFile: false };
}

/** The first piece of code with these tokens that starts within a place, however it is spaced. */
function find({ document, start, end }: Span, code: string, ifMissing: string): Selected {
  const wanted = tokenize(code).texts;
  const { texts, starts } = tokensOf(document);
  const first = starts.findIndex(
    (at, index) => start <= at && at < end && wanted.every((text, ahead) => texts[index + ahead] === text),
  );
  if (first < 0 || wanted.length === 0) throw new Failure("invalid_arguments", `code: ${ifMissing}`);
  const last = first + wanted.length - 1;
  return { document, start: starts[first]!, end: starts[last]! + texts[last]!.length, isWholeFile: false };
}
