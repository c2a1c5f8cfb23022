import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cleanEnv, main, newHome } from "../support/daemon.js";
import { scratch, write } from "../support/files.js";

/** The command line of one user, whose daemons are apart from everyone else's. */
export function user(given = undefined, settings = {}) {
  // A daemon in an empty home would unpack jdtls and compile our bundle, even if it is to start no JVM.
  const home = given ?? (settings.JDTLS_COMMAND ? newHome() : scratch("home"));
  const environment = (env = {}) => cleanEnv({ JAVA_LSP_MCP_HOME: home, ...settings, ...env });
  const run = async (args, { cwd = home, env = {}, input = "", onSpawn = undefined } = {}) => {
    const child = spawn(process.execPath, [main, ...args], { cwd, env: environment(env) });
    onSpawn?.(child);
    const output = { stdout: "", stderr: "" };
    child.stdout.setEncoding("utf8").on("data", (text) => (output.stdout += text));
    child.stderr.setEncoding("utf8").on("data", (text) => (output.stderr += text));
    child.stdin.on("error", () => undefined).end(input);
    const [code] = await once(child, "close");
    return { code, ...output };
  };
  return {
    home,
    environment,
    run,
    daemons: async () => JSON.parse((await run(["list", "--json"])).stdout),
    stopAll: () => run(["stop", "--all"]),
    discoveryFiles: () => readdirSync(join(home, "state/daemons")).map((name) => join(home, "state/daemons", name)),
  };
}

/** Settings under which jdtls fails to start, for tests of the daemon's own life that need no JVM. */
export const withoutJvm = { JDTLS_COMMAND: "no-such-jdtls" };

export function readJson(file) {
  return JSON.parse(readFileSync(file, "utf8"));
}

export function configFile(content, name = "config.json") {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  return join(write(scratch("config"), { [name]: isRaw ? content : JSON.stringify(content) }), name);
}
