import type { Sources } from "../../session/sources.js";
import { ownerOf } from "../hierarchy/calls.js";
import { frameworkAnnotation, isSerializationHook } from "../symbols/roles.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../symbols/source.js";
import { filesMentioning, mentionsIn } from "../symbols/words.js";
import { lineage } from "../syntax/declaration.js";
import type { Users } from "./users.js";

/** Where the search for tests starts. */
export interface Seeds {
  declared: Declared[];
  /** Java files that count as a whole. */
  files: string[];
  /** The types that no longer exist, with the files that they were in. */
  goneTypes: { name: string; path: string }[];
  /** Whether code that uses reflection or searches the class path counts as a user of everything. */
  distrustsReflection: boolean;
}

export interface Reach {
  /** The files that hold code which can run the seeds. */
  files: Set<string>;
  /** Whether a container may find some of that code by its annotations. */
  isWired: boolean;
  /** The files among them whose types a configuration file names, so that any test may run them. */
  configured: string[];
}

/** Libraries call these on any object that they are handed. */
const calledByConvention =
  /^((get|is|set|with)\P{Ll}.*|toString|hashCode|equals|clone|finalize|valueOf|values|of|from|main|suite)$/u;

/**
 * Finds, by static analysis, all code that can run the seeds. A method that runs only where it is named leads to the
 * members that name it. Any other declaration leads to every file that uses its type, and that whole file counts.
 */
export function reachFrom(view: Sources, users: Users, seeds: Seeds): Reach {
  const wholes = new Set([...seeds.files, ...seeds.goneTypes.flatMap(({ name }) => filesMentioning(view, name))]);
  const members = new Map(seeds.declared.map((each) => [each.declaration, each]));
  for (const { document, declaration } of members.values()) {
    const { path } = document;
    if (wholes.has(path)) continue;
    if (document.library === undefined && !runsOnlyWhenNamed(view, users, { document, declaration })) {
      wholes.add(path);
      continue;
    }
    // Another language may call a method without naming it or its class.
    if (view.otherSources.length > 0 && !declaration.modifiers.includes("private")) {
      if (document.library === undefined) wholes.add(path);
      else for (const other of view.otherSources) wholes.add(other);
    }
    const candidates =
      document.library === undefined ? new Set([path, ...users.of(path)]) : filesMentioning(view, declaration.name);
    for (const other of candidates) {
      if (!view.files.has(other)) wholes.add(other);
      if (wholes.has(other) || !view.text(other).includes(declaration.name)) continue;
      if (users.summaryOf(other).quoted.includes(declaration.name)) wholes.add(other);
      for (const span of mentionsIn(view.document(other), declaration.name)) {
        const around = ownerOf(span);
        if (around && !isInComment(span) && !isInImport(span)) members.set(around.declaration, around);
      }
    }
  }
  const named = [...members.values()].flatMap(({ document }) => (document.library === undefined ? document.path : []));
  if (seeds.distrustsReflection && wholes.size + named.length > 0) {
    const seesMain = [...wholes, ...named].some((path) => !view.project.isTest(path));
    // Main code is not expected to know of tests.
    const mayLoad = (path: string): boolean => seesMain || view.project.isTest(path);
    for (const path of [...view.sources, ...view.otherSources]) {
      const { reflects, scans } = users.summaryOf(path);
      if ((reflects || scans) && mayLoad(path)) wholes.add(path);
    }
    for (const path of users.namingPackages()) if (mayLoad(path)) wholes.add(path);
  }
  for (const path of wholes) for (const other of users.of(path)) wholes.add(other);
  return {
    files: new Set([...wholes, ...named]),
    isWired: [...wholes].some((path) => users.summaryOf(path).isWired && !/(Tests?|IT|Spec)\.\w+$/.test(path)),
    configured: [...wholes].filter((path) => users.isConfigured(path)),
  };
}

function runsOnlyWhenNamed(view: Sources, users: Users, { document, declaration }: Declared): boolean {
  const { kind, name, modifiers, parent } = declaration;
  if (kind !== "method" || !parent || view.project.isTest(document.path) || !users.isBound(document.path)) return false;
  if (lineage(declaration).some(frameworkAnnotation) || isSerializationHook(declaration)) return false;
  if (modifiers.includes("private")) return true;
  if (calledByConvention.test(name)) return false;
  // The method may override or implement a supertype's method, even of a supertype that only a subclass has.
  const isAlone =
    parent.kind === "class" &&
    !users.isExtended(document.path) &&
    !outlineOf(document).all.some(
      (each) => each.supertypes.length > 0 && (each === parent || each.supertypes.join().includes(parent.name)),
    );
  return modifiers.includes("static") || isAlone;
}
