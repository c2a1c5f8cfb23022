import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import type { UserConfig } from "../base/config.js";
import { codeOf, Failure, messageOf } from "../base/errors.js";
import { endpointUrl } from "./announce.js";

/**
 * Keeps connections open for long. With Node's default of 5 s, a client can reuse a connection just as it is closed.
 */
export function httpServer(): Server {
  return createServer({ keepAliveTimeout: 600_000 });
}

/** Starts listening, and returns the endpoint's URL. */
export async function listen(http: Server, { settings }: UserConfig): Promise<string> {
  const { JAVA_LSP_MCP_HOST: host, JAVA_LSP_MCP_PORT: port } = settings;
  try {
    await once(http.listen(port, host), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? "the port is taken. Choose another with --port" : messageOf(error);
    throw new Failure("invalid_config", `Cannot listen on ${host}:${port}: ${cause}.`);
  }
  return endpointUrl(host, (http.address() as AddressInfo).port);
}
