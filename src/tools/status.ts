import { z } from "zod";
import { productVersion } from "../base/package.js";
import { memoryOf } from "../base/processes.js";
import { some } from "../base/words.js";
import type { Workspace } from "../workspace/workspace.js";
import { defineTool } from "./kit/define.js";

const statusShape = z.object({
  state: z.enum(["starting", "ready", "failed", "stopped"]),
  phase: z.string(),
  root: z.string(),
  version: z.string(),
  readOnly: z.boolean(),
  pid: z.number(),
  jdtlsPid: z.number().optional(),
  memoryMb: z.number(),
  restarts: z.number(),
  lastError: z.string().optional(),
  sourceRoots: z.array(z.string()),
});

type Status = z.infer<typeof statusShape>;

function statusOf({ site: { config }, supervisor }: Workspace): Status {
  const { state, phase, restarts, lastError, running } = supervisor;
  const jdtlsPid = running?.client.process.child.pid;
  return {
    state,
    phase,
    root: config.root,
    version: productVersion,
    readOnly: config.settings.JAVA_LSP_MCP_READ_ONLY,
    pid: process.pid,
    jdtlsPid,
    memoryMb: Math.round(process.memoryUsage.rss() / 2 ** 20) + ((jdtlsPid && memoryOf(jdtlsPid)) ?? 0),
    restarts,
    lastError,
    sourceRoots: [...(running?.project.sourceRoots ?? [])].sort(),
  };
}

function statusText(now: Status): string {
  return [
    `${now.root}: ${now.state === "starting" ? `starting (${now.phase})` : now.state}${now.readOnly ? ", read-only" : ""}`,
    `version ${now.version}, pid ${now.pid}, jdtls pid ${now.jdtlsPid ?? "none"}, ${now.memoryMb} MB, ${now.restarts} restarts`,
    ...(now.lastError ? [`last error: ${now.lastError}`] : []),
    ...(now.state === "ready" ? [`source roots: ${some(now.sourceRoots, 40) || "none"}`] : []),
  ].join("\n");
}

export const status = defineTool({
  name: "java_status",
  description:
    "Is the project loaded, and how? Modules, source roots, JDKs, import problems, uncovered files. Never waits.",
  effect: "daemon",
  input: {},
  output: statusShape,
  run: (_args, { workspace, call }) => {
    const now = statusOf(workspace);
    const { running } = workspace.supervisor;
    for (const warning of running ? workspace.warnings(running) : []) call.warnings.add(warning);
    return { data: () => now, text: () => statusText(now) };
  },
});
