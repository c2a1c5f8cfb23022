// The plugin's files are generated from what `init` writes. `npm run docs` updates them.
import { expect, test } from "vitest";
import { productName as name, productVersion as version } from "../../src/base/package.js";
import { codexVariables, hooksFor, skill } from "../../src/cli/setup/contents.js";

const description =
  "Find, change, compile, test and debug Java code. New compile errors reach the agent after each edit.";
const run = "${CLAUDE_PLUGIN_ROOT}/plugin/run.js";
const manifest = (client) => ({
  name,
  version,
  description,
  author: { name },
  license: "MIT",
  skills: "./plugin/skills",
  hooks: `./plugin/${client}-hooks.json`,
  mcpServers: `./plugin/${client}-mcp.json`,
});

test.each(
  Object.entries({
    ".claude-plugin/plugin.json": manifest("claude"),
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner: { name },
      plugins: [{ name, description, source: "./" }],
    },
    ".codex-plugin/plugin.json": manifest("codex"),
    ".agents/plugins/marketplace.json": { name, plugins: [{ name, source: { source: "local", path: "./" } }] },
    "plugin/claude-mcp.json": { mcpServers: { java: { command: "node", args: [run, "stdio"] } } },
    // Codex cannot start a program of the plugin in the project's folder, so this needs the installed command.
    "plugin/codex-mcp.json": {
      mcpServers: { java: { command: name, args: ["stdio"], env_vars: codexVariables, tool_timeout_sec: 300 } },
    },
    ...Object.fromEntries(
      ["claude", "codex"].map((client) => {
        const groups = Object.entries(hooksFor(client, `node "${run}"`)).map(([event, group]) => [event, [group]]);
        return [`plugin/${client}-hooks.json`, { hooks: Object.fromEntries(groups) }];
      }),
    ),
    [`plugin/skills/${name}/SKILL.md`]: skill,
  }),
)("%s is up to date", async (path, content) => {
  const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
  await expect(text).toMatchFileSnapshot(`../../${path}`);
});
