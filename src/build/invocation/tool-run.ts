import { spawn } from "node:child_process";
import { once } from "node:events";
import { settlesWithin, unlessAborted } from "../../base/abort.js";
import type { Config } from "../../base/config.js";
import type { Jdks } from "../../base/jdks.js";
import { isWindows, killGroup } from "../../base/processes.js";
import type { ToolCommand } from "./tool-command.js";

/** One run of a build tool, to read its model or to fetch jars. */
export interface ToolRun {
  /** The build, in the mirror. */
  folder: string;
  /** An empty folder of its own. */
  scratch: string;
  jdks: Jdks;
  config: Config;
  signal: AbortSignal;
  /** The environment that the tool starts from. */
  env: NodeJS.ProcessEnv;
  /** The JVM options that record what the tool reads. */
  jvmOptions?: string[];
  /** Jars to resolve in place of reading the model. The report then has one project, with their coordinates. */
  fetch?: string[];
}

export class OutOfTime extends Error {}

/**
 * Runs a program, and returns the end of its output if it fails. All of its processes are killed at the time limit, on
 * an abort, and when the daemon exits.
 */
export async function failureOf(
  { folder, config, signal }: Pick<ToolRun, "folder" | "config" | "signal">,
  { program, args, env }: ToolCommand,
): Promise<string | undefined> {
  signal.throwIfAborted();
  const child = spawn(program, args, {
    cwd: folder,
    env: { ...env, JAVA_LSP_MCP_TOKEN: undefined },
    detached: !isWindows,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });
  let said = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text: string) => (said = (said + text).slice(-20_000)));
  }
  const seconds = config.settings.JAVA_LSP_MCP_BUILD_SECONDS;
  const kill = (): void => void (child.pid && killGroup(child.pid));
  process.once("exit", kill);
  // Windows kills a process tree by the pid of its top process, which may be reused once that process has ended.
  if (!isWindows) child.once("exit", kill);
  try {
    const closed = unlessAborted(once(child, "close"), signal);
    if (await settlesWithin(closed, seconds * 1000)) return (await closed)[0] === 0 ? undefined : said;
    throw new OutOfTime(`it did not end in ${seconds} s (JAVA_LSP_MCP_BUILD_SECONDS)`);
  } finally {
    if (child.exitCode === null) kill();
    process.off("exit", kill);
  }
}
