// Annotations as Spring merges them. An annotation also stands for those on its own type, its meta-annotations, and an
// element with `@AliasFor` gives its value to another element, of the same annotation or of a meta-annotation.
import type { AnnotationFact, AnnotationValue } from "../../../jdtls/declaration-facts.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import type { Member, Type } from "./described.js";
import { modern, shortText } from "./type-text.js";

type Values = Record<string, AnnotationValue>;

export interface Merged {
  /** With `jakarta` for `javax`. */
  type: string;
  values: Values;
  /** The annotation that stands on the declaration itself. */
  root: AnnotationFact;
  /** 0 for that annotation, 1 for one on its type, and so on. */
  depth: number;
  declaration: Type | undefined;
}

export interface MergeRules {
  typeNamed(name: string): Type | undefined;
  /** Before Spring 7, an element also overrides the one of the same name in a meta-annotation. */
  overridesByName: boolean;
}

const aliasFor = "org.springframework.core.annotation.AliasFor";

export function isAnnotation(value: AnnotationValue | undefined): value is AnnotationFact {
  return typeof value === "object" && "values" in value;
}

function listOf(value: AnnotationValue | undefined): AnnotationValue[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

export function textOfValue(value: AnnotationValue): string {
  if (typeof value !== "object") return String(value);
  if ("unresolved" in value) return `<${value.unresolved}>`;
  return "class" in value ? value.class : "constant" in value ? value.constant : "";
}

/** The values of the first of the elements that has any. A class gives its name, and so does an enum constant. */
export function textsOf(annotation: { values: Values } | undefined, ...elements: string[]): string[] {
  const all = elements.map((element) => listOf(annotation?.values[element]).map(textOfValue));
  return all.find((texts) => texts.some(Boolean)) ?? all.find((texts) => texts.length > 0) ?? [];
}

/** The first value that is not empty. */
export function textOf(annotation: { values: Values } | undefined, ...elements: string[]): string | undefined {
  return textsOf(annotation, ...elements).find(Boolean);
}

export function nestedIn(annotation: { values: Values } | undefined, element: string): AnnotationFact[] {
  return listOf(annotation?.values[element]).filter(isAnnotation);
}

/** The annotation and all that lie in its values. */
export function withNested(annotation: AnnotationFact): AnnotationFact[] {
  const inner = Object.keys(annotation.values).flatMap((element) => nestedIn(annotation, element));
  return [annotation, ...inner.flatMap(withNested)];
}

function sourceOf(value: AnnotationValue): string {
  if (typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return value.length === 1 ? sourceOf(value[0]!) : `{${value.map(sourceOf).join(", ")}}`;
  if (isAnnotation(value)) return annotationText(value);
  return "class" in value ? `${shortText(value.class)}.class` : textOfValue(value);
}

/** `@Profile("dev")`, with constants by value. */
export function annotationText({ type, values }: { type: string; values: Values }): string {
  const elements = Object.entries(values).filter(([, value]) => listOf(value).length > 0);
  const texts = elements.map(
    ([name, value]) => `${name === "value" && elements.length === 1 ? "" : `${name} = `}${sourceOf(value)}`,
  );
  return `@${lastSegment(type)}${texts.length > 0 ? `(${texts.join(", ")})` : ""}`;
}

/** Whether two annotations of one type have the same values, apart from the elements that `counts` rejects. */
export function haveSameValues(a: Merged, b: Merged, counts: (element: Member) => boolean = () => true): boolean {
  return (a.declaration?.members ?? []).filter(counts).every(({ name, standard }) => {
    const [mine, theirs] = [a, b].map(({ values }) => sourceOf(listOf(values[name] ?? standard)));
    return mine === theirs;
  });
}

/** The element that this one is an alias for, as `type#element`. */
function targetOf(element: Member): string | undefined {
  const alias = element.annotations.find(({ type }) => type === aliasFor);
  const [type, name] = [textOf(alias, "annotation"), textOf(alias, "attribute", "value")];
  return alias && `${type ?? element.owner.name}#${name ?? element.name}`;
}

/** The elements of the same annotation that are aliases of this one. */
function mirrorsOf(element: Member): string[] {
  const [target, own] = [targetOf(element), `${element.owner.name}#${element.name}`];
  return element.owner.members.flatMap((other) => (targetOf(other) === own && target ? other.name : []));
}

/** A container such as `@Schedules` stands for the annotations in it. */
function repeatedIn(annotation: AnnotationFact, rules: MergeRules): AnnotationFact[] {
  const inner = nestedIn(annotation, "value");
  const marks = inner[0] && rules.typeNamed(inner[0].type)?.annotations;
  return marks?.some(({ type }) => type === "java.lang.annotation.Repeatable") ? inner : [annotation];
}

/** Each annotation, followed by the meta-annotations, the nearest first. */
export function mergedOf(annotations: AnnotationFact[], rules: MergeRules): Merged[] {
  const queue = annotations
    .flatMap((each) => repeatedIn(each, rules))
    .map((root) => ({ annotation: root, root, path: [] as string[], given: new Map<string, AnnotationValue>() }));
  const found: Merged[] = [];
  for (const { annotation, root, path, given } of queue) {
    const declaration = rules.typeNamed(annotation.type);
    const elements = declaration?.members.filter(({ kind }) => kind === "method") ?? [];
    const values = { ...annotation.values };
    for (const element of elements) {
      const isByName = rules.overridesByName && element.name !== "value";
      const value = given.get(`${annotation.type}#${element.name}`) ?? (isByName ? given.get(element.name) : undefined);
      if (value === undefined) continue;
      for (const mirror of mirrorsOf(element)) if (!given.has(`${annotation.type}#${mirror}`)) delete values[mirror];
      values[element.name] = value;
    }
    found.push({ type: modern(annotation.type), values, root, depth: path.length, declaration });
    const metas = (declaration?.annotations ?? []).filter(({ type }) => !/^(java|kotlin)\./.test(type));
    if (metas.length === 0) continue;
    const passed = new Map<string, AnnotationValue>();
    const pass = (element: Member, value: AnnotationValue | undefined): void => {
      if (value !== undefined) passed.set(targetOf(element) ?? element.name, value);
    };
    // An element that is left out overrides with its default, unless that is empty.
    for (const each of elements)
      if (textOf({ values: { each: each.standard ?? "" } }, "each")) pass(each, each.standard);
    for (const each of elements) pass(each, values[each.name]);
    for (const meta of metas.flatMap((each) => repeatedIn(each, rules))) {
      if (meta.type === annotation.type || path.includes(meta.type)) continue;
      queue.push({ annotation: meta, root, path: [...path, annotation.type], given: new Map([...passed, ...given]) });
    }
  }
  return found;
}
