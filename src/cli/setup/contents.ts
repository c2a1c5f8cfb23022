/** What `init` writes and the plugin holds. It names the program by its bare name, so the files can be committed. */
import { productName } from "../../base/package.js";
import { examples } from "../../tools/kit/examples.js";
import { instructionsFor } from "../../tools/instructions.js";
import { stopHookSeconds } from "../hook/failing-tests.js";

/** It shows the same calls as the server's instructions, as commands. */
export const skill = `---
name: ${productName}
description: Find, change, compile and test Java code, exactly and faster than with grep, Maven or Gradle. Use it for any work on Java.
---

${instructionsFor(Object.keys(examples)).replace(/^(java_.*\n)+/m, "```sh\n$&```\n")}

These are MCP tools. In a shell, put \`${productName} call\` first; \`java_\` and \`symbol=\` may be left out:
\`${productName} call references 'Order#total'\`.
`;

export const projectNotes = `## Java code

Use the \`java_*\` tools, or \`${productName} call <tool>\` in a shell. They are exact, and faster than grep, Maven or Gradle.

- Uses and callers: \`java_references\`. Read a method or class: \`java_source\`. Name it like \`Order#add(Item, int)\`.
- Refactor with \`java_rename\`, \`java_change_signature\` or \`java_move\`, and \`apply=true\`.
- New compile errors are shown to you after each edit. \`java_test\` runs the tests that your changes affect.`;

/** Claude Code's tools that cannot change a file. Codex's patterns cannot exclude names. */
const mayEdit = "^(?!(Read|Grep|Glob|WebFetch|WebSearch|ToolSearch|TodoWrite|AskUserQuestion|Skill)$)";

export interface HookGroup {
  matcher?: string;
  hooks: { type: "command"; command: string; timeout: number }[];
}

/** The hooks by event. `program` is the shell's words for running this product. */
export function hooksFor(client: "claude" | "codex", program: string, testOnStop = false): Record<string, HookGroup> {
  const command = `${program} hook ${client}`;
  const usual: HookGroup = { hooks: [{ type: "command", command, timeout: 30 }] };
  const testing: HookGroup = {
    hooks: [{ type: "command", command: `${command} --test-on-stop`, timeout: stopHookSeconds }],
  };
  const afterTool = { matcher: mayEdit, ...usual };
  return {
    SessionStart: usual,
    SubagentStart: usual,
    ...(client === "claude" ? { PostToolUse: afterTool, PostToolUseFailure: afterTool } : { PostToolUse: usual }),
    Stop: testOnStop ? testing : usual,
  };
}

/** Codex passes a server only the variables that its entry names. These locate JDKs, build tools and our folders. */
export const codexVariables = [
  ...["JAVA_HOME", "JDTLS_JAVA_HOME", "MAVEN_HOME", "MAVEN_OPTS", "MAVEN_ARGS", "GRADLE_USER_HOME", "GRADLE_OPTS"],
  ...["JAVA_LSP_MCP_HOME", "JAVA_LSP_MCP_TOKEN", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_CACHE_HOME"],
  ...["JAVA_TOOL_OPTIONS", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "no_proxy"],
];
