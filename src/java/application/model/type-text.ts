// Reads and rewrites the types that the bundle gives as text, such as `a.Box<#T,+a.B[]>`.
import type { TypeText } from "../../../jdtls/declaration-facts.js";

export function erasureOf(type: TypeText): string {
  return type.includes("<") ? type.slice(0, type.indexOf("<")) + type.slice(type.lastIndexOf(">") + 1) : type;
}

export function argumentsOf(type: TypeText): TypeText[] {
  if (!type.endsWith(">")) return [];
  const found: TypeText[] = [];
  for (let from = type.indexOf("<") + 1, at = from, depth = 0; at < type.length; at++) {
    if (depth === 0 && (type[at] === "," || type[at] === ">")) {
      found.push(type.slice(from, at));
      from = at + 1;
    } else depth += Number(type[at] === "<") - Number(type[at] === ">");
  }
  return found;
}

/** Puts the arguments in place of the variables of the same index. */
export function substituted(type: TypeText, variables: string[], values: TypeText[]): TypeText {
  if (values.length === 0 || !type.includes("#")) return type;
  return type.replace(/#([^,<>[]+)/g, (all, name: string) => values[variables.indexOf(name)] ?? all);
}

/** `+a.B` stands for an `a.B`. */
export function boundOf(type: TypeText): TypeText {
  return type.replace(/^\+/, "");
}

const containers =
  /^(java\.util\.(Collection|Optional|\w*List|\w*Set|\w*Map|Queue|Deque|stream\.Stream)|java\.lang\.Iterable|org\.springframework\.data\.domain\.(Page|Slice))$/;

/** What an array, a collection, a map or an `Optional` holds, at any depth. Any other type stays as it is. */
export function contentOf(type: TypeText): TypeText {
  if (type.endsWith("[]")) return contentOf(type.slice(0, -2));
  const held = containers.test(erasureOf(type)) ? argumentsOf(type).at(-1) : undefined;
  return held === undefined ? type : contentOf(boundOf(held));
}

/** As Java would write it. */
export function javaText(type: TypeText): string {
  return type.replaceAll("#", "").replaceAll(",", ", ").replaceAll("+", "? extends ").replaceAll("-", "? super ");
}

/** As Java would write it, without packages. */
export function shortText(type: TypeText): string {
  return javaText(type).replace(/(?<![\p{L}\p{N}_$.])(\p{Ll}[\p{L}\p{N}_$]*\.)+/gu, "");
}

/** Java EE's types under their names in Jakarta EE, so that one rule serves both. */
export function modern(name: string): string {
  return name.startsWith("javax.") ? `jakarta${name.slice("javax".length)}` : name;
}
