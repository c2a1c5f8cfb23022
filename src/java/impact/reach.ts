import type { Span } from "../../workspace/mirror/document.js";
import type { View } from "../../workspace/view.js";
import { declaredIn } from "../symbols/declared-names.js";
import { ownerOf } from "../hierarchy/calls.js";
import { targetOf } from "../symbols/locate.js";
import { filesMentioning, mentions, mentionsIn } from "../uses/words.js";
import { symbolOf } from "../symbols/naming.js";
import { useSpans } from "../uses/references.js";
import { frameworkAnnotation, isOverride, isSerializationHook, isTestMethod } from "../symbols/roles.js";
import { isInComment, isInImport, type Declared } from "../symbols/source.js";
import { isType, lineage } from "../syntax/declaration.js";
import type { Seeds } from "./seeds.js";

export interface Reach {
  /** The symbols of the top-level types that hold reached code. */
  types: Set<string>;
  /** Whether some of that code is annotated for a framework. */
  isWired: boolean;
  /** Whether the search limit was met, after which any mention of a type counted as a use of it. */
  isWidened: boolean;
}

/** At up to half a second each, this many exact searches keep a call within about 20 s. */
const mostSearches = 60;

/**
 * Walks from the seeds to all code that can run them. It errs on the side of too much: where a call could come from a
 * library or a framework, every user of the type counts.
 */
export async function reachFrom(view: View, seeds: Seeds): Promise<Reach> {
  const reach: Reach = { types: new Set(), isWired: false, isWidened: false };
  const broken = new Set(
    (await view.problems()).filter(({ severity }) => severity === "error").map(({ path }) => path),
  );
  const queue = new Map<string, Declared>();
  const add = (declared: Declared | undefined): void => {
    const key = `${declared?.document.path} ${declared?.declaration.nameStart}`;
    if (declared && !queue.has(key)) queue.set(key, declared);
  };
  const addFiles = (name: string): void => {
    const types = filesMentioning(view, name).flatMap((path) => declaredIn(view, path));
    types.filter(({ declaration }) => !declaration.parent).forEach(add);
  };
  seeds.declared.forEach(add);
  seeds.goneTypes.forEach(addFiles);
  let searches = 0;
  for (const declared of queue.values()) {
    const { document, declaration } = declared;
    const types = lineage(declaration).filter(isType);
    const [type, top] = [types.find((each) => each.name !== ""), types.at(-1)];
    if (!type || !top) continue;
    reach.types.add(symbolOf({ document, declaration: top }));
    const isTest = view.project.isTest(document.path);
    const isAnnotated = [declaration, type].some(frameworkAnnotation);
    reach.isWired ||= isAnnotated && !isTest;
    if (searches >= mostSearches && document.library === undefined) {
      reach.isWidened = true;
      for (const each of declaredIn(view, document.path))
        if (each.declaration.typeName && each.declaration.name) add(each);
      if (declaration === type) addFiles(type.name);
      continue;
    }
    if (declaration !== type && document.library === undefined && (await runsUnnamed(view, declared))) {
      add({ document, declaration: type });
    }
    const { name, kind } = declaration;
    const isNamed = kind === "constructor" || view.sources.some((path) => isMentionedIn(view, path, declared));
    if (!name || !isNamed || isTestMethod(declaration)) continue;
    view.call.progress(`following ${symbolOf(declared)}`);
    searches++;
    // A search misses the uses that do not compile.
    const doubtful = [...broken].filter(
      (path) => view.files.has(path) && path.endsWith(".java") && mentions(view, path, name),
    );
    const places: Span[] = [
      ...(await useSpans(view, targetOf(declared))),
      ...doubtful.flatMap((path) => mentionsIn(view.document(path), name)),
    ];
    for (const place of places) if (!isInComment(place) && !isInImport(place)) add(ownerOf(place));
  }
  return reach;
}

function isMentionedIn(view: View, path: string, { document, declaration: { name } }: Declared): boolean {
  return path === document.path ? mentionsIn(document, name).length > 0 : mentions(view, path, name);
}

/** Whether a member can run without a call that names it. */
async function runsUnnamed(view: View, declared: Declared): Promise<boolean> {
  const { document, declaration } = declared;
  const { kind, parent, headerEnd, end, modifiers } = declaration;
  if (frameworkAnnotation(declaration) || isSerializationHook(declaration) || isTestMethod(declaration)) return true;
  if (frameworkAnnotation(parent!) && !modifiers.includes("static")) return true;
  // A constant does nothing until it is read; any other field is set whenever its type is used.
  if (kind === "field") return !modifiers.includes("static") || document.text.slice(headerEnd, end).includes("(");
  if (kind !== "method")
    return kind !== "constructor" || parent!.kind === "enum" || declaration.parameters?.length === 0;
  // A static method in test code may be a data provider, which an annotation names in a string.
  return (modifiers.includes("static") && view.project.isTest(document.path)) || isOverride(view, declared);
}
