// The real clients after `init` alone, and with the plugin. A mock model breaks a file with sed, and must hear of it.
import assert from "node:assert/strict";
import { appendFileSync, chmodSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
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
    shell: { tool: "Bash", input: { command: breaking } },
    env: anthropicEnv,
    sendsBack: true,
  },
  codex: {
    // The first two flags stand for the two questions that Codex asks a person, and concern this trial's own folder.
    run: "codex exec --trust --dangerously-bypass-hook-trust --skip-git-repo-check --sandbox danger-full-access go",
    shell: { tool: "exec_command", input: { cmd: breaking, login: false } },
    mock: mockResponses,
    env: (url, { HOME }) => {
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
    shell: { tool: "bash", input: { command: breaking, description: "edit" } },
    env: opencodeEnv,
  },
  "opencode 2": {
    run: `${opencode2}/opencode run --standalone --auto go`,
    shell: { tool: "shell", input: { command: breaking } },
    env: opencodeEnv,
  },
};

async function tryAgent(agent, setUp) {
  const where = { cwd: sampleProject(), env: { ...bareEnv(bin, programs), JAVA_LSP_MCP_HOME: ourHome } };
  // An error from before the session is none of the agent's business.
  appendFileSync(join(where.cwd, "src/test/java/com/acme/OrderTest.java"), "class Old { Missing field; }\n");
  const question = { tool: "java_references", input: { symbol: "Order#total" } };
  const untilCompiled = () => sh("java-lsp-mcp check", { ...where, status: 1 });
  const model = await (agent.mock ?? mockModel)([{ ...question, before: untilCompiled }, agent.shell]);
  try {
    await setUp(where);
    const { both } = await sh(`${agent.run} ${agent.flags ?? ""}`, { ...where, env: { ...where.env, ...agent.env(model.url, where.env) } });
    const { results, lastRequest, tools } = model.seen;
    if (process.env.DEBUG) console.log(both, tools.join(), results, lastRequest.slice(-1500));
    assert.match(results[0] ?? "", /com\.acme\.Order#total\(\): 3 uses in 2 files/, both);
    assert.match(lastRequest, /1 new Java compile error:\\nsrc\/main\/java\/com\/acme\/Invoice\.java:19: cannot find symbol/);
    assert.equal(lastRequest.split("Fix that, or say why it stays").length - 1, agent.sendsBack ? 1 : 0);
    assert.doesNotMatch(lastRequest, /class Missing/);
    return model.seen;
  } finally {
    model.close();
    await sh("java-lsp-mcp stop --all", where);
  }
}

for (const [name, agent] of Object.entries(agents)) {
  await trial(`${name} after init calls a tool, and hears of an error made by sed`, async () => {
    const { lastRequest, system = "" } = await tryAgent(agent, (where) => sh(`java-lsp-mcp init ${name.split(" ")[0]}`, where));
    for (const text of ["New compile errors are shown to you", "Find, change, compile and test Java code"])
      assert.ok((system + lastRequest).includes(text), `The model is not told "${text}"`);
  });
}
