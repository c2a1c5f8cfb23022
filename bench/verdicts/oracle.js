// What the project's own build says of the clean tree and of each edit.
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { git } from "../../test/support/files.js";
import { freshCopy } from "./checkouts.js";
import { describeEdit } from "./edits.js";
import { gradle } from "./gradle.js";
import { maven } from "./maven.js";

const keptLines = 120;
const unresolved = /ERROR.*(in offline mode|Could not resolve dependencies)|for offline mode/;

function keyOf({ commit, tool, jdk, goals, args }, edit) {
  return createHash("sha1")
    .update(JSON.stringify([commit, tool, jdk, goals, args, edit]))
    .digest("hex");
}

function outcomeOf(builder, root, { code, output, ms }) {
  if (code === 0) return { passed: true, errors: [], output: "", ms };
  const text = output.replaceAll(`${root}/`, "");
  const errors = [...new Set([...builder.errors(text)].map(([, path, line]) => `${path}:${line}`))];
  const tail = text.split("\n").slice(-keptLines).join("\n");
  return { passed: false, errors, step: builder.failedStep(text), output: tail, ms };
}

export function describeBuild({ passed, errors, step }) {
  if (passed) return "passes";
  return errors.length > 0 ? `fails on ${errors.length} line(s)` : `fails in ${step}`;
}

/** The states, clean first, as `{ edit, build }`. Builds only those that `cache` lacks. */
export async function judgedStates(checkout, edits, cache) {
  const states = [null, ...edits].map((edit) => ({ edit, build: cache.get(keyOf(checkout, edit))?.build }));
  if (states.every(({ build }) => build)) return states;

  const root = freshCopy(checkout);
  const builder = { maven, gradle }[checkout.tool](checkout, root);
  try {
    for (const state of states) {
      const { edit } = state;
      if (edit && state.build) continue;
      const build = outcomeOf(builder, root, await (edit ? builder.edited(edit) : builder.clean()));
      if (!build.passed && (!edit || !build.step || unresolved.test(build.output))) {
        throw new Error(`the build gives no verdict (${describeEdit(edit)}):\n${build.output}`);
      }
      const rewritten = git(root, "-c", "core.fileMode=false", "diff", "--name-only", "--", "*.java");
      if (rewritten) throw new Error(`the build rewrites sources, so skip the plugin that does:\n${rewritten}`);
      state.build = build;
      cache.set(keyOf(checkout, edit), state);
      console.log(`${checkout.name}: ${describeEdit(edit)}: the build ${describeBuild(build)} (${build.ms} ms)`);
    }
  } finally {
    await builder.close();
    rmSync(dirname(root), { recursive: true, force: true, maxRetries: 3 });
  }
  return states;
}
