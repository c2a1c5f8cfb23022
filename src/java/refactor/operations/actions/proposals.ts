import type { CodeAction, Diagnostic } from "vscode-languageserver-protocol";
import { Failure } from "../../../../base/errors.js";
import { clip } from "../../../../base/words.js";
import type { Span } from "../../../../files/document.js";
import type { Draft } from "../../../../session/draft.js";
import { placeText } from "../../../symbols/identifiers.js";
import { ask, selection } from "../../engine/requests.js";
import type { Proposal } from "../../steps/step.js";
import type { Action } from "./action.js";
import { formatPlainly } from "./formats.js";
import { inlineUses } from "./members.js";
import type { Selected } from "./selection.js";

const problemsAsked = 25;
const similarNamesListed = 4;

/** Proposals to hide: those that edit only jdtls's settings, and those that we have a tool or an action for. */
const leftOut = /^(Ignore compiler problem|Organize imports|Generate |Extract |Introduce Parameter|Change signature)/i;

export async function proposalsAt(
  draft: Draft,
  place: Span,
  only: string[],
  diagnostics: Diagnostic[] = [],
): Promise<CodeAction[]> {
  const params = { ...selection(place), context: { diagnostics, only } };
  const all = (await draft.request("proposals", params)) ?? [];
  // A proposal with a command needs an editor's dialog, so it cannot be used here.
  return all.filter(({ command, data, edit }) => !command && (data ?? edit) !== undefined);
}

/** jdtls forgets a proposal after a few more requests, so it is asked for anew when it is run. */
function actionOf(
  proposal: CodeAction,
  group: string,
  keeps: Proposal["keeps"],
  place: Span,
  again: () => Promise<CodeAction[]>,
): Action {
  const { title, kind } = proposal;
  const isInline = kind?.startsWith("refactor.inline") && title.startsWith("Inline");
  return {
    name: isInline ? "inline" : title,
    group,
    run: async (rewrite) => {
      const fresh = (await again()).find((each) => each.title === title) ?? proposal;
      const cannot = `jdtls could not work out "${title}".`;
      const edit = fresh.edit ?? (await ask(rewrite.draft, "proposalEdit", fresh, cannot)).edit;
      const start = rewrite.mark();
      rewrite.take(edit);
      if (/^Inline (Method|Constant)/.test(title) && rewrite.since(start).length === 0) {
        // jdtls gives no reason, but JDT does when our bundle asks it to inline.
        const { hazards, ifEmpty } = await inlineUses(rewrite, place);
        const reason =
          rewrite.since(start).length === 0 ? ifEmpty! : [cannot, ...((await hazards?.()) ?? [])].join(" ");
        throw new Failure("refused", reason);
      }
      const described = { title: `${title} at ${placeText(place)}`, ifEmpty: cannot, keeps };
      const mend = async (): Promise<Proposal | undefined> => {
        rewrite.take(edit);
        return (await formatPlainly(rewrite, place.document)) ? described : undefined;
      };
      return /^Use '(String\.format|MessageFormat)'/.test(title) ? { ...described, mend } : described;
    },
  };
}

/** Drops unhelpful fixes. For an unknown name jdtls proposes every similar one in the JDK, including its internals. */
function worthListing(fixes: CodeAction[]): CodeAction[] {
  const usable = fixes.filter(
    ({ title }) => !leftOut.test(title) && !/ \((com\.sun|sun|jdk\.\w*\.?internal)\b/.test(title),
  );
  const guesses = usable.filter(({ title }) => title.startsWith("Change to ")).slice(similarNamesListed);
  return usable.filter((fix) => !guesses.includes(fix));
}

/** The fixes for each problem that touches the selection, errors first. */
export async function quickFixes(draft: Draft, selected: Selected): Promise<Action[]> {
  const { document, start, end, isWholeFile } = selected;
  const problems = (await draft.diagnosticsOf(document.path))
    .map((diagnostic) => {
      const { range } = diagnostic;
      return {
        diagnostic,
        place: { document, start: document.offsetAt(range.start), end: document.offsetAt(range.end) },
      };
    })
    .filter(({ place }) => isWholeFile || (place.start <= end && start <= place.end))
    .sort((a, b) => (a.diagnostic.severity ?? 0) - (b.diagnostic.severity ?? 0) || a.place.start - b.place.start);
  if (problems.length > problemsAsked) {
    draft.warn(
      "partial_answer",
      `Only ${problemsAsked} of ${problems.length} problems have their fixes listed. Give line for another.`,
    );
  }
  const actions: Action[] = [];
  for (const { diagnostic, place } of problems.slice(0, problemsAsked)) {
    const { message } = diagnostic;
    const { line, character } = diagnostic.range.start;
    const text = clip(draft.translate(typeof message === "string" ? message : message.value), 200);
    const fixes = async (): Promise<CodeAction[]> =>
      worthListing(await proposalsAt(draft, place, ["quickfix"], [diagnostic]));
    // A quick fix is there to change what the code does.
    for (const fix of await fixes())
      actions.push(actionOf(fix, `Fixes for ${line + 1}:${character + 1} ${text}`, "nothing", place, fixes));
  }
  return actions;
}

/** Inlining, and jdtls's small rewrites such as inverting a condition. */
export function rewrites(draft: Draft, place: Span, offered: CodeAction[]): Action[] {
  const again = (): Promise<CodeAction[]> => proposalsAt(draft, place, rewriteKinds);
  return offered
    .filter(({ title }) => !leftOut.test(title))
    .map((each) => actionOf(each, "Rewrite", "behaviour", place, again));
}

export const rewriteKinds = ["refactor", "quickassist"];
