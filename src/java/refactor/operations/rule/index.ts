// java_rewrite: replaces code by a rule. A rule has a pattern and a replacement, both Java code with holes such as
// `$x`. The compiler finds the matches (../../../uses/search.ts). Each is replaced by the replacement with its holes
// filled (render.ts), with parentheses where precedence needs them. Last, the names in the new code are imported.
import { groupBy } from "../../../../base/collections.js";
import { clip, count, some } from "../../../../base/words.js";
import { outlineOf } from "../../../symbols/source.js";
import { matchCode, type Match, type Query } from "../../../uses/search.js";
import { errorsOf } from "../../engine/errors.js";
import { importNames, type Written } from "../../engine/import-names.js";
import { usedImports } from "../../engine/imports.js";
import type { Rewrite } from "../../engine/rewrite.js";
import type { Proposal } from "../../steps/step.js";
import { captures, placesOf, warnOfEffects } from "./cautions.js";
import { joined, Rendering } from "./render.js";
import { templateOf } from "./template.js";

export interface Rule extends Query {
  replacement: string;
  /** The qualified names of types and static members that the replacement calls by their simple names. */
  imports: string[];
}

/** Replaces all code that fits a pattern. */
export async function rewriteByRule(rewrite: Rewrite, rule: Rule): Promise<Proposal> {
  const { draft } = rewrite;
  const imports = rule.imports.map((line) => line.replace(/^\s*(import\s+)?(static\s+)?|\s*;?\s*$/g, ""));
  const template = await templateOf(draft, rule.pattern, rule.replacement, imports);
  const { matches, paths } = await matchCode(draft, rule);
  const broken = new Set((await errorsOf(draft)).map(({ path }) => path));
  const unsure = paths.filter((path) => broken.has(path));
  if (unsure.length > 0)
    draft.warn("code_has_errors", `Matches may be missed where code does not compile: ${some(unsure)}.`);
  const leaveOut = (left: Match[], cause: string): void => {
    if (left.length > 0) draft.warn("not_changed", `Left as they are: ${placesOf(left)} ${cause}.`);
  };
  const groups = groupBy(matches, ({ document }) =>
    document.generated ? "generated" : outlineOf(document).damaged ? "damaged" : "open",
  );
  leaveOut(groups.get("generated") ?? [], "in generated code");
  leaveOut(groups.get("damaged") ?? [], "in files with syntax errors");
  const open = groups.get("open") ?? [];
  const byFile = groupBy(open, ({ document }) => document.path);
  const usedBefore = await usedImports(draft, [...byFile.keys()]);
  const written = new Map<string, Written[]>();
  const settled = new Set<Match>();
  for (const [path, found] of byFile) {
    const { document } = found[0]!;
    const rendering = new Rendering(document, found, template);
    const { text, own } = joined(rendering.pieces());
    rewrite.edit(path, [{ start: 0, end: document.text.length, text }]);
    for (const match of rendering.settled) settled.add(match);
    // A call that had a static import gets one again, if the replacement begins with a static member.
    const isFirst = ({ start, end }: Written): boolean => text.slice(start, end).startsWith(template.texts[0] || "\0");
    written.set(
      path,
      own.map((part) => ({ ...part, startsBare: part.of.isBareCall && isFirst(part) })),
    );
  }
  const done = open.filter((match) => settled.has(match));
  leaveOut(
    open.filter((match) => !settled.has(match)),
    "that overlap others. Run the rule again for them",
  );
  warnOfEffects(draft, done, template);
  await importNames(rewrite, written, usedBefore, imports);
  const [from, to] = [rule.pattern, rule.replacement || "nothing"].map((code) => clip(code.replace(/\s+/g, " "), 100));
  if (done.length > 0)
    draft.warn(
      "check_behaviour",
      "A rewrite may change behaviour on purpose, so it is compiled and not refused for that.",
    );
  return {
    title: `Rewrite ${count(done.length, "match", "matches")} of ${from} to ${to}`,
    ifEmpty: done.length > 0 ? `Each match of ${from} reads like the replacement already.` : `No code matches ${from}.`,
    keeps: "nothing",
    hazards: () => captures(done, template),
  };
}
