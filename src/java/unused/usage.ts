import type { Place } from "../../workspace/document.js";
import type { View } from "../../workspace/view.js";
import { resolve, targetOf } from "../locate.js";
import { filesMentioning, mentionsIn } from "../mentions.js";
import { erasedParameters } from "../naming.js";
import { usePlaces } from "../references.js";
import { isInComment, isInImport, outlineOf, type Declared } from "../source.js";
import { lastSegment } from "../symbol-name.js";
import type { Evidence } from "./evidence.js";

/** The strongest use that a declaration has outside itself. */
export type Usage = "code" | "tests" | "imports" | "none";

/** So many mentions are tried, in the hope of a quick proof, before a full search. */
const guesses = 3;

/** Tries the cheap ways first. Only `isExact` results come from the text or a search, and can prove there is no use. */
export async function usageOf(
  view: View,
  evidence: Evidence,
  declared: Declared,
): Promise<{ usage: Usage; isExact: boolean }> {
  const { document, declaration } = declared;
  const isMethod = declaration.kind === "method";
  const compiled = isMethod ? compiledUsage(view, evidence, declared) : undefined;
  if (compiled === "code") return { usage: compiled, isExact: true };
  const files = filesMentioning(view, declaration.name);
  // A constructor is also called without its name.
  if (declaration.kind === "constructor") return { usage: await searchedUsage(view, declared), isExact: true };
  const outside = (path: string): Place[] =>
    mentionsIn(view.document(path), declaration.name).filter((place) => !isWithin(place, declared));
  const own = outside(document.path);
  if (own.length === 0 && files.length <= 1) return { usage: "none", isExact: true };
  if (compiled) return { usage: compiled, isExact: false };
  const others = files.filter((path) => path !== document.path && counts(view, path, declared)).slice(0, guesses);
  const tries = [
    ...own.slice(0, guesses),
    ...others.flatMap((path) =>
      outside(path)
        .filter((place) => !isInImport(place))
        .slice(0, 1),
    ),
  ];
  for (const place of isMethod ? [] : tries.filter((each) => !isInImport(each))) {
    const meant = (await resolve(view, place))[0]?.declared;
    const found = meant?.declaration.kind === "constructor" ? meant.declaration.parent : meant?.declaration;
    if (meant?.document.path === document.path && found?.nameStart === declaration.nameStart) {
      return { usage: "code", isExact: true };
    }
  }
  return { usage: await searchedUsage(view, declared), isExact: true };
}

function isWithin(place: Place, { document, declaration }: Declared): boolean {
  // Fields that are declared together share their start.
  const start = declaration.kind === "field" ? declaration.nameStart : declaration.start;
  return place.document.path === document.path && start <= place.start && place.start < declaration.end;
}

/** A use in a test is a full use of other test code. */
function counts(view: View, path: string, { document }: Declared): boolean {
  return !view.project.isTest(path) || view.project.isTest(document.path);
}

export async function searchedUsage(view: View, declared: Declared): Promise<Usage> {
  const all = await usePlaces(view, targetOf(declared));
  const places = all.filter((place) => !isInComment(place) && !isWithin(place, declared));
  const inCode = places.filter((place) => !isInImport(place));
  if (inCode.some(({ document }) => counts(view, document.path, declared))) return "code";
  return inCode.length > 0 ? "tests" : places.length > 0 ? "imports" : "none";
}

/** What the class files say of a method, if they leave no doubt. They lack calls in code that can never run. */
function compiledUsage(view: View, { calls }: Evidence, declared: Declared): Usage | undefined {
  const { document, declaration } = declared;
  if (calls.size === 0) return undefined;
  const parameters = erasedParameters(declaration).map((type) => lastSegment(type.replace("...", "[]")));
  const alike = (calls.get(declaration.name) ?? []).filter((call) => call.parameters.join() === parameters.join());
  const { packageName } = outlineOf(document);
  const owner = (packageName && `${packageName}.`) + declaration.parent?.typeName?.replaceAll(".", "$");
  // A class file does not say which of its methods makes a call, so it cannot rule out that the method calls itself.
  const mayRecurse = mentionsIn(document, declaration.name).some((place) => isWithin(place, declared));
  const sure = alike.filter(
    (call) => call.owner === owner && call.from && !(mayRecurse && call.from === document.path),
  );
  if (sure.some(({ from }) => counts(view, from!, declared))) return "code";
  if (sure.length < alike.length) return undefined;
  return sure.length > 0 ? "tests" : "none";
}
