// Installs Serena from PyPI, and drives it over stdio against a copy of our jdtls.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { jdtlsHome } from "../dist/jdtls/install.js";
import { vendoredLombok } from "../dist/jdtls/pin.js";
import { scratch, sharedCache, write } from "../test/support/files.js";
import { jdk } from "../test/support/javac.js";
import { endTree } from "./measure.js";

export const serenaPackage = "serena-agent==2.1.0";

const folder = join(sharedCache, "serena");
const program = join(folder, "bin/serena");
const patient = { timeout: 600_000 };

export async function installSerena() {
  if (existsSync(program)) return;
  execFileSync("python3", ["-m", "venv", folder]);
  cpSync(await jdtlsHome({ settings: {}, folders: { cache: sharedCache } }), join(folder, "jdtls"), {
    recursive: true,
  });
  execFileSync(join(folder, "bin/pip"), ["install", "--quiet", serenaPackage]);
}

export async function startSerena(root, home = scratch("serena")) {
  const java = { jdtls_path: join(folder, "jdtls"), lombok_path: vendoredLombok, java_home: jdk.home };
  const config = { agent_interface: "tools", web_dashboard: false, tool_timeout: 600, projects: [] };
  write(home, { "serena_config.yml": JSON.stringify({ ...config, ls_specific_settings: { java } }) });
  write(root, { ".serena/project.yml": JSON.stringify({ project_name: "corpus", language_servers: ["java"] }) });
  const transport = new StdioClientTransport({
    command: program,
    args: ["start-mcp-server", "--project", root],
    env: { PATH: process.env.PATH, HOME: home, SERENA_HOME: home, SERENA_USAGE_REPORTING: "false" },
    stderr: "ignore",
  });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport, patient);
  const { pid } = transport;
  return {
    child: { pid },
    text: async (name, args) => (await client.callTool({ name, arguments: args }, undefined, patient)).content[0].text,
    stop: () => endTree(pid, () => client.close()),
  };
}
