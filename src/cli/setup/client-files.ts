/** The files through which each client gets the MCP server, the hooks, the skill and a few lines of instructions. */
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFolder, productName } from "../../base/package.js";
import { ToolRegistry } from "../../tools/registry.js";
import type { AgentClient } from "../hook/hook.js";
import { codexVariables, hooksFor, projectNotes, skill, type HookGroup } from "./contents.js";
import { jsonEdit, sectionEdit, tomlEdit, wholeFile, type FileEdit } from "./file-edits.js";
import type { JsonEntry } from "./json-edits.js";

export interface ClientFiles {
  /** The first holds our name for as long as the client is set up. */
  edits: FileEdit[];
  /** What the user still has to do. */
  nextStep: string;
}

const callSeconds = 300;

function hookEntries(client: "claude" | "codex", testOnStop: boolean): JsonEntry[] {
  const isOurs = (found: unknown): boolean => {
    const { hooks } = (found ?? {}) as Partial<HookGroup>;
    return hooks?.length === 1 && String(hooks[0]?.command).startsWith(`${productName} hook `);
  };
  return Object.entries(hooksFor(client, productName, testOnStop)).map(([event, value]) => ({
    path: ["hooks", event],
    value,
    isItem: true,
    isOurs,
  }));
}

function skillIn(folder: string): FileEdit {
  return wholeFile(`${folder}/skills/${productName}/SKILL.md`, skill);
}

function notesIn(path: string): FileEdit {
  return sectionEdit(path, projectNotes, (marker) => `<!-- ${marker} -->`);
}

export function filesOf(client: AgentClient, root: string, testOnStop: boolean): ClientFiles {
  /** A client reads only the first of these files that exists, so a new one would hide the user's own. */
  const firstOf = (...names: string[]): string => names.find((name) => existsSync(join(root, name))) ?? names[0]!;
  switch (client) {
    case "claude": {
      const allowed = new ToolRegistry().listed().filter(({ annotations }) => annotations.readOnlyHint);
      const settings = [
        ...hookEntries(client, testOnStop),
        { path: ["enabledMcpjsonServers"], value: "java", isItem: true },
        ...allowed.map(({ name }) => ({ path: ["permissions", "allow"], value: `mcp__java__${name}`, isItem: true })),
      ];
      return {
        edits: [
          jsonEdit(".claude/settings.json", settings),
          jsonEdit(".mcp.json", [{ path: ["mcpServers", "java"], value: { command: productName, args: ["stdio"] } }]),
          skillIn(".claude"),
          notesIn(firstOf("CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md")),
        ],
        nextStep:
          "Start Claude Code in this folder. It asks you to trust the folder, and before a tool changes files or runs code.",
      };
    }
    case "codex": {
      const settings = {
        command: productName,
        args: ["stdio"],
        env_vars: codexVariables,
        tool_timeout_sec: callSeconds,
      };
      const lines = Object.entries(settings).map(([key, value]) => `${key} = ${JSON.stringify(value)}`);
      return {
        edits: [
          jsonEdit(".codex/hooks.json", hookEntries(client, testOnStop)),
          tomlEdit(".codex/config.toml", ["mcp_servers", "java"], lines),
          skillIn(".agents"),
          notesIn("AGENTS.md"),
        ],
        nextStep: "Start Codex in this folder, trust the folder, and approve the hooks under /hooks.",
      };
    }
    case "opencode": {
      const plugin = readFileSync(join(packageFolder, "plugin", "opencode.js"), "utf8").replaceAll("\r\n", "\n");
      const java = { type: "local", command: [productName, "stdio"], timeout: callSeconds * 1000 };
      return {
        edits: [
          wholeFile(`.opencode/plugins/${productName}.js`, plugin),
          jsonEdit(firstOf("opencode.json", "opencode.jsonc"), [
            { path: ["mcp", "java"], value: java },
            // With language servers on, opencode 1 starts a jdtls of its own, which writes into the project. Any
            // object under `lsp` turns them on, so none is added.
            { path: ["lsp", "jdtls"], value: { disabled: true }, needsParent: true },
          ]),
          skillIn(".opencode"),
          notesIn(firstOf("AGENTS.md", "CLAUDE.md")),
        ],
        nextStep: `Start opencode in this folder.${testOnStop ? " It has no hook for the end of a turn, so --test-on-stop does nothing there." : ""}`,
      };
    }
  }
}
