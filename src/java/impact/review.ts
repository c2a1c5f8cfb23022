import { limits } from "../../base/limits.js";
import { withBindings } from "../../session/resolver.js";
import type { ClassesView } from "../../session/view.js";
import { summaryOf, useOf, type SymbolSummary, type Use } from "../symbols/findings.js";
import { targetOf } from "../symbols/locate.js";
import { symbolOf } from "../symbols/naming.js";
import { isPublicApi, isTestMethod } from "../symbols/roles.js";
import { isType } from "../syntax/declaration.js";
import { usesInOtherLanguages } from "../uses/other-languages.js";
import { findReferences } from "../uses/references.js";
import { apiBreakOf } from "./api-breaks.js";
import { changedLines, type Changes, type MemberChange } from "./changes.js";
import { movesAmong, onlyGained } from "./moves.js";

export interface Reviewed extends Pick<SymbolSummary, "symbol" | "kind" | "path"> {
  change: "added" | "removed" | "changed";
  /** Zero-based. Absent for what was removed. */
  line?: number;
  /** How it breaks code outside the workspace. */
  apiBreak?: string;
  /** For a removed declaration that was added elsewhere, the new symbol. For that added one, the old symbol. */
  movedTo?: string;
  movedFrom?: string;
  /** Set if these annotations are all that changed. */
  gainedAnnotations?: string[];
  /** Its uses on lines that the diff does not touch. Absent if they were not searched for. */
  callers?: Use[];
}

/** The changed members, those that break the public API first. */
export async function reviewOf(view: ClassesView, changes: Changes): Promise<Reviewed[]> {
  const lines = changedLines(changes);
  const whole = new Set(
    changes.members.flatMap(({ before, after }) => (before && after ? [] : (before ?? after)!.declaration)),
  );
  // When a whole type was added or removed, its members are not listed as well.
  const members = changes.members.filter(({ before, after }) => !whole.has((after ?? before)!.declaration.parent!));
  const moves = movesAmong(changes.members);
  const origins = new Map([...moves].map(([removed, added]) => [added, symbolOf(removed.before!)]));
  const items = members.map((change): [MemberChange, Reviewed] => {
    const { before, after } = change;
    const declared = (after ?? before)!;
    const { path } = declared.document;
    const isApi = !view.project.isTest(path) && isPublicApi((before ?? after)!.declaration);
    const item: Reviewed = {
      symbol: symbolOf(declared),
      kind: declared.declaration.kind,
      path,
      change: !before ? "added" : after ? "changed" : "removed",
      line: after && summaryOf(targetOf(after)).range.start.line,
      apiBreak: isApi ? apiBreakOf(change) : undefined,
      movedTo: moves.has(change) ? symbolOf(moves.get(change)!.after!) : undefined,
      movedFrom: origins.get(change),
      gainedAnnotations: onlyGained(change),
    };
    return [change, item];
  });
  const rank = ({ apiBreak, path }: Reviewed): number => (apiBreak ? 0 : view.project.isTest(path) ? 2 : 1);
  items.sort(([, a], [, b]) => rank(a) - rank(b));
  const called = items.filter(([{ before, after }, { apiBreak }]) => {
    const declaration = before && after?.declaration;
    return declaration?.name && !isTestMethod(declaration) && (!isType(declaration) || apiBreak);
  });
  for (const [{ after }, item] of called.slice(0, limits.impactSearches)) {
    view.call.progress(`finding the callers of ${item.symbol}`);
    const { uses } = await findReferences(withBindings(view), targetOf(after!));
    item.callers = uses.filter(
      ({ path, range, member }) => member !== "import" && !lines.get(path)?.has(range.start.line + 1),
    );
  }
  // No compiler reports a dynamic call of a member that is gone.
  for (const [{ before, after }, item] of items) {
    const left = after ? [] : await usesInOtherLanguages(view, before);
    if (left.length > 0) item.callers = left.map((use) => ({ ...useOf(use), isPossible: use.isPossible }));
  }
  if (called.length > limits.impactSearches)
    view.warn(
      "partial_answer",
      `Callers are given for ${limits.impactSearches} of ${called.length} changed members. java_references gives the others.`,
    );
  return items.map(([, item]) => item);
}
