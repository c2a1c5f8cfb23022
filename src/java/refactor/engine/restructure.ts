import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import type { RestructureFact, RestructureFields } from "../../../jdtls/edit-facts.js";
import type { Draft } from "../../../session/draft.js";
import { symbolOf } from "../../symbols/naming.js";
import { declaredAt, type Declared } from "../../symbols/source.js";
import { dropOrphanedImports } from "./imports.js";
import type { Rewrite } from "./rewrite.js";
import { mended, warnOfLostComments } from "./mending.js";

/** A fact from our bundle, with the symbol that it is about. */
export type Fact = RestructureFact & { label: string; declared: Declared | undefined };

export interface Restructured {
  factsOf: (kind: Fact["kind"]) => Fact[];
  /** JDT's objections that did not stop it. */
  hazards: string[];
  /** The types that the members go to. */
  destination: string;
}

/**
 * Has JDT restructure members of one file, through our bundle, and takes its edits. `repair` may edit them before they
 * are compiled.
 */
export async function restructure(
  rewrite: Rewrite,
  members: Declared[],
  fields: Omit<RestructureFields, "at">,
  repair?: () => void,
): Promise<Restructured> {
  const { draft } = rewrite;
  const at = members.map(({ declaration }) => String(declaration.nameStart));
  const answer = await draft.facts("restructure", { ...fields, at, file: [members[0]!.document.uri], skip: [] });
  const facts = answer.facts.map((fact): Fact => {
    const declared = declaredOf(draft, fact);
    return { ...fact, declared, label: declared ? symbolOf(declared) : (fact.name ?? "") };
  });
  const factsOf = (kind: Fact["kind"]): Fact[] => facts.filter((fact) => fact.kind === kind);
  const said = (kind: Fact["kind"]): string[] => [...new Set(factsOf(kind).map(({ text }) => draft.translate(text!)))];
  if (said("fatal").length > 0) throw new Failure("refused", said("fatal").join(" "));
  for (const error of said("failed")) throw new Failure("refused", `JDT cannot do this here: it ends with ${error}.`);
  if (factsOf("blind").length > 0) {
    const cause = "JDT does not find the subtypes here, which happens in some projects with a module-info.java";
    throw new Failure("refused", `${cause}. Move the members by hand.`);
  }
  for (const { names: candidates = [] } of factsOf("choice")) {
    const cause = fields.to === undefined ? "required" : `${fields.to} does not name one destination`;
    throw new Failure("invalid_arguments", `to: ${cause}. Choose from: ${some(candidates, 30)}.`, { candidates });
  }
  // Each change names what it widens by itself (../review/public-api.ts).
  for (const warning of said("warning").filter((each) => !/^The visibility of .* will be changed/.test(each)))
    draft.warn("check_behaviour", warning);
  const destination = some(factsOf("destination").map(({ label }) => label));
  const texts = [...factsOf("edited"), ...factsOf("created")].map(({ kind, uri, text }) => {
    const path = draft.pathOf(uri!);
    if (path === undefined)
      throw new Failure("path_outside_workspace", "This would edit a file outside the workspace.");
    return { path, text: text!.replace(/^\uFEFF/, ""), isNew: kind === "created" };
  });
  const olds = texts.filter(({ isNew }) => !isNew).map(({ path }) => draft.document(path));
  for (const { path, text: given, isNew } of texts) {
    if (isNew) rewrite.create(path);
    const text = mended(path, given, olds);
    if (text !== rewrite.text(path)) rewrite.edit(path, [{ start: 0, end: rewrite.text(path).length, text }]);
  }
  repair?.();
  warnOfLostComments(
    draft,
    olds,
    texts.map(({ path }) => rewrite.text(path)),
  );
  const edited = texts.filter(({ path, isNew }) => !isNew && rewrite.text(path) !== draft.text(path));
  await dropOrphanedImports(rewrite, ...edited.map(({ path }) => path));
  return { factsOf, hazards: said("error"), destination };
}

function declaredOf(draft: Draft, { uri = "", start }: { uri?: string; start?: number }): Declared | undefined {
  const path = draft.pathOf(uri);
  if (path === undefined || start === undefined) return undefined;
  return declaredAt({ document: draft.document(path), start, end: start });
}
