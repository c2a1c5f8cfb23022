import { quote } from "shell-quote";

/** How a client starts the stdio bridge. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Only when the user named one. Otherwise the bridge serves the folder that the client runs in. */
  root?: string;
}

/** How a client reaches a running daemon. The token is named, never shown. */
export interface Endpoint {
  url: string;
  /** A shell expression for the token. */
  token: string;
  /** Unset when a setting gives the token. */
  tokenFile?: string;
}

export interface Paste {
  /** What to do with the text. */
  where: string;
  text: string;
}

interface Client {
  title: string;
  stdio?: (launch: Launch) => Paste;
  http: (endpoint: Endpoint) => Paste;
}

/** Not JAVA_LSP_MCP_TOKEN, which would fix the token of every daemon that starts from the same shell. */
const variable = "JAVA_LSP_MCP_BEARER";
const timeout = 300_000;

export function shellWords(words: string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : quote([word]))).join(" ");
}

const run = (text: string): Paste => ({ where: "run", text });
const inFile = (file: string, json: object): Paste => ({ where: `in ${file}`, text: JSON.stringify(json) });
const header = ({ token }: Endpoint): string => `"Authorization: Bearer ${token}"`;
const exported = ({ token }: Endpoint): string => `export ${variable}="${token}"`;
const orNone = (env: Launch["env"]): Launch["env"] | undefined => (Object.keys(env).length > 0 ? env : undefined);
const commandLine = ({ command, args, root }: Launch): string[] => [command, ...args, ...(root ? [root] : [])];

function addCommand(program: string, launch: Launch): Paste {
  const env = Object.entries(launch.env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
  return run(shellWords([program, "mcp", "add", "java", ...env, "--", ...commandLine(launch)]));
}

/** Editors do not promise to start a server in the project's folder. */
function editorEntry({ command, args, env, root = "${workspaceFolder}" }: Launch): object {
  return { type: "stdio", command, args: [...args, root], env: orNone(env) };
}

export const clients = {
  claude: {
    title: "Claude Code",
    stdio: (launch) => addCommand("claude", launch),
    http: (to) => run(`claude mcp add --transport http java ${shellWords([to.url])} --header ${header(to)}`),
  },
  opencode: {
    title: "opencode",
    stdio: (launch) => {
      const java = { type: "local", command: commandLine(launch), environment: orNone(launch.env), timeout };
      return inFile("opencode.json", { mcp: { java } });
    },
    http: (to) => {
      const headers = { Authorization: `Bearer ${to.tokenFile ? `{file:${to.tokenFile}}` : `{env:${variable}}`}` };
      const java = { type: "remote", url: to.url, oauth: false, timeout, headers };
      return inFile(`opencode.json${to.tokenFile ? "" : `, after ${exported(to)}`}`, { mcp: { java } });
    },
  },
  codex: {
    title: "Codex",
    stdio: (launch) => addCommand("codex", launch),
    http: (to) => ({
      where: "run, and keep the export in your shell's profile",
      text: `${exported(to)}\ncodex mcp add java --url ${shellWords([to.url])} --bearer-token-env-var ${variable}`,
    }),
  },
  cursor: {
    title: "Cursor",
    stdio: (launch) => inFile(".cursor/mcp.json", { mcpServers: { java: editorEntry(launch) } }),
    http: (to) => {
      const java = { url: to.url, headers: { Authorization: `Bearer \${env:${variable}}` } };
      return inFile(`.cursor/mcp.json, after ${exported(to)}`, { mcpServers: { java } });
    },
  },
  vscode: {
    title: "VS Code",
    stdio: (launch) => inFile(".vscode/mcp.json", { servers: { java: editorEntry(launch) } }),
    http: ({ url }) => {
      const input = { type: "promptString", id: "java-token", description: "java-lsp-mcp token", password: true };
      const java = { type: "http", url, headers: { Authorization: `Bearer \${input:${input.id}}` } };
      return inFile(".vscode/mcp.json", { inputs: [input], servers: { java } });
    },
  },
  curl: {
    title: "curl",
    http: (to) => {
      const call = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "java_diagnostics" } };
      return run(`curl ${shellWords([to.url])} -H ${header(to)} -d '${JSON.stringify(call)}'`);
    },
  },
} satisfies Record<string, Client>;

export function clientNamed(name: string): Client | undefined {
  return Object.hasOwn(clients, name) ? clients[name as keyof typeof clients] : undefined;
}
