import { Failure } from "../../../base/errors.js";
import { Uncompilable } from "../../../session/draft.js";
import type { Code } from "../../flow/code.js";
import type { Mention } from "../../uses/mentions.js";
import type { ComparisonResult, Intent } from "../checks/comparison.js";
import { meaningBefore } from "../checks/meaning.js";
import type { Mark, Rewrite } from "../engine/rewrite.js";

/** What a refactoring says of the edits that it put into a `Rewrite`. */
export interface Proposal extends Intent {
  /** Such as "Rename com.acme.Order#total() to sum". */
  title: string;
  /** The reason to give if there are no edits. */
  ifEmpty?: string;
  /** The old and new names, which the messages of old errors may hold. */
  names?: string[];
  /** What the general check cannot see. It is asked once the change is staged. */
  hazards?: () => Promise<string[]> | string[];
  /** Asked once the change is staged. */
  mentions?: () => Mention[];
  /** A second try, from the start, that may keep what the first alters. Undefined where it sees no way. */
  mend?: (altered: Code[]) => Promise<Proposal | undefined>;
}

export type Refactoring = (rewrite: Rewrite) => Promise<Proposal>;

export interface Step extends Pick<Proposal, "title" | "names" | "mentions"> {
  hazards: string[];
  /** Those of them that a later step could end, as when a subclass follows its superclass into another package. */
  passing: string[];
  /** False for a change that jdtls could only take in after a new import of the project. */
  isStaged: boolean;
}

/** Works one refactoring out on top of those before it, stages it, and compares what the code means on both sides. */
export async function takeStep(rewrite: Rewrite, refactoring: Refactoring, isLast = true): Promise<Step> {
  const start = rewrite.mark();
  const proposal = await refactoring(rewrite);
  const { title, ifEmpty } = proposal;
  if (rewrite.since(start).length === 0) {
    throw new Failure("refused", ifEmpty ?? `${title}: jdtls found nothing to edit.`, { totalEdits: 0 });
  }
  const first = rewrite.mark();
  try {
    let found = await checked(rewrite, start, proposal, isLast);
    if (found.altered.length > 0 && proposal.mend) {
      await rewrite.reset(start);
      const mended = await proposal.mend(found.altered).catch(unlessRefused);
      const second = mended && (await checked(rewrite, start, mended, isLast));
      if (second?.hazards.length === 0) found = second;
      else await rewrite.reset(first);
    }
    const own = (await proposal.hazards?.()) ?? [];
    const passing = found.altered.length === 0 ? found.hazards : [];
    return { ...proposal, hazards: [...new Set([...own, ...found.hazards])], passing, isStaged: true };
  } catch (error) {
    if (!(error instanceof Uncompilable)) throw error;
    return { title, hazards: [error.message], passing: [], isStaged: false };
  }
}

export function unlessRefused(error: unknown): undefined {
  if (error instanceof Failure && error.type === "refused") return undefined;
  throw error;
}

/** Compares the change so far with the state at a mark, and leaves it staged. After the last step, javac starts meanwhile. */
export async function checked(
  rewrite: Rewrite,
  start: Mark,
  intent: Intent,
  isLast: boolean,
): Promise<ComparisonResult> {
  const { draft } = rewrite;
  const [steps, end] = [rewrite.since(start), rewrite.mark()];
  let compare;
  if (intent.keeps !== "nothing") {
    try {
      await rewrite.reset(start);
      compare = await meaningBefore(draft, steps, intent);
    } finally {
      rewrite.restore(end);
    }
  }
  await rewrite.stage();
  if (isLast) draft.beginVerdict();
  return compare?.() ?? { hazards: [], altered: [] };
}
