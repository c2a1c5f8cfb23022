import { unescape } from "node:querystring";
import { limits } from "../base/limits.js";
import type { Sources } from "../session/sources.js";
import type { Workspace } from "../session/workspace.js";
import type { Answer } from "./kit/define.js";
import { flowchart } from "./kit/mermaid.js";
import { callTool, perform, type Caller, type ToolOutcome } from "./pipeline.js";
import { profilePrefix } from "./runs/profile-answer.js";
import { source } from "./source.js";
import { status } from "./status.js";

export interface Resource {
  /** A template ends in one `{variable}`. */
  uri: string;
  name: string;
  description: string;
  mimeType: string;
  /** `value` is the value of the template's variable. Returns undefined if no resource has it. */
  read(value: string, workspace: Workspace, caller: Caller): Promise<ToolOutcome> | undefined;
}

export const resources: Resource[] = [
  {
    uri: "java://status",
    name: "status",
    description: "What java_status says",
    mimeType: "text/plain",
    read: (_, workspace, caller) => callTool(workspace, status, {}, caller),
  },
  {
    uri: "java://modules",
    name: "modules",
    description: "Modules and their dependencies, in Mermaid",
    mimeType: "text/vnd.mermaid",
    read: (_, workspace, caller) =>
      perform(workspace, "java://modules", caller, (call) => workspace.use("model", call, moduleGraph)),
  },
  {
    uri: "java://source/{symbol}",
    name: "source",
    description: "The numbered source of a symbol, such as com.acme.Order%23total",
    mimeType: "text/plain",
    read: (symbol, workspace, caller) => callTool(workspace, source, { symbol, limit: limits.pageItems }, caller),
  },
  {
    uri: `${profilePrefix}{id}`,
    name: "flame graph",
    description: "The page of a profile, by its id or its run's",
    mimeType: "text/html",
    read: (id, workspace) => {
      const page = workspace.runs.profiles.pageOf(id);
      return page ? Promise.resolve({ isError: false, data: () => ({}), text: () => page }) : undefined;
    },
  },
];

export const isTemplate = ({ uri }: Resource): boolean => uri.endsWith("}");

/** The resource that has this URI, else the longest template that fits it. */
export function resourceAt(all: Resource[], uri: string): { resource: Resource; value: string } | undefined {
  const prefixOf = (each: Resource): string => each.uri.replace(/{.*/, "");
  const [resource] = all
    .filter((each) => (isTemplate(each) ? uri.startsWith(prefixOf(each)) : uri === each.uri))
    .sort((a, b) => prefixOf(b).length - prefixOf(a).length);
  return resource && { resource, value: unescape(uri.slice(prefixOf(resource).length)) };
}

function moduleGraph({ project: { modules }, call }: Sources): Answer {
  const edges = modules.flatMap(({ name, dependsOn }) => dependsOn.map((other): [string, string] => [name, other]));
  const graph = flowchart(
    "LR",
    modules.map(({ name }) => name),
    edges,
  );
  // Warnings go below the graph as comments. Above it, they would keep Mermaid from parsing it.
  const comments = call.warnings.take().map(({ message }) => `%% Warning: ${message.replace(/\s+|[{}%]/g, " ")}`);
  return { data: () => ({ graph }), text: () => [graph, ...comments].join("\n") };
}
