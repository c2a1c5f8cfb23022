import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { limits } from "../../src/base/limits.js";
import { startDaemon } from "../support/daemon.js";
import { commitAll, fixture, project } from "../support/files.js";
import { lacksJunctions } from "../support/platform.js";

let daemon;
beforeAll(
  async () => (daemon = await startDaemon(commitAll(fixture("sample")), { env: { JAVA_LSP_MCP_LOG_LEVEL: "trace" } })),
);
afterAll(() => daemon.stop());

const list = { jsonrpc: "2.0", id: 1, method: "tools/list" };

async function connect(query = "") {
  const client = new Client({ name: "test", version: "1" });
  const requestInit = { headers: { Authorization: `Bearer ${daemon.token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(daemon.url + query), { requestInit }));
  return client;
}

/** fetch does not let a caller set Host. */
async function statusWith(headers, path = "/mcp") {
  const sent = request(new URL(path, daemon.url), {
    method: "POST",
    headers: { authorization: `Bearer ${daemon.token}`, ...headers },
  });
  const [response] = await once(sent.end(JSON.stringify(list)), "response");
  return response.resume().statusCode;
}

test("a call that comes before jdtls is ready gets progress, and cancelling it leaves the import running", async () => {
  const client = await connect();
  expect((await client.listTools()).tools.length).toBeGreaterThan(10);
  const call = { name: "java_references", arguments: { symbol: "Order#total" } };
  const giveUp = new AbortController();
  await expect(
    client.callTool(call, undefined, { signal: giveUp.signal, onprogress: () => giveUp.abort() }),
  ).rejects.toThrow();
  const phases = [];
  const result = await client.callTool(call, undefined, {
    onprogress: ({ message }) => phases.push(message),
    resetTimeoutOnProgress: true,
  });
  expect(phases[0]).toMatch(/starting|copying|importing|indexing/);
  expect(result).toEqual({ content: [{ type: "text", text: expect.stringContaining("3 uses in 2 files") }] });
  expect(await daemon.json("java_status")).toMatchObject({ restarts: 0 });
  expect(daemon.output.stderr).toContain('"type":"cancelled"');
  await client.close();
});

test("under format=json, the SDK's client finds results and failures true to their schemas", async () => {
  const client = await connect("?format=json");
  const { tools } = await client.listTools();
  const reads = tools.filter(({ annotations }) => annotations.readOnlyHint);
  for (const { name, inputSchema, outputSchema } of reads) {
    const { symbol, query, pattern } = inputSchema.properties;
    const other = query ? { query: "Order" } : pattern ? { pattern: "$order.total()" } : {};
    const args = symbol ? { symbol: "Discount#apply" } : other;
    const { structuredContent, content, isError } = await client.callTool({ name, arguments: args });
    // This project has no build tool that could tell its dependencies.
    const expected = { name, isError: name === "java_dependencies" || undefined, declared: "object" };
    expect({ name, isError, declared: outputSchema.type }).toEqual(expected);
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
  }
  expect(await client.callTool({ name: "java_hover", arguments: { symbol: "Nothing" } })).toMatchObject({
    isError: true,
    structuredContent: { status: "error", error: { type: "symbol_not_found" } },
  });
  await client.close();
});

test("resources and prompts", async () => {
  const client = await connect();
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  expect((await client.listResources()).resources.map(({ uri }) => uri)).toEqual(["java://status", "java://modules"]);
  expect((await client.listResourceTemplates()).resourceTemplates[0].uriTemplate).toBe("java://source/{symbol}");
  expect(await read("java://status")).toContain(daemon.root);
  expect(await read("java://modules")).toMatch(/^flowchart LR\n {2}n0\[".+"\]$/);
  expect(await read(`java://source/${encodeURIComponent("Order#add(Item, int)")}`)).toContain("27         lines.add(");
  await expect(read("java://source/Nothing")).rejects.toThrow("symbol_not_found");
  await expect(read("file:///etc/hostname")).rejects.toThrow("There is no resource");
  const { prompts } = await client.listPrompts();
  expect(prompts.map(({ name }) => name)).toEqual(["fix_compile_errors", "remove_dead_code"]);
  const { messages } = await client.getPrompt({ name: "remove_dead_code", arguments: { path: 'a "b"' } });
  expect(messages[0].content.text).toContain('java_unused with path="a \\"b\\""');
  await client.close();
});

test.each([
  [
    { method: "tools/call", params: { name: "java_refrences" } },
    -32602,
    "There is no tool java_refrences. Did you mean java_references?",
  ],
  [{ method: "tools/call", params: { name: "java_status", arguments: [] } }, -32602, "params.arguments: "],
  [{ method: "tools/call" }, -32602, "params: "],
  [{ method: "initialize", params: {} }, -32602, "params.protocolVersion: "],
  [{ method: "prompts/get", params: { name: "nope" } }, -32602, "The prompts are"],
  [{ method: "tools/list", params: { cursor: "x" } }, -32602, "This server gave no such cursor"],
  [{ method: "resources/read", params: { uri: "java://nope" } }, -32002, "There is no resource"],
  [{ method: "resources/read", params: { uri: "java://source/Order%23add(" } }, -32602, "invalid_arguments"],
  [{ method: "no/such" }, -32601, "Method not found"],
  [{ method: 7 }, -32600, "This is not a JSON-RPC request"],
  [{ jsonrpc: "1.0" }, -32600, "This is not a JSON-RPC request"],
])("a fault of the protocol gets the specification's code (%#)", async (fields, code, start) => {
  const { id, error } = await (await daemon.post({ ...list, ...fields })).json();
  expect([id, error.code, error.message.slice(0, start.length)]).toEqual([1, code, start]);
});

test("a batch that cancels its own call is answered", async () => {
  const call = { ...list, id: 2, method: "tools/call", params: { name: "java_unused" } };
  const cancel = { jsonrpc: "2.0", method: "notifications/cancelled", params: { requestId: 2 } };
  const replies = await (await daemon.post([list, call, cancel])).json();
  expect(replies.map(({ id }) => id).sort()).toEqual([1, 2]);
  expect(replies.find(({ id }) => id === 2).result.content[0].text).toMatch(/^cancelled/);
});

describe("guards", () => {
  test.each([undefined, "Bearer wrong", "Basic abc", "Bearer "])(
    "the authorization %j gets 401 and the remedy",
    async (authorization) => {
      const response = await fetch(daemon.url, {
        method: "POST",
        headers: authorization ? { authorization } : {},
        body: JSON.stringify(list),
      });
      expect(response.status).toBe(401);
      expect((await response.json()).error.message).toContain("java-lsp-mcp token");
    },
  );

  test("a foreign Host or Origin gets 403", async () => {
    const { port } = new URL(daemon.url);
    expect(await statusWith({ host: `localhost:${port}`, origin: `http://localhost:${port}` })).toBe(200);
    expect(await statusWith({ host: `evil.example:${port}` })).toBe(403);
    expect(await statusWith({ host: "127.0.0.1.evil.example" })).toBe(403);
    expect(await statusWith({ host: "evil.example" }, "/healthz")).toBe(403);
    for (const origin of ["https://evil.example", "http://localhost:1", "null"])
      expect(await statusWith({ origin })).toBe(403);
  });

  test("healthz needs no token and tells nothing, and other paths and methods are refused", async () => {
    expect(await (await fetch(new URL("/healthz", daemon.url))).json()).toEqual({ status: "ok" });
    expect((await fetch(new URL("/.well-known/oauth-authorization-server", daemon.url))).status).toBe(404);
    expect((await fetch(daemon.url, { headers: { authorization: `Bearer ${daemon.token}` } })).status).toBe(405);
  });

  test.each([
    ["{not json", 400],
    ["", 400],
    ['{"hello":1}', 400],
    [JSON.stringify({ ...list, params: { pad: "x".repeat(limits.requestBytes) } }), 413],
  ])("a malformed or oversized body gets a JSON error (%#)", async (body, status) => {
    const response = await daemon.post(body);
    expect(response.status).toBe(status);
    expect(await response.json()).toMatchObject({ jsonrpc: "2.0", error: { message: expect.any(String) } });
  });

  test.skipIf(lacksJunctions())("paths that leave the root are refused", async () => {
    const outside = project({ "Secret.java": "class Secret {}" });
    symlinkSync(outside, join(daemon.root, "link"), "junction");
    const secret = join(outside, "Secret.java");
    for (const file of [
      "../x/Secret.java",
      secret,
      pathToFileURL(secret).href,
      "link/Secret.java",
      "jdt://contents/a/B.java",
    ]) {
      expect((await daemon.failure("java_document_symbols", { file })).type).toBe("path_outside_workspace");
      expect((await daemon.failure("java_diagnostics", { file })).type).toBe("path_outside_workspace");
      expect((await daemon.failure("java_references", { symbol: "Order", path: file })).type).toBe(
        "path_outside_workspace",
      );
    }
    expect((await daemon.failure("java_definition", { symbol: "Secret" })).type).toBe("symbol_not_found");
  });

  test("the token is never printed or logged", () => {
    expect(daemon.output.stdout + daemon.output.stderr).not.toContain(daemon.token);
  });
});

describe("arguments", () => {
  test("numbers and booleans may come as text, and null means absent", async () => {
    const args = { symbol: "Order#total", limit: "2", includeDeclaration: "true", file: null };
    expect(await daemon.json("java_references", args)).toMatchObject({ limit: 2, totalItems: 4 });
  });

  test("so may nested ones", async () => {
    const changes = JSON.stringify([
      {
        tool: "java_rename",
        arguments: JSON.stringify({
          file: "src/main/java/com/acme/Invoice.java",
          line: "15",
          name: "total",
          symbol: null,
          newName: "sum",
        }),
      },
    ]);
    expect(await daemon.json("java_batch", { changes })).toMatchObject({ applied: false, totalEdits: 4 });
  });

  test.each([
    ["java_references", { symbl: "Order" }, "unknown argument symbl (it takes symbol, frame, file"],
    ["java_references", { symbol: "Order", limit: 1001 }, "limit: Too big"],
    ["java_references", { symbol: "x".repeat(limits.argumentLength + 1) }, "symbol: Too big"],
    ["java_workspace_symbols", {}, "query: required"],
    ["java_call_hierarchy", { symbol: "Order#total", depth: 0 }, "depth: Too small"],
  ])("%s refuses bad ones by name (%#)", async (name, args, message) => {
    expect(await daemon.failure(name, args)).toEqual({
      type: "invalid_arguments",
      message: expect.stringContaining(message),
    });
  });
});
