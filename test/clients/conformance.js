// The MCP conformance suite. Its other scenarios ask for the tools, prompts and resources of its own fixture server.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { dirname, join } from "node:path";
import { bareEnv, install, isolate, sampleProject, scratch, serve, sh, trial } from "./support.js";

const scenarios = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "dns-rebinding-protection",
];

// The suite needs Node 22.
const programs = install(["@modelcontextprotocol/conformance@0.1.16", "node@22.23.3"]);
isolate({ CLIENTS_FOLDER: dirname(dirname(programs)) });

const env = { ...bareEnv(programs), JAVA_LSP_MCP_HOME: scratch("ours") };
const daemon = await serve(sampleProject(), env);
const authorization = `Bearer ${readFileSync(join(env.JAVA_LSP_MCP_HOME, "token"), "utf8")}`;

// The suite cannot send a token. Host and Origin pass unchanged, since it tests them.
const proxy = createServer((incoming, outgoing) => {
  const options = { method: incoming.method, headers: { ...incoming.headers, authorization } };
  const forwarded = request(`http://127.0.0.1:8092${incoming.url}`, options, (reply) =>
    reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
  );
  incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
});
await once(proxy.listen(0, "127.0.0.1"), "listening");

for (const scenario of scenarios) {
  await trial(scenario, async () => {
    const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
    const { both } = await sh(`conformance server --url ${url} --scenario ${scenario}`, { cwd: env.HOME, env });
    assert.match(both, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  });
}
proxy.close().closeAllConnections();
await daemon.stop();
