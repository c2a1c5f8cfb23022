import { existsSync, mkdirSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { createPatch, OMIT_HEADERS } from "diff";
import { messageOf } from "../../base/errors.js";
import { remove, writeWhole } from "../../base/files.js";
import { productName } from "../../base/package.js";
import { programsOnPath } from "../../base/processes.js";
import { guardPath, realPath } from "../../files/path-guard.js";
import { configOf, notice, type SettingFlags } from "../common/options.js";
import { agentClients, requireAgentClient, type AgentClient } from "../hook/hook.js";
import { filesOf } from "./client-files.js";
import type { FileEdit } from "./file-edits.js";

export interface InitOptions extends SettingFlags {
  root?: string;
  testOnStop?: boolean;
  dryRun?: boolean;
  remove?: boolean;
}

/** Sets a project up for these clients, or takes that back. A file that cannot be edited is named, and makes the exit code 1. */
export function init(names: string[], options: InitOptions): void {
  const clients = names.map((name): AgentClient => (requireAgentClient(name), name));
  const { root } = configOf(options.root, options);
  const editsOf = (client: AgentClient): FileEdit[] => filesOf(client, root, options.testOnStop ?? false).edits;
  const isSetUp = (client: AgentClient): boolean => textAt(join(root, editsOf(client)[0]!.path)).includes(productName);
  const others = options.remove ? agentClients.filter((client) => !clients.includes(client) && isSetUp(client)) : [];
  const stillUsed = new Set(others.flatMap(editsOf).map(({ path }) => realPath(join(root, path))));
  const edits = new Map(clients.flatMap(editsOf).map((edit) => [edit.path, edit]));
  let hasChanged = false;
  for (const edit of [...edits.values()].filter(({ path }) => !stillUsed.has(realPath(join(root, path))))) {
    try {
      hasChanged = apply(root, edit, options) || hasChanged;
    } catch (error) {
      notice(`${edit.path} is left alone: ${messageOf(error).replace(/\.$/, "")}.`);
      process.exitCode = 1;
    }
  }
  if (!hasChanged && !process.exitCode) console.log("Nothing to change.");
  if (options.remove || options.dryRun) return;
  if (hasChanged)
    for (const client of clients) console.log(filesOf(client, root, options.testOnStop ?? false).nextStep);
  if (programsOnPath(productName).length === 0)
    notice(`These files run "${productName}", which is not on your PATH. Install it with "npm install --global".`);
}

/** Our texts are ASCII, so one character for each byte keeps a file whole in whatever encoding extends ASCII. */
function textAt(file: string): string {
  return existsSync(file) ? readFileSync(file, "latin1") : "";
}

/** Returns whether the file changes. */
function apply(root: string, edit: FileEdit, { remove: isRemoval, dryRun }: InitOptions): boolean {
  const file = join(root, guardPath(root, edit.path));
  const [, mark = "", before = ""] = /^(\xEF\xBB\xBF)?(.*)$/s.exec(textAt(file))!;
  if (before.includes("\0")) throw new Error("it is not UTF-8");
  const after = isRemoval ? edit.remove(before) : edit.add(before, (message) => notice(`${edit.path}: ${message}`));
  if (after === before) return false;
  const verb = !after ? "delete" : existsSync(file) ? "update" : "create";
  console.log(`${dryRun ? `Would ${verb}` : `${verb[0]!.toUpperCase()}${verb.slice(1)}d`} ${edit.path}`);
  if (dryRun) {
    const patch = createPatch(edit.path, before, after, "", "", { context: 1, headerOptions: OMIT_HEADERS });
    process.stdout.write(Buffer.from(patch, "latin1"));
  } else if (after || file !== join(root, edit.path)) {
    mkdirSync(dirname(file), { recursive: true });
    writeWhole(file, Buffer.from(mark + after, "latin1"));
  } else {
    remove(file);
    for (let folder = dirname(file); folder !== root && readdirSync(folder).length === 0; folder = dirname(folder))
      rmdirSync(folder);
  }
  return true;
}
