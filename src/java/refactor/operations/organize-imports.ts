import { compareText } from "../../../base/collections.js";
import { Failure } from "../../../base/errors.js";
import { some } from "../../../base/words.js";
import { lastSegment } from "../../symbols/symbol-name.js";
import { selection } from "../engine/requests.js";
import type { Rewrite } from "../engine/rewrite.js";
import { scopeText, sourcesInScope } from "../engine/scope.js";
import type { Proposal } from "../engine/step.js";

/** A simple name that several types could stand for. */
export interface Ambiguity {
  path: string;
  name: string;
  candidates: string[];
}

interface Question {
  candidates: { fullyQualifiedName: string }[];
}

export function ambiguitiesText(ambiguities: Ambiguity[]): string {
  const lines = ambiguities.map(({ name, candidates }) => `${name}: ${some(candidates, 8)}`);
  return `Ambiguous, so not imported; pass the right ones as choose:\n${[...new Set(lines)].slice(0, 30).join("\n")}`;
}

/** `choices` are qualified names. The names that they do not settle are added to `open`. */
export async function organizeImports(
  rewrite: Rewrite,
  file: string | undefined,
  choices: readonly string[],
  open: Ambiguity[],
): Promise<Proposal> {
  const { draft } = rewrite;
  const documents = await sourcesInScope(draft, file);
  const unused = new Set(choices);
  for (const document of documents) {
    const choose = ([, questions]: unknown[]): unknown[] =>
      (questions as Question[]).flatMap(({ candidates }) => {
        const chosen = candidates.find(({ fullyQualifiedName }) => choices.includes(fullyQualifiedName));
        const names = candidates.map(({ fullyQualifiedName }) => fullyQualifiedName).sort(byLikelihood);
        if (chosen) unused.delete(chosen.fullyQualifiedName);
        else open.push({ path: document.path, name: lastSegment(names[0]!), candidates: names });
        return chosen ?? [];
      });
    const { result } = await draft.converse("organizeImports", selection({ document, start: 0, end: 0 }), {
      "java.action.organizeImports.chooseImports": choose,
    });
    rewrite.take(result);
  }
  if (unused.size > 0) draft.warn(`choose: ${some([...unused])} is no candidate for any ambiguous name.`);
  if (open.length > 0 && rewrite.fileEdits.length === 0) {
    const candidates = [...new Set(open.flatMap((each) => each.candidates))];
    throw new Failure("ambiguous_symbol", ambiguitiesText(open), { candidates, ambiguous: open });
  }
  const scope = scopeText(documents);
  return { title: `Organize the imports of ${scope}`, ifEmpty: `The imports of ${scope} are in order already.` };
}

/** The JDK's internals come last, so that a cut list still shows the likely ones. */
function byLikelihood(a: string, b: string): number {
  const rank = (name: string): number => Number(/^(com\.sun|sun|jdk)\./.test(name));
  return rank(a) - rank(b) || compareText(a, b);
}
