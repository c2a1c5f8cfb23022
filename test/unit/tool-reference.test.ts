import { expect, test } from "vitest";
import { listTools } from "../../src/tools/catalog.js";
import { instructions } from "../../src/tools/instructions.js";
import { paging, target } from "../../src/tools/kit/arguments.js";
import { prompts } from "../../src/tools/prompts.js";
import { resources, resourceTemplates } from "../../src/tools/resources.js";

const tools = listTools({ json: true, readOnly: false });

const intro = `# Tools

\`npm run docs\` writes this page from the tools' definitions.

A **target** is \`symbol\`, or \`file\` and \`line\` with either \`character\` or \`name\` (the identifier on that line). **Paging**
is \`offset\` and \`limit\` (default 50, at most 1000). [Answers](answers.md) describes symbol names, results and errors.`;

const code = (text) => `\`${text}\``;

function typeOf(schema) {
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
  const common = ["status", "error", "warnings", "totalItems", "offset", "limit", "hasMore", "nextOffset"];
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
    ...tools.map(section),
    "## Resources",
    [...resources, ...resourceTemplates]
      .map((each) => `- ${code(each.uri ?? each.uriTemplate)}: ${each.description}`)
      .join("\n"),
    "## Prompts",
    prompts.map(({ name, description }) => `- ${code(name)}: ${description}`).join("\n"),
  ];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/tools.md");
});

test("the list of all 30 tools stays under 30.5 KB, and the instructions within what clients show", () => {
  expect(tools).toHaveLength(30);
  expect(Buffer.byteLength(JSON.stringify({ tools: listTools({ json: false, readOnly: false }) }))).toBeLessThan(
    30_500,
  );
  expect(instructions.length).toBeLessThan(4096);
  const names = tools.map(({ name }) => name);
  const advice = [instructions, ...prompts.map((prompt) => prompt.text({}))].join(" ");
  expect(advice.match(/java_\w+/g).filter((name) => !names.includes(name))).toEqual([]);
});
