import { z } from "zod";
import { defineTool } from "./kit/define.js";

export const restart = defineTool({
  name: "java_restart",
  description:
    "Restart the language server. Edits never need this; use it after installing a JDK or a missing dependency.",
  effect: "daemon",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true },
  input: { clean: z.boolean().optional().describe("Also discard its caches") },
  output: z.object({ state: z.literal("ready"), clean: z.boolean() }),
  run: async ({ clean = false }, { workspace, call }) => {
    await workspace.restart(clean, call);
    return {
      data: () => ({ state: "ready" as const, clean }),
      text: () => `Restarted${clean ? " with empty caches" : ""}; ready.`,
    };
  },
});
