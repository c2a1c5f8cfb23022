// Installs the last commit as a new user would, outside the checkout.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { repository, sampleProject, scratch, sh, trial } from "./support.js";

const question = "java-lsp-mcp call java_references symbol='Order#total'";
const answer = /^com\.acme\.Order#total\(\): 3 uses in 2 files/;

/** npm keeps the user's registry and cache, but its global folder is a new one. */
function newUser() {
  const prefix = scratch("prefix");
  const isFromNpmRun = (name) => /^(npm_(?!config_(registry|cache|userconfig)$)|INIT_CWD|JAVA_LSP_)/.test(name);
  const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !isFromNpmRun(name)));
  const PATH = [join(prefix, "bin"), ...process.env.PATH.split(":").filter((each) => !each.includes("node_modules"))];
  const env = { ...inherited, npm_config_prefix: prefix, PATH: PATH.join(":"), JAVA_LSP_MCP_HOME: scratch("home") };
  return { prefix, env };
}

const clone = join(scratch("clone"), "java-lsp-mcp");
await sh('git clone -q "$FROM" "$TO"', { env: { ...process.env, FROM: repository, TO: clone } });
const readme = readFileSync(join(clone, "README.md"), "utf8");
const commandsUnder = (heading) =>
  /```sh\n(.*?)\n```/s.exec(readme.slice(readme.indexOf(`## ${heading}`)))[1].split("\n");
const { prefix, env } = newUser();

await trial("README: install and use", async () => {
  for (const line of commandsUnder("Install")) await sh(line, { cwd: clone, env });
  const outputs = [];
  for (const line of commandsUnder("Use")) outputs.push(await sh(line, { cwd: join(clone, "fixtures/sample"), env }));
  assert.match(outputs[0].stdout, answer);
  assert.ok(readme.includes(outputs[0].stdout), `The README shows another answer than\n${outputs[0].stdout}`);
});

await trial("README: npm start and its curl line", async () => {
  for (const line of [commandsUnder("Run")[0], /`(npm start -- .*?)`/.exec(readme)[1]]) {
    const typed = line.replace("/path/to/project", `'${sampleProject()}'`);
    const child = spawn("sh", ["-c", typed], { cwd: clone, env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    const closed = once(child, "close");
    const curl = await new Promise((resolve, reject) => {
      child.stdout.on("data", (text) => /^ +curl /m.test(text) && resolve(/^ +(curl .*)/m.exec(text)[1]));
      closed.then(() => reject(new Error(`${typed} ended`)));
    });
    try {
      assert.match((await sh(curl, { env })).stdout, /0 errors|initializing/);
    } finally {
      // As Ctrl-C does.
      process.kill(-child.pid, "SIGINT");
      await closed;
    }
    assert.deepEqual(readdirSync(join(env.JAVA_LSP_MCP_HOME, "state/daemons")), []);
  }
});

await trial("README's tarball answers from a read-only folder, with no network", async () => {
  const confine = 'ip link set lo up && mount --bind -o ro "$PREFIX" "$PREFIX" && ! touch "$PREFIX/x" 2>/dev/null';
  const SCRIPT = `${confine} && ${question}; java-lsp-mcp stop`;
  const confined = { ...env, SCRIPT, PREFIX: prefix, JAVA_LSP_MCP_HOME: scratch("home") };
  assert.match((await sh('unshare -rmn sh -c "$SCRIPT"', { cwd: sampleProject(), env: confined })).both, answer);
});

const url = `'git+${pathToFileURL(clone)}'`;
const gitInstalls = {
  locally: `npm install --prefix . ${url}`,
  globally: `npm install --global "$(npm pack --silent ${url})"`,
};
for (const [how, line] of Object.entries(gitInstalls)) {
  await trial(`a git URL installed ${how} answers`, async () => {
    const { env } = newUser();
    const folder = scratch("tools");
    await sh(line, { cwd: folder, env });
    env.PATH = `${join(folder, "node_modules/.bin")}:${env.PATH}`;
    assert.match((await sh(`${question}; java-lsp-mcp stop`, { cwd: sampleProject(), env })).both, answer);
  });
}
