import type { Sources } from "../../workspace/sources.js";
import { outlineOf, type Declared } from "./source.js";
import { lastSegment } from "./symbol-name.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import { parseOutline } from "../syntax/parser.js";

/** The name by which a declaration is looked up. */
export function lookupName({ name, typeName }: Declaration): string {
  return typeName ? lastSegment(typeName) : name;
}

/** One string per file, with a name on each line, costs far less memory than outlines would. */
function namesIn(text: string): { types: string; members: string } {
  const { all } = parseOutline(text, "");
  const lines = (wanted: boolean): string =>
    ["", ...new Set(all.filter((each) => isType(each) === wanted).map(lookupName)), ""].join("\n");
  return { types: lines(true), members: lines(false) };
}

type Group = "types" | "members";

function namesOf(view: Sources, path: string, group: Group): string {
  // A compact source file's class is named by the file alone.
  const implied = group === "types" ? `${path.slice(path.lastIndexOf("/") + 1, -".java".length)}\n` : "";
  return view.perFile(path, namesIn)[group] + implied;
}

/** The name of every type, or of every member, in the workspace's sources. */
export function allNames(view: Sources, group: Group): Set<string> {
  return view.remember(`names ${group}`, () => {
    return new Set(view.sources.flatMap((path) => namesOf(view, path, group).split("\n").filter(Boolean)));
  });
}

/** The workspace's types or members of one name. */
export function declaredNamed(view: Sources, group: Group, name: string): Declared[] {
  return view.sources
    .filter((path) => namesOf(view, path, group).includes(`\n${name}\n`))
    .flatMap((path) => declaredIn(view, path))
    .filter(({ declaration }) => lookupName(declaration) === name && isType(declaration) === (group === "types"));
}

/** The sources that declare a type or member with one of these names. */
export function filesDeclaring(view: Sources, names: ReadonlySet<string>): string[] {
  const declares = (path: string, group: Group): boolean =>
    namesOf(view, path, group)
      .split("\n")
      .some((name) => names.has(name));
  return view.sources.filter((path) => declares(path, "types") || declares(path, "members"));
}

export function declaredIn(view: Sources, path: string): Declared[] {
  const document = view.document(path);
  return outlineOf(document).all.map((declaration) => ({ document, declaration }));
}
