import * as z from "zod";
import { limits } from "../../base/limits.js";
import { count } from "../../base/words.js";
import type { TestEvidence } from "../../java/refactor/steps/tests.js";
import { symbolOfTest } from "../../run/context/run.js";
import { failureData, failureShape } from "../runs/test.js";
import { faultText } from "../runs/test-text.js";

const shownInText = 3;

export const testsShape = z.object({
  passed: z.number(),
  /** With those that fail without the change too. */
  failed: z.number(),
  skipped: z.number(),
  newlyFailed: z.number(),
  /** The tests that newly fail. */
  failures: z.array(failureShape),
  /** Why the tests could not show anything. */
  problem: z.string().optional(),
  ranBy: z.enum(["direct", "maven", "gradle"]).optional(),
  runId: z.string().optional(),
});

export function holdsBack(evidence: TestEvidence | undefined): boolean {
  return evidence !== undefined && (evidence.newlyFailing.length > 0 || evidence.obstacle !== undefined);
}

export function testsData({ run, newlyFailing, obstacle }: TestEvidence): z.input<typeof testsShape> {
  return {
    passed: run?.count("passed") ?? 0,
    failed: run?.count("failed") ?? 0,
    skipped: run?.count("skipped") ?? 0,
    newlyFailed: newlyFailing.length,
    failures: newlyFailing.slice(0, limits.defaultPageItems).map(failureData),
    problem: obstacle,
    ranBy: run && (run.ranBy?.tool ?? "direct"),
    runId: run?.id,
  };
}

export function testsText(evidence: TestEvidence | undefined): string[] {
  const { run, newlyFailing = [], obstacle } = evidence ?? {};
  const problem = obstacle === undefined ? [] : [obstacle];
  if (!run) return problem;
  const old = run.count("failed") - newlyFailing.length;
  const counts = [
    `${run.count("passed")} passed`,
    `${newlyFailing.length} newly failed`,
    ...(old > 0 ? [`${old} failed before too`] : []),
    ...(run.count("skipped") > 0 ? [`${run.count("skipped")} skipped`] : []),
  ];
  const told = new Set<string>();
  const shown = newlyFailing
    .slice(0, shownInText)
    .map((test) => `${symbolOfTest(test)}\n${faultText(test.fault!, told)}`);
  const rest = newlyFailing.length - shown.length;
  const more = rest > 0 ? [`and ${count(rest, "more failure")}: java_test runId=${run.id}`] : [];
  return [`Tests on the result: ${counts.join(", ")}.`, ...problem, ...shown, ...more];
}
