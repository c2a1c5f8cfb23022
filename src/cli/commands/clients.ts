import { rootKey } from "../../base/folders.js";
import { argument, shell } from "../../base/shell.js";

/** How a client starts the stdio bridge. */
export interface BridgeCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Only when the user named one. Otherwise the bridge serves the folder that the client runs in. */
  root?: string;
}

/** How a client reaches a running daemon. The token is named, never shown. */
export interface Endpoint {
  url: string;
  /** The project that the daemon serves. */
  root: string;
  /** A shell expression for the token. */
  token: string;
  /** Unset when a setting gives the token. */
  tokenFile?: string;
  /** The tool that the curl example calls. */
  firstTool?: string;
}

export interface Paste {
  /** What to do with the text. */
  where: string;
  text: string;
}

interface Client {
  title: string;
  stdio?: (launch: BridgeCommand) => Paste;
  http: (endpoint: Endpoint) => Paste;
}

/** Not JAVA_LSP_MCP_TOKEN, which would fix the token of every daemon that starts from the same shell. */
const variable = "JAVA_LSP_MCP_BEARER";
const timeout = 300_000;

const run = (text: string): Paste => ({ where: "run", text });
const inFile = (file: string, json: object): Paste => ({ where: `in ${file}`, text: JSON.stringify(json) });
const header = ({ token }: Endpoint): string => `"Authorization: Bearer ${token}"`;
const exported = ({ token }: Endpoint): string => shell.setVariable(variable, token);
const orNone = (env: BridgeCommand["env"]): BridgeCommand["env"] | undefined =>
  Object.keys(env).length > 0 ? env : undefined;
const commandLine = ({ command, args, root }: BridgeCommand): string[] => [command, ...args, ...(root ? [root] : [])];

/** `more` is already written for the shell. */
function addCommand(program: string, name: string, launch: BridgeCommand, more: string[] = []): string {
  const env = Object.entries(launch.env).flatMap(([key, value]) => ["--env", `${key}=${value}`]);
  const end = ["--", ...commandLine(launch)].map((word) => argument(word));
  return [shell.line([program, "mcp", "add", name, ...env]), ...more, ...end].join(" ");
}

/** Codex has one config for all projects, so an entry that serves one root is named after it. */
function codexName(root: string | undefined): string {
  return root === undefined ? "java" : `java-${rootKey(root).slice(0, -8)}`;
}

/** Codex gives a server little more than HOME and PATH. Without these, the daemon would use other folders or tools. */
const toolPlaces = /^(XDG_(CONFIG|STATE|CACHE)_HOME|JAVA_HOME(_\w+)?|JDK_HOME|(MAVEN|M2|GRADLE|GRADLE_USER)_HOME)$/;
/** These variables can hold secrets, so the printed command names them and the shell fills in their values. */
const toolOptions =
  /^(JAVA_LSP_MCP_TOKEN|MAVEN_(ARGS|OPTS)|GRADLE_OPTS|JAVA_TOOL_OPTIONS|(HTTPS?|NO)_PROXY|(https?|no)_proxy)$/;

function codexCommand(launch: BridgeCommand): Paste {
  const names = Object.keys(process.env).filter((name) => process.env[name]);
  const places = names.filter((name) => toolPlaces.test(name)).map((name) => [name, process.env[name]!] as const);
  const options = names.filter((name) => toolOptions.test(name));
  const more = options.map((name) => `--env "${name}=${shell.variable(name)}"`);
  const env = { ...launch.env, ...Object.fromEntries(places) };
  const scope = launch.root === undefined ? "serves whichever folder Codex starts in" : "always serves this root";
  const saved = options.length > 0 ? `, and saves the value of ${options.join(", ")}` : "";
  return {
    where: `run; the entry goes into Codex's global config, ${scope}${saved}`,
    text: addCommand("codex", codexName(launch.root), { ...launch, env }, more),
  };
}

/** Editors do not promise to start a server in the project's folder. */
function editorEntry({ command, args, env, root = "${workspaceFolder}" }: BridgeCommand): object {
  return { type: "stdio", command, args: [...args, root], env: orNone(env) };
}

export const clients = {
  claude: {
    title: "Claude Code",
    stdio: (launch) => run(addCommand("claude", "java", launch)),
    http: (to) => run(`claude mcp add --transport http java ${argument(to.url)} --header ${header(to)}`),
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
    stdio: codexCommand,
    http: (to) => ({
      where: "run, and keep the first line in your shell's profile; the entry goes into Codex's global config",
      text: `${exported(to)}\ncodex mcp add ${codexName(to.root)} --url ${argument(to.url)} --bearer-token-env-var ${variable}`,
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
      const call = {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: to.firstTool ?? "java_diagnostics" },
      };
      return run(shell.post(`${argument(to.url)} -H ${header(to)}`, JSON.stringify(call)));
    },
  },
} satisfies Record<string, Client>;

export function clientNamed(name: string): Client | undefined {
  return Object.hasOwn(clients, name) ? clients[name as keyof typeof clients] : undefined;
}
