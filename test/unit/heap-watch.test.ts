import { expect, test } from "vitest";
import { HeapWatch } from "../../dist/jdtls/heap-watch.js";

function isSpentAfter({ count, pauseMs, gapMs, kind = "Full", mark = "." }) {
  const heap = new HeapWatch();
  for (let n = 1; n <= count; n++) {
    const at = 60_000 + n * (pauseMs + gapMs);
    heap.take(`[${at}ms] GC(${n}) Pause ${kind} (Allocation Failure) 870M->869M(870M) ${pauseMs}${mark}123ms`);
  }
  return heap.isSpent;
}

test.each([
  ["back-to-back full collections", { count: 8, pauseMs: 700, gapMs: 20 }, true],
  ["the same with a decimal comma", { count: 8, pauseMs: 700, gapMs: 20, mark: "," }, true],
  ["many short ones in a small heap", { count: 120, pauseMs: 50, gapMs: 1 }, true],
  ["a short burst", { count: 20, pauseMs: 50, gapMs: 1 }, false],
  ["a few long ones in a large heap", { count: 3, pauseMs: 8000, gapMs: 20 }, false],
  ["full collections with work between them", { count: 100, pauseMs: 700, gapMs: 700 }, false],
  ["young collections", { count: 100, pauseMs: 700, gapMs: 20, kind: "Young" }, false],
])("the heap after %s", (_, log, isSpent) => {
  expect(isSpentAfter(log)).toBe(isSpent);
});

test("the JVM's other output is not taken for the collector's", () => {
  const lines = ["[3ms] Using Serial", "Error: Could not create the Java Virtual Machine."];
  expect(lines.map((line) => new HeapWatch().take(line))).toEqual([true, false]);
});
