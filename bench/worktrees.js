// What a start gains from an earlier one on the same repository.
import assert from "node:assert/strict";
import { join } from "node:path";
import { startDaemon } from "../test/support/daemon.js";
import { git, scratch } from "../test/support/files.js";
import { untilReady } from "./contestants.js";
import { manyModules, plainCorpus } from "./corpus.js";
import { shellMs } from "./measure.js";

async function toVerdict(root, home) {
  const began = performance.now();
  const daemon = await startDaemon(root, { home });
  try {
    const { totalItems, warnings } = await daemon.json("java_diagnostics");
    const ms = performance.now() - began;
    assert.deepEqual([totalItems, warnings], [0, undefined]);
    await untilReady(daemon);
    return ms;
  } finally {
    await daemon.stop();
  }
}

export async function worktrees(results, rounds) {
  const home = scratch("home");
  await toVerdict(plainCorpus(), home);
  for (let round = 0; round < Math.ceil(rounds / 2); round++) {
    const [root, second] = [manyModules(50), join(scratch("worktree"), "task")];
    git(root, "worktree", "add", "-q", second);
    const firstMs = await toVerdict(root, home);
    results.add(
      "A second worktree of 50 modules, to its verdict",
      { unit: "ms", other: "the first", target: 5 },
      await toVerdict(second, home),
      firstMs,
    );
    const floor = shellMs("git status --porcelain; node -e 0", root);
    results.add(
      "A restart, to the verdict",
      { unit: "ms", other: "git status and Node", target: 0.5 },
      await toVerdict(root, home),
      floor,
    );
  }
}
