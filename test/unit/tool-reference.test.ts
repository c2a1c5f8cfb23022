import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { toolGroups } from "../../src/base/settings.js";
import { listTools } from "../../src/tools/catalog.js";
import { parseArguments, toolNamed } from "../../src/cli/common/tool-arguments.js";
import { skill } from "../../src/cli/setup/contents.js";
import { instructionsFor } from "../../src/tools/instructions.js";
import { argumentsText, examples } from "../../src/tools/kit/examples.js";
import { validate } from "../../src/tools/kit/validate.js";
import { paging, target } from "../../src/tools/kit/arguments.js";
import { prompts } from "../../src/tools/prompts.js";
import { ToolRegistry } from "../../src/tools/registry.js";
import { resources } from "../../src/tools/resources.js";

const registry = new ToolRegistry();
const tools = listTools(registry.listed(), { json: true, readOnly: false });

const intro = `# Tools

\`npm run docs\` writes this page from the tools' definitions.

A **target** is \`symbol\`, or \`file\` and \`line\` with either \`character\` or \`name\` (the identifier on that line). **Paging**
is \`offset\` and \`limit\` (default 50, at most 1000). [Answers](answers.md) describes symbol names, results and errors.`;

const namesIn = (groups) => registry.listed(groups).map(({ name }) => name);
const code = (text) => `\`${text}\``;

function typeOf(schema) {
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.type !== "array") return schema.maximum ? `${schema.minimum} to ${schema.maximum}` : schema.type;
  return `list of ${schema.items.properties ? code(`{${Object.keys(schema.items.properties).join(", ")}}`) : typeOf(schema.items)}`;
}

function section({ name, description, inputSchema: { properties = {}, required = [] }, outputSchema }) {
  const groups = Object.entries({ "a target": target, paging }).filter(([, group]) =>
    Object.keys(group).every((key) => key in properties),
  );
  const rows = Object.entries(properties)
    .filter(([key]) => !groups.some(([, group]) => key in group))
    .map(
      ([key, schema]) =>
        `- ${code(key)} (${typeOf(schema)}${required.includes(key) ? ", required" : ""})${schema.description ? `: ${schema.description}` : ""}`,
    );
  const { items, ...rest } = outputSchema.properties;
  const common = [
    "status",
    "error",
    "warnings",
    "warningCodes",
    "totalItems",
    "offset",
    "limit",
    "hasMore",
    "nextOffset",
  ];
  const fields = Object.keys(rest)
    .filter((key) => !common.includes(key))
    .map(code)
    .join(", ");
  const list = items && `a list of ${Object.keys(items.items.properties).map(code).join(", ")}`;
  const takes =
    groups.length > 0 ? `Takes ${groups.map(([title]) => title).join(" and ")}${rows.length > 0 ? ", and:" : "."}` : "";
  return [
    `## ${name}`,
    description,
    takes,
    rows.join("\n"),
    `Data: ${[list, fields].filter(Boolean).join("; beside it, ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

test("docs/tools.md is what the definitions say", async () => {
  const page = [
    intro,
    "`JAVA_LSP_MCP_TOOLS` picks the groups that a client is shown. A tool that is not shown can still be called.",
    [
      ...toolGroups.flatMap((group) => {
        const own = namesIn([group]).filter((name) => !namesIn([]).includes(name));
        return `- ${code(group)}: ${own.map(code).join(", ") || "those that [extensions](extensions.md) add"}`;
      }),
      `- Always: ${namesIn([]).map(code).join(", ")}`,
    ].join("\n"),
    ...tools.map(section),
    "## Resources",
    resources.map((each) => `- ${code(each.uri)}: ${each.description}`).join("\n"),
    "## Prompts",
    prompts.map(({ name, description }) => `- ${code(name)}: ${description}`).join("\n"),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/tools.md");
});

test("a model's list of all 36 tools stays under 25 KB, with every argument", () => {
  const brief = listTools(registry.listed(), { json: false, readOnly: false });
  const argumentsOf = (list) => list.map(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect(brief).toHaveLength(36);
  expect(Buffer.byteLength(JSON.stringify({ tools: brief }))).toBeLessThan(25_000);
  expect(argumentsOf(brief)).toEqual(argumentsOf(tools));
});

test("every tool has an example that it accepts, also as words for the shell", () => {
  expect(Object.keys(examples)).toEqual(namesIn());
  for (const listed of tools) {
    const words = parse(argumentsText(examples[listed.name]));
    expect(validate(registry.tool(listed.name), parseArguments(listed, words))).toEqual(examples[listed.name]);
  }
});

test.each([
  ["references", ["Order#add(Item, int)", "exact"], { symbol: "Order#add(Item, int)", exact: true }],
  ["rename", ["apply", "symbol=A"], { apply: true, symbol: "A" }],
  ["source", ["src/A.java"], { file: "src/A.java" }],
  ["workspace_symbols", ["*Service"], { query: "*Service" }],
  ["test", ["OrderTest", "tests=Other"], { tests: ["OrderTest", "Other"] }],
  ["search", ["$a == $b / 2"], { pattern: "$a == $b / 2" }],
])("a bare first word of %s is what the tool is about", (name, words, expected) => {
  expect(parseArguments(toolNamed(tools, name), words)).toEqual(expected);
});

test("a wrong argument is answered with the right form", () => {
  expect(() => validate(registry.tool("java_rename"), { symbol: "A", to: "B" })).toThrow(
    "\nFor instance: java_rename symbol='Order#total' newName=sum apply=true",
  );
});

test("the instructions show ten calls within what clients show, and name only listed tools", () => {
  const all = instructionsFor([...namesIn(), "java_workspaces"]);
  expect([Buffer.byteLength(all), Buffer.byteLength(skill)].filter((bytes) => bytes > 2000)).toEqual([]);
  const calls = all.match(/^java_.*(?= {2}#)/gm).map((line) => parse(line));
  expect(calls).toHaveLength(10);
  for (const [name, ...words] of calls) validate(registry.tool(name), parseArguments(toolNamed(tools, name), words));
  expect(tools.filter(({ _meta }) => _meta?.["anthropic/alwaysLoad"])).toHaveLength(5);
  expect(instructionsFor(namesIn(["verdict"])).match(/java_\w+/g)).toEqual(["java_diagnostics"]);
  const advice = prompts.map((prompt) => prompt.text({})).join(" ");
  expect(advice.match(/java_\w+/g).filter((name) => !namesIn().includes(name))).toEqual([]);
});
