import { unescape } from "node:querystring";
import { limits } from "../base/limits.js";
import type { Resolver } from "../workspace/resolver.js";
import type { Workspace } from "../workspace/workspace.js";
import { profilePrefix } from "./debug/profile-answer.js";
import type { Answer } from "./kit/define.js";
import { flowchart } from "./kit/mermaid.js";
import { callTool, perform, type Caller, type Outcome } from "./pipeline.js";

export const resources = [
  { uri: "java://status", name: "status", description: "What java_status says", mimeType: "text/plain" },
  {
    uri: "java://modules",
    name: "modules",
    description: "Modules and their dependencies, in Mermaid",
    mimeType: "text/vnd.mermaid",
  },
];

const sourcePrefix = "java://source/";

export const resourceTemplates = [
  {
    uriTemplate: `${sourcePrefix}{symbol}`,
    name: "source",
    description: "The numbered source of a symbol, such as com.acme.Order%23total",
    mimeType: "text/plain",
  },
  {
    uriTemplate: `${profilePrefix}{id}`,
    name: "flame graph",
    description: "The page of a profile, by its id or its run's",
    mimeType: "text/html",
  },
];

export function mimeTypeOf(uri: string): string {
  const template = resourceTemplates.find(({ uriTemplate }) => uri.startsWith(uriTemplate.replace(/{.*/, "")));
  return (template ?? resources.find((each) => each.uri === uri)!).mimeType;
}

/** Undefined for a URI that is not ours. */
export function readResource(workspace: Workspace, uri: string, caller: Caller): Promise<Outcome> | undefined {
  if (uri === "java://status") return callTool(workspace, "java_status", {}, caller);
  if (uri === "java://modules") return perform(workspace, uri, caller, (call) => workspace.read(call, moduleGraph));
  const page =
    uri.startsWith(profilePrefix) && workspace.rootState.runs.profiles.pageOf(uri.slice(profilePrefix.length));
  if (page) return Promise.resolve({ isError: false, data: () => ({}), text: () => page });
  if (!uri.startsWith(sourcePrefix)) return undefined;
  const symbol = unescape(uri.slice(sourcePrefix.length));
  return callTool(workspace, "java_source", { symbol, limit: limits.pageItems }, caller);
}

function moduleGraph({ project: { modules }, call }: Resolver): Answer {
  const edges = modules.flatMap(({ name, dependsOn }) => dependsOn.map((other): [string, string] => [name, other]));
  const graph = flowchart(
    "LR",
    modules.map(({ name }) => name),
    edges,
  );
  // Above the graph, a warning would keep it from parsing.
  const comments = [...call.warnings].map((warning) => `%% Warning: ${warning.replace(/\s+|[{}%]/g, " ")}`);
  call.warnings.clear();
  return { data: () => ({ graph }), text: () => [graph, ...comments].join("\n") };
}
