import { clip } from "../../base/words.js";
import { outlineOf, type Declared } from "./source.js";
import { abbreviates, lastSegment } from "./symbol-name.js";
import { isCallable, isType, lineage, type Declaration } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";

/** The name under which tools print and accept a declaration. An initializer has the name of its type. */
export function symbolOf({ document, declaration }: Declared): string {
  const { packageName } = outlineOf(document);
  const typeName = lineage(declaration).find(isType)?.typeName ?? "";
  const type = packageName ? `${packageName}.${typeName}` : typeName;
  return isType(declaration) || !declaration.name ? type : `${type}#${memberName(declaration)}`;
}

/** `add(Item, int)` or `total`. Type variables stay, unless only their bounds tell two overloads apart. */
export function memberName(member: Declaration): string {
  if (!isCallable(member)) return member.name;
  const written = (each: Declaration): string => (each.parameters ?? []).map(({ type }) => type).join(", ");
  const isTwin = (other: Declaration): boolean =>
    other !== member && other.name === member.name && isCallable(other) && written(other) === written(member);
  return `${member.name}(${member.parent?.children.some(isTwin) ? erasedParameters(member).join(", ") : written(member)})`;
}

/** The parameter types with each type variable replaced by its bound. */
export function erasedParameters(member: Declaration): string[] {
  const variables = lineage(member).flatMap(({ typeParameters }) => typeParameters);
  const erase = (name: string, depth: number): string => {
    const bound = variables.find((variable) => variable.name === name)?.type;
    return bound && depth < variables.length ? erase(bound, depth + 1) : name;
  };
  return (member.parameters ?? []).map(({ type }) => type.replace(/^[^[.]+(?=$|\[|\.\.\.)/, (name) => erase(name, 0)));
}

/** How well given parameter types fit a method's: 3 as printed, 2 by name, 1 by erasure, 0 not at all. */
export function parameterFit({ document, declaration }: Declared, given: string[]): number {
  if (!isCallable(declaration) || declaration.parameters?.length !== given.length) return 0;
  if (memberName(declaration) === `${declaration.name}(${given.join(", ")})`) return 3;
  const { imports } = outlineOf(document);
  const isSame = (written: string, index: number): boolean => {
    const [mine, myArrays] = splitArrays(written);
    const [theirs, theirArrays] = splitArrays(given[index]!.replaceAll("$", "."));
    const [first] = mine.split(".");
    const imported = imports.find(({ name }) => lastSegment(name) === first)?.name;
    const full = imported ? imported + mine.slice(first!.length) : mine;
    return myArrays === theirArrays && (abbreviates(theirs, full) || (!imported && abbreviates(full, theirs)));
  };
  const written = declaration.parameters.map(({ type }) => type);
  if (written.every(isSame)) return 2;
  return erasedParameters(declaration).every((type, index) => isSame(type, index) || isSame(written[index]!, index))
    ? 1
    : 0;
}

function splitArrays(type: string): [string, number] {
  const [element = "", ...arrays] = type.split(/\[\]|\.\.\./);
  return [element, arrays.length];
}

/** The declaration's header on one line, without annotations, comments and the `final` of parameters. */
export function signatureOf({ document, declaration, signature }: Declared): string {
  if (signature !== undefined) return signature;
  if (declaration.kind === "initializer") return [...declaration.modifiers, "{}"].join(" ");
  if (!declaration.name) return `new ${declaration.supertypes.join()}() {}`;
  // In `int a = 1, b;` the type of `b` stands before `a`.
  const first = declaration.parent?.children.find(({ start }) => start === declaration.start) ?? declaration;
  const header =
    document.text.slice(declaration.start, first.nameStart) +
    document.text.slice(declaration.nameStart, declaration.headerEnd);
  const { texts, starts } = tokenize(header);
  let line = "";
  for (let index = 0, depth = 0; index < texts.length; index++) {
    const text = texts[index]!;
    if (text === "@" && texts[index + 1] !== "interface") index = annotationEnd(texts, index);
    else if (text !== "final" || depth === 0) {
      const spaced = index > 0 && starts[index]! > starts[index - 1]! + texts[index - 1]!.length;
      line += spaced && !/(^|[(<])$/.test(line.slice(-1)) && text !== ")" ? ` ${text}` : text;
      if (text === "(") depth++;
    }
  }
  return line || `class ${declaration.name}`;
}

/** The annotations in front of a declaration, each on one line. Undefined if it has none. */
export function annotationsOf({ document, declaration, signature }: Declared): string[] | undefined {
  if (declaration.annotations.length === 0 || signature !== undefined) return undefined;
  const head = document.text.slice(declaration.start, declaration.nameStart);
  const { texts, starts } = tokenize(head);
  const found: string[] = [];
  for (let index = 0; index < texts.length && found.length < declaration.annotations.length; index++) {
    if (texts[index] !== "@") continue;
    const end = Math.min(annotationEnd(texts, index), texts.length - 1);
    found.push(clip(head.slice(starts[index], starts[end]! + texts[end]!.length).replace(/\s+/g, " "), 200));
    index = end;
  }
  return found;
}

function annotationEnd(texts: string[], at: number): number {
  let end = at + 1;
  while (texts[end + 1] === ".") end += 2;
  if (texts[end + 1] !== "(") return end;
  for (let depth = 0; ++end < texts.length;) {
    if (texts[end] === "(") depth++;
    else if (texts[end] === ")" && --depth === 0) break;
  }
  return end;
}

/** A short name for the member around a use: `print`, or `Line.print` in a nested type. */
export function shortName(declaration: Declaration): string {
  const named = lineage(declaration).filter((each, index, all) => {
    return !all.slice(index + 1).some((outer) => !isType(outer)) && each.name !== "";
  });
  const names = named.reverse().map(({ name }) => name);
  return names.slice(names.length > 1 ? 1 : 0).join(".");
}
