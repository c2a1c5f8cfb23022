import { realpathSync } from "node:fs";
import type { Config } from "../../base/config.js";
import { findDaemon } from "../../base/discovery.js";
import { Failure } from "../../base/errors.js";
import { productName } from "../../base/package.js";
import { programsOnPath } from "../../base/processes.js";
import { settingKinds, settingNames } from "../../base/settings.js";
import { shell } from "../../base/shell.js";
import { currentToken, tokenFile } from "../../base/token.js";
import { endpointUrl } from "../../server/announce.js";
import { configOf, notice, type SettingFlags } from "../common/options.js";
import { entryPoint } from "../daemons/control.js";
import { clientNamed, clients, type BridgeCommand, type Endpoint } from "./clients.js";

export interface ConnectOptions extends SettingFlags {
  root?: string;
  transport?: "stdio" | "http";
}

/** Prints what to paste. With `--transport`, stdout holds nothing else, so it can go to a shell or a file. */
export function connect(name: string, options: ConnectOptions): void {
  const client = clientNamed(name);
  if (!client || (options.transport === "stdio" && !client.stdio)) {
    const known = `The clients are ${Object.keys(clients).join(", ")}.`;
    throw new Failure("invalid_arguments", client ? `${name} speaks only HTTP.` : `Unknown client ${name}. ${known}`);
  }
  const config = configOf(options.root, options);
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_PORT: port } = config.settings;
  const daemon = findDaemon(config.folders, config.root);
  // A background daemon's port lasts only until it goes idle, which is no use to a saved configuration.
  const running = daemon && !options.port && !options.host && !(daemon.background && client.stdio) ? daemon : undefined;
  const url = running?.url ?? endpointUrl(host, port);
  const serve = shell.line([productName, "serve", config.root, ...(options.port ? ["--port", options.port] : [])]);
  const unknownPort = running || port ? "" : " (and put its port in place of 0)";
  const ways = [
    ...(client.stdio && options.transport !== "http"
      ? [{ about: "over stdio, which starts the daemon when it is needed", ...client.stdio(launchOf(config, options)) }]
      : []),
    ...(options.transport !== "stdio"
      ? [{ about: `over HTTP, while "${serve}" runs${unknownPort}`, ...client.http(endpointOf(config, url, options)) }]
      : []),
  ];
  for (const [index, { about, where, text }] of ways.entries()) {
    const heading = `${index > 0 ? "Or" : client.title} ${about}; ${where}:`.replace(/\p{Cc}/gu, " ");
    if (ways.length === 1) notice(heading);
    console.log(ways.length === 1 ? text : `${index > 0 ? "\n" : ""}# ${heading}\n${text}`);
  }
}

/** What `serve` prints once it listens. */
export function greeting(config: Config, url: string, options: SettingFlags, roots?: string[]): string {
  const endpoint = { ...endpointOf(config, url, options), firstTool: roots && "java_workspaces" };
  const pastes = [clients.claude, clients.opencode, clients.curl].map(({ title, http }) => {
    const { where, text } = http(endpoint);
    return `${title}${where === "run" ? "" : `, ${where}`}:\n  ${text}\n`;
  });
  return `Serving ${roots ? `the projects in ${roots.join(", ")}` : config.root} at ${url}\n\n${pastes.join("")}`;
}

function endpointOf(config: Config, url: string, options: SettingFlags): Endpoint {
  const { root } = config;
  if (process.env.JAVA_LSP_MCP_TOKEN) return { url, root, token: shell.variable("JAVA_LSP_MCP_TOKEN") };
  if (config.settings.JAVA_LSP_MCP_TOKEN) {
    const file = options.config || process.env.JAVA_LSP_CONFIG_ENV || process.env.JAVA_LSP_MCP_HOME ? config.file : "";
    return { url, root, token: shell.outputOf([...ownCommand(), "token", ...(file ? ["--config", file] : [])]) };
  }
  // Create the token file now, since the printed commands must work before any daemon has run.
  currentToken(config);
  const file = tokenFile(config.folders);
  return { url, root, token: shell.contentOf(file), tokenFile: file };
}

/** Clients give their servers little of the environment, so the settings made there are written out. */
function launchOf({ root, file, settings }: Config, options: ConnectOptions): BridgeCommand {
  const [command, ...args] = [...ownCommand(), "stdio"];
  if (options.config || process.env.JAVA_LSP_CONFIG_ENV) args.push("--config", file!);
  if (options.readOnly) args.push("--read-only");
  const names = settingNames.filter((name) => process.env[name] && !/_(TOKEN|PORT|HOST|ROOT)$/.test(name));
  const resolved = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  const env = names.map((name) => [name, settingKinds[name].resolves ? resolved(settings[name]) : process.env[name]]);
  const isNamed = options.root !== undefined || Boolean(process.env.JAVA_LSP_WORKSPACE_ROOT);
  return { command, args, env: Object.fromEntries(env) as BridgeCommand["env"], root: isNamed ? root : undefined };
}

/**
 * The command that runs this installation: its bare name if that works outside npm's scripts too, else Node with a
 * path.
 */
function ownCommand(): string[] {
  const [found] = programsOnPath(productName);
  const isInstalled = found && !found.includes("node_modules") && realpathSync(found) === realpathSync(entryPoint);
  return isInstalled ? [productName] : [process.execPath, entryPoint];
}
