// Where a described declaration stands, and the names under which answers print it.
import type { Span } from "../../../files/document.js";
import type { TextView } from "../../../session/text-view.js";
import { placeText } from "../../symbols/identifiers.js";
import { declaredAt, type Declared } from "../../symbols/source.js";
import type { Member, Type } from "./described.js";
import { isMember, simpleNameOf, typeOf } from "./program.js";
import { erasureOf, shortText } from "./type-text.js";

/** A range of a file by offsets, which keeps no document alive. */
export interface Place {
  path: string;
  start: number;
  end: number;
}

/** Something that the application may get at run time in a way that is not read, so that a list may be short. */
export interface Gap {
  what: string;
  place?: Place | undefined;
}

/** Its name. What nobody wrote gives the name of its type, and a library's member gives `instead`. */
export function placeOf(declaration: Type | Member, instead?: Type): Place {
  const { path } = typeOf(declaration);
  if (path === undefined) return placeOf(instead!);
  const { start } = declaration;
  if (start === undefined) return placeOf(typeOf(declaration));
  return { path, start, end: start + simpleNameOf(declaration).length };
}

export function placeOfCall({ path, start, name }: { path: string; start: number; name: string }): Place {
  return { path, start, end: start + name.length };
}

export function spanOf(view: TextView, { path, start, end }: Place): Span {
  return { document: view.document(path), start, end };
}

/** `src/a/B.java:12`. */
export function lineOf(view: TextView, place: Place): string {
  return placeText(spanOf(view, place));
}

export function declaredOf(view: TextView, declaration: Type | Member): Declared | undefined {
  const isWritten = typeOf(declaration).path !== undefined && declaration.start !== undefined;
  return isWritten ? declaredAt(spanOf(view, placeOf(declaration))) : undefined;
}

function memberText({ name, parameters }: Member): string {
  return parameters ? `${name}(${parameters.map(({ type }) => shortText(erasureOf(type))).join(", ")})` : name;
}

/** `a.Order#add(Item, int)`. */
export function symbolFor(declaration: Type | Member): string {
  return isMember(declaration) ? `${declaration.owner.name}#${memberText(declaration)}` : declaration.name;
}

/** `Order#add`, with the parameters only where they tell it from another member. */
export function briefFor(declaration: Type | Member): string {
  if (!isMember(declaration)) return shortText(declaration.name);
  const { owner, name, kind } = declaration;
  const isPlain = kind !== "constructor" && owner.members.every((each) => each === declaration || each.name !== name);
  return `${shortText(owner.name)}#${isPlain ? name : memberText(declaration)}`;
}
