import { settlesWithin, unlessAborted } from "../../base/abort.js";
import type { Config } from "../../base/config.js";
import type { Jdks } from "../../base/jdks.js";
import { OwnedProcess } from "../../base/owned-process.js";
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
  keptCharacters = 20_000,
): Promise<string | undefined> {
  signal.throwIfAborted();
  const tool = new OwnedProcess(program, args, { cwd: folder, env, hasInput: false });
  let said = "";
  tool.onOutput((text) => (said = (said + text).slice(-keptCharacters)));
  const seconds = config.settings.JAVA_LSP_MCP_BUILD_SECONDS;
  try {
    const ended = unlessAborted(tool.ended, signal);
    if (!(await settlesWithin(ended, seconds * 1000)))
      throw new OutOfTime(`it did not end in ${seconds} s (JAVA_LSP_MCP_BUILD_SECONDS)`);
    const how = await ended;
    if (how instanceof Error) throw how;
    return how === 0 ? undefined : said;
  } finally {
    tool.kill();
  }
}
