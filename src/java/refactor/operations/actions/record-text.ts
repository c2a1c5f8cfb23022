import { tokensOf } from "../../../symbols/identifiers.js";
import type { Declared } from "../../../symbols/source.js";
import type { Declaration } from "../../../syntax/declaration.js";
import { applyEdits, type Edit } from "../../engine/edits.js";
import { indentationOf } from "../../engine/indentation.js";
import { paragraphRemoval } from "../../engine/removal.js";
import type { RecordParts } from "./record-parts.js";

const visibilities = ["private", "", "protected", "public"];
const widestLine = 120;

/** A file's text with one class as a record. `uses` are the edits that the rest of the file needs. */
export function recordText(type: Declared, { components, canonical, isPlain }: RecordParts, uses: Edit[]): string {
  const { document, declaration } = type;
  const { text } = document;
  const { texts, starts, comments } = tokensOf(document);
  const tokensIn = (from: number, to: number): Edit[] =>
    starts.flatMap((start, at) =>
      from <= start && start < to ? { start, end: start + texts[at]!.length, text: texts[at]! } : [],
    );
  const modifiersOf = (member: Declaration): Edit[] =>
    tokensIn(member.start, member.nameStart).filter((token) => member.modifiers.includes(token.text));
  const removal = ({ start, end }: Edit): Edit => ({ start, end: end + Number(text[end] === " "), text: "" });
  const hasComment = (from: number, to: number): boolean => comments.some((at) => from <= at && at < to);
  const lineEndAfter = (offset: number): number =>
    offset + (/^[ \t]*\/\/.*/.exec(text.slice(offset, offset + 999))?.[0].length ?? 0);
  /** Whether nothing would be lost with a member that the record implies. */
  const isBare = (member: Declaration): boolean =>
    !hasComment(member.docStart, lineEndAfter(member.end)) &&
    !tokensIn(member.start, member.headerEnd).some((token) => token.text === "throws") &&
    tokensIn(member.start, member.end).every(
      ({ text: word }, at, all) => word !== "@" || all[at + 1]!.text === "Override",
    );
  const widening = (member: Declaration, wanted: string): Edit[] => {
    const has = modifiersOf(member).find((token) => visibilities.includes(token.text));
    if (visibilities.indexOf(has?.text ?? "") >= visibilities.indexOf(wanted)) return [];
    if (has) return [wanted ? { ...has, text: wanted } : removal(has)];
    const at =
      member.annotations.length > 0 ? text.lastIndexOf(member.type ?? member.name, member.nameStart) : member.start;
    return [{ start: at, end: at, text: `${wanted} ` }];
  };

  const edits = modifiersOf(declaration)
    .filter((token) => /^(final|static|non|sealed)$/.test(token.text))
    .map(removal);
  edits.push({ ...tokensIn(declaration.start, declaration.nameStart).at(-1)!, text: "record" });
  const gone = components.map(({ field }) => field);
  const visibility = visibilities.find((each) => declaration.modifiers.includes(each));
  if (isPlain && isBare(canonical)) gone.push(canonical);
  else edits.push(...widening(canonical, visibility ?? (declaration.parent?.kind === "interface" ? "public" : "")));
  // A canonical constructor may not call another, not even Object's.
  const [, first, , , last] = tokensIn(canonical.headerEnd, canonical.end);
  if (first?.text === "super" && !gone.includes(canonical)) edits.push(paragraphRemoval(text, first.start, last!.end));
  for (const { field, getter } of components) {
    const accessor =
      getter ?? declaration.children.find((each) => each.name === field.name && each.parameters?.length === 0);
    if (getter && isBare(getter)) gone.push(getter);
    else if (accessor)
      edits.push(...widening(accessor, "public"), {
        start: accessor.nameStart,
        end: accessor.nameEnd,
        text: field.name,
      });
  }

  const indent = /^[ \t]*/.exec(document.line(document.positionAt(declaration.nameStart).line))![0];
  const { insertSpaces, tabSize } = indentationOf(document);
  const inner = `\n${indent}${(insertSpaces ? " ".repeat(tabSize) : "\t").repeat(2)}`;
  const listed = components.map(({ field }, index) => {
    const shared = declaration.children.filter(({ start }) => start === field.start);
    const head = text.slice(field.start, shared[0]!.nameStart);
    const cuts = modifiersOf(shared[0]!).map((token) => ({
      start: token.start - field.start,
      end: token.end - field.start,
      text: "",
    }));
    const brackets = tokensIn(field.nameEnd, field.end).filter((token) => "[]".includes(token.text));
    const written =
      applyEdits(head, cuts)
        .trim()
        .replace(/\s*[\r\n]\s*|(?<=\S) {2,}(?=[^"]*$)/g, " ") + brackets.map((each) => each.text).join("");
    const isVarargs = canonical.parameters![index]!.type.endsWith("...");
    const notes = [text.slice(field.docStart, field.start), text.slice(field.end, lineEndAfter(field.end))];
    const above = notes
      .filter((note) => note.trim() && field === shared[0])
      .map((note) => note.trim().replace(/\s*[\r\n]\s*/g, `${inner} `) + inner);
    return `${above.join("")}${isVarargs ? written.replace(/\[\s*\]$/, "...") : written} ${field.name}`;
  });
  const flat = listed.join(", ");
  const isWide =
    flat.includes("\n") || document.positionAt(declaration.nameEnd).character + flat.length + 5 > widestLine;
  const header = tokensIn(declaration.nameEnd, declaration.headerEnd);
  const generics = header.slice(0, header.findIndex((token) => token.text === "implements") >>> 0);
  const at = generics.at(-1)?.end ?? declaration.nameEnd;
  edits.push({ start: at, end: at, text: `(${isWide ? inner + listed.join(`,${inner}`) : flat})` });

  // Members are removed one at a time from the end, so that each takes the right blank line with it.
  const isGone = ({ start }: Edit): boolean => gone.some((member) => member.docStart <= start && start < member.end);
  const kept = [...edits, ...uses.filter((use) => !isGone(use))];
  const shifted = (offset: number): number =>
    kept.reduce(
      (sum, edit) => sum + (edit.end <= offset ? lengthIn(text, edit.text) - (edit.end - edit.start) : 0),
      offset,
    );
  const stretches = new Map(gone.toSorted((a, b) => a.end - b.end).map((member) => [member.start, member]));
  return [...stretches.values()].reduceRight(
    (left, { docStart, end }) => applyEdits(left, [paragraphRemoval(left, shifted(docStart), shifted(end))]),
    applyEdits(text, kept),
  );
}

/** The length of new text once its lines end as the file's do. */
function lengthIn(file: string, text: string): number {
  return text.includes("\n") ? applyEdits("", [{ start: 0, end: 0, text }], file).length : text.length;
}
