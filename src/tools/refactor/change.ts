import * as z from "zod";
import { Failure } from "../../base/errors.js";
import { limits } from "../../base/limits.js";
import { count } from "../../base/words.js";
import type { Problem } from "../../compile/problem.js";
import { requireNotOvertaken } from "../../java/refactor/engine/overtaken.js";
import type { Refactoring } from "../../java/refactor/steps/step.js";
import { testEvidence, type TestEvidence } from "../../java/refactor/steps/tests.js";
import { tryOut, type Trial } from "../../java/refactor/steps/trial.js";
import type { Mention } from "../../java/uses/mentions.js";
import type { Draft } from "../../session/draft.js";
import { upgradeData, upgradeFields, upgradeText } from "../dependencies/upgrade-answer.js";
import { paging, text } from "../kit/arguments.js";
import type { Answer, ToolArguments } from "../kit/define.js";
import { pageText } from "../kit/pages.js";
import { problemsText } from "../kit/problem-text.js";
import { diagnosticData, diagnosticShape, locatedData, locatedShape, positionText } from "../kit/shapes.js";
import { diffOf, diffPage, type Diff } from "./diff.js";
import { summaryText } from "./summary.js";
import { holdsBack, testsData, testsShape, testsText } from "./tests.js";
import { evenIfUnrendered } from "./written.js";

export const changing = {
  apply: z.boolean().optional().describe("Write it; default is a compiled preview"),
  force: z.boolean().optional().describe("Even with new errors, hazards or failures"),
  test: z.boolean().optional().describe("Run the affected tests first"),
  diff: z.boolean().optional().describe("Show it after apply too"),
  offset: paging.offset,
};

export const fileScope = { file: text.optional().describe("File or folder; default: what differs from git HEAD") };

export const changeShape = z.object({
  applied: z.boolean(),
  files: z.array(z.string()),
  totalEdits: z.number(),
  diff: z.string(),
  /** The offset of the diff's next page, if the diff was cut. */
  nextOffset: z.number().optional(),
  /** Comes with the first page of a diff that was cut. */
  summary: z.array(z.object({ path: z.string(), edits: z.number(), fate: z.string().optional() })).optional(),
  newErrors: z.array(diagnosticShape),
  changeId: z.string().nullable(),
  hazards: z.array(z.string()).optional(),
  tests: testsShape.optional(),
  mentions: z.array(locatedShape.extend({ code: z.string() })).optional(),
  ...upgradeFields,
});

export type ChangeData = z.input<typeof changeShape>;

type Tested = Trial & { tests: TestEvidence | undefined };

const shownInText = 15;
const [summaryBytes, appliedSummaryBytes] = [3000, 800];

/**
 * Runs every refactoring: computes the edits, compiles them, and writes them only with `apply`, and only if they are
 * safe or forced.
 */
export async function change(
  draft: Draft,
  { apply = false, force = false, test = false, diff: showsDiff = false, offset = 0 }: ToolArguments<typeof changing>,
  refactoring: Refactoring,
): Promise<Answer<ChangeData>> {
  if (apply) draft.requireWritable();
  if (test && draft.isReadOnly)
    throw new Failure("read_only", "test=true runs the project's code, and the daemon is read-only.");
  const tried = await tryOut(draft, refactoring);
  const trial = { ...tried, tests: test ? await testEvidence(tried) : undefined };
  const { title, rewrite } = trial;
  if (apply && !force) requireSound(draft, trial);
  const changes = rewrite.changes();
  const files = changes.map(({ path }) => path).sort();
  const diff = diffOf(rewrite.fileEdits);
  if (apply) requireNotOvertaken(rewrite);
  const changeId = apply ? draft.write(title, changes) : null;
  const answer = {
    data: () => ({ applied: apply, files, changeId, ...changeData(draft, trial, diff, offset) }),
    text: () => changeText(trial, diff, changeId, showsDiff || !apply ? offset : undefined),
  };
  return changeId ? evenIfUnrendered({ title, changeId, files }, answer) : answer;
}

function changeData(
  draft: Draft,
  { newErrors, hazards, mentions, tests, upgrade }: Tested,
  { lines, edits, files }: Diff,
  offset: number,
): Omit<ChangeData, "applied" | "files" | "changeId"> {
  const page = diffPage(lines, offset, limits.pageBytes);
  return {
    totalEdits: edits,
    hazards: hazards.length > 0 ? hazards : undefined,
    tests: tests && testsData(tests),
    ...(upgrade && upgradeData(draft.root, upgrade)),
    summary: offset === 0 && page.nextOffset !== undefined ? files : undefined,
    ...page,
    newErrors: errorsData(draft, newErrors),
    mentions: mentions.length > 0 ? mentions.slice(0, limits.pageItems).map(mentionData) : undefined,
  };
}

/**
 * Hazards, errors and mentions come first. A diff that does not fit after them gets a summary too, and is paged. Without
 * an offset into the diff, there is only the summary.
 */
function changeText(trial: Tested, { lines, edits, files }: Diff, changeId: string | null, offset?: number): string {
  const { title, newErrors, hazards, mentions, tests, upgrade } = trial;
  const size = `${count(edits, "edit")} in ${count(files.length, "file")}`;
  const fixed = trial.fixedErrors > 0 ? `, ${count(trial.fixedErrors, "error")} fixed` : "";
  const remedy =
    newErrors.length + hazards.length > 0 || holdsBack(tests) ? "apply=true would be refused" : "apply=true writes it";
  const state = changeId ? `Applied as changeId ${changeId}.` : `Preview only; ${remedy}.`;
  const build = trial.isCompiled ? count(newErrors.length, "new error") + fixed : "not compiled";
  const heading = `${title}: ${size}, ${build}. ${state}`;
  const notes = offset
    ? []
    : [
        ...hazardsText(hazards),
        ...(upgrade ? upgradeText(upgrade) : errorsText(newErrors)),
        ...testsText(tests),
        ...mentionsText(mentions),
      ];
  if (offset === undefined) return [heading, ...notes, summaryText(files, appliedSummaryBytes)].join("\n");
  const pageAfter = (head: string): ReturnType<typeof diffPage> =>
    diffPage(lines, offset, Math.max(2000, limits.defaultPageBytes - 200 - head.length));
  const isLarge = offset === 0 && pageAfter([heading, ...notes].join("\n")).nextOffset !== undefined;
  const head = [heading, ...(isLarge ? [summaryText(files, summaryBytes)] : []), ...notes].join("\n");
  const { diff, nextOffset } = pageAfter(head);
  const more = `${lines.length - (nextOffset ?? 0)} more lines of diff${changeId ? "" : `: offset=${nextOffset}`}`;
  return `${head}\n${diff.replace(/\r$/gm, "")}${nextOffset === undefined ? "" : more}`.trimEnd();
}

function requireSound(draft: Draft, { title, newErrors, hazards, tests, upgrade }: Tested): void {
  const remedy = "Nothing was written; force=true writes it anyway.";
  if (newErrors.length > 0) {
    const heading = `${title} would add ${count(newErrors.length, "compile error")}. ${remedy}`;
    const details = { newErrors: errorsData(draft, newErrors), hazards: hazards.length > 0 ? hazards : undefined };
    const errors = upgrade ? [heading, ...upgradeText(upgrade)] : [problemsText(heading, newErrors, {})];
    const message = [...errors, ...hazardsText(hazards)].join("\n");
    throw new Failure("would_break_build", message, { ...details, ...(upgrade && upgradeData(draft.root, upgrade)) });
  }
  if (hazards.length === 0 && !holdsBack(tests)) return;
  const lines = [`${title} is not safe. ${remedy}`, ...hazardsText(hazards), ...testsText(tests)];
  throw new Failure("refused", lines.join("\n"), { hazards, tests: tests && testsData(tests) });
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
  const more = hazards.length > shownInText ? [`and ${count(hazards.length - shownInText, "more hazard")}`] : [];
  return [...hazards.slice(0, shownInText).map((hazard) => `Hazard: ${hazard}`), ...more];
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
