// Asks `check` about each state, and compares its verdict with the build's.
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { freshCopy } from "./checkouts.js";
import { run } from "./command.js";
import { applyEdit, describeEdit } from "./edits.js";
import { describeBuild } from "./oracle.js";

const shownLines = 12;

/** We may report more than the build, which stops at its first failing module or phase. */
function compare(build, { code, stdout }) {
  const ours = new Set([...stdout.matchAll(/^(.+?:\d+):\d+: /gm)].map(([, place]) => place));
  const missed = build.errors.filter((place) => !ours.has(place));
  if (code === 2) return { outcome: "named", missed };
  return { outcome: code === (build.passed ? 0 : 1) && missed.length === 0 ? "agree" : "disagree", missed };
}

function details({ edit, build, check, missed }) {
  const head = (text) => text.trimEnd().split("\n").slice(0, shownLines).join("\n");
  return [
    `--- the edit\n${JSON.stringify(edit)}`,
    `--- the build ${describeBuild(build)}\n${build.output.trimEnd()}`,
    `--- check exits with ${check.code}\n${head(check.stdout)}\n${head(check.stderr)}`,
    `--- lines that check lacks: ${missed.join(" ") || "none"}\n`,
  ].join("\n");
}

export async function checkedStates(checkout, states, { entry, home }) {
  const root = freshCopy(checkout);
  const env = { ...checkout.env, JAVA_LSP_MCP_HOME: home };
  const product = (...args) => run(process.execPath, [entry, ...args, root], { cwd: root, env });
  const checked = [];
  try {
    for (const { edit, build } of states) {
      const revert = edit && applyEdit(root, edit);
      const { code, stdout, stderr, ms } = await product("check", "--all");
      revert?.();
      const check = { code, stdout, stderr, ms };
      const state = { edit, build, check, ...compare(build, check) };
      checked.push(state);
      console.log(`${checkout.name}: ${describeEdit(edit)}: ${state.outcome} (${ms} ms)`);
      if (state.outcome === "disagree") console.log(details(state));
      if (state.outcome === "named") console.log(`  ${stderr.trim().split("\n", 3).join("\n  ")}`);
    }
  } finally {
    await product("stop");
    rmSync(dirname(root), { recursive: true, force: true, maxRetries: 3 });
  }
  return checked;
}
