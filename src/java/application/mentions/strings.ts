// The strings in a Java file. Literals that are joined with `+` count as one, and each knows where it is used: in which
// element of an annotation, or as which call's argument, directly or through a variable.
import { remembered } from "../../../base/collections.js";
import type { Document } from "../../../files/document.js";
import type { AnnotationFact } from "../../../jdtls/declaration-facts.js";
import { tokensOf } from "../../symbols/identifiers.js";
import { isIdentifier } from "../../syntax/tokens.js";
import type { Call, Member, Type } from "../model/described.js";
import { nestedIn, textOfValue, textsOf } from "../model/merged.js";
import type { Program } from "../model/program.js";
import type { Text } from "./subject.js";

export interface JavaString extends Text {
  start: number;
  /** The variable that it is assigned or appended to. */
  variable: string | undefined;
}

const known = new WeakMap<Document, JavaString[]>();

export function stringsIn(document: Document): JavaString[] {
  return remembered(known, document, () => {
    const { texts, starts } = tokensOf(document);
    const taken = new Set<number>();
    return texts.flatMap((token, first): JavaString[] => {
      if (token[0] !== '"' || taken.has(first)) return [];
      const literals = [first];
      for (let at = first + 1, depth = 0; texts[first + 1] === "+" && at < texts.length; at++) {
        if (depth === 0 && /^[,;)\]}?:]$/.test(texts[at]!)) break;
        depth += Number(/^[([{]$/.test(texts[at]!)) - Number(/^[)\]}]$/.test(texts[at]!));
        if (depth === 0 && texts[at]![0] === '"') literals.push(at);
      }
      let text = "";
      const pieces = literals.map((at, index) => {
        taken.add(at);
        if (index > 0 && at > literals[index - 1]! + 2) text += " ? ";
        const quote = texts[at]!.startsWith('"""') ? 3 : 1;
        const piece = { index: text.length, offset: starts[at]! + quote };
        // An escape keeps its length, so that offsets need no table.
        text += texts[at]!.slice(quote, -quote).replace(/\\[^u]/gs, (escape) =>
          /["']/.test(escape) ? ` ${escape[1]}` : "  ",
        );
        return piece;
      });
      const offsetOf = (index: number): number => {
        const piece = pieces.findLast((each) => each.index <= index)!;
        return piece.offset + index - piece.index;
      };
      const name = texts[first - 1] === "=" ? texts[first - (texts[first - 2] === "+" ? 3 : 2)] : undefined;
      return [
        { path: document.path, text, offsetOf, start: starts[first]!, variable: isIdentifier(name) ? name : undefined },
      ];
    });
  });
}

/** A place that takes a string. */
export interface Site {
  path: string;
  span: [number, number];
  /** Its value, if that is constant. */
  value: string | undefined;
  call?: Call;
  annotation?: AnnotationFact;
  element?: string;
  /** The annotation in whose value the annotation lies. */
  around?: AnnotationFact | undefined;
  on?: Type | Member;
}

export function sitesIn(program: Program, path: string): Site[] {
  const types = program.typesIn(path);
  return program.once(types, () => {
    const sitesOf = (annotation: AnnotationFact, on: Type | Member, around?: AnnotationFact): Site[] =>
      Object.entries(annotation.spans ?? {}).flatMap(([element, span]) => {
        const nested = nestedIn(annotation, element);
        if (nested.length > 0) return nested.flatMap((each) => sitesOf(each, on, annotation));
        return { path, span, value: textsOf(annotation, element).join(" "), annotation, element, around, on };
      });
    const annotated = types.flatMap((type) =>
      [type, ...type.members].flatMap((on) => on.annotations.flatMap((each) => sitesOf(each, on))),
    );
    const calls = [...program.calls("createsQuery"), ...program.calls("queriesEntity")].filter(
      (call) => call.path === path && call.arguments.length > 0,
    );
    const called = calls.map((call): Site => {
      const { span, value } = call.arguments[0]!;
      return { path, span, value: value === undefined ? undefined : textOfValue(value), call };
    });
    return [...annotated, ...called];
  });
}

/** The site in which a string stands, or else those that take its variable. */
export function sitesOfString(program: Program, document: Document, { start, variable, text }: JavaString): Site[] {
  const own = sitesIn(program, document.path);
  const around = own.find(({ span }) => span[0] <= start && start < span[1]);
  if (around || variable === undefined) return around ? [around] : [];
  const takes = ({ span }: Site): boolean =>
    document.text
      .slice(...span)
      .split(/[^\p{L}\p{N}_$]+/u)
      .includes(variable);
  const constant = program
    .typesIn(document.path)
    .flatMap(({ members }) => members)
    .find(({ name }) => name === variable)?.constant;
  if (constant === undefined || !/\s/.test(text)) return own.filter(takes);
  const all = program.once("sites", () =>
    [...new Set(program.types.map(({ path }) => path!))].flatMap((path) => sitesIn(program, path)),
  );
  return all.filter(({ value }) => value?.includes(constant));
}
