// Builds a copy with Gradle, on a daemon of its own.
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { run } from "./command.js";
import { applyEdit } from "./edits.js";

const quickStart = "-XX:TieredStopAtLevel=1";

export function gradle({ goals, args, env, incremental }, root) {
  // With its own registry, `--stop` ends no one else's daemon.
  const registry = `-Dorg.gradle.daemon.registry.base=${join(root, "../daemons")}`;
  const options = { cwd: root, env: { ...env, JAVA_TOOL_OPTIONS: `${quickStart} ${env.JAVA_TOOL_OPTIONS ?? ""}` } };
  const invoke = (...more) => run("gradle", [registry, "--console=plain", ...more], options);
  const build = (...more) => invoke("--daemon", "--no-build-cache", ...args, ...more, ...goals);

  return {
    clean: () => build(),

    async edited(edit) {
      const revert = applyEdit(root, edit);
      try {
        return await build("--offline", ...(incremental ? [] : ["--rerun-tasks"]));
      } finally {
        revert();
      }
    },

    async close() {
      await invoke("--stop");
      // The daemon writes to its registry for a moment after it has answered.
      await setTimeout(2000);
    },

    errors: (output) => output.matchAll(/^\s*(\S.*?\.java):(\d+): error:/gm),
    failedStep: (output) => /Execution failed for task '(.+?)'/.exec(output)?.[1],
  };
}
