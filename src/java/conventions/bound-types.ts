// Finds the types that a library turns into JSON or XML. It starts from the types that carry the library's annotations,
// that a web endpoint takes or returns, and that code hands to a mapper. It then follows their supertypes, subtypes and
// properties.
import type { Document } from "../../files/document.js";
import { tokensOf } from "../symbols/identifiers.js";
import { symbolOf } from "../symbols/naming.js";
import type { Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";
import { isIdentifier } from "../syntax/tokens.js";
import { annotationAmong, annotationsOn, listAt, parametersOf, typeWordsOf } from "./annotations.js";
import { closureOf, declarationsOf, membersOf, ownerOf, type Clue, type Codebase } from "./codebase.js";
import { propertyPartOf } from "./properties.js";

export interface Binder {
  format: "JSON" | "XML";
  /** The packages of its annotations. */
  packages: RegExp;
  /** The annotation that names a property, and its element. */
  naming: { type: string; element: string };
  /** The annotations that leave a property out. */
  ignoring: string;
  /** Whether it reads every field, and no accessor. */
  readsFields: boolean;
  /** Whether web frameworks use it unless they are told otherwise. */
  servesEndpoints?: boolean;
  isUsedIn: Clue;
}

const mapperCall =
  /^(writeValue(As\w+)?|readValues?|convertValue|valueToTree|treeToValue|(reader|writer)For|toJson(Tree)?|fromJson|(un)?marshal|Type(Reference|Token))$/;

const hasEndpoints: Clue = (text) =>
  /@[\w.]*(RestController|ResponseBody|RequestBody|FeignClient|Path|Controller)\b/.test(text);

/** The qualified names of the types that a library binds. */
export function boundTypes(code: Codebase, binder: Binder): Set<string> {
  return code.once(binder, () => {
    const users = code.documentsWith(binder.isUsedIn);
    const isAnnotated = (declared: Declared): boolean =>
      [...annotationsOn(declared), ...parametersOf(declared).flatMap(({ annotations }) => annotations)].some(
        ({ name, packages }) =>
          (binder.format === "XML" ? /^Xml/ : /^(Json|Jackson|Serde|SerializedName|Expose)/).test(name) &&
          packages.some((each) => binder.packages.test(each)),
      );
    const meant = (document: Document, words: string[]): Declared[] =>
      [...new Set(words)].flatMap((word) => code.typesMeant(document, word));
    const roots = [
      ...users.flatMap(declarationsOf).filter(isAnnotated).map(ownerOf),
      ...users.flatMap((document) => meant(document, wordsGivenToMappers(document))),
      ...(binder.servesEndpoints ? code.documentsWith(hasEndpoints) : []).flatMap((document) =>
        meant(document, declarationsOf(document).flatMap(wordsInBodies)),
      ),
    ];
    const isWritten = (member: Declared): boolean => {
      const part = propertyPartOf(code, member);
      if (!part || member.declaration.modifiers.includes("transient")) return false;
      if (annotationAmong(part.annotations, binder.ignoring)) return false;
      return binder.readsFields ? part.role === "field" : part.canGet || isAnnotated(member);
    };
    const held = (type: Declared): Declared[] =>
      code
        .withSupertypes(type)
        .flatMap((each) => meant(each.document, membersOf(each).filter(isWritten).flatMap(typeWordsOf)));
    const types = closureOf(roots, (type) => [...held(type), ...code.directSubtypes(type)]);
    return new Set(types.flatMap((type) => code.withSupertypes(type)).map(symbolOf));
  });
}

/** The words in the types of what an endpoint takes and returns as a body. */
function wordsInBodies(method: Declared): string[] {
  const own = method.declaration.kind === "method" ? annotationsOn(method) : [];
  if (
    !own.some(({ name }) =>
      /Mapping$|^(GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete|ExceptionHandler)$/.test(name),
    )
  )
    return [];
  const around = [...own, ...annotationsOn(ownerOf(method))];
  const isSpring = own.some(({ name }) => /Mapping$|Handler$/.test(name));
  const result = typeWordsOf(method);
  const returnsBody =
    !isSpring ||
    result.includes("ResponseEntity") ||
    annotationAmong(around, "RestController RestControllerAdvice ResponseBody FeignClient");
  const bodies = parametersOf(method).filter(
    ({ annotations }) =>
      annotationAmong(annotations, "RequestBody Body") ??
      (!isSpring && annotations.every(({ name }) => name === "Valid")),
  );
  return [...(returnsBody ? result : []), ...bodies.flatMap(({ typeWords }) => typeWords)];
}

/**
 * The words in the arguments of calls of a mapper, and in the declared types of the variables and methods among them.
 */
function wordsGivenToMappers(document: Document): string[] {
  const { texts } = tokensOf(document);
  const until = (from: number, step: number, isEnd: (text: string) => boolean): string[] => {
    const found: string[] = [];
    for (let at = from; texts[at] !== undefined && !isEnd(texts[at]!); at += step) found.push(texts[at]!);
    return found;
  };
  const given = new Set(
    texts.flatMap((text, at) => {
      if (!mapperCall.test(text)) return [];
      if (texts[at + 1] === "<") return until(at + 2, 1, (each) => each === "(" || each === ";");
      return texts[at + 1] === "(" ? texts.slice(at + 2, listAt(texts, at + 1).close) : [];
    }),
  );
  const declared = texts.flatMap((text, at) => {
    const before = texts[at - 1] ?? "";
    if (!given.has(text) || !isIdentifier(text) || !(isIdentifier(before) || before === ">" || before === "]"))
      return [];
    if (before === "var") return until(at + 1, 1, (each) => each === ";");
    let depth = 0;
    return until(at - 1, -1, (each) => {
      depth += Number(each === ">") - Number(each === "<");
      return /^[;{}()]$/.test(each) || (each === "," && depth === 0);
    });
  });
  const own = given.has("this") ? declarationsOf(document).filter(({ declaration }) => isType(declaration)) : [];
  return [...given, ...declared, ...own.map(({ declaration }) => declaration.name)].filter(isIdentifier);
}
