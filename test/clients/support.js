// Shared by the scripts in this folder, which try the product against other people's programs.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const repository = fileURLToPath(new URL("../..", import.meta.url));
export const main = join(repository, "dist/main.js");

const folders = [];
process.on("exit", () => folders.forEach((folder) => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })));

/** A new folder, which is removed at the end. */
export function scratch(name) {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), `java-lsp-mcp-${name}-`))));
  return folders.at(-1);
}

export function sampleProject() {
  const root = join(scratch("project"), "my shop");
  cpSync(join(repository, "fixtures/sample"), root, { recursive: true });
  return root;
}

/** Installs packages outside the checkout, and gives their programs' folder. CLIENTS_FOLDER keeps them between runs. */
export function install(packages, folder = process.env.CLIENTS_FOLDER ?? scratch("clients")) {
  mkdirSync(folder, { recursive: true });
  const missing = packages.filter((spec) => !existsSync(join(folder, "node_modules", spec.replace(/@[^@]*$/, ""))));
  if (missing.length > 0) {
    if (!existsSync(join(folder, "package.json"))) writeFileSync(join(folder, "package.json"), "{}");
    const args = ["install", "--prefix", folder, "--no-audit", "--no-fund", "--loglevel=error", ...missing];
    if (spawnSync("npm", args, { cwd: folder, stdio: "inherit" }).status !== 0) throw new Error("npm install failed");
  }
  return join(folder, "node_modules/.bin");
}

/** Runs this script again with loopback as its only network, and returns only in that run. Needs Linux. */
export function isolate(env = {}) {
  if (process.env.CLIENTS_ISOLATED) return;
  const args = ["-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, ...process.argv.slice(1)];
  const { status, error } = spawnSync("unshare", args, {
    env: { ...process.env, ...env, CLIENTS_ISOLATED: "1" },
    stdio: "inherit",
  });
  if (error) console.error(`This needs Linux with unshare and ip: ${error.message}`);
  process.exit(status ?? 1);
}

/** All that a program inherits: a new home, a PATH and the way to a JDK. */
export function bareEnv(...paths) {
  const jdk = Object.entries(process.env).filter(([name]) => /^(JDTLS_)?JAVA_HOME$/.test(name));
  const PATH = [...paths, dirname(process.execPath), "/usr/bin", "/bin"].join(":");
  return { ...Object.fromEntries(jdk), HOME: scratch("home"), PATH };
}

/** Runs a shell line. It fails unless the line exits with `status`. */
export async function sh(line, { status = 0, ...options }) {
  const child = spawn("sh", ["-c", line], { ...options, stdio: ["ignore", "pipe", "pipe"], timeout: 900_000 });
  let stdout = "";
  let both = "";
  child.stdout.on("data", (text) => ((stdout += text), (both += text)));
  child.stderr.on("data", (text) => (both += text));
  const [code] = await once(child, "close");
  if (code !== status) throw new Error(`${line}\nexited with ${code}:\n${both}`);
  return { stdout, both };
}

/** Runs `serve` on its usual port until `stop` is called. */
export async function serve(root, env) {
  const child = spawn(process.execPath, [main, "serve", root], { env, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(child, "close");
  const [greeting] = await Promise.race([once(child.stdout, "data"), exited]);
  if (child.exitCode !== null) throw new Error(`serve exited with ${child.exitCode}`);
  return { greeting: String(greeting), stop: () => (child.kill(), exited) };
}

/** Runs one named trial, unless the command line names only others. */
export async function trial(name, body) {
  const wanted = process.argv.slice(2);
  if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) return;
  try {
    await body();
    console.log(`ok    ${name}`);
  } catch (error) {
    console.log(`FAIL  ${name}\n${error.stack}`);
    process.exitCode = 1;
  }
}
