import { posix } from "node:path";
import type { FileIndex, TextView } from "../../session/text-view.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";
import { outlineOf, type Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";

/** The name by which a declaration is looked up. */
export function lookupName({ name, typeName }: Declaration): string {
  return typeName ? lastSegment(typeName) : name;
}

type Group = "types" | "members";

/**
 * The names that each file declares: one string with a name on each line and a tab between types and members. That
 * takes far less memory than outlines.
 */
export const nameIndex: FileIndex = {
  storedAs: "names",
  derive: (text) => {
    const { all } = parseOutline(text, "");
    const lines = (wanted: boolean): string[] => [
      ...new Set(all.filter((each) => isType(each) === wanted).map(lookupName)),
    ];
    return ["", ...lines(true), "\t", ...lines(false), ""].join("\n");
  },
};

/** A compact source file's class is named by the file alone. */
function linesOf(entry: string, path: string, group: Group): string {
  const tab = entry.indexOf("\t");
  return group === "types" ? `${entry.slice(0, tab)}${posix.basename(path, ".java")}\n` : entry.slice(tab + 1);
}

/** The name of every type, or of every member, in the workspace's sources. */
export function allNames(view: TextView, group: Group): Set<string> {
  const namesOf = (path: string): string[] => linesOf(view.entryOf(nameIndex, path), path, group).split("\n");
  return view.remember(`names ${group}`, () => new Set(view.sources.flatMap(namesOf).filter(Boolean)));
}

/** The workspace's types or members of one name. */
export function declaredNamed(view: TextView, group: Group, name: string): Declared[] {
  // A quick filter on a file's text. It skips names next to a dot, which are uses. A local class's name is made up by
  // the compiler, so it gets no filter.
  const clue = /^\w+$/.test(name) ? new RegExp(`(?<![^.]\\.|\\w)${name}\\b(?!\\.(?!java$))`) : undefined;
  return view
    .sourcesWhere(nameIndex, clue, (entry, path) => linesOf(entry, path, group).includes(`\n${name}\n`))
    .flatMap((path) => declaredIn(view, path))
    .filter(({ declaration }) => lookupName(declaration) === name && isType(declaration) === (group === "types"));
}

/**
 * The sources that declare a type or member whose name fits. `clue` is a quick filter that every such name must match.
 */
export function filesDeclaring(view: TextView, clue: RegExp | undefined, fits: (name: string) => boolean): string[] {
  return view.sourcesWhere(nameIndex, clue, (entry, path) => {
    const all = `${entry}${posix.basename(path, ".java")}`;
    return (clue?.test(all) ?? true) && all.split(/\s+/).some(fits);
  });
}

export function declaredIn(view: TextView, path: string): Declared[] {
  const document = view.document(path);
  return outlineOf(document).all.map((declaration) => ({ document, declaration }));
}
