import { uniqueBy } from "../../base/collections.js";
import type { Sources } from "../../workspace/sources.js";
import { declaredIn } from "../symbols/declared-names.js";
import { codeAt, compareRanges, fileRangeOf } from "../symbols/findings.js";
import type { Target } from "../symbols/locate.js";
import { filesWithWord } from "./words.js";
import { buildFile, findMentions, spellings, type Mention } from "./mentions.js";
import { nameSpan, type Declared } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";

const template = /\.(xhtml|html?|jspx?|ftlh?|vm)$/i;

/** Where frameworks name a declaration: resources, service files, templates, and Spring Data's query methods. */
export function mentionsOutsideJava(view: Sources, target: Target): Mention[] {
  const { declared, label } = target;
  if (!declared || declared.document.library !== undefined || !declared.declaration.name) return [];
  return view.remember(`outside ${declared.document.path} ${label}`, () => {
    const isResource = (path: string): boolean => !path.endsWith(".java");
    const found = findMentions(view, spellings(target), undefined, isResource);
    const { declaration, document } = declared;
    if (isType(declaration) || declaration.kind === "constructor") return found;
    const owner = { document, declaration: declaration.parent! };
    const property = propertyOf(declared);
    // A bare name says something only in a file that is about its type, or after a dot in a template.
    const aboutOwner = new Set(
      findMentions(view, spellings({ ...target, declared: owner }), undefined, isResource).map(({ path }) => path),
    );
    const names = [...new Set([declaration.name, property ?? declaration.name])];
    const isPossible = (path: string): boolean =>
      !buildFile.test(path) &&
      (aboutOwner.has(path) || (template.test(path) && !declaration.modifiers.includes("static")));
    const afterDot = new RegExp(`(\\.|[*]\\{)(${names.join("|").replaceAll("$", "\\$")})\\b`);
    const bare = findMentions(view, names, undefined, isPossible).filter(
      ({ path, code }) => aboutOwner.has(path) || afterDot.test(code),
    );
    const all = [...found, ...bare, ...(property ? queryMethods(view, owner, property) : [])];
    return uniqueBy(all, ({ path, range }) => `${path} ${range.start.line}`).sort(compareRanges);
  });
}

/** The bean property that a field or an accessor stands for. */
function propertyOf({ declaration: { kind, name, modifiers } }: Declared): string | undefined {
  if (modifiers.includes("static")) return undefined;
  return kind === "method"
    ? /^(?:get|set|is)(\p{Lu}.*)/u.exec(name)?.[1]?.replace(/^./, (first) => first.toLowerCase())
    : name;
}

function queryMethods(view: Sources, entity: Declared, property: string): Mention[] {
  const word = property.replace(/^./, (first) => first.toUpperCase()).replaceAll("$", "\\$");
  const query = new RegExp(`^\\w*?By(\\w*(And|Or|By|_))?${word}(?!\\p{Ll})`, "u");
  return filesWithWord(view, entity.declaration.name)
    .flatMap((path) => declaredIn(view, path))
    .filter(({ document, declaration: { kind, name, parent } }) => {
      const header =
        kind === "method" && parent?.kind === "interface" ? document.text.slice(parent.nameEnd, parent.headerEnd) : "";
      return (
        /Repository\s*</.test(header) &&
        header.split(/[^\p{L}\w$]+/u).includes(entity.declaration.name) &&
        query.test(name)
      );
    })
    .map((method) => ({ ...fileRangeOf(nameSpan(method)), code: codeAt(nameSpan(method)) }));
}
