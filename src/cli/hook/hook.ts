/**
 * `hook <client>` reads one event of a coding agent from stdin, passes it to the project's daemon, and prints what the
 * daemon has to say in the form that the client shows to its model. Claude Code and Codex share that form. The plugin
 * that `init opencode` writes sends the same events, and takes plain text.
 */
import { readFileSync } from "node:fs";
import type { AgentEvent, AgentReply } from "../../base/agent-event.js";
import { loadConfig, type Config } from "../../base/config.js";
import { findDaemon } from "../../base/discovery.js";
import { Failure, messageOf } from "../../base/errors.js";
import { isObject, parseJson } from "../../base/json.js";
import { productName } from "../../base/package.js";
import { currentToken } from "../../base/token.js";
import { post } from "../daemons/wire.js";
import { projectRoot } from "./project-root.js";

export interface HookOptions {
  config?: string;
  testOnStop?: boolean;
}

export const agentClients = ["claude", "codex", "opencode"] as const;

export type AgentClient = (typeof agentClients)[number];

const kinds = new Map<unknown, AgentEvent["kind"]>([
  ["SessionStart", "start"],
  ["SubagentStart", "start"],
  ["CwdChanged", "start"],
  ["PostToolUse", "edit"],
  ["PostToolUseFailure", "edit"],
  ["PostToolBatch", "edit"],
  ["Stop", "stop"],
]);

/** The daemon answers sooner than this, unless it is stuck. */
const answerMs = 25_000;

export function requireAgentClient(name: string): asserts name is AgentClient {
  if (!(agentClients as readonly string[]).includes(name))
    throw new Failure("invalid_arguments", `Unknown client ${name}. The clients are ${agentClients.join(", ")}.`);
}

/** Whatever goes wrong with an event, the exit code is 0, since any other would disturb the agent's own work. */
export async function hook(client: string, options: HookOptions): Promise<void> {
  requireAgentClient(client);
  try {
    const event = parseJson(readFileSync(0, "utf8"));
    if (!isObject(event)) throw new Error("standard input is not a JSON object.");
    const name = event.hook_event_name;
    const kind = event.tool_name === "EnterWorktree" ? "start" : kinds.get(name);
    const text = kind && !event.stop_hook_active && (await replyTo(kind, event, options));
    if (!text) return;
    const reply =
      kind === "stop"
        ? { decision: "block", reason: text }
        : { hookSpecificOutput: { hookEventName: name, additionalContext: text } };
    console.log(client === "opencode" ? text : JSON.stringify(reply));
  } catch (error) {
    console.error(`${productName}: ${messageOf(error)}`);
  }
}

async function replyTo(
  kind: AgentEvent["kind"],
  event: Record<string, unknown>,
  { config: file, testOnStop }: HookOptions,
): Promise<string | undefined> {
  const textOf = (key: string): string => (typeof event[key] === "string" ? event[key] : "");
  const root = projectRoot(textOf("new_cwd") || textOf("cwd") || ".", process.env.CLAUDE_PROJECT_DIR);
  if (root === undefined) return undefined;
  const config = loadConfig({ file, defaultRoot: root });
  const { text, isWorthTesting } = await tell(config, {
    kind,
    session: textOf("session_id"),
    agent: textOf("agent_id"),
  });
  return isWorthTesting && testOnStop ? (await import("./failing-tests.js")).failingTests(config) : text;
}

async function tell(config: Config, event: AgentEvent): Promise<AgentReply> {
  const signal = AbortSignal.timeout(answerMs);
  const running = event.kind === "start" ? undefined : findDaemon(config.folders, config.root);
  if (!running && event.kind === "stop") return {};
  const { url } = running ?? (await (await import("../daemons/control.js")).ensureDaemon(config, true, signal));
  const { status, message } = await post(new URL("/hook", url).href, currentToken(config), event, { signal });
  if (status !== 200) throw new Error(`The daemon refused the hook: ${message?.error?.message}`);
  return message as AgentReply;
}
