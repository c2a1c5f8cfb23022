// The real clients after `init` alone, and with the plugin. A mock model breaks a file with sed, and must hear of it.
import assert from "node:assert/strict";
import { appendFileSync, chmodSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { mockModel } from "./mock-model.js";
import { mockResponses } from "./mock-responses.js";
import { anthropicEnv, clientPackages, opencodeEnv } from "./programs.js";
import { bareEnv, install, isolate, main, repository, sampleProject, scratch, sh, trial } from "./support.js";

const programs = install(clientPackages);
const folder = dirname(dirname(programs));
// Both versions of opencode name their program alike.
const opencode2 = install(["@opencode/cli@2.2.5"], join(folder, "opencode2"));
isolate({ CLIENTS_FOLDER: folder });

const [bin, ourHome] = [scratch("bin"), scratch("ours")];
chmodSync(main, 0o755);
symlinkSync(main, join(bin, "java-lsp-mcp"));

const breaking = "sed -i 's/order.total() == 0/order.gone() == 0/' src/main/java/com/acme/Invoice.java";
const agents = {
  claude: {
    run: "claude -p go --allowedTools Bash",
    shell: (command) => ({ tool: "Bash", input: { command } }),
    env: (url, { env, cwd }) => {
      // The answer to the question that Claude Code asks a person about this trial's own folder.
      const file = join(env.HOME, ".claude.json");
      const known = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
      writeFileSync(file, JSON.stringify({ ...known, projects: { [cwd]: { hasTrustDialogAccepted: true } } }));
      return anthropicEnv(url);
    },
    sendsBack: true,
  },
  codex: {
    // The first two flags stand for the two questions that Codex asks a person, and concern this trial's own folder.
    run: "codex exec --trust --dangerously-bypass-hook-trust --skip-git-repo-check --sandbox danger-full-access go",
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
    mock: mockResponses,
    env: (url, { env: { HOME } }) => {
      const provider = `[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`;
      mkdirSync(join(HOME, ".codex"), { recursive: true });
      writeFileSync(join(HOME, ".codex/mock.config.toml"), `model = "mock"\nmodel_provider = "mock"\n${provider}`);
      return {};
    },
    flags: "--profile mock",
    sendsBack: true,
  },
  "opencode 1": {
    run: "opencode run go",
    shell: (command) => ({ tool: "bash", input: { command, description: "a command" } }),
    env: opencodeEnv,
  },
  "opencode 2": {
    run: `${opencode2}/opencode run --standalone --auto go`,
    shell: (command) => ({ tool: "shell", input: { command } }),
    question: {
      tool: "execute",
      input: { code: 'return await tools.java.java_references({ symbol: "Order#total" })' },
    },
    env: opencodeEnv,
  },
};

async function tryAgent(agent, setUp) {
  const where = { cwd: sampleProject(), env: { ...bareEnv(bin, programs), JAVA_LSP_MCP_HOME: ourHome } };
  // An error from before the session is none of the agent's business.
  appendFileSync(join(where.cwd, "src/test/java/com/acme/OrderTest.java"), "class Old { Missing field; }\n");
  const { question = { tool: "java_references", input: { symbol: "Order#total" } } } = agent;
  const untilLoaded = () => sh("java-lsp-mcp call hover String", where);
  // A client may go on before its MCP servers have started, so the first step only waits.
  const model = await (agent.mock ?? mockModel)([
    { ...agent.shell("true"), before: untilLoaded },
    question,
    agent.shell(breaking),
  ]);
  try {
    await setUp(where);
    const { both } = await sh(`${agent.run} ${agent.flags ?? ""}`, {
      ...where,
      env: { ...where.env, ...agent.env(model.url, where) },
    });
    const { results, lastRequest, tools } = model.seen;
    if (process.env.DEBUG) console.log(both.slice(-500), tools.join().slice(0, 900), results, lastRequest.slice(-700));
    assert.match(results[1] ?? "", /com\.acme\.Order#total\(\): 3 uses in 2 files/);
    assert.match(
      lastRequest,
      /1 new Java compile error:\\nsrc\/main\/java\/com\/acme\/Invoice\.java:19: cannot find symbol/,
    );
    assert.equal(lastRequest.split('"text":"done"').length - 1, agent.sendsBack ? 1 : 0);
    assert.equal(lastRequest.includes("Fix that, or say why it stays"), agent.sendsBack ?? false);
    assert.doesNotMatch(lastRequest, /class Missing/);
    return model.seen;
  } finally {
    model.close();
    await sh("java-lsp-mcp stop --all", where);
  }
}

for (const [name, agent] of Object.entries(agents)) {
  await trial(`${name} after init calls a tool, and hears of an error made by sed`, async () => {
    const { lastRequest, system = "" } = await tryAgent(agent, (where) =>
      sh(`java-lsp-mcp init ${name.split(" ")[0]}`, where),
    );
    assert.match(system + lastRequest, /New compile errors are shown to you/);
    assert.match(system + lastRequest, /Find, change, compile and test Java code|java-lsp-mcp\/SKILL\.md/);
  });
}

/** A git URL of the checkout's last commit, served by the file system. */
const origin = join(scratch("origin"), "java-lsp-mcp.git");
await sh(`git clone -q --bare "${repository}" "${origin}"`, {});
const url = "https://git.example.test/java-lsp-mcp.git";
const installs = {
  claude: `claude plugin validate --strict "${repository}" && claude plugin marketplace add ${url} && claude plugin install java-lsp-mcp@java-lsp-mcp`,
  codex: `codex plugin marketplace add ${url} && codex plugin add java-lsp-mcp@java-lsp-mcp`,
};
for (const [name, line] of Object.entries(installs)) {
  const flags = name === "claude" ? "mcp__plugin_java-lsp-mcp_java" : agents[name].flags;
  await trial(`${name} with the plugin from a git URL does the same`, () =>
    tryAgent({ ...agents[name], flags }, (where) =>
      sh(`git config --global url."file://${origin}".insteadOf ${url} && ${line}`, where),
    ),
  );
}
