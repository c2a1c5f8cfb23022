// Resolves paths in Thymeleaf, JSP, Facelets, FreeMarker and Qute templates. A variable has a type if the template
// declares it, or if all code that puts an attribute of that name into a model agrees on it.
import { groupBy } from "../../../base/collections.js";
import type { TypeText } from "../../../jdtls/declaration-facts.js";
import { decapitalized } from "../../conventions/outer-name.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { textOf } from "../model/merged.js";
import type { Program } from "../model/program.js";
import { contentOf, erasureOf } from "../model/type-text.js";
import { readExpression, type Scope } from "./expressions.js";
import { tagsIn, withoutComments, type Tag } from "./markup.js";
import { partOf, segmentsOf, type Subject, type Text } from "./subject.js";

export const templateFile = /\.(x?html?|jspx?|jspf|tagx?|ftl[hx]?|vm|qute\.\w+)$|(^|\/)templates\/.*\.txt$/i;

const web = "org.springframework.web.bind.annotation";

/** The type of each model attribute. Null for a name that stands for several. */
function attributesOf(program: Program): Map<string, TypeText | null> {
  return program.once("model attributes", () => {
    const impliedName = (type: TypeText): string =>
      decapitalized(lastSegment(erasureOf(contentOf(type)))) + (contentOf(type) === type ? "" : "List");
    const added = program.calls("fillsModel").flatMap(({ arguments: [first, second], path }) => {
      if (!first || program.project.isTest(path)) return [];
      if (!second) return { name: impliedName(first.type), type: first.type };
      return typeof first.value === "string" ? { name: first.value, type: second.type } : [];
    });
    const declared = program.mainTypes.flatMap((owner) => {
      const isChecked = program.direct(owner, "io.quarkus.qute.CheckedTemplate");
      return owner.members.flatMap((member) => {
        const isHandler = program.annotation(member, `${web}.RequestMapping`);
        return [member, ...(member.parameters ?? [])].flatMap((each) => {
          const mark = program.annotation(each, `${web}.ModelAttribute`);
          if (isChecked && each !== member) return { name: each.name, type: each.type };
          const isForm =
            isHandler &&
            each !== member &&
            each.annotations.every(({ type }) => /Valid(ated)?$/.test(type)) &&
            program.named(each.type, owner)?.path;
          return mark || isForm
            ? { name: textOf(mark, "value", "name") ?? impliedName(each.type), type: each.type }
            : [];
        });
      });
    });
    const groups = groupBy(
      [...added, ...declared].filter(({ type }) => type !== "null"),
      ({ name }) => name,
    );
    return new Map(
      [...groups].map(([name, all]) => [name, all.every(({ type }) => type === all[0]!.type) ? all[0]!.type : null]),
    );
  });
}

/** Where a template declares a variable: the groups are its name, and the expression whose elements or value it takes. */
const declarations = [
  /th[:-]each\s*=\s*["']\s*(?<name>\w+)(?:\s*,\s*\w+)?\s*:\s*(?<each>[$*]\{[^}]*\})?/dg,
  /<#list\s+(?<each>[^>]+?)\s+as\s+(?<name>\w+)/dg,
  /#foreach\s*\(\s*\$(?<name>\w+)\s+in\s/dg,
  /\{#for\s+(?<name>\w+)\s+in\s+(?<each>[^}]+)/dg,
  /<[\w:]+(?=[^>]*\svar="(?<name>\w+)")(?:(?=[^>]*\sitems="(?<each>[^"]*)")|(?<=repeat|able|List)(?=[^>]*\svalue="(?<rows>[^"]*)")|)/dg,
  /(?:<#(?:assign|local)|\{#(?:let|set))\s*(?<name>\w+)\s*=/dg,
  /\{@(?<type>[\w.]+(?:<[\w.]+>)?)\s+(?<name>\w+)/dg,
];

export function readTemplate(subject: Subject, whole: Text, beanNamed: (name: string) => TypeText | undefined): void {
  const file = withoutComments(whole);
  const isQute =
    /\{[#@](for|if|include|let|[\w.]+ \w+\})/.test(file.text) ||
    subject.program.hasLibrary(subject.program.moduleOf(file) ?? { libraries: [] }, /^qute-core-/);
  const isFaces = file.path.endsWith(".xhtml");
  const tags = tagsIn(file);
  const own = new Map<string, TypeText | null>();
  // A fragment's parameter may be given anything.
  for (const [, names = ""] of file.text.matchAll(/th[:-]fragment\s*=\s*["'][\w\s]+\(([^)]*)\)/g))
    for (const name of names.split(",")) own.set(name.trim(), null);
  for (const { attributes } of tags)
    for (const [, name = ""] of (attributes.get("th:with")?.text ?? "").matchAll(/(?:^|,)\s*(\w+)\s*=/g))
      own.set(name, null);
  const variable: Scope["variable"] = (name) => {
    if (own.has(name)) return own.get(name);
    if (name.startsWith("@") || isFaces) return beanNamed(name.replace("@", "")) ?? null;
    return attributesOf(subject.program).get(name) ?? null;
  };
  const objectAt = (index: number): TypeText | undefined => {
    const holdsObject = ({ attributes, start, to }: Tag): boolean =>
      start <= index && index < to && (attributes.has("th:object") || attributes.has("modelAttribute"));
    const { attributes } = tags.findLast(holdsObject) ?? {};
    const text = attributes?.get("th:object") ?? attributes?.get("modelAttribute");
    return text && !text.text.startsWith("*") ? read(text, 0) : undefined;
  };
  const read = (text: Text, index: number): TypeText | undefined => {
    const inner = /^\s*[$*#]\{/.test(text.text) ? partOf(text, text.text.indexOf("{") + 1, text.text.length) : text;
    const isOnObject = text.text.startsWith("*{");
    const scope: Scope = isOnObject
      ? { variable: (name) => (/^[#@]/.test(name) ? null : undefined), root: objectAt(index) }
      : { variable };
    return readExpression(subject, inner, scope, "template");
  };
  const declared = declarations
    .flatMap((pattern) => [...file.text.matchAll(pattern)])
    .sort((a, b) => a.index - b.index);
  for (const { groups = {}, indices, index } of declared) {
    const span = indices!.groups!.each ?? indices!.groups!.rows;
    const listed = span && read(partOf(file, ...span), index);
    const type = groups.type ?? (listed && contentOf(listed) !== listed ? contentOf(listed) : null);
    own.set(groups.name!, own.has(groups.name!) && own.get(groups.name!) !== type ? null : type);
  }
  const expressions = isQute
    ? /\{(?:#(?:if|else if)\s)?[\p{L}][^{}\n]*\}/gu
    : isFaces
      ? /[$#]\{[^{}]*\}/g
      : /[$*]\{\{?[^{}]*\}|<#(?:if|elseif)\s[^>]*>/g;
  for (const { 0: text, index } of file.text.matchAll(expressions))
    read(partOf(file, index, index + text.length), index);
  for (const { name, attributes, start } of tags) {
    const path = name.startsWith("form:") ? attributes.get("path") : undefined;
    if (path) subject.follow(path, objectAt(start), segmentsOf(path.text), "template");
  }
}
