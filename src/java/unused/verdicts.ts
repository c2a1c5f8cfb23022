import type { Span } from "../../files/document.js";
import { Rejected } from "../../jdtls/client.js";
import { withIndex, type Binder } from "../../session/resolver.js";
import type { Sources } from "../../session/sources.js";
import { frameworkRoleOf, type FrameworkRole } from "../application/roles.js";
import { outerNamesOf } from "../conventions/index.js";
import { part, readCode, within } from "../flow/code.js";
import { effectsIn } from "../flow/effects.js";
import { declaredNamed } from "../symbols/declared-names.js";
import { summaryOf, type SymbolSummary } from "../symbols/findings.js";
import { placeText } from "../symbols/identifiers.js";
import { targetOf } from "../symbols/locate.js";
import { frameworkAnnotation, isEntryPoint, isPublicApi, isSerializationHook, isVirtual } from "../symbols/roles.js";
import { outlineOf, type Declared } from "../symbols/source.js";
import { mentionsIn } from "../symbols/words.js";
import { isType, type Declaration } from "../syntax/declaration.js";
import { mayHaveSubtypes } from "../uses/implementations.js";
import { usesInOtherLanguages } from "../uses/other-languages.js";
import type { Evidence } from "./evidence.js";

/** How certain it is that a declaration is unused, from the most certain to the least. */
export const verdicts = ["certain", "tests_only", "cannot_tell"] as const;

const frameworkDoubt = "framework annotation";

export interface Unused extends SymbolSummary {
  verdict: (typeof verdicts)[number];
  reason: string;
}

/** What nothing uses in one file. The members of a type that is certainly unused are not listed on their own. */
export async function unusedIn(view: Binder, evidence: Evidence, path: string): Promise<Unused[]> {
  const document = view.document(path);
  const found: Unused[] = [];
  const visit = async (declaration: Declaration): Promise<void> => {
    const declared = { document, declaration };
    // If jdtls fails on one symbol, the search goes on with the others.
    const unchecked = (error: unknown): Unused => {
      if (!(error instanceof Rejected)) throw error;
      return { ...summaryOf(targetOf(declared)), verdict: "cannot_tell", reason: "jdtls failed to search for it" };
    };
    const unused = isCandidate(declaration) ? await judge(view, evidence, declared).catch(unchecked) : undefined;
    if (unused) found.push(unused);
    if (isType(declaration) && unused?.verdict !== "certain")
      for (const child of declaration.children) await visit(child);
  };
  for (const type of document.generated ? [] : outlineOf(document).types) await visit(type);
  return found;
}

function isCandidate(declaration: Declaration): boolean {
  const { kind, parameters = [], parent } = declaration;
  if (kind === "initializer" || kind === "recordComponent") return false;
  if (isEntryPoint(declaration) || isSerializationHook(declaration)) return false;
  if (kind !== "constructor") return true;
  // A type's only constructor, or one without parameters, is there to replace the default constructor or for
  // reflection.
  const isSole = parent!.children.filter((each) => each.kind === "constructor").length === 1;
  return !isSole && parameters.length > 0 && parent!.kind !== "record";
}

async function judge(view: Binder, evidence: Evidence, declared: Declared): Promise<Unused | undefined> {
  if (declared.declaration.annotations.includes("Override")) return undefined;
  const inJava = await evidence.census.usageOf(view, declared);
  if (inJava === "code" || (await evidence.census.overrides(view, declared))) return undefined;
  const others = await usesInOtherLanguages(view, declared);
  const exact = others.filter(({ isPossible, kind }) => !isPossible && kind !== "import");
  const isTest = ({ document }: Span | Declared): boolean => view.project.isTest(document.path);
  if (exact.some((use) => !isTest(use) || isTest(declared))) return undefined;
  const role = await frameworkRoleOf(view, declared);
  if (role.isUsed) return undefined;
  const usage = exact.length > 0 ? "tests" : inJava;
  const possible = others.find((use) => !exact.includes(use) && (usage !== "tests" || !isTest(use)));
  if (possible) {
    const reason = `may be used at ${placeText(possible)}`;
    return { ...summaryOf(targetOf(declared)), verdict: "cannot_tell", reason };
  }
  const doubt = role.doubt ?? (await doubtAbout(view, evidence, declared, role));
  const found = summaryOf(targetOf(declared));
  if (role.doubt) return { ...found, verdict: "cannot_tell", reason: role.doubt };
  // The name of a derived query matters only while the method is there.
  const outer = outerNamesOf(evidence.code, declared).find(
    ({ lookup, kind }) => (!lookup || !view.project.isTest(lookup.path)) && !(role.isProxied && kind === "label"),
  );
  if (outer && !doubt?.startsWith(frameworkDoubt)) return { ...found, verdict: "cannot_tell", reason: outer.use };
  if (usage === "tests" && !doubt?.startsWith(frameworkDoubt))
    return { ...found, verdict: "tests_only", reason: doubt ?? "no use in main code" };
  const reason = doubt ?? (usage === "imports" ? "named only in an import" : undefined);
  return { ...found, verdict: reason ? "cannot_tell" : "certain", reason: reason ?? "no use" };
}

/** Why something without a use in the code may still be needed. */
async function doubtAbout(
  view: Binder,
  evidence: Evidence,
  declared: Declared,
  role: FrameworkRole,
): Promise<string | undefined> {
  const { document, declaration } = declared;
  const { name, kind, modifiers, parent } = declaration;
  const isOwnersConcern = kind === "field" ? !modifiers.includes("static") : !modifiers.includes("private");
  const annotation =
    frameworkAnnotation(declaration) ??
    declaration.children.map(frameworkAnnotation).find(Boolean) ??
    (parent && isOwnersConcern && !isType(declaration) ? frameworkAnnotation(parent) : undefined);
  if (annotation && !role.hasInertAnnotations) return `${frameworkDoubt} @${annotation}`;
  const isApi = isPublicApi(declaration) && !view.project.isTest(document.path) && !role.isInternal;
  const resource = evidence.inResources.get(name);
  if (resource && (!isApi || isType(declaration))) return `named in the resource ${resource}`;
  if (isApi) return "public API";
  if (evidence.inStrings.has(name)) return `named in a string in ${evidence.inStrings.get(name)}`;
  const broken = [...evidence.census.broken].find((path) => mentionsIn(view.document(path), name).length > 0);
  if (broken) return `named in ${broken}, which does not compile`;
  if (kind === "enumConstant") return "values() and valueOf() reach every constant";
  if (kind === "field" && (await hasEffectInValue(view, declared))) return "its initial value may have a side effect";
  if (kind === "constructor" && !(await hasLiveSibling(view, evidence, declared)))
    return "no constructor of its type is used";
  if (modifiers.includes("native") || parent?.children.some((each) => each.modifiers.includes("native"))) {
    return "native code may use it";
  }
  return role.isProxied ? undefined : doubtAboutInheritance(view, declared, role.isInternal);
}

function doubtAboutInheritance(
  view: Sources,
  { document, declaration }: Declared,
  isInternal = false,
): string | undefined {
  const { name, kind, modifiers, parent, end, parameters } = declaration;
  if (!parent || modifiers.includes("private")) return undefined;
  if (kind === "method" && document.text[end - 1] !== "}") return "abstract, so its implementations depend on it";
  const isOpen = modifiers.includes("public") || modifiers.includes("protected") || parent.kind === "interface";
  if (isOpen && /^(get|set|is)\p{Lu}/u.test(name) && isVirtual(declaration))
    return "a bean accessor, which reflection may call";
  if (!mayHaveSubtypes(view, parent.name)) return undefined;
  if (isOpen && !isInternal && !view.project.isTest(document.path))
    return "inherited by subtypes, which may be public API";
  const isTwin = ({ declaration: other }: Declared): boolean =>
    other.parent?.supertypes.length !== 0 &&
    other.nameStart !== declaration.nameStart &&
    other.parameters?.length === parameters?.length;
  return isVirtual(declaration) && declaredNamed(view, "members", name).some(isTwin)
    ? "a subtype may override it"
    : undefined;
}

/** Whether evaluating a field's initializer may have a side effect. */
async function hasEffectInValue(view: Binder, { document, declaration }: Declared): Promise<boolean> {
  if (!/[(=+-]/.test(document.text.slice(declaration.headerEnd, declaration.end).replace("=", ""))) return false;
  const types = await readCode(withIndex(view), [document.path], () => false);
  const field = types
    .flatMap((type) => within(type))
    .find((each) => part(each, "name")?.start === declaration.nameStart);
  const value = field && part(field, "initializer");
  const effects = effectsIn(withIndex(view));
  return (
    !value ||
    effects.declarations.settle(
      () => effects.of(value).writes.size > 0,
      (writes) => !writes,
    )
  );
}

/**
 * Whether another constructor stays. Deleting all of a type's constructors could leave final fields without a value.
 */
async function hasLiveSibling(
  view: Binder,
  { census }: Evidence,
  { document, declaration }: Declared,
): Promise<boolean> {
  for (const other of declaration.parent!.children) {
    if (other.kind !== "constructor" || other === declaration) continue;
    if (!isCandidate(other) || isPublicApi(other)) return true;
    if ((await census.usageOf(view, { document, declaration: other })) !== "none") return true;
  }
  return false;
}
