import type { ErrorType } from "../base/errors.js";
import type { Workspace } from "../session/workspace.js";
import { AgentSessions } from "../tools/agent-sessions.js";
import { listTools } from "../tools/catalog.js";
import { assignIdleWork } from "../tools/idle-work.js";
import type { Tool } from "../tools/kit/define.js";
import { callTool } from "../tools/pipeline.js";
import type { ToolRegistry } from "../tools/registry.js";
import { resourceAt } from "../tools/resources.js";
import { invalidParams, toolResult, unreadable } from "./results.js";
import { listing, type Service } from "./service.js";

export function requireTool(registry: ToolRegistry, name: string): Tool {
  try {
    return registry.tool(name);
  } catch (error) {
    throw invalidParams(error);
  }
}

export function serviceOf(workspace: Workspace, registry: ToolRegistry): Service {
  const readOnly = workspace.config.settings.JAVA_LSP_MCP_READ_ONLY;
  const agents = new AgentSessions(workspace);
  assignIdleWork(workspace);
  return {
    registry,
    hook: (event) => agents.answer(event),
    tools: listing(({ json, groups }) => listTools(registry.listed(groups), { json, readOnly })),
    call: async (name, args, { json }, caller) => {
      const outcome = await callTool(workspace, requireTool(registry, name), args, caller);
      return toolResult(outcome, json, outcome.isError);
    },
    read: async (uri, _options, caller) => {
      const { resource, value = "" } = resourceAt([...registry.resources.values()], uri) ?? {};
      const outcome = await resource?.read(value, workspace, caller);
      if (!outcome) throw unreadable(uri, "file_not_found", `There is no resource ${uri}.`);
      if (!outcome.isError) return [{ uri, mimeType: resource!.mimeType, text: outcome.text() }];
      throw unreadable(uri, (outcome.data() as { error: { type: ErrorType } }).error.type, outcome.text());
    },
  };
}
