// What looking into a run adds to its time.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { startDaemon } from "../test/support/daemon.js";
import { lineOf, shop } from "../test/support/shop.js";
import { timed } from "./measure.js";

export async function debugging(results, rounds) {
  const limit = (name) => results.declare(name, { unit: "ms", other: "a plain one and 1 s", target: 1 });
  const [watched, unmet] = [limit("A watched test"), limit("A run with a million hits of a false condition")];
  const profiled = results.declare("A profiled run", { unit: "ms", other: "a plain one", target: 0.77 });
  const root = await shop();
  const daemon = await startDaemon(root);
  const time = async (tool, args) => {
    // The JVM for the next run starts meanwhile.
    await delay(2000);
    const { ms, value } = await timed(() => daemon.json(tool, args));
    assert.equal(value.state, "passed");
    return { ms, ...value };
  };
  try {
    for (let round = -1; round < rounds; round++) {
      // An expression that is new each time must be compiled each time.
      const watch = { at: lineOf(root, "Cart", "sum += cents"), expressions: [`sum + ${round}`] };
      const never = { at: lineOf(root, "Main", "sum += times"), expressions: ["sum"], when: `times < ${round} - 99` };
      const [test, count, work] = [{ tests: ["CartTest#sums"] }, { args: ["count", "1000000"] }, { args: ["sort"] }];
      // The plain test is to find its JVM started ahead, as it does after another.
      await time("java_test", test);
      const pairs = [
        [await time("java_test", test), await time("java_test", { ...test, watch })],
        [await time("java_run", count), await time("java_run", { ...count, watch: never })],
        [await time("java_run", work), await time("java_run", { ...work, profile: "cpu" })],
      ];
      assert.deepEqual([pairs[0][1].hits.length, pairs[1][1].watches[0].reached], [2, 1_000_000]);
      assert.equal(pairs[2][1].profile.tooFew, false);
      if (round < 0) continue;
      for (const [index, row] of [watched, unmet].entries()) {
        row.ours.push(pairs[index][1].ms);
        row.theirs.push(pairs[index][0].ms + 1000);
      }
      profiled.theirs.push(pairs[2][0].ms);
      profiled.ours.push(pairs[2][1].ms);
    }
  } finally {
    await daemon.stop();
  }
}
