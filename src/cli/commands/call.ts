import { configOf, deadlineOf, type SettingFlags } from "../common/options.js";
import { parseArguments, toolNamed } from "../common/tool-arguments.js";
import { ask, linkTo, noteEnclosingBuild } from "../daemons/ask.js";

export interface CallOptions extends SettingFlags {
  root?: string;
  json?: boolean;
  timeout?: string;
  help?: boolean;
}

export async function call(name: string, words: string[], options: CallOptions): Promise<void> {
  const deadline = deadlineOf(options.timeout);
  const config = configOf(options.root, options);
  noteEnclosingBuild(config);
  const link = linkTo(config, options.json ? "json" : "text", deadline);
  const tool = toolNamed(await link.tools(deadline), name);
  const { content, isError } = await ask(link, tool.name, parseArguments(tool, words), deadline);
  const output = isError && !options.json ? process.stderr : process.stdout;
  output.write(`${content.map(({ text }) => text).join("\n")}\n`);
  if (isError) process.exitCode = 1;
}
