import type { Sources } from "../../session/sources.js";
import { declaredIn } from "../symbols/declared-names.js";
import { codeAt, fileRangeOf } from "../symbols/findings.js";
import { nameSpan, type Declared } from "../symbols/source.js";
import { lastSegment } from "../symbols/symbol-name.js";
import { filesWithWord } from "../symbols/words.js";
import { isType } from "../syntax/declaration.js";
import { tokenize } from "../syntax/tokens.js";
import type { Mention } from "./mentions.js";

/** `findByOwnerAddressCity` goes through this many other entities at most. */
const deepestPath = 2;

/** The bean property that a field or an accessor stands for. */
export function propertyOf({ declaration: { kind, name, modifiers } }: Declared): string | undefined {
  if (modifiers.includes("static")) return undefined;
  if (kind === "field" || kind === "recordComponent") return name;
  return /^(?:get|set|is)(\p{Lu}.*)/u
    .exec(kind === "method" ? name : "")?.[1]
    ?.replace(/^./, (first) => first.toLowerCase());
}

/** The methods of repositories from whose names Spring Data derives a query on a member's property. */
export function queryMethodsOn(view: Sources, member: Declared | undefined): Mention[] {
  const property = member && propertyOf(member);
  if (!property || !view.sources.some((path) => view.text(path).includes("Repository"))) return [];
  const methods = new Set(methodsOn(view, member.declaration.parent!.name, wordOf(property), deepestPath));
  return [...methods].map(nameSpan).map((name) => ({ ...fileRangeOf(name), code: codeAt(name) }));
}

function wordOf(property: string): string {
  return property.replace(/^./u, (first) => first.toUpperCase()).replaceAll("$", "\\$");
}

function methodsOn(view: Sources, owner: string, path: string, depth: number): Declared[] {
  const query = new RegExp(`^\\w*?By(\\w*(And|Or|By|Asc|Desc))?${path}(?!\\p{Ll})`, "u");
  return [...heirsOf(view, owner)].flatMap((entity) =>
    around(view, entity).flatMap((each) => {
      const { document, declaration } = each;
      const { kind, name, parent } = declaration;
      const names = (start: number, end: number): boolean =>
        tokenize(document.text.slice(start, end)).texts.includes(entity);
      if (kind === "field" && depth > 0 && names(declaration.start, declaration.nameStart))
        return methodsOn(view, parent!.name, `${wordOf(name)}_?${path}`, depth - 1);
      const isQuery = kind === "method" && parent?.kind === "interface" && query.test(name);
      return isQuery && names(parent.start, parent.headerEnd) && isRepository(view, { document, declaration: parent })
        ? each
        : [];
    }),
  );
}

function around(view: Sources, word: string): Declared[] {
  return view.remember(`declared around ${word}`, () =>
    filesWithWord(view, word).flatMap((path) => declaredIn(view, path)),
  );
}

/** The type's name, and those of the types that inherit its properties. */
function heirsOf(view: Sources, type: string): Set<string> {
  const names = new Set([type]);
  for (const name of names) {
    for (const { declaration } of around(view, name)) {
      if (declaration.name && declaration.supertypes.map(lastSegment).includes(name)) names.add(declaration.name);
    }
  }
  return names;
}

export function isRepository(view: Sources, { declaration }: Declared, depth = 5): boolean {
  const above = [...declaration.supertypes, ...declaration.annotations].map(lastSegment);
  const leadsToOne = (name: string): boolean =>
    around(view, name).some(
      (each) => isType(each.declaration) && each.declaration.name === name && isRepository(view, each, depth - 1),
    );
  return above.some((name) => /Repository(Definition)?$/.test(name) || (depth > 0 && leadsToOne(name)));
}
