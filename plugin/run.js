// Runs java-lsp-mcp for the plugin. It takes the installed command if there is one, so that the plugin and the shell
// share a daemon of one version. Otherwise it builds the plugin's own checkout, once, when the MCP server first starts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath, pathToFileURL } from "node:url";

const checkout = fileURLToPath(new URL("..", import.meta.url));
const [building, built] = [join(checkout, ".building"), join(checkout, "dist", ".built")];
const longestBuildMs = 15 * 60_000;

/** npm links the command to its entry point. On Windows it writes a script beside `node_modules` instead. */
function installed() {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  const candidates = folders.flatMap((folder) => [
    join(folder, "java-lsp-mcp"),
    join(folder, "node_modules", "java-lsp-mcp", "dist", "main.js"),
  ]);
  return candidates
    .filter(existsSync)
    .map((path) => realpathSync(path))
    .find((path) => path.endsWith("main.js"));
}

async function build() {
  const npm = spawn("npm ci --include=dev --no-audit --no-fund", { cwd: checkout, shell: true, stdio: "ignore" });
  const [status] = await once(npm, "close");
  if (status === 0) writeFileSync(built, "");
  rmSync(building, { recursive: true, force: true });
}

/** The build runs detached, since a client ends a server that is slow to start. The next start then finds it done. */
async function untilBuilt() {
  const isBuilding = () => Date.now() - (statSync(building, { throwIfNoEntry: false })?.mtimeMs ?? 0) < longestBuildMs;
  if (!isBuilding()) rmSync(building, { recursive: true, force: true });
  if (mkdirSync(building, { recursive: true }))
    spawn(process.execPath, [fileURLToPath(import.meta.url), "build"], { detached: true, stdio: "ignore" }).unref();
  while (isBuilding()) await delay(200);
  if (!existsSync(built)) throw new Error(`The plugin could not be built. Run "npm ci" in ${checkout} to see why.`);
}

const [command] = process.argv.slice(2);
const program = installed();
if (command === "build") await build();
else if (program || existsSync(built) || command !== "hook") {
  if (!program && !existsSync(built)) await untilBuilt();
  await import(pathToFileURL(program ?? join(checkout, "dist", "main.js")).href);
}
