// The gateway of `serve --roots`: one MCP endpoint for many projects. It lists the usual tools with a further argument,
// `root`, and adds java_workspaces. For each call it resolves the root (roots.ts), gets that root's daemon from the
// pool (pool.ts), which starts one if need be, and forwards the call over HTTP. It analyses nothing itself.
import { unescape } from "node:querystring";
import type { UserConfig } from "../../base/config.js";
import { asFailure, Failure } from "../../base/errors.js";
import { requireTool } from "../../server/one-root.js";
import { failedResult, ProtocolError, toolResult, unreadable, type ToolResult } from "../../server/results.js";
import { listing, type ResourceContents, type Service } from "../../server/service.js";
import { listTools } from "../../tools/catalog.js";
import type { Caller } from "../../tools/pipeline.js";
import type { ToolRegistry } from "../../tools/registry.js";
import { Link } from "../daemons/link.js";
import type { Message } from "../daemons/wire.js";
import type { Pool } from "./pool.js";
import type { Roots } from "./roots.js";
import { rootArgument, workspaces, workspacesTool } from "./workspaces-tool.js";

/** Passes each call on to the daemon of its root. */
export function gatewayOf(config: UserConfig, registry: ToolRegistry, roots: Roots, pool: Pool): Service {
  const forward = async <T>(
    given: unknown,
    json: boolean,
    request: Pick<Message, "method" | "params">,
    caller: Caller,
  ): Promise<T> => {
    const parsed = rootArgument.safeParse(given);
    if (parsed.error) throw new Failure("invalid_arguments", `root: ${parsed.error.issues[0]!.message}`);
    const { result, error } = await pool.use(roots.resolve(parsed.data), (route) =>
      new Link(route, { format: json ? "json" : "text" }).send(
        { jsonrpc: "2.0", id: 1, method: request.method, params: { ...request.params, _meta: { progressToken: 1 } } },
        { signal: caller.signal, onNotification: ({ params }) => caller.progress(String(params?.message)) },
      ),
    );
    if (error) throw new ProtocolError(error.code, error.message, error.data);
    return result as T;
  };
  return {
    registry,
    tools: listing(({ json, groups }) => {
      const rooted = registry
        .listed(groups)
        .map((tool) => ({ ...tool, input: tool.input.extend({ root: rootArgument }) }));
      return listTools([workspacesTool, ...rooted], { json, readOnly: config.settings.JAVA_LSP_MCP_READ_ONLY });
    }),
    call: async (name, given, options, caller) => {
      const { root, ...args } = given;
      try {
        if (name === workspacesTool.name) return toolResult(await workspaces(roots, pool, given), options.json);
        requireTool(registry, name);
        const request = { method: "tools/call", params: { name, arguments: args } };
        return await forward<ToolResult>(root ?? options.root, options.json, request, caller);
      } catch (error) {
        if (error instanceof ProtocolError) throw error;
        return failedResult(error, options.json);
      }
    },
    read: async (given, options, caller) => {
      const [, uri, root] = /^(.*?)(?:\?root=(.*))?$/s.exec(given)!;
      const request = { method: "resources/read", params: { uri } };
      try {
        const { contents } = await forward<{ contents: ResourceContents[] }>(
          root ? unescape(root) : options.root,
          false,
          request,
          caller,
        );
        return contents.map((each) => ({ ...each, uri: given }));
      } catch (error) {
        if (error instanceof ProtocolError) throw error;
        const { type, message } = asFailure(error);
        throw unreadable(given, type, `${message} A resource's URI takes it as ?root=<folder>.`);
      }
    },
  };
}
