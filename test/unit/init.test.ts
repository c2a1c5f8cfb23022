import { lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test, vi } from "vitest";
import { projectRoot } from "../../src/cli/hook/project-root.js";
import { init } from "../../src/cli/setup/init.js";
import { withEntry, withoutEntry } from "../../src/cli/setup/json-edits.js";
import { project, read, repository, scratch } from "../support/files.js";
import { noFileLinks, onWindows } from "../support/platform.js";

const all = ["claude", "codex", "opencode"];

/** Runs the command, and gives what it printed and its exit code. */
function run(root, clients, options = {}) {
  const said = [];
  const spies = [console, console, process.stdout].map((target, index) =>
    vi.spyOn(target, ["log", "error", "write"][index]).mockImplementation((text) => said.push(String(text))),
  );
  vi.stubEnv("JAVA_LSP_MCP_HOME", scratch("home"));
  try {
    init(clients, { root, ...options });
    return { text: said.join("\n"), status: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    for (const spy of spies) spy.mockRestore();
  }
}

/** Every file's bytes, and every folder. */
function contents(root) {
  const textOf = (path) => (lstatSync(path).isDirectory() ? null : readFileSync(path, "latin1"));
  return Object.fromEntries(readdirSync(root, { recursive: true }).map((path) => [path, textOf(join(root, path))]));
}

const own = {
  ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
  ".claude/settings.json":
    '\uFEFF{\r\n\t"permissions": { "allow": ["Bash(ls)"] },\r\n\t"hooks": {\r\n\t\t"Stop": [\r\n\t\t\t{ "hooks": [{ "type": "command", "command": "say done" }] }\r\n\t\t]\r\n\t}\r\n}\r\n',
  "opencode.jsonc": '// mine\n{\n    "lsp": {}, /* on */\n    "theme": "dark", // trailing\n}\n',
  ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db" # kept',
  "CLAUDE.md": Buffer.from("# Gr\xF6\xDFe\r\n", "latin1"),
  "AGENTS.md": "# Notes",
};

test.each([
  ["no files", {}],
  ["files of the user's", own],
])("with %s, a second run changes nothing, and --remove restores every byte", (_, files) => {
  const root = project({ "A.java": "class A {}\n", ...files });
  const before = contents(root);
  expect(run(root, all, { dryRun: true }).text).toMatch(/Would \w+ \.mcp\.json\n.*\+.*java-lsp-mcp/s);
  expect(contents(root)).toEqual(before);
  expect(run(root, all).status).toBe(0);
  const after = contents(root);
  expect(JSON.stringify(after)).not.toContain(repository);
  expect(parse(read(root, ".mcp.json")).mcpServers.java).toEqual({ command: "java-lsp-mcp", args: ["stdio"] });
  expect(parseToml(read(root, ".codex/config.toml")).mcp_servers.java.args).toEqual(["stdio"]);
  expect(run(root, all).text).toContain("Nothing to change.");
  expect(contents(root)).toEqual(after);
  expect(run(root, all, { remove: true }).status).toBe(0);
  expect(contents(root)).toEqual(before);
});

test("the user's entries, comments and line ends stay, and --test-on-stop changes only the hook for Stop", () => {
  const root = project(own);
  run(root, all);
  run(root, ["claude"], { testOnStop: true });
  const settings = read(root, ".claude/settings.json");
  expect(settings).toMatch(/^\uFEFF\{\r\n\t"permissions": \{ "allow": \["Bash\(ls\)", "mcp__java__java_references",/);
  expect(settings).not.toMatch(/[^\r]\n|^ |java_rename/m);
  const commandsOf = (event) => parse(settings.slice(1)).hooks[event].map(({ hooks }) => hooks[0].command);
  expect(commandsOf("Stop")).toEqual(["say done", "java-lsp-mcp hook claude --test-on-stop"]);
  expect(commandsOf("PostToolUse")).toEqual(["java-lsp-mcp hook claude"]);
  expect(read(root, "opencode.jsonc")).toMatch(
    /^\/\/ mine\n.*\/\* on \*\/\n {4}"theme": "dark", \/\/ trailing\n {4}"mcp"/s,
  );
  expect(parse(read(root, "opencode.jsonc")).lsp).toEqual({ jdtls: { disabled: true } });
});

test("what cannot be parsed, or is somebody else's, is named and left alone", () => {
  const files = {
    ".mcp.json": '{"mcpServers":{"java":{"command":"other"}}}',
    ".claude/settings.json": '{\n"hooks": }',
    ".codex/hooks.json": '{"hooks": []}',
    ".codex/config.toml": "model = ",
    ".agents/skills/java-lsp-mcp/SKILL.md": "Mine",
    "AGENTS.md": "<!-- begin java-lsp-mcp -->\nand much more",
    "CLAUDE.md": Buffer.from("\uFEFF# Notes", "utf16le"),
    "opencode.json": '{"lsp": false}',
  };
  const root = project(files);
  const before = contents(root);
  const { text, status } = run(root, all);
  expect(status).toBe(1);
  expect(text.match(/(?<=^java-lsp-mcp: )\S+(: | is left alone: ).*/gm)).toEqual([
    ".claude/settings.json is left alone: it is not valid JSON (ValueExpected in line 2).",
    ".mcp.json: mcpServers.java is set already, and stays as it is.",
    "CLAUDE.md is left alone: it is not UTF-8.",
    ".codex/hooks.json is left alone: hooks is not an object.",
    expect.stringMatching(/^\.codex\/config\.toml is left alone: it is not valid TOML/),
    ".agents/skills/java-lsp-mcp/SKILL.md is left alone: it was not written by java-lsp-mcp.",
    expect.stringMatching(/^AGENTS\.md is left alone: it has only one of the lines/),
  ]);
  expect(contents(root)).toMatchObject({ ...before, "opencode.json": expect.stringMatching(/^\{"lsp": false, "mcp"/) });
});

test.skipIf(onWindows(noFileLinks))("a file that two clients share has one section, until both are removed", () => {
  const root = project({ "AGENTS.md": "# Notes\n" });
  symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
  run(root, all);
  expect(read(root, "AGENTS.md").match(/## Java code/g)).toHaveLength(1);
  run(root, ["claude", "codex"], { remove: true });
  expect(read(root, "AGENTS.md")).toContain("## Java code");
  run(root, ["opencode"], { remove: true });
  expect([read(root, "AGENTS.md"), lstatSync(join(root, "CLAUDE.md")).isSymbolicLink()]).toEqual(["# Notes\n", true]);
});

test("an entry can be added to any JSON and taken out again", () => {
  const values = fc.dictionary(fc.constantFrom("x", "y", "z"), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
  const layouts = fc.record({ indent: fc.constantFrom(0, 2, "\t"), tail: fc.constantFrom("", " // c", " /* , */") });
  const property = fc.property(values, fc.boolean(), layouts, fc.boolean(), (inner, hasHolder, layout, isItem) => {
    const plain = JSON.stringify(hasHolder ? { a: inner, ...inner } : inner, null, layout.indent);
    const text = plain.replaceAll("\n", `${layout.tail}\n`);
    const entry = { path: ["a", "b"], value: { c: [1] }, isItem };
    const [edited, errors] = [withEntry(text, entry), []];
    const known = JSON.parse(plain);
    const expected = { ...known, a: { ...known.a, b: isItem ? [entry.value] : entry.value } };
    expect([JSON.stringify(parse(edited, errors)), errors]).toEqual([
      JSON.stringify(parse(JSON.stringify(expected))),
      [],
    ]);
    expect(withoutEntry(edited, entry)).toBe(text);
  });
  fc.assert(property, { seed: 25, numRuns: 300 });
});

test.each([
  ["a module's folder", { ".git/x": "", "pom.xml": "", "core/pom.xml": "" }, "core", undefined, "."],
  ["a module in which the client began", { ".git/x": "", "pom.xml": "", "core/pom.xml": "" }, "core", "core", "core"],
  ["a worktree inside the project", { ".git/x": "", "pom.xml": "", "w/.git": "", "w/pom.xml": "" }, "w", ".", "w"],
  ["a repository with a Java service", { ".git/x": "", "api/build.gradle": "", "web/a.ts": "" }, "web", ".", "."],
  ["plain sources", { "src/a/b/A.java": "" }, ".", undefined, "."],
  [
    "a Node project",
    { ".git/x": "", "src/a.ts": "", "node_modules/x/A.java": "", "android/build.gradle": "" },
    ".",
    ".",
  ],
  ["a folder of projects", { "one/.git/x": "", "one/pom.xml": "", "two/pom.xml": "" }, ".", "."],
])("the project of an agent in %s", (_, files, cwd, begunIn, expected = undefined) => {
  const root = project(files);
  expect(projectRoot(join(root, cwd), begunIn && join(root, begunIn))).toBe(expected && join(root, expected));
});
