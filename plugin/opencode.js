// Written by "java-lsp-mcp init opencode". It adds new Java compile errors to the result of the tool that caused them.
import { spawn } from "node:child_process";

const onlyReads = /^(read|grep|glob|list|webfetch|websearch|todowrite|question|skill)$/;

/** Resolves with what the model must be told, which is mostly nothing. It never fails. */
function hook(name, cwd, session = "") {
  return new Promise((resolve) => {
    const options = { cwd, shell: true, stdio: ["pipe", "pipe", "ignore"], timeout: 30_000, windowsHide: true };
    const child = spawn("java-lsp-mcp hook opencode", options);
    let text = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    child.on("error", () => resolve("")).on("close", () => resolve(text.trim()));
    child.stdin.on("error", () => {}).end(JSON.stringify({ hook_event_name: name, cwd, session_id: session }));
  });
}

/** Starts the import, and returns the function for each tool call. All sessions of one opencode count as one agent. */
function begin(directory) {
  const session = crypto.randomUUID();
  const started = hook("SessionStart", directory, session);
  return (tool) => (onlyReads.test(tool) ? "" : started.then(() => hook("PostToolUse", directory, session)));
}

export default {
  id: "java-lsp-mcp",

  /** For opencode 1. */
  async server({ directory }) {
    const errorsAfter = begin(directory);
    return {
      "tool.execute.after": async ({ tool }, result) => {
        const text = await errorsAfter(tool);
        if (text && Array.isArray(result.content)) result.content.push({ type: "text", text });
        else if (text) result.output += `\n\n${text}`;
      },
    };
  },

  /** For opencode 2. */
  async setup(context) {
    const errorsAfter = begin(context.location.directory);
    await context.tool.hook("execute.after", async (call) => {
      const text = call.status === "completed" && (await errorsAfter(call.tool));
      if (!text) return;
      const { content = JSON.stringify(call.result.output) ?? "" } = call.result;
      const parts = typeof content === "string" ? [{ type: "text", text: content }] : content;
      call.result = { ...call.result, content: [...parts, { type: "text", text }] };
    });
  },
};
