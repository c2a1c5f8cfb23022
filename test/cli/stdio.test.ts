import { execFileSync } from "node:child_process";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { foldersOf, rootState } from "../../dist/base/folders.js";
import { main, newHome } from "../support/daemon.js";
import { fixture, read, scratch } from "../support/files.js";
import { onWindows } from "../support/platform.js";
import { user } from "./support.js";

const someone = user(newHome(), { JAVA_LSP_MCP_WAIT_SECONDS: "500", JAVA_LSP_MCP_CALL_SECONDS: "550" });
const root = fixture("sample");
const client = new Client({ name: "test", version: "1" });
/** Anything on stdout that is not protocol, or a reply that nobody waits for, ends up here. */
const faults = [];
const patient = { timeout: 550_000 };
const references = { name: "java_references", arguments: { symbol: "Order#total" } };
const uses = /^com\.acme\.Order#total\(\): 3 uses in 2 files/;

beforeAll(async () => {
  client.onerror = (error) => void (/unknown token/.test(error.message) || faults.push(error));
  const launch = { command: process.execPath, args: [main, "stdio"], cwd: root, env: someone.environment() };
  await client.connect(new StdioClientTransport(launch), patient);
});

afterAll(async () => {
  await client.close();
  await someone.stopAll();
  expect(faults).toEqual([]);
});

/** Runs a call, and `action` at its first progress, when it has surely reached the daemon. */
function callAnd(params, action, signal = undefined) {
  let first = true;
  const onprogress = (progress) => {
    if (first) action(progress);
    first = false;
  };
  return client.callTool(params, undefined, { ...patient, onprogress, signal });
}

async function killDaemon() {
  process.kill((await someone.daemons())[0].pid, "SIGKILL");
}

test("progress and cancellation pass through", async () => {
  const cancel = new AbortController();
  const messages = [];
  const cancelled = callAnd(references, ({ message }) => (messages.push(message), cancel.abort()), cancel.signal);
  await expect(cancelled).rejects.toThrow();
  expect(messages).toEqual([expect.any(String)]);
  const log = () => read(rootState(foldersOf(someone.home), root), "daemon.log");
  await expect.poll(log, patient).toMatch(/"tool":"java_references".*"type":"cancelled"/);
});

test("a read survives the daemon's death in the middle of it", async () => {
  await killDaemon();
  await client.listTools(undefined, patient);
  const [{ pid }] = await someone.daemons();
  const { content } = await callAnd(references, () => process.kill(pid, "SIGKILL"));
  expect(content[0].text).toMatch(uses);
  expect((await someone.daemons())[0].pid).not.toBe(pid);
});

test("tools, resources and prompts pass through", async () => {
  expect(client.getInstructions()).toContain("java_references");
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain("java_references");
  const { resources } = await client.listResources();
  const { contents } = await client.readResource({ uri: resources.find(({ uri }) => /status/.test(uri)).uri });
  expect(contents[0].text).toContain(root);
  const { prompts } = await client.listPrompts();
  expect((await client.getPrompt({ name: prompts[0].name }, patient)).messages[0].content.text).toContain("java_");
});

test.skipIf(onWindows("the test reads the tree of processes with ps"))(
  "the daemon is no child of the bridge, which clients kill with its own",
  async () => {
    const [{ pid }] = await someone.daemons();
    const parent = Number(execFileSync("ps", ["-o", "ppid=", "-p", `${pid}`], { encoding: "utf8" }));
    expect(parent).not.toBe(client.transport.pid);
  },
);

test("a call that could write is not repeated", async () => {
  const [{ pid }] = await someone.daemons();
  const result = await callAnd({ name: "java_restart", arguments: {} }, () => process.kill(pid, "SIGKILL"));
  expect(result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("may have been carried") }],
  });
});

async function exchange(lines, { args = [], env = {}, at = root } = {}) {
  const input = lines.map((line) => (typeof line === "string" ? line : JSON.stringify(line))).join("\r\n");
  const { code, stdout } = await someone.run(["stdio", at, ...args], { input, env });
  expect(code).toBe(0);
  return stdout.trimEnd().split("\n").map(JSON.parse);
}

const request = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });

test("bad lines get errors, and requests are answered after stdin has ended", async () => {
  const status = request("a\u2028b", "tools/call", { name: "java_status" });
  const batch = [request(1, "ping"), { jsonrpc: "2.0", method: "notifications/initialized" }];
  const replies = await exchange(["{oops", "", "7", batch, request(2, "no/such"), status], { args: ["--json"] });
  const error = (id, code) => ({ jsonrpc: "2.0", id, error: expect.objectContaining({ code }) });
  const answered = {
    jsonrpc: "2.0",
    id: status.id,
    result: expect.objectContaining({ structuredContent: expect.anything() }),
  };
  expect(replies).toHaveLength(5);
  expect(replies).toEqual(
    expect.arrayContaining([error(null, -32700), error(null, -32600), error(2, -32601), answered]),
  );
  expect(replies).toContainEqual([{ jsonrpc: "2.0", id: 1, result: {} }]);
});

test("a daemon that cannot start is reported in the protocol", async () => {
  const options = { env: { JDTLS_JAVA_HOME: scratch("jdk") }, at: scratch("project") };
  const [reply] = await exchange([request(1, "tools/list")], options);
  expect(reply).toMatchObject({ id: 1, error: { message: expect.stringContaining("JDTLS_JAVA_HOME") } });
});
