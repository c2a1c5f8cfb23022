// The real Claude Code, opencode and Codex, set up with exactly what `connect` prints. No model API is reached.
import assert from "node:assert/strict";
import { chmodSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mockModel } from "./mock-model.js";
import { anthropicEnv, clientPackages, opencodeEnv } from "./programs.js";
import { bareEnv, install, isolate, main, sampleProject, scratch, serve, sh, trial } from "./support.js";

const programs = install(clientPackages);
isolate({ CLIENTS_FOLDER: dirname(dirname(programs)) });

const bin = scratch("bin");
chmodSync(main, 0o755);
symlinkSync(main, join(bin, "java-lsp-mcp"));
const ourHome = scratch("ours");

const agents = {
  claude: {
    paste: (text, where) => sh(text, where),
    list: "claude mcp list",
    connected: /java: .*Connected/,
    prefix: "mcp__java__",
    run: "claude -p go --allowedTools mcp__java Write",
    env: anthropicEnv,
  },
  opencode: {
    paste: (text, { cwd }) => writeFileSync(join(cwd, "opencode.json"), text),
    list: "opencode mcp list",
    connected: /java .*connected/,
    prefix: "java_",
    run: "opencode run go",
    env: opencodeEnv,
  },
};

/** Gives `body` a new user in a new project, and ends the daemons that it leaves. */
async function asNewUser(body) {
  const where = { cwd: sampleProject(), env: { ...bareEnv(bin, programs), JAVA_LSP_MCP_HOME: ourHome } };
  const printed = async (client, kind) =>
    (await sh(`java-lsp-mcp connect ${client} --transport ${kind}`, where)).stdout;
  try {
    await body(where, printed);
  } finally {
    await sh("java-lsp-mcp stop --all", where);
  }
}

async function converse(agent, where, steps) {
  const model = await mockModel(steps);
  try {
    await sh(agent.run, { ...where, env: { ...where.env, ...agent.env(model.url) } });
    return model.seen;
  } finally {
    model.close();
  }
}

for (const [name, agent] of Object.entries(agents)) {
  for (const kind of ["http", "stdio"]) {
    await trial(`${name} over ${kind} lists the tools, and calls one before and after a restart`, () =>
      asNewUser(async (where, printed) => {
        let daemon = kind === "http" ? await serve(where.cwd, where.env) : undefined;
        const text = await printed(name, kind);
        if (daemon) assert.ok(daemon.greeting.includes(text), "serve prints the same line");
        await agent.paste(text, where);
        assert.match((await sh(agent.list, where)).both, agent.connected);

        const running = async () => JSON.parse((await sh("java-lsp-mcp list --json", where)).stdout);
        const [first] = await running();
        assert.ok(first, "The daemon outlives the client that started it");
        const restart = async () => {
          if (!daemon) return void process.kill(first.pid, "SIGKILL");
          await daemon.stop();
          daemon = await serve(where.cwd, where.env);
        };
        await sh("java-lsp-mcp check", where);
        const step = { tool: "java_references", input: { symbol: "Order#total" } };
        const seen = await converse(agent, where, [step, { ...step, before: restart }]);

        const { tools } = JSON.parse((await sh("java-lsp-mcp call --json", where)).stdout);
        const offered = seen.tools.filter((each) => each.startsWith(agent.prefix));
        assert.deepEqual(offered.sort(), tools.map((tool) => agent.prefix + tool.name).sort());
        assert.equal(seen.results.length, 2);
        for (const result of seen.results) assert.match(result, /^com\.acme\.Order#total\(\): 3 uses in 2 files/);
        assert.notEqual((await running())[0].pid, first.pid);
      }),
    );
  }
}

await trial("codex accepts both of its lines", () =>
  asNewUser(async (where, printed) => {
    const entry = async (kind) => {
      await sh(await printed("codex", kind), where);
      const entries = JSON.parse((await sh("codex mcp list --json", where)).stdout);
      return entries.find(({ transport }) => transport.type.includes(kind)).transport;
    };
    const { command, args } = await entry("stdio");
    assert.deepEqual([command, ...args], ["java-lsp-mcp", "stdio"]);
    const { url, bearer_token_env_var: variable } = await entry("http");
    assert.deepEqual([url, variable], ["http://127.0.0.1:8092/mcp", "JAVA_LSP_MCP_BEARER"]);
  }),
);
