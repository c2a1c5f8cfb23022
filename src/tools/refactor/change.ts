import { z } from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { count } from "../../base/words.js";
import type { Mention } from "../../java/uses/mentions.js";
import type { Refactoring } from "../../java/refactor/engine/step.js";
import { tryOut, type Trial } from "../../java/refactor/engine/trial.js";
import type { Draft } from "../../workspace/draft.js";
import type { Problem } from "../../workspace/problems.js";
import { paging, text } from "../kit/arguments.js";
import type { Answer, Arguments } from "../kit/define.js";
import { pageText } from "../kit/pages.js";
import { problemsText } from "../kit/problem-text.js";
import { diagnosticData, diagnosticShape, locatedData, locatedShape, positionText } from "../kit/shapes.js";
import { diffOf, diffPage } from "./diff.js";

export const changing = {
  apply: z.boolean().optional().describe("Write it; default is a preview"),
  force: z.boolean().optional().describe("Even if it breaks the build"),
  offset: paging.offset,
};

export const fileScope = { file: text.optional().describe("File or folder; default: what differs from git HEAD") };

export const changeShape = z.object({
  applied: z.boolean(),
  files: z.array(z.string()),
  totalEdits: z.number(),
  diff: z.string(),
  /** Where the diff goes on, if it was cut. */
  nextOffset: z.number().optional(),
  newErrors: z.array(diagnosticShape),
  changeId: z.string().nullable(),
  hazards: z.array(z.string()).optional(),
  mentions: z.array(locatedShape.extend({ code: z.string() })).optional(),
});

export type ChangeData = z.input<typeof changeShape>;

const shownInText = 15;

/** The one path of every refactoring: work it out, compile it, and write it only if told to and if it is sound. */
export async function change(
  draft: Draft,
  { apply = false, force = false, offset = 0 }: Arguments<typeof changing>,
  refactoring: Refactoring,
): Promise<Answer<ChangeData>> {
  if (apply) draft.requireWritable();
  const trial = await tryOut(draft, refactoring);
  const { title, rewrite, newErrors, hazards, mentions } = trial;
  if (apply && !force) requireSound(draft, trial);
  const changes = rewrite.changes();
  const { lines, edits } = diffOf(rewrite.fileEdits);
  const changeId = apply ? draft.write(title, changes) : null;
  const size = `${count(edits, "edit")} in ${count(rewrite.fileEdits.length, "file")}`;
  const fixed = trial.fixedErrors > 0 ? `, ${count(trial.fixedErrors, "error")} fixed` : "";
  const remedy = newErrors.length + hazards.length > 0 ? "apply=true would be refused" : "apply=true writes it";
  const state = changeId ? `Applied as changeId ${changeId}.` : `Preview only; ${remedy}.`;
  const build = trial.isCompiled ? count(newErrors.length, "new error") + fixed : "not compiled";
  const heading = `${title}: ${size}, ${build}. ${state}`;
  return {
    data: () => ({
      applied: apply,
      files: changes.map(({ path }) => path).sort(),
      totalEdits: edits,
      ...diffPage(lines, offset, limits.pageBytes),
      newErrors: errorsData(draft, newErrors),
      changeId,
      hazards: hazards.length > 0 ? hazards : undefined,
      mentions: mentions.length > 0 ? mentions.slice(0, limits.pageItems).map(mentionData) : undefined,
    }),
    text: () => {
      const notes = offset > 0 ? [] : [...errorsText(newErrors), ...hazardsText(hazards), ...mentionsText(mentions)];
      const head = [heading, ...notes].join("\n");
      const { diff, nextOffset } = diffPage(lines, offset, Math.max(2000, limits.defaultPageBytes - 200 - head.length));
      const more = `${lines.length - (nextOffset ?? 0)} more lines of diff${apply ? "" : `: offset=${nextOffset}`}`;
      return `${head}\n${diff.replace(/\r$/gm, "")}${nextOffset === undefined ? "" : more}`.trimEnd();
    },
  };
}

function requireSound(draft: Draft, { title, newErrors, hazards }: Trial): void {
  const remedy = "Nothing was written; force=true writes it anyway.";
  if (newErrors.length > 0) {
    const heading = `${title} would add ${count(newErrors.length, "compile error")}. ${remedy}`;
    const details = { newErrors: errorsData(draft, newErrors) };
    throw new Failure("would_break_build", problemsText(heading, newErrors, {}), details);
  }
  if (hazards.length === 0) return;
  throw new Failure("refused", [`${title} is not safe. ${remedy}`, ...hazardsText(hazards)].join("\n"), {
    hazards,
  });
}

export function errorsData(draft: Draft, errors: Problem[]): ChangeData["newErrors"] {
  return errors.slice(0, limits.pageItems).map((error) => diagnosticData(draft.root, error));
}

/** The lists beside a diff have no pages of their own. */
function withoutOffset(page: string): string {
  return page.replace(/: offset=\d+$/, "");
}

export function errorsText(errors: Problem[]): string[] {
  return errors.length > 0 ? [withoutOffset(problemsText("New errors:", errors, { limit: shownInText }))] : [];
}

function hazardsText(hazards: string[]): string[] {
  return hazards.slice(0, shownInText).map((hazard) => `Hazard: ${hazard}`);
}

function mentionData(mention: Mention): NonNullable<ChangeData["mentions"]>[number] {
  return { ...locatedData(mention), code: mention.code };
}

function mentionsText(mentions: Mention[]): string[] {
  if (mentions.length === 0) return [];
  const layout = {
    heading: `Not changed, check by hand: ${count(mentions.length, "mention")} of the old name`,
    group: ({ path }: Mention) => path,
    line: (mention: Mention) => `${positionText(mention)} ${mention.code}`,
  };
  return [withoutOffset(pageText(mentions, { limit: shownInText }, layout))];
}
