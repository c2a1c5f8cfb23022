import { groupBy } from "../../base/collections.js";
import { clip, count, some } from "../../base/words.js";
import { withShortHead } from "../../run/context/causes.js";
import {
  inOrder,
  runInOf,
  symbolOfTest,
  type FailureDetails,
  type Run,
  type TestResult,
} from "../../run/context/run.js";
import type { Paging } from "../kit/arguments.js";
import { pageBytes, pageEnd } from "../kit/pages.js";
import { coverageLines } from "./coverage.js";
import { frameLines, indented } from "./frames.js";
import { closingLines } from "./kit.js";
import { mutantBlocks, mutantCounts, notReachedLines } from "./mutants.js";

function titleOf(result: TestResult): string {
  const runIn = runInOf(result);
  return `${symbolOfTest(result)}${result.label ? ` ${clip(result.label.replace(/\s+/g, " "), 100)}` : ""}${runIn ? ` (in ${runIn})` : ""}`;
}

export function faultText(
  { message, expected, actual, frames, output }: FailureDetails,
  told = new Set<string>(),
): string {
  // Most assertion messages already hold the expected and the actual value.
  const isTold =
    expected === undefined ||
    (message.replace(/[[\]]/g, "").includes(expected.replace(/[[\]]/g, "")) && !message.endsWith("…"));
  const sides = isTold ? [message] : [withShortHead(message, 200), `expected: ${expected}`, `actual: ${actual}`];
  return indented([...sides, ...frameLines(frames, told), ...(output ? ["output:", indented(output)] : [])].join("\n"));
}

function headingOf(run: Run): string {
  const counts = (["failed", "passed", "skipped"] as const)
    .filter((outcome) => outcome === "passed" || run.count(outcome) > 0)
    .map((outcome) => `${run.count(outcome)} ${outcome}`);
  const classes = new Set(run.results.map(({ launch, owner }) => `${launch} ${owner}`)).size;
  const summary = `${counts.join(", ")} in ${count(classes, "class", "classes")} (${run.seconds.toFixed(1)} s)`;
  if (run.mutants) {
    const lead = run.isRunning ? "Still running. So far" : run.failure ? "Cancelled after" : "Mutants:";
    const without = run.results.length > 0 ? `Without them, ${summary}` : "No test ran.";
    return `${lead} ${mutantCounts(run.mutants)}. ${without}`;
  }
  if (run.isRunning) return `Still running${run.current ? ` ${symbolOfTest(run.current)}` : ""}. So far ${summary}`;
  if (run.failure) return `Cancelled after ${summary}`;
  if (run.isIncomplete) return `Incomplete, since tests were left out: ${summary}`;
  return run.results.length > 0 ? summary : "No test ran. all=true runs them all.";
}

/** Counts first, then the failures. Those that fail in the same way at the same place are shown once. */
export function testText(run: Run, paging: Paging, listsEach: boolean, findings: string[]): string {
  const results = inOrder(run.results);
  const failures = results.filter(({ fault }) => fault);
  const groups = groupBy(failures, ({ fault }) => `${fault!.message} ${fault!.frames[0]?.frame}`);
  const { offset = 0, limit = Infinity } = paging;
  const told = new Set<string>();
  // A class that the page has already named is printed without its package.
  const brief = (result: TestResult): string =>
    told.has(result.owner) ? titleOf(result).replace(/^(\p{Ll}[^.#]*\.)+/u, "") : titleOf(result);
  const blocks = [...groups.values()].map(([first, ...others], index) => {
    if (index === offset) told.clear();
    const lines = [brief(first!), faultText(first!.fault!, told)];
    told.add(first!.owner);
    return [...lines, ...(others.length > 0 ? [`  Likewise: ${some(others.map(brief), 3)}`] : [])].join("\n");
  });
  blocks.push(...mutantBlocks(run.mutants ?? []));
  if (listsEach) blocks.push(...results.map((result) => `${result.outcome} ${titleOf(result)}`));
  const reason = "reason" in run.order && run.order.reason ? [run.order.reason] : [];
  const closing = [
    ...(run.coverage ? coverageLines(run.coverage) : []),
    ...notReachedLines(run.mutants ?? []),
    ...reason,
    ...closingLines(run),
  ];
  let room = pageBytes(paging) - Buffer.byteLength(closing.join("\n"));
  const shown = blocks
    .slice(offset, offset + limit)
    .filter((block, index) => (room -= Buffer.byteLength(block) + 1) > 0 || index === 0);
  const more = pageEnd(blocks.length, offset, shown.length).map((line) => `${line} runId=${run.id}`);
  return [headingOf(run), ...shown, ...(offset > 0 ? [] : findings), ...closing, ...more].join("\n");
}
