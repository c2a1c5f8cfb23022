// The path of every tool call. `perform` sets up the call's time limit, cancellation and warnings. `runTool` validates
// the arguments and runs the tool, which waits for as much of the workspace as it needs (kit/define.ts). The answer, or
// the failure, is then logged and gets the call's warnings, and its text is cut to the size limit.
import { asFailure, Failure } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { warningLine, withWarningFields, type Warning } from "../base/warnings.js";
import { clip } from "../base/words.js";
import { newCall, type Call } from "../session/state/call.js";
import type { Workspace } from "../session/workspace.js";
import type { Answer, Tool } from "./kit/define.js";
import { failureAnswer } from "./kit/failure.js";
import { validate } from "./kit/validate.js";

export interface ToolOutcome extends Answer {
  isError: boolean;
}

export type Caller = Pick<Call, "signal" | "progress" | "env">;

/** Validates, waits for jdtls, syncs and runs. It never throws: a failure is an outcome too. */
export function callTool(workspace: Workspace, tool: Tool, args: unknown, caller: Caller): Promise<ToolOutcome> {
  return perform(workspace, tool.name, caller, (call) => runTool(workspace, tool, args, call));
}

/** Runs a tool as part of a call that is already under way. A failure is thrown. */
export function runTool(workspace: Workspace, tool: Tool, args: unknown, call: Call): Promise<Answer> {
  if (tool.runsCode && workspace.config.settings.JAVA_LSP_MCP_READ_ONLY)
    throw new Failure(
      "read_only",
      `${tool.name} runs the project's code, which a daemon with --read-only does not do.`,
    );
  return tool.run(validate(tool, args), workspace, call);
}

/** Runs `work` as a call: with a time limit, warnings and a log line, and with a failure turned into an outcome. */
export async function perform(
  workspace: Workspace,
  name: string,
  caller: Caller,
  work: (call: Call) => Promise<Answer>,
): Promise<ToolOutcome> {
  const { log, config, notices } = workspace;
  const seconds = config.settings.JAVA_LSP_MCP_CALL_SECONDS;
  const ending = new AbortController();
  const cancel = (): void => ending.abort(new Failure("cancelled", "The caller gave up."));
  const message = `No answer after ${seconds} s. An import or a compile goes on meanwhile, so asking again can succeed.`;
  const timer = setTimeout(() => ending.abort(new Failure("timeout", message)), seconds * 1000);
  if (caller.signal.aborted) cancel();
  caller.signal.addEventListener("abort", cancel);
  const call = newCall(ending, caller);
  const began = performance.now();
  const took = (): number => Math.round(performance.now() - began);
  try {
    const answer = await work(call);
    log.info({ tool: name, ms: took() }, "answered");
    call.warnings.addAll(notices.take());
    return withWarnings(answer, false, [...call.warnings]);
  } catch (error) {
    const { type } = asFailure(error);
    const isBug = type === "internal_error";
    log[isBug ? "error" : "info"]({ tool: clip(name, 80), ms: took(), type, err: isBug ? error : undefined }, "failed");
    return withWarnings(failureAnswer(error), true, [...call.warnings]);
  } finally {
    clearTimeout(timer);
    caller.signal.removeEventListener("abort", cancel);
  }
}

function withWarnings(answer: Answer, isError: boolean, warnings: Warning[]): ToolOutcome {
  const lines = warnings.map(warningLine);
  return {
    isError,
    data: () => withWarningFields(answer.data(), warnings),
    text: () => bounded([...lines, answer.text()].join("\n")),
  };
}

/** Pages keep below the limit by themselves. This catches what else could grow, such as a long message. */
function bounded(text: string): string {
  const most = limits.pageBytes + 900;
  if (Buffer.byteLength(text) <= most) return text;
  return `${Buffer.from(text).toString("utf8", 0, most)}\n… cut at ${most} bytes`;
}
