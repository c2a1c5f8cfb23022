import express, { type ErrorRequestHandler, type Express, type RequestHandler } from "express";
import * as z from "zod";
import type { UserConfig } from "../base/config.js";
import { messageOf } from "../base/errors.js";
import { limits } from "../base/limits.js";
import type { Logger } from "../base/log.js";
import { currentToken } from "../base/token.js";
import { checkHostAndOrigin, checkToken, refuse } from "./guards.js";
import { mcpEndpoint } from "./mcp.js";
import { codes } from "./results.js";
import type { Service } from "./service.js";

const agentEvent = z.object({ kind: z.enum(["start", "edit", "stop"]), session: z.string(), agent: z.string() });

export function createApp(service: Service, config: UserConfig, log: Logger): Express {
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_ALLOWED_HOSTS: allowedHosts } = config.settings;
  const isWildcard = host === "0.0.0.0" || host === "::";
  const postOnly: RequestHandler = (request, response, next) => {
    if (request.method === "POST") return next();
    refuse(response.set("Allow", "POST"), 405, "This endpoint is stateless, and takes only POST.");
  };
  const onError: ErrorRequestHandler = (error: { type?: string; status?: number }, _request, response, next) => {
    if (response.headersSent) return next(error);
    if (error.type === "entity.too.large") {
      return refuse(
        response,
        413,
        `The request is over the limit of ${limits.requestBytes} bytes.`,
        codes.invalidRequest,
      );
    }
    if (error.status && error.status < 500) {
      return refuse(response, error.status, `The body is not valid JSON: ${messageOf(error)}`, codes.parseError);
    }
    log.error({ err: error }, "request failed");
    refuse(response, 500, messageOf(error), codes.internalError);
  };
  const hook: RequestHandler = async (request, response, next) => {
    const { data: event } = agentEvent.safeParse(request.body);
    if (!service.hook) next();
    else if (event) response.json(await service.hook(event));
    else refuse(response, 400, "The body is not a hook's event.", codes.invalidRequest);
  };
  const admit = [
    checkToken(() => currentToken(config)),
    postOnly,
    // curl sends a form's content type unless it is told otherwise.
    express.json({ type: () => true, limit: limits.requestBytes, strict: false }),
  ];
  return express()
    .disable("x-powered-by")
    .disable("etag")
    .use(checkHostAndOrigin(isWildcard ? allowedHosts : [host, ...allowedHosts]))
    .get("/healthz", (_request, response) => void response.json({ status: "ok" }))
    .all("/mcp", admit, mcpEndpoint(service, config.settings.JAVA_LSP_MCP_TOOLS))
    .all("/hook", admit, hook)
    .use((_request, response) => refuse(response, 404, "Not found. The endpoint is POST /mcp."))
    .use(onError);
}
