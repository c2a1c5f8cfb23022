// The texts of the two classes that extract_class leaves.
import { uniqueBy } from "../../../../base/collections.js";
import { annotationsOn } from "../../../conventions/annotations.js";
import { tokensOf } from "../../../symbols/identifiers.js";
import { frameworkAnnotation } from "../../../symbols/roles.js";
import { outlineOf } from "../../../symbols/source.js";
import type { Declaration } from "../../../syntax/declaration.js";
import { applyEdits, type Edit } from "../../engine/edits.js";
import { modifierEdit } from "../../engine/modifiers.js";
import { Layout } from "../../engine/new-type.js";
import { paragraphRemoval } from "../../engine/removal.js";
import type { Construction } from "./construction.js";
import type { References } from "./references.js";
import type { Split } from "./split.js";

export class ClassTexts {
  private readonly layout: Layout;
  private readonly text: string;
  private readonly needsOwner: boolean;
  /** Code in another package uses a moved field. */
  private readonly isPublic: boolean;

  constructor(
    private readonly split: Split,
    private readonly references: References,
    private readonly construction: Construction,
  ) {
    const { document, usesElsewhere } = split;
    this.layout = new Layout(document);
    this.text = document.text;
    this.needsOwner = references.usesOfOwner.length > 0;
    this.isPublic = usesElsewhere.some(
      (use) => outlineOf(use.document).packageName !== outlineOf(document).packageName,
    );
  }

  /** All that follows the package line in the new file. It has all imports of the old one. */
  newClass(): string {
    const { document, moved, newName, owner, type } = this.split;
    const { layout, text } = this;
    const { step } = layout;
    const imports = outlineOf(document).imports;
    const importLines = imports.length > 0 ? `${text.slice(imports[0]!.start, imports.at(-1)!.end)}\n\n` : "";
    const ofKind = (kind: string): string[] =>
      uniqueBy(
        moved.filter((each) => each.kind === kind),
        ({ start }) => start,
      ).map((each) => this.movedText(each));
    const ownerType = type.typeName + this.typeArguments();
    const parameters = [
      ...(this.needsOwner ? [{ name: owner, type: ownerType }] : []),
      ...this.construction.parameters.map((field) => ({ name: field.name, type: this.typeOf(field) })),
    ];
    const header = `${step}${newName}(${parameters.map((each) => `${each.type} ${each.name}`).join(", ")})`;
    const fields = [...(this.needsOwner ? [`${step}private final ${ownerType} ${owner};`] : []), ...ofKind("field")];
    const members = [
      fields.join(fields.some((each) => each.includes("\n")) ? "\n\n" : "\n"),
      parameters.length > 0
        ? header +
          layout.body(
            step,
            parameters.map(({ name }) => `this.${name} = ${name};`),
          )
        : "",
      ...ofKind("method"),
    ];
    const typeParameters = this.typeArguments() && this.typeParameterText();
    const body = layout.braces("type", "", [members.filter(Boolean).join("\n\n")]);
    return `${importLines}${this.isPublic ? "public " : ""}final class ${newName}${typeParameters}${body}`;
  }

  oldClass(widenings: Edit[]): string {
    const { split, construction, references } = this;
    const { moved, delegate, newName, usesElsewhere } = split;
    const creation = (values: string[]): string =>
      `new ${newName}${this.typeArguments() && "<>"}(${[...(this.needsOwner ? ["this"] : []), ...values].join(", ")})`;
    const stores = construction.stores.flat();
    const isReplaced = ({ start }: Edit): boolean =>
      split.isInMoved(start) || stores.some((each) => each.start <= start && start < each.end);
    const edits = [...references.edits.filter((edit) => !isReplaced(edit)), ...widenings];
    // What is removed is first marked, so that the blank lines around it can be settled one by one.
    const gap = "\0";
    for (const member of uniqueBy(moved, ({ start }) => start)) {
      if (split.keepsMethod(member)) edits.push(this.forwarding(member));
      else edits.push({ ...this.extentOf(member), text: gap });
    }
    for (const all of construction.stores) {
      const values = construction.parameters.map((field) => all.find((store) => store.field === field)!.value);
      edits.push(
        ...all.map(({ start, end }, index) => ({
          start,
          end,
          text: index === 0 ? `this.${delegate} = ${creation(values)};` : gap,
        })),
      );
    }
    const widest = ["public", "protected"].find((word) =>
      usesElsewhere.some(({ member }) => member.modifiers.includes(word)),
    );
    const isShared = usesElsewhere.length > 0 || references.readsDelegate;
    const visibility = this.isPublic ? `${widest} ` : isShared ? "" : "private ";
    const value = construction.parameters.length > 0 ? "" : ` = ${creation([])}`;
    const { anchor } = construction;
    const { start } = this.extentOf(anchor);
    const isApart = anchor.kind !== "field" || start < anchor.start;
    const after = this.indentAt(start) === undefined ? " " : `${isApart ? "\n" : ""}\n${this.indentAt(start)}`;
    edits.push({
      start,
      end: start,
      text: `${visibility}final ${newName}${this.typeArguments()} ${delegate}${value};${after}`,
    });
    let text = applyEdits(this.text, edits);
    for (let at; (at = text.lastIndexOf(gap)) >= 0;) text = applyEdits(text, [paragraphRemoval(text, at, at + 1)]);
    return text;
  }

  private forwarding({ name, type, parameters = [], headerEnd, end, start }: Declaration): Edit {
    const call = `${type === "void" ? "" : "return "}${this.split.delegate}.${name}(${parameters.map((each) => each.name).join(", ")});`;
    const indent = this.indentAt(start);
    const isOneLine = indent === undefined || !this.text.slice(headerEnd, end).includes("\n");
    return { start: headerEnd, end, text: isOneLine ? ` { ${call} }` : this.layout.body(indent, [call]) };
  }

  private movedText(member: Declaration): string {
    const { split, references, construction } = this;
    const { start, end } = split.keepsMethod(member)
      ? { start: member.docStart, end: member.end }
      : this.extentOf(member);
    const together = split.moved.filter((each) => each.start === member.start);
    const isReached =
      split.keepsMethod(member) || together.some((each) => references.reached.has(each) && this.isUsedOutside(each));
    const isExported = this.isPublic && split.usesElsewhere.some((use) => together.includes(use.member));
    // The annotations that give a method a role stay with the old class.
    const roles = member.kind === "method" ? annotationsOn({ document: split.document, declaration: member }) : [];
    const dropped = roles.filter(
      ({ name }) => name === "Override" || frameworkAnnotation({ ...member, annotations: [name] }),
    );
    const edits = [
      ...references.edits.filter(
        (edit) =>
          start <= edit.start &&
          edit.start < end &&
          !dropped.some((each) => each.start <= edit.start && edit.start < each.end),
      ),
      ...(isReached ? modifierEdit(split.document, member, "private") : []),
      ...modifierEdit(split.document, member, "protected", isExported ? "public" : ""),
      ...(construction.thawed.includes(member) ? modifierEdit(split.document, member, "final") : []),
      ...dropped.map((each) => ({
        start: each.start,
        end: each.end + /^\s*/.exec(this.text.slice(each.end, end))![0].length,
        text: "",
      })),
    ];
    const text = applyEdits(
      this.text.slice(start, end),
      edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start })),
    );
    const indent = this.indentAt(start) ?? this.layout.step;
    return this.layout.step + text.replaceAll(`\n${indent}`, `\n${this.layout.step}`);
  }

  /** A field that only the delegate's constructor sets may stay private. */
  private isUsedOutside(member: Declaration): boolean {
    const stores = this.construction.stores.flat();
    return this.split
      .usesIn(0, this.text.length)
      .some(
        (use) =>
          use.member === member &&
          !this.split.isInMoved(use.start) &&
          !stores.some(({ start, end }) => start <= use.start && use.start < end),
      );
  }

  /** A member with the comments on the lines right above it and at the end of its last line. */
  private extentOf(member: Declaration): { start: number; end: number } {
    const { document, type } = this.split;
    const { comments } = outlineOf(document);
    let start = member.docStart;
    for (let at = comments.findLastIndex((offset) => offset <= start); at > 0; at -= 2) {
      if (
        !/^[ \t]*\r?\n[ \t]*$/.test(this.text.slice(comments[at], start)) ||
        this.indentAt(comments[at - 1]!) === undefined
      )
        break;
      start = comments[at - 1]!;
    }
    const { end } = type.children.findLast((each) => each.start === member.start)!;
    return { start, end: end + (/^[ \t]*\/\/[^\r\n]*/.exec(this.text.slice(end, end + 500))?.[0].length ?? 0) };
  }

  /** Undefined if other code stands before the offset on its line. */
  private indentAt(offset: number): string | undefined {
    const before = this.text.slice(this.text.lastIndexOf("\n", offset - 1) + 1, offset);
    return before.trim() === "" ? before : undefined;
  }

  /** A field's type as it has to be written in the new file. */
  private typeOf(field: Declaration): string {
    const { document, type } = this.split;
    const { texts, starts } = tokensOf(document);
    const end = type.children.find(({ start }) => start === field.start)!.nameStart;
    const heads = [
      ...annotationsOn({ document, declaration: field }).map((each) => each.end),
      ...starts.flatMap((at, index) =>
        field.start <= at && at < end && field.modifiers.includes(texts[index]!) ? at + texts[index]!.length : [],
      ),
    ];
    return this.requalified(Math.max(...heads), end).trim() + this.text.slice(field.nameEnd, field.headerEnd).trim();
  }

  private typeParameterText(): string {
    const { document, type } = this.split;
    const { texts, starts } = tokensOf(document);
    let [at, depth] = [starts.findIndex((start) => start >= type.nameEnd), 0];
    while ((depth += Number(texts[at] === "<") - Number(texts[at] === ">")) > 0) at++;
    return this.text.slice(type.nameEnd, starts[at]! + 1);
  }

  private requalified(start: number, end: number): string {
    const edits = this.references.edits.filter((edit) => start <= edit.start && edit.start < end);
    return applyEdits(
      this.text.slice(start, end),
      edits.map((edit) => ({ ...edit, start: edit.start - start, end: edit.end - start })),
    );
  }

  /** The old class's type variables, such as `<K, V>`, if the new one needs any of them. */
  private typeArguments(): string {
    const { type, moved } = this.split;
    const names = type.typeParameters.map(({ name }) => name);
    const isUsed = moved.some(({ start, end }) =>
      this.split.usesIn(start, end).some(({ binding }) => names.includes(binding.name)),
    );
    return names.length > 0 && (this.needsOwner || isUsed) ? `<${names.join(", ")}>` : "";
  }
}
