// One step of a change. The refactoring puts its edits into a `Rewrite` and returns a `Proposal`. The edits are written
// to the mirror, and the meaning of the code before and after is compared (../checks/meaning.ts). If behaviour differs
// and the refactoring has a second way (`mend`), that is tried, and kept only if the comparison then finds no hazard.
import { Failure } from "../../../base/errors.js";
import { Uncompilable } from "../../../session/staging.js";
import type { Upgrade } from "../../dependencies/upgrade.js";
import type { Code } from "../../flow/code.js";
import type { Mention } from "../../uses/mentions.js";
import type { ComparisonResult, Intent } from "../checks/comparison.js";
import { meaningBefore } from "../checks/meaning.js";
import type { Mark, Rewrite } from "../engine/rewrite.js";

/** A refactoring's description of the edits that it put into a `Rewrite`. */
export interface Proposal extends Intent {
  /** Such as "Rename com.acme.Order#total() to sum". */
  title: string;
  /** The reason to give if there are no edits. */
  ifEmpty?: string;
  /** The old and new names, which the messages of old errors may hold. */
  names?: string[];
  /** The libraries whose versions it sets. What that does is looked at once, for the change as a whole. */
  upgrades?: Upgrade[];
  /** The hazards that the general check cannot see. It is called once the change is in the mirror. */
  hazards?: () => Promise<string[]> | string[];
  /** Edits strings and resources so that they follow the code. It is called once the code has been compared. */
  follow?: (() => void) | undefined;
  /** The properties, as `Type#name`, whose queries all follow the change. */
  settled?: string[] | undefined;
  /** Where the old name remains in strings and resources. It is called once the change is in the mirror. */
  mentions?: () => Mention[];
  /**
   * A second attempt, from the start, that may keep the behaviour which the first one alters. Returns undefined if it
   * finds no way.
   */
  mend?: (altered: Code[]) => Promise<Proposal | undefined>;
  /** For a second attempt: it is called with the first one's hazards if the second is kept. */
  onKept?: (avoided: string[]) => void;
}

const nothingFound: ComparisonResult = { hazards: [], altered: [], suspects: [] };

export type Refactoring = (rewrite: Rewrite) => Promise<Proposal>;

export interface Step extends Pick<Proposal, "title" | "names" | "mentions" | "keeps" | "settled" | "upgrades"> {
  hazards: string[];
  /** What the comparison found. A later step may remove it, as when a subclass follows its superclass into another package. */
  compared: ComparisonResult;
  /** False for a change that jdtls could only take in after a new import of the project. */
  isStaged: boolean;
}

/**
 * Computes one refactoring on top of the earlier ones, writes it to the mirror, and compares the code's meaning before
 * and after.
 */
export async function takeStep(rewrite: Rewrite, refactoring: Refactoring, isLast = true): Promise<Step> {
  const start = rewrite.mark();
  const proposal = await refactoring(rewrite);
  const { title, ifEmpty } = proposal;
  if (rewrite.since(start).length === 0) {
    throw new Failure("refused", ifEmpty ?? `${title}: jdtls found nothing to edit.`, { totalEdits: 0 });
  }
  const first = rewrite.mark();
  try {
    let found = await checked(rewrite, start, proposal, isLast && !proposal.follow);
    if (found.altered.length > 0 && proposal.mend) {
      await rewrite.reset(start);
      const mended = await proposal.mend(found.altered).catch(unlessRefused);
      const second = mended && (await checked(rewrite, start, mended, isLast));
      if (second?.hazards.length === 0) {
        mended!.onKept?.(found.hazards);
        found = second;
      } else await rewrite.reset(first);
    }
    if (proposal.follow) {
      proposal.follow();
      await rewrite.stage();
    }
    const own = (await proposal.hazards?.()) ?? [];
    return { ...proposal, hazards: [...new Set([...own, ...found.hazards])], compared: found, isStaged: true };
  } catch (error) {
    if (!(error instanceof Uncompilable)) throw error;
    return { title, hazards: [error.message], compared: nothingFound, isStaged: false };
  }
}

export function unlessRefused(error: unknown): undefined {
  if (error instanceof Failure && error.type === "refused") return undefined;
  throw error;
}

/**
 * Compares the change so far with the state at a mark, and leaves the change in the mirror. After the last step, javac
 * starts compiling meanwhile.
 */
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
  if (isLast) draft.beginCompile();
  return compare?.() ?? nothingFound;
}
