import * as z from "zod";
import { defineTool } from "./kit/define.js";

export const restart = defineTool({
  name: "java_restart",
  description:
    "Restart the language server. Source edits need no restart. Use it after installing a JDK or a missing dependency.",
  needs: "nothing",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  input: { clean: z.boolean().optional().describe("Also discard its caches") },
  output: z.object({ state: z.enum(["ready", "starting"]), clean: z.boolean() }),
  run: async ({ clean = false }, { workspace, call }) => {
    const state = (await workspace.restart(clean, call)) ? ("ready" as const) : ("starting" as const);
    return {
      data: () => ({ state, clean }),
      text: () =>
        `Restarted${clean ? " with empty caches" : ""}; ${state === "ready" ? "ready" : "still loading, and the next call waits for it"}.`,
    };
  },
});
