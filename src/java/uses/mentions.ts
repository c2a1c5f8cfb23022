import { posix } from "node:path";
import { floorIndex, uniqueBy } from "../../base/collections.js";
import type { Span } from "../../files/document.js";
import { isJava } from "../../files/exclusions.js";
import type { Sources } from "../../session/sources.js";
import { codeAt, compareRanges, fileRangeOf, type FileRange } from "../symbols/findings.js";
import { tokensOf, wordPattern } from "../symbols/identifiers.js";
import type { Target } from "../symbols/locate.js";
import { outlineOf, textOf } from "../symbols/source.js";
import { isType } from "../syntax/declaration.js";

/** A mention of a name that no compiler checks, as in a string or a resource. */
export interface Mention extends FileRange {
  code: string;
}

export const buildFile = /(^|\/)(pom\.xml|[\w-]+\.gradle(\.kts)?)$/;
const serviceFile = /(^|\/)META-INF\/services\//;
const textFile =
  /\.(f?xml|xhtml|html?|jspx?|tld|properties|ya?ml|json|toml|sql|conf|cfg|mf|factories|imports|pro|ftlh?|vm|gradle|kts?|groovy|scala)$/i;

/** The qualified names by which strings and resources spell a declaration. */
export function spellings({ declared }: Target): string[] {
  if (!declared) return [];
  const { typeName = "", parent, name } = declared.declaration;
  const { packageName } = outlineOf(declared.document);
  const forms = (type: string): string[] =>
    [type, type.replaceAll(".", "$")].flatMap((each) =>
      packageName ? [`${packageName}.${each}`, `${packageName.replaceAll(".", "/")}/${each}`] : [each],
    );
  return isType(declared.declaration)
    ? forms(typeName)
    : [".", "#", "::"].map((mark) => `${parent?.name}${mark}${name}`);
}

/** Looks in string literals, resources, build scripts, other JVM languages, and Java that is not compiled. */
export function findMentions(
  view: Sources,
  names: readonly string[],
  isCurrent?: (rest: string) => boolean,
  isSearched: (path: string) => boolean = () => true,
): Mention[] {
  if (names.length === 0) return [];
  const pattern = wordPattern(names);
  const matches = (text: string): RegExpExecArray[] =>
    [...text.matchAll(pattern)].filter(({ index }) => !isCurrent?.(text.slice(index, index + 500)));
  const found: Mention[] = [];
  for (const [path, { generated }] of view.files) {
    if (generated || !isSearched(path) || !(isJava(path) || textFile.test(path) || serviceFile.test(path))) continue;
    if (serviceFile.test(path) && matches(posix.basename(path)).length > 0) {
      found.push({ ...fileRangeOf({ document: view.document(path), start: 0, end: 0 }), code: "(the file's name)" });
    }
    const text = view.text(path);
    if (!names.some((name) => text.includes(name))) continue;
    const document = view.document(path);
    let places: Span[] = matches(text).map(({ index, 0: name }) => ({
      document,
      start: index,
      end: index + name.length,
    }));
    if (path.endsWith("xml")) {
      const comments = [...text.matchAll(/<!--.*?-->/gs)];
      places = places.filter(
        ({ start }) => !comments.some(({ index, 0: all }) => index < start && start < index + all.length),
      );
    }
    // Build files name types and packages. A member's name in one is some other word, such as "build".
    if (buildFile.test(path)) places = places.filter((place) => /^\p{Lu}|[./]/u.test(textOf(place)));
    if (isJava(path) && view.covers(document)) {
      const { texts, starts } = tokensOf(document);
      places = places.filter(({ start }) => {
        const index = floorIndex(starts, start);
        return texts[index]?.startsWith('"') && start < starts[index]! + texts[index].length;
      });
    }
    found.push(...places.map((place) => ({ ...fileRangeOf(place), code: codeAt(place) })));
  }
  return uniqueBy(found, ({ path, range, code }) => `${path} ${range.start.line} ${code}`).sort(compareRanges);
}
