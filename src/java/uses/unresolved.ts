import { groupBy } from "../../base/collections.js";
import type { Span } from "../../files/document.js";
import { withIndex, type Binder, type Resolver } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import type { BindingError } from "../symbols/bindings.js";
import { fileRangeOf, rangeKey, useOf, type Use } from "../symbols/findings.js";
import { resolve, type Target } from "../symbols/locate.js";
import { isInImport, outlineOf, textOf } from "../symbols/source.js";
import { mentions, mentionsIn } from "../symbols/words.js";
import { enclosing, type Declaration } from "../syntax/declaration.js";
import type { References } from "./references.js";

/** Mentions of the target's name that the compiler cannot resolve, as right after a signature changes. */
export async function unresolvedUses(view: Binder, target: Target, references: References): Promise<Use[]> {
  const { declared, place } = target;
  if (!declared) return [];
  return view.cached(
    `unresolved ${place.document.uri} ${place.start} ${target.label} ${textOf(target.origin)}`,
    async () => {
      const { name, kind } = declared.declaration;
      const known = new Set(references.uses.map(rangeKey));
      const errors = references.errors ?? (await errorsOfBuild(withIndex(view)));
      const found: Use[] = [];
      for (const [path, inFile] of groupBy(errors, (error) => error.path)) {
        if (!view.files.has(path) || !mentions(view, path, name)) continue;
        const document = view.document(path);
        const stretches = inFile.map(({ start, end }) => [start, end] as const);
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

async function errorsOfBuild(view: Resolver): Promise<BindingError[]> {
  const problems = await view.problems();
  return problems
    .filter(({ severity, path }) => severity === "error" && path.endsWith(".java") && view.files.has(path))
    .map(({ path, range, message }) => {
      const document = view.document(path);
      return { path, start: document.offsetAt(range.start), end: document.offsetAt(range.end), message };
    });
}

function fitsKind(mention: Span & { isCall: boolean }, { kind }: Declaration): boolean {
  if (kind === "method") return mention.isCall || isInImport(mention);
  if (kind === "field" || kind === "enumConstant") return !mention.isCall;
  return kind !== "constructor" || mention.isCall || /^\s*(<|::)/.test(mention.document.text.substr(mention.end, 20));
}

/** Calls of a constructor that do not spell its name: `super(...)`, `this(...)` and the implicit one. */
function delegations(view: Sources, errors: BindingError[], name: string): Span[] {
  return errors
    .filter(({ message }) => /constructor (?:[^\s(<]*\.)?([^\s(<.]+)[(<]/.exec(message)?.[1] === name)
    .map(({ path, start }) => {
      const document = view.document(path);
      return { document, start, end: start + (/^[\w$]*/.exec(document.text.substr(start, 200))?.[0].length ?? 0) };
    })
    .filter(({ document, start, end }) => document.text.slice(start, end) !== "new");
}

/**
 * Whether the enclosing member has an error. An error in a receiver or an argument also keeps a call from resolving.
 */
function isNearError({ document, start }: Span, stretches: (readonly [number, number])[]): boolean {
  const outline = outlineOf(document);
  const member = enclosing(outline, start);
  return outline.damaged || stretches.some(([from]) => enclosing(outline, from) === member);
}

async function mayMean(view: Binder, place: Span, target: Target): Promise<boolean> {
  const [meant] = await resolve(view, place);
  return !meant || meant.label === target.label;
}
