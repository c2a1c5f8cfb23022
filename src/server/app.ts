import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import { messageOf } from "../base/errors.js";
import { limits } from "../base/limits.js";
import { currentToken } from "../base/token.js";
import type { Workspace } from "../workspace/workspace.js";
import { checkHostAndOrigin, checkToken, refuse } from "./guards.js";
import { mcpEndpoint } from "./mcp.js";

export function createApp(workspace: Workspace): Express {
  const { config, log } = workspace.rootState;
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_ALLOWED_HOSTS: allowedHosts } = config.settings;
  const isWildcard = host === "0.0.0.0" || host === "::";
  const postOnly: RequestHandler = (request, response, next) => {
    if (request.method === "POST") return next();
    refuse(response.set("Allow", "POST"), 405, "This endpoint is stateless, and takes only POST.");
  };
  const onError: ErrorRequestHandler = (error: { type?: string; status?: number }, _request, response, next) => {
    if (response.headersSent) return next(error);
    if (error.type === "entity.too.large") {
      return refuse(response, 413, `The request is over the limit of ${limits.requestBytes} bytes.`);
    }
    if (error.status && error.status < 500) {
      return refuse(response, error.status, `The body is not valid JSON: ${messageOf(error)}`, -32700);
    }
    log.error({ err: error }, "request failed");
    refuse(response, 500, messageOf(error), -32603);
  };
  return express()
    .disable("x-powered-by")
    .disable("etag")
    .use(checkHostAndOrigin(isWildcard ? allowedHosts : [host, ...allowedHosts]))
    .get("/healthz", (_request, response) => void response.json({ status: "ok" }))
    .all(
      "/mcp",
      checkToken(() => currentToken(config)),
      postOnly,
      // curl sends a form's content type unless it is told otherwise.
      express.json({ type: () => true, limit: limits.requestBytes }),
      mcpEndpoint(workspace),
    )
    .use((_request, response) => refuse(response, 404, "Not found. The endpoint is POST /mcp."))
    .use(onError);
}
