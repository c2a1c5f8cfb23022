import { uniqueBy } from "../../base/collections.js";
import type { Sources } from "../../session/sources.js";
import { compareRanges } from "../symbols/findings.js";
import type { Target } from "../symbols/locate.js";
import { isType } from "../syntax/declaration.js";
import { buildFile, findMentions, spellings, type Mention } from "./mentions.js";
import { propertyOf, queryMethodsOn } from "./query-methods.js";

const template = /\.(xhtml|html?|jspx?|ftlh?|vm)$/i;

/** Where frameworks name a declaration: resources, service files, templates, and Spring Data's query methods. */
export function mentionsOutsideJava(view: Sources, target: Target): Mention[] {
  const { declared, label } = target;
  if (!declared || declared.document.library !== undefined || !declared.declaration.name) return [];
  return view.remember(`outside ${declared.document.path} ${label}`, () => {
    // The uses in other languages are listed as such.
    const others = new Set(view.otherSources);
    const isResource = (path: string): boolean => !path.endsWith(".java") && !others.has(path);
    const found = findMentions(view, spellings(target), undefined, isResource);
    const { declaration, document } = declared;
    if (isType(declaration) || declaration.kind === "constructor") return found;
    const owner = { document, declaration: declaration.parent! };
    const property = propertyOf(declared);
    // An unqualified name counts only in a file that also names its type, or after a dot in a template.
    const aboutOwner = new Set(
      findMentions(view, spellings({ ...target, declared: owner }), undefined, isResource).map(({ path }) => path),
    );
    const names = [...new Set([declaration.name, property ?? declaration.name])];
    const isPossible = (path: string): boolean =>
      !buildFile.test(path) &&
      !others.has(path) &&
      (aboutOwner.has(path) || (template.test(path) && !declaration.modifiers.includes("static")));
    const afterDot = new RegExp(`(\\.|[*]\\{)(${names.join("|").replaceAll("$", "\\$")})\\b`);
    // A call such as `capacity(3)` is of some other method, not of the property behind `getCapacity`.
    const isOtherCall = (rest: string): boolean =>
      declaration.kind !== "recordComponent" && rest.startsWith(`${property}(`);
    const bare = findMentions(view, names, isOtherCall, isPossible).filter(
      ({ path, code }) => aboutOwner.has(path) || afterDot.test(code),
    );
    const all = [...found, ...bare, ...queryMethodsOn(view, declared)];
    return uniqueBy(all, ({ path, range }) => `${path} ${range.start.line}`).sort(compareRanges);
  });
}
