// Slow questions, and quick ones beside them.
import assert from "node:assert/strict";
import { setTimeout as delay } from "node:timers/promises";
import { startDaemon } from "../test/support/daemon.js";
import { copyOf, read, write } from "../test/support/files.js";
import { untilReady } from "./contestants.js";
import { plainCorpus } from "./corpus.js";
import { percentile, timed } from "./measure.js";

const limit = { unit: "ms", other: "the limit", target: 1 };
const leaf = "src/org/apache/commons/lang3/BitField.java";

export async function load(results) {
  const daemon = await startDaemon(plainCorpus());
  const quick = [
    ["java_document_symbols", { file: leaf }],
    ["java_source", { symbol: "BitField#clear(int)" }],
    ["java_definition", { symbol: "BitField#isSet(int)" }],
    ["java_hover", { symbol: "BitField#set(int)" }],
    ["java_references", { symbol: "BitField#getRawValue(int)" }],
  ];
  const slow = {
    java_unused: {},
    java_call_hierarchy: { symbol: "StringUtils#isEmpty(CharSequence)", depth: 4 },
    java_rename: { symbol: "StringUtils", newName: "Texts" },
  };
  try {
    await untilReady(daemon);
    for (const question of [["java_diagnostics"], ...quick]) await daemon.json(...question);
    for (const [tool, args] of Object.entries(slow)) {
      const times = [];
      while (times.length < 200) {
        // Nothing that was worked out before may be kept.
        write(daemon.root, { [leaf]: `${read(daemon.root, leaf)}\n` });
        let isOver = false;
        const running = daemon.json(tool, args).finally(() => (isOver = true));
        for (; !isOver; await delay(20))
          times.push((await timed(() => daemon.json(...quick[times.length % quick.length]))).ms);
        await running;
        if (times.filter((ms) => ms > 1000).length > 4) break;
      }
      results.add(`A quick question beside ${tool}, 99th percentile`, limit, percentile(times, 0.99), 1000);
    }
  } finally {
    await daemon.stop();
  }
}

/** BENCH_PROJECT names a checkout, of which a copy is swept once it has loaded. */
export async function unused(results) {
  if (!process.env.BENCH_PROJECT) return console.error("Skipped: BENCH_PROJECT is not set.");
  const daemon = await startDaemon(copyOf(process.env.BENCH_PROJECT));
  try {
    await untilReady(daemon);
    const { ms, value } = await timed(() => daemon.json("java_unused"));
    assert.equal(value.nextCursor, null);
    results.add(`java_unused on ${value.filesSwept} files`, limit, ms, 30_000);
  } finally {
    await daemon.stop();
  }
}
