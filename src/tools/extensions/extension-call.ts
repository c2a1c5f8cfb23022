import { Failure } from "../../base/errors.js";
import { isObject } from "../../base/json.js";
import { warningsIn, withWarningFields } from "../../base/warnings.js";
import { newCall, type Call } from "../../session/state/call.js";
import type { Workspace } from "../../session/workspace.js";
import type { Tool } from "../kit/define.js";
import { runTool } from "../pipeline.js";
import type { ExtensionCall } from "./host.js";

export interface Rights {
  toolNamed(name: string): Tool;
  mayWrite: boolean;
  /** Called for each source that the extension reads. */
  onRead?(path: string, text: string): void;
}

function couldWrite({ annotations, input }: Tool, args: unknown): boolean {
  if (annotations.readOnlyHint) return false;
  return !("apply" in input.shape) || (isObject(args) && (args.apply ?? false) !== false);
}

/** Answers an extension's requests, within the time limit of the extension's own call. */
export function extensionCallOf(workspace: Workspace, call: Call, rights: Rights): ExtensionCall {
  /** Runs a request as a call of its own, since the work may cancel that call and must not end the extension's. */
  const within = async <T>(work: (inner: Call) => Promise<T>): Promise<T> => {
    const ending = new AbortController();
    const cancel = (): void => ending.abort(call.signal.reason);
    const inner = newCall(ending, call);
    call.signal.throwIfAborted();
    call.signal.addEventListener("abort", cancel);
    try {
      return await work(inner);
    } finally {
      call.signal.removeEventListener("abort", cancel);
      call.warnings.addAll(inner.warnings);
    }
  };
  return {
    root: workspace.config.root,
    call,
    answer: (question) =>
      within(async (inner) => {
        if ("path" in question) {
          const { path, text } = await workspace.use("text", inner, (view) => view.javaFile(String(question.path)));
          rights.onRead?.(path, text);
          return text;
        }
        const tool = rights.toolNamed(String(question.tool));
        if (!rights.mayWrite && couldWrite(tool, question.args))
          throw new Failure(
            "read_only",
            `This part of an extension may only read and preview, and called ${tool.name}.`,
          );
        const data = (await runTool(workspace, tool, question.args, inner)).data();
        inner.warnings.addAll(warningsIn(data));
        return withWarningFields(data, inner.warnings);
      }),
  };
}
