// Installs and drives the npm package that we compare ourselves with.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { scratch, sharedCache, write } from "../test/support/files.js";
import { jdk } from "../test/support/javac.js";
import { endTree } from "./measure.js";

export const peerPackage = "@kealthas-dev/opencode-mcp-java-lsp@1.0.13";

const folder = join(sharedCache, "peer");
const entry = join(folder, "node_modules", peerPackage.replace(/@[\d.]+$/, ""), "dist/server.js");

export function installPeer() {
  if (existsSync(entry)) return;
  write(folder, { "package.json": "{}" });
  execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", peerPackage], { cwd: folder });
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  probe.close();
  return port;
}

/** `home` holds its configuration and jdtls's data, so a second start with the same one is warm. */
export async function startPeer(root, home = scratch("peer")) {
  const config = { JAVA_LSP_WORKSPACE_ROOT: root, JDTLS_DATA_DIR: join(home, "data") };
  write(home, { ".config/kealthas-dev/opencode-mcp-java-lsp/config.json": JSON.stringify(config) });
  const port = await freePort();
  const PATH = join(jdk.home, "bin") + delimiter + process.env.PATH;
  const env = { ...process.env, HOME: home, JAVA_HOME: jdk.home, PATH, JAVA_LSP_MCP_PORT: String(port) };
  const confinement = pathToFileURL(join(import.meta.dirname, "loopback-only.js")).href;
  const child = spawn(process.execPath, ["--import", confinement, entry], { env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  await once(child.stderr, "data");
  child.stderr.resume();
  return {
    home,
    child,
    async text(name, args) {
      const response = await fetch(`http://127.0.0.1:${port}/mcp`, {
        method: "POST",
        headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
        body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } }),
      });
      return JSON.parse(/^data: (.*)$/m.exec(await response.text())[1]).result.content[0].text;
    },
    /** It exits before its JVM has saved, so that is waited for, to give it a fair warm start. */
    stop: () => endTree(child.pid, () => (child.kill(), exited)),
  };
}
