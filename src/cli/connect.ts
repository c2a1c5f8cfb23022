import { quote } from "shell-quote";
import type { Config } from "../base/config.js";
import { tokenFile } from "../base/token.js";

/** The URL and what to paste. The token itself is never printed. */
export function greeting({ root, folders, settings }: Config, url: string): string {
  const file = tokenFile(folders);
  const isStored = settings.JAVA_LSP_MCP_TOKEN === undefined;
  const header = `"Authorization: Bearer ${isStored ? `$(cat ${quote([file])})` : "$JAVA_LSP_MCP_TOKEN"}"`;
  const headers = { Authorization: `Bearer ${isStored ? `{file:${file}}` : "{env:JAVA_LSP_MCP_TOKEN}"}` };
  const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "java_diagnostics" } };
  return `Serving ${root} at ${url}

Claude Code:
  claude mcp add --transport http java ${url} --header ${header}
opencode, in opencode.json:
  ${JSON.stringify({ mcp: { java: { type: "remote", url, oauth: false, timeout: 300_000, headers } } })}
curl:
  curl ${url} -H ${header} -d '${JSON.stringify(call)}'
`;
}
