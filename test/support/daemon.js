import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { repository, scratch, sharedCache } from "./files.js";
import { isWindows } from "./platform.js";
import { sharedJdtls, withSharedFiles } from "./wine-cache.js";

export const main = join(repository, "dist/main.js");

/** A JAVA_LSP_MCP_HOME of its own that shares only what is slow to make. */
export function newHome(name = "home") {
  const home = scratch(name);
  mkdirSync(join(home, "cache"));
  if (process.env.TEST_UNDER_WINE) return withSharedFiles(home);
  for (const name of ["jdtls", "index", "classes"]) {
    mkdirSync(join(sharedCache, name), { recursive: true });
    symlinkSync(join(sharedCache, name), join(home, "cache", name), "junction");
  }
  return home;
}

/** The environment without the developer's own settings. */
export function cleanEnv(extra = {}) {
  const isOurs = (name) => /^(JAVA_LSP_|JDTLS_(?!JAVA_HOME)|JAVA_EXECUTABLE)/.test(name);
  const kept = Object.entries(process.env).filter(([name]) => !isOurs(name));
  return { ...Object.fromEntries(kept), ...(process.env.TEST_UNDER_WINE && sharedJdtls()), ...extra };
}

/** Runs the built `serve` on a free port, and resolves once it listens. */
export async function startDaemon(root, { home = newHome(), env = {}, args = [], program = main } = {}) {
  const child = spawn(process.execPath, [program, "serve", ...[root].flat(), "--port", "0", ...args], {
    env: cleanEnv({
      JAVA_LSP_MCP_HOME: home,
      JAVA_LSP_MCP_WAIT_SECONDS: "500",
      JAVA_LSP_MCP_CALL_SECONDS: "550",
      ...env,
    }),
  });
  const output = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (output.stderr += text));
  const exited = once(child, "close");
  const url = await new Promise((resolve, reject) => {
    child.stdout.on("data", (text) => {
      output.stdout += text;
      const found = /http:\S+\/mcp/.exec(output.stdout);
      if (found) resolve(found[0]);
    });
    exited.then(() => reject(new Error(`The daemon ended: ${output.stderr}`)));
  });
  const token = env.JAVA_LSP_MCP_TOKEN ?? readFileSync(join(home, "token"), "utf8").trim();

  const post = (body, { query = "", headers = {}, signal = undefined } = {}) =>
    fetch(url + query, {
      method: "POST",
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: typeof body === "string" ? body : JSON.stringify(body),
      signal,
    });
  const rpc = async (method, params, query = "") => {
    const reply = await (await post({ jsonrpc: "2.0", id: 1, method, params }, { query })).json();
    if (reply.error) throw new Error(reply.error.message);
    return reply.result;
  };
  /** The data of a result or of a failure. */
  const ask = async (name, args = {}) =>
    (await rpc("tools/call", { name, arguments: args }, "?format=json")).structuredContent;

  return {
    root,
    home,
    url,
    token,
    child,
    output,
    exited,
    post,
    rpc,
    ask,
    /** The data of a call that must succeed. */
    async json(name, args = {}) {
      const data = await ask(name, args);
      if (data.status === "error") throw new Error(`${name} failed: ${data.error.type}: ${data.error.message}`);
      return data;
    },
    /** The error of a call that must fail. */
    async failure(name, args = {}) {
      const data = await ask(name, args);
      if (data.status !== "error") throw new Error(`${name} succeeded: ${JSON.stringify(data)}`);
      return data.error;
    },
    async text(name, args = {}) {
      return (await rpc("tools/call", { name, arguments: args })).content[0].text;
    },
    async stop(signal = "SIGTERM") {
      // On Windows every signal kills at once, so an orderly stop is asked for as a user would.
      if (isWindows && signal !== "SIGKILL" && typeof root === "string" && !root.startsWith("--"))
        await once(
          spawn(process.execPath, [program, "stop", root], { env: cleanEnv({ JAVA_LSP_MCP_HOME: home }) }),
          "close",
        );
      child.kill(signal);
      await exited;
    },
  };
}

/** `path:line` of each item. */
export function places({ items }) {
  return items.map(({ path, range }) => `${path}:${range.start.line}`);
}

export function symbols({ items }) {
  return items.map(({ symbol }) => symbol);
}
