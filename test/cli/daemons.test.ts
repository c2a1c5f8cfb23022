import { once } from "node:events";
import { existsSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { foldersOf, rootCache, rootState } from "../../dist/base/folders.js";
import { productVersion } from "../../dist/base/package.js";
import { isOlder } from "../../dist/cli/daemons/control.js";
import { removeLeftovers } from "../../dist/cli/daemons/leftovers.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, git, project, scratch } from "../support/files.js";
import { isRunning } from "../support/processes.js";
import { lacksPowerShell, noModes, onWindows } from "../support/platform.js";
import { configFile, readJson, user, withoutJvm } from "./support.js";

function newUser(settings = {}) {
  const someone = user(undefined, { ...withoutJvm, ...settings });
  onTestFinished(async () => void (await someone.stopAll()));
  const call = (root, { args = [], ...options } = {}) =>
    someone.run(["call", "java_status", "--json", "--root", root, ...args], options);
  const status = async (root, options) => JSON.parse((await call(root, options)).stdout);
  const rewrite = (changes) => {
    const [file] = someone.discoveryFiles();
    writeFileSync(file, JSON.stringify({ ...readJson(file), ...changes }));
  };
  return { ...someone, call, status, rewrite };
}

/** The exit of a process that is no child of ours can only be watched for. */
const ended = (pid) => expect.poll(() => isRunning(pid), { timeout: 300_000 }).toBe(false);

/** After jdtls has failed for good, the daemon no longer rewrites its discovery file. */
const settle = (someone, root) => someone.run(["check", root]);

test("ten commands at once share one daemon, which list shows and stop ends", async () => {
  const { status, run, discoveryFiles } = newUser();
  const root = project({});
  const answers = await Promise.all(Array.from({ length: 10 }, () => status(root)));
  const { pid } = answers[0];
  expect(answers.map((answer) => answer.pid)).toEqual(Array(10).fill(pid));

  const [file] = discoveryFiles();
  const { url, startedAt, ...rest } = readJson(file);
  expect(rest).toMatchObject({ root, pid, version: productVersion, background: true, state: expect.any(String) });
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  expect(Date.parse(startedAt)).toBeLessThan(Date.now());
  if (!onWindows(noModes))
    expect([statSync(file).mode & 0o777, statSync(dirname(file)).mode & 0o777]).toEqual([0o600, 0o700]);
  expect((await fetch(new URL("/healthz", url))).headers.get("keep-alive")).toBe("timeout=600");
  const row = (await run(["list"])).stdout.split("\n")[1].split(/ {2,}/);
  const memory = lacksPowerShell() ? "0 MB" : expect.stringMatching(/^[1-9]\d+ MB$/);
  expect(row).toEqual([root, expect.any(String), url, memory, `${pid}`, "background"]);

  expect((await run(["stop"], { cwd: root })).stdout).toBe(`Stopped the daemon for ${root} (pid ${pid}).\n`);
  expect(discoveryFiles()).toEqual([]);
  expect(await run(["stop", root])).toMatchObject({ code: 0, stdout: `No daemon is running for ${root}.\n` });
});

test("each git worktree gets its own daemon, which ends with the worktree", async () => {
  const { status, daemons } = newUser();
  const root = commitAll(project({ "A.java": "class A {}" }));
  const worktree = join(root, "trees", "fix");
  git(root, "worktree", "add", "-q", worktree);
  const [outer, inner] = [await status(root), await status(worktree)];
  expect([outer.root, inner.root]).toEqual([root, worktree]);
  git(root, "worktree", "remove", worktree);
  await ended(inner.pid);
  expect((await daemons()).map(({ pid }) => pid)).toEqual([outer.pid]);
});

test("a background daemon exits when idle", async () => {
  const { status, discoveryFiles } = newUser({ JAVA_LSP_MCP_IDLE_SECONDS: "2" });
  await ended((await status(project({}))).pid);
  expect(discoveryFiles()).toEqual([]);
});

test("a killed daemon's file is not trusted, so whoever has its port gets no token", async () => {
  const { status, daemons, rewrite } = newUser();
  const root = project({});
  const { pid } = await status(root);
  process.kill(pid, "SIGKILL");
  await ended(pid);
  let requests = 0;
  const stranger = createServer((_, response) => response.end(String(requests++)));
  await once(stranger.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void stranger.close());
  rewrite({ url: `http://127.0.0.1:${stranger.address().port}/mcp`, pid: process.pid });
  expect(await daemons()).toEqual([]);
  expect((await status(root)).root).toBe(root);
  expect(requests).toBe(0);
});

test("an older background daemon is replaced, and a newer one is used", async () => {
  const someone = newUser();
  const root = project({});
  await settle(someone, root);
  const { pid } = await someone.status(root);
  someone.rewrite({ version: "99.0.0" });
  expect((await someone.status(root)).pid).toBe(pid);
  someone.rewrite({ version: "0.0.9" });
  expect((await someone.status(root)).pid).not.toBe(pid);
  await ended(pid);
  const ascending = ["0.9.0", "0.10.0", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0", "1.0.1"];
  for (const [i, a] of ascending.entries()) for (const [j, b] of ascending.entries()) expect(isOlder(a, b)).toBe(i < j);
});

test("serve takes over from a background daemon, and is itself never replaced", async () => {
  const someone = newUser();
  const root = project({});
  const { pid } = await someone.status(root);
  const daemon = await startDaemon(root, { home: someone.home, env: withoutJvm });
  await ended(pid);
  await settle(someone, root);
  someone.rewrite({ version: "0.0.9" });
  const { stdout, stderr } = await someone.call(root);
  expect(JSON.parse(stdout).pid).toBe(daemon.child.pid);
  expect(stderr).toContain("is version 0.0.9");
  const second = await someone.run(["serve", root, "--port", "0"]);
  expect(second).toMatchObject({ code: 1, stderr: expect.stringContaining(`already serves ${root} at ${daemon.url}`) });
});

test("settings that the running daemon lacks do not pass unnoticed", async () => {
  const { call, status, run } = newUser();
  const root = project({});
  const file = configFile({ JDTLS_JVM_ARGS: "-Xmx1g" });
  expect((await call(root, { args: ["--config", file] })).stderr).toBe("");
  expect((await call(root, { env: { JDTLS_JVM_ARGS: "-Xmx1g" } })).stderr).toBe("");
  expect((await call(root, { env: { JDTLS_JVM_ARGS: "-Xmx2g" } })).stderr).toContain("another JDTLS_JVM_ARGS");
  expect((await status(root, { env: { JAVA_LSP_MCP_TOKEN: "other" } })).error.message).toContain("another token");
  expect((await status(root, { args: ["--read-only"] })).error.message).toContain("is not read-only");
  await run(["stop", root]);
  expect((await status(root, { args: ["--read-only"] })).readOnly).toBe(true);
});

test("a daemon that cannot start says why", async () => {
  const { run, daemons } = newUser({ JDTLS_JAVA_HOME: scratch("jdk") });
  const { code, stderr } = await run(["check", project({})]);
  expect(code).toBe(2);
  expect(stderr).toMatch(/^java-lsp-mcp: The daemon did not start: JDTLS_JAVA_HOME .* is not a JDK/);
  expect(await daemons()).toEqual([]);
});

test("the current folder is not taken for a project when it is the home, and a subfolder is pointed out", async () => {
  const { run } = newUser();
  const root = commitAll(project({ "pom.xml": "<project/>", "src/A.java": "class A {}" }));
  const inHome = await run(["call", "status"], { cwd: root, env: { HOME: root, USERPROFILE: root } });
  expect(inHome).toMatchObject({ code: 1, stderr: expect.stringContaining("is no project") });
  expect((await run(["call", "status"], { cwd: join(root, "src") })).stderr).toContain(`name ${root} as the root`);
});

test("a deleted root loses its cache at once, and its undo history after a month", async () => {
  const someone = newUser();
  const folders = foldersOf(someone.home);
  const [kept, gone] = [project({}), project({})];
  for (const root of [kept, gone]) await someone.status(root);
  await someone.stopAll();
  rmSync(gone, { recursive: true });
  const left = () => [kept, gone].flatMap((root) => [rootCache, rootState].map((of) => existsSync(of(folders, root))));
  expect(await removeLeftovers(folders)).toEqual([gone]);
  expect(left()).toEqual([true, true, false, true]);
  for (const root of [kept, gone]) utimesSync(join(rootState(folders, root), "root"), 0, 0);
  await removeLeftovers(folders);
  expect(left()).toEqual([true, true, false, false]);
});
