import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { environmentKey } from "../../dist/base/environment.js";
import { currentToken } from "../../dist/base/token.js";
import { post } from "../../dist/cli/daemons/wire.js";
import { startDaemon } from "../support/daemon.js";
import { project } from "../support/files.js";
import { standIn } from "./stand-in.js";
import { configFile, withoutJvm } from "./support.js";

const passed = () => ({ data: { runId: "r1", state: "passed", failures: [], nextOffset: null }, text: "1 passed" });
const request = (name, _meta = undefined) => ({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, _meta } });

test.each([
  ["test", ["test"]],
  ["call", ["call", "java_test"]],
  ["script", ["script", configFile({ steps: [{ tool: "java_test" }] })]],
  ["stdio", ["stdio"]],
])("%s sends its environment, without the token and git's variables for one repository", async (_, args) => {
  const { run, calls, config } = await standIn(passed);
  const kept = { DB_URL: "scratch", EMPTY: "", GIT_AUTHOR_NAME: "A" };
  const env = { ...kept, GIT_INDEX_FILE: "index.lock", JAVA_LSP_MCP_TOKEN: currentToken(config) };
  expect(await run(args, { env, input: JSON.stringify(request("java_test")) })).toMatchObject({ code: 0 });
  expect(calls[0].env).toMatchObject(kept);
  expect(calls[0].env).not.toHaveProperty("GIT_INDEX_FILE");
  expect(calls[0].env).not.toHaveProperty("JAVA_LSP_MCP_TOKEN");
});

test("a tool that only reads gets no environment", async () => {
  const { run, calls } = await standIn(passed);
  await run(["call", "java_status"]);
  expect(calls).toEqual([{ name: "java_status", args: {}, env: undefined }]);
});

test("a daemon in another container gets none, and the user is told", async () => {
  const { run, calls } = await standIn(passed, { isAfar: true });
  expect((await run(["call", "java_test"])).stderr).toContain("runs get its environment");
  expect(calls).toEqual([{ name: "java_test", args: {}, env: undefined }]);
});

test("the gateway sends none", async () => {
  const { root, home, calls } = await standIn(passed);
  const gateway = await startDaemon(["--roots", root], { home, env: { DB_URL: "real" } });
  onTestFinished(() => gateway.stop());
  await gateway.json("java_test", { root });
  expect(calls).toEqual([{ name: "java_test", args: {}, env: undefined }]);
});

test("the daemon checks what it is sent, and quotes none of it", async () => {
  const { url, config, calls } = await standIn(passed);
  const send = async (env) => {
    const exchange = { signal: new AbortController().signal };
    return (await post(url, currentToken(config), request("java_test", { [environmentKey]: env }), exchange)).message;
  };
  for (const env of ["secret", ["secret"], { secret: 1 }, { "secret=": "" }, { "": "secret" }, { A: "secret\0" }]) {
    const { error } = await send(env);
    expect(error).toEqual({ code: -32602, message: expect.stringContaining("expected an object of strings") });
    expect(error.message).not.toContain("secret");
  }
  await send({ A: "1", GIT_DIR: ".git", JAVA_LSP_MCP_TOKEN: "t" });
  expect(calls.map(({ env }) => env)).toEqual([{ A: "1" }]);
});

test("a daemon that a git hook starts drops the hook's variables", async () => {
  const root = project({
    "A.java": "",
    "env.mjs": `export default ({ addTool }) => addTool({ name: "git_env", description: "-", readOnly: true,
      run: () => ["GIT_DIR", "GIT_INDEX_FILE", "GIT_AUTHOR_NAME"].filter((name) => name in process.env).join() });`,
  });
  const hook = { GIT_DIR: "missing", GIT_INDEX_FILE: "index.lock", GIT_AUTHOR_NAME: "A" };
  const extensions = JSON.stringify([join(root, "env.mjs")]);
  const daemon = await startDaemon(root, { env: { ...withoutJvm, ...hook, JAVA_LSP_MCP_EXTENSIONS: extensions } });
  onTestFinished(() => daemon.stop());
  expect(await daemon.text("git_env")).toBe("GIT_AUTHOR_NAME");
});
