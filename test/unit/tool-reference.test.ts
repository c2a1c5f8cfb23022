import { expect, test } from "vitest";
import { toolGroups } from "../../src/base/settings.js";
import { listTools } from "../../src/tools/catalog.js";
import { instructionsFor } from "../../src/tools/instructions.js";
import { paging, target } from "../../src/tools/kit/arguments.js";
import { prompts } from "../../src/tools/prompts.js";
import { ToolRegistry } from "../../src/tools/registry.js";
import { resources } from "../../src/tools/resources.js";

const offer = new ToolRegistry();
const tools = listTools(offer.listed(), { json: true, readOnly: false });

const intro = `# Tools

\`npm run docs\` writes this page from the tools' definitions.

A **target** is \`symbol\`, or \`file\` and \`line\` with either \`character\` or \`name\` (the identifier on that line). **Paging**
is \`offset\` and \`limit\` (default 50, at most 1000). [Answers](answers.md) describes symbol names, results and errors.`;

const namesIn = (groups) => offer.listed(groups).map(({ name }) => name);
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

test("a model's list of all 32 tools stays under 23 KB, with every argument", () => {
  const brief = listTools(offer.listed(), { json: false, readOnly: false });
  const argumentsOf = (list) => list.map(({ inputSchema }) => Object.keys(inputSchema.properties));
  expect(brief).toHaveLength(32);
  expect(Buffer.byteLength(JSON.stringify({ tools: brief }))).toBeLessThan(23_000);
  expect(argumentsOf(brief)).toEqual(argumentsOf(tools));
});

test("the instructions teach the loop within what clients show, and name only listed tools", () => {
  const all = instructionsFor(namesIn());
  expect(all.length).toBeLessThan(4096);
  expect(all.match(/(?<=^- )\w+/gm)).toEqual(["Find", "Change", "Verdict", "Test", "Watch"]);
  expect(instructionsFor(namesIn(["verdict"])).match(/java_\w+/g)).toEqual(["java_diagnostics", "java_classpath"]);
  const advice = prompts.map((prompt) => prompt.text({})).join(" ");
  expect(advice.match(/java_\w+/g).filter((name) => !namesIn().includes(name))).toEqual([]);
});
