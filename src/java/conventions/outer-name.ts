import type { Declared } from "../symbols/source.js";
import type { Codebase } from "./codebase.js";

/** A way in which something other than compiled code depends on a declaration's name. */
export interface OuterName {
  /** A clause such as `JPA stores it in the column "title"`. A change keeps the name if it keeps this text. */
  use: string;
  /**
   * - `data`: it is part of what an object is stored or sent as, so it may go only with its type.
   * - `hook`: the same, and it also matters when a declaration comes to have it.
   * - `entry`: something asks for it, so it may not go at all.
   * - `label`: it may go with its declaration, but may not change.
   */
  kind: "data" | "hook" | "entry" | "label";
  /** A query or a mapping spells out the name of this property, and a rename may rewrite it there. */
  isInQuery?: boolean;
  /** For a string in the code that holds the name: the file, the line, and the name. */
  lookup?: { path: string; place: string; name: string };
  /**
   * Tells the names of other members that have to change with it. If one does, the change is taken to be consistent.
   */
  follows?: (name: string) => boolean;
  keptBy?: NamingAnnotation | undefined;
}

/** The annotation that spells an outer name out, so that it no longer depends on the name in the code. */
export interface NamingAnnotation {
  /** Qualified. */
  type: string;
  element: string;
  value: string;
  /** If it belongs on a parameter, that parameter's index. */
  parameter?: number;
}

export type Convention = (code: Codebase, declared: Declared) => OuterName[];

export function elementText({ element, value }: NamingAnnotation, isAlone: boolean): string {
  return `${isAlone && element === "value" ? "" : `${element} = `}${JSON.stringify(value)}`;
}

/** A name as the JavaBeans rule turns it into a property or a bean's name: `Url` becomes `url`, and `URL` stays. */
export function decapitalized(name: string): string {
  return /^\p{Lu}{2}/u.test(name) ? name : name.replace(/^./u, (first) => first.toLowerCase());
}
