import type { AgentEvent, AgentReply } from "../base/agent-event.js";
import type { Groups } from "../base/settings.js";
import type { ListedTool } from "../tools/catalog.js";
import type { Caller } from "../tools/pipeline.js";
import type { ToolRegistry } from "../tools/registry.js";
import type { ToolResult } from "./results.js";

/** What the query of a request's URL asks for. */
export interface RequestOptions {
  /** Whether to answer with structured data in place of text. */
  json: boolean;
  groups: Groups;
  /** The root for calls that name none. */
  root?: string;
}

export interface ResourceContents {
  uri: string;
  mimeType?: string;
  text: string;
}

/** What stands behind the endpoint: one root's workspace, or the daemons of many. */
export interface Service {
  readonly registry: ToolRegistry;
  tools(options: RequestOptions): ListedTool[];
  /** It throws only a `ProtocolError`: a tool's failure is a result. */
  call(name: string, args: Record<string, unknown>, options: RequestOptions, caller: Caller): Promise<ToolResult>;
  /** Answers a coding agent's hook. Only the daemon of one root does. */
  hook?(event: AgentEvent): Promise<AgentReply>;
  read(uri: string, options: RequestOptions, caller: Caller): Promise<ResourceContents[]>;
}

/** Caches the list of tools for each combination of format and groups. */
export function listing(list: (options: RequestOptions) => ListedTool[]): Service["tools"] {
  const lists = new Map<string, ListedTool[]>();
  return (options) => {
    const key = JSON.stringify([options.json, [...new Set(options.groups)].sort()]);
    if (!lists.has(key)) lists.set(key, list(options));
    return lists.get(key)!;
  };
}
