import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "../../base/config.js";
import { environmentForRuns } from "../../base/environment.js";
import { Failure } from "../../base/errors.js";
import { gradleBuildFiles } from "../../files/exclusions.js";
import { errorTypeOf, type ToolResult } from "../../server/results.js";
import { notice } from "../common/options.js";
import { Link } from "./link.js";
import { LocalRoute } from "./local-route.js";
import type { Message } from "./wire.js";

export function linkTo(config: Config, format: "text" | "json", lifetime?: AbortSignal): Link {
  return new Link(new LocalRoute(config, lifetime), { format }, environmentForRuns(process.env));
}

/** The daemon repeats its progress every few seconds, so this much silence means that it is stuck. */
const silenceMs = 120_000;

/** Calls a tool for a person or a script: it waits for the import, however long, and shows progress on a terminal. */
export async function ask(link: Link, name: string, args: object, deadline: AbortSignal): Promise<ToolResult> {
  const ending = new AbortController();
  const message = `The daemon has been silent for ${silenceMs / 1000} s. End it with "java-lsp-mcp stop".`;
  const watchdog = setTimeout(() => ending.abort(new Failure("timeout", message)), silenceMs);
  deadline.throwIfAborted();
  deadline.onabort = () => ending.abort(deadline.reason);
  const line = progressLine();
  const exchange = {
    signal: ending.signal,
    onNotification: ({ params }: Message): void => {
      watchdog.refresh();
      if (typeof params?.message === "string") line.show(params.message);
    },
  };
  try {
    for (;;) {
      const params = { name, arguments: args, _meta: { progressToken: 1 } };
      const result = await link.result<ToolResult>("tools/call", params, exchange);
      if (errorTypeOf(result) !== "initializing") return result;
    }
  } finally {
    clearTimeout(watchdog);
    line.clear();
  }
}

function progressLine(): { show(message: string): void; clear(): void } {
  const { stderr } = process;
  let isShown = false;
  const draw = (text: string): void => {
    if (!stderr.isTTY || process.env.TERM === "dumb" || !(text || isShown)) return;
    isShown = true;
    stderr.write(`\r\x1b[K${text.replace(/\p{Cc}+/gu, " ").slice(0, (stderr.columns || 80) - 1)}`);
  };
  return { show: (message) => draw(`${Math.round(process.uptime())} s: ${message}`), clear: () => draw("") };
}

/** Warns when the command runs in a subfolder of a build, where it would treat that folder as the whole project. */
export function noteEnclosingBuild({ root, settings }: Config): void {
  if (settings.JAVA_LSP_WORKSPACE_ROOT) return;
  const holds = (folder: string, ...names: string[]): boolean => names.some((name) => existsSync(join(folder, name)));
  let build: string | undefined;
  for (let folder = root; !holds(folder, ".git") && folder !== dirname(folder);) {
    folder = dirname(folder);
    if (holds(folder, "pom.xml", ...gradleBuildFiles)) build = folder;
  }
  if (build) notice(`This covers only the current folder. For the whole build, name ${build} as the root.`);
}
