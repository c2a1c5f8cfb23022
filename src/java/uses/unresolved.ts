import { groupBy } from "../../base/collections.js";
import type { Span } from "../../workspace/mirror/document.js";
import type { Problem } from "../../workspace/problems.js";
import type { Resolver } from "../../workspace/resolver.js";
import type { Sources } from "../../workspace/sources.js";
import { rangeKey, fileRangeOf, useOf, type Use } from "../symbols/findings.js";
import { resolve, type Target } from "../symbols/locate.js";
import { mentions, mentionsIn } from "./words.js";
import { isInImport, outlineOf, textOf } from "../symbols/source.js";
import { enclosing, type Declaration } from "../syntax/declaration.js";

/** Up to this size the first compile takes about a second, and is worth waiting for. */
const smallProject = 100;

/**
 * Mentions of the target's name that jdtls's search drops because they do not compile, as the callers do right after a
 * signature changes. Undefined when finding out would hold up a useful answer for the whole first compile.
 */
export async function unresolvedUses(view: Resolver, target: Target, exact: Use[]): Promise<Use[] | undefined> {
  const { declared, place } = target;
  if (!declared) return [];
  if (!view.isCompiled && exact.length > 0 && view.sources.length > smallProject) return undefined;
  return view.cached(
    `unresolved ${place.document.uri} ${place.start} ${target.label} ${textOf(target.origin)}`,
    async () => {
      const { name, kind } = declared.declaration;
      const known = new Set(exact.map(rangeKey));
      const errors = (await view.problems()).filter(
        ({ severity, path }) => severity === "error" && path.endsWith(".java"),
      );
      const found: Use[] = [];
      for (const [path, inFile] of groupBy(errors, (error) => error.path)) {
        if (!view.files.has(path) || !mentions(view, path, name)) continue;
        const document = view.document(path);
        const stretches = inFile.map(
          ({ range }) => [document.offsetAt(range.start), document.offsetAt(range.end)] as const,
        );
        const places: Span[] = mentionsIn(document, name).filter((mention) => fitsKind(mention, declared.declaration));
        if (kind === "constructor") places.push(...delegations(view, inFile, name));
        for (const each of places.filter((one) => !known.has(rangeKey(fileRangeOf(one))))) {
          const isFaulted = stretches.some(([start, end]) => start <= each.start && each.start < end);
          if (isFaulted || (isNearError(each, stretches) && (await mayMean(view, each, target))))
            found.push(useOf(each));
        }
      }
      return found;
    },
  );
}

function fitsKind(mention: Span & { isCall: boolean }, { kind }: Declaration): boolean {
  if (kind === "method") return mention.isCall || isInImport(mention);
  if (kind === "field" || kind === "enumConstant") return !mention.isCall;
  return kind !== "constructor" || mention.isCall || /^\s*(<|::)/.test(mention.document.text.substr(mention.end, 20));
}

/** Calls of a constructor that do not spell its name: `super(...)`, `this(...)` and the implicit one. */
function delegations(view: Sources, errors: Problem[], name: string): Span[] {
  return errors
    .filter(({ message }) => /constructor (?:[^\s(<]*\.)?([^\s(<.]+)[(<]/.exec(message)?.[1] === name)
    .map(({ path, range }) => {
      const document = view.document(path);
      const start = document.offsetAt(range.start);
      return { document, start, end: start + (/^[\w$]*/.exec(document.text.substr(start, 200))?.[0].length ?? 0) };
    })
    .filter(({ document, start, end }) => document.text.slice(start, end) !== "new");
}

/** An error in a receiver or an argument hides a call too, so the whole member is in doubt. */
function isNearError({ document, start }: Span, stretches: (readonly [number, number])[]): boolean {
  const outline = outlineOf(document);
  const member = enclosing(outline, start);
  return outline.damaged || stretches.some(([from]) => enclosing(outline, from) === member);
}

async function mayMean(view: Resolver, place: Span, target: Target): Promise<boolean> {
  const [meant] = await resolve(view, place);
  return !meant || meant.label === target.label;
}
