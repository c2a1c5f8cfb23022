import { createHash, timingSafeEqual } from "node:crypto";
import type { RequestHandler, Response } from "express";

/** Every refusal is a JSON-RPC error, which both MCP clients and people with curl can read. */
export function refuse(response: Response, status: number, message: string, code = -32000, given?: unknown): void {
  const id = typeof given === "string" || typeof given === "number" ? given : null;
  response.status(status).json({ jsonrpc: "2.0", id, error: { code, message } });
}

const loopbackNames = ["localhost", "127.0.0.1", "[::1]"];

/** An address as it stands in a URL. */
export function hostInUrl(host: string): string {
  return host.includes(":") && !host.startsWith("[") ? `[${host}]` : host;
}

/** Refuses what a web page could send through DNS rebinding or from another origin. */
export function checkHostAndOrigin(allowedHosts: string[]): RequestHandler {
  const names = new Set([...loopbackNames, ...allowedHosts.map((host) => hostInUrl(host).toLowerCase())]);
  return (request, response, next) => {
    const host = request.headers.host?.toLowerCase() ?? "";
    const { origin } = request.headers;
    const [, name = "", port = ""] = /^(.*?)(:\d+)?$/.exec(host) ?? [];
    if (!names.has(name)) {
      return refuse(
        response,
        403,
        "This Host is not allowed. Use 127.0.0.1, or list it in JAVA_LSP_MCP_ALLOWED_HOSTS.",
      );
    }
    // A page on another port of this machine is foreign too.
    const isOwn = (each: string): boolean => [`http://${each}${port}`, `https://${each}${port}`].includes(origin!);
    if (origin !== undefined && ![...names].some(isOwn)) return refuse(response, 403, "This Origin is not allowed.");
    next();
  };
}

/** `token` is called on each request, so a rotated token takes effect at once. */
export function checkToken(token: () => string): RequestHandler {
  // Digests all have the same length, so the comparison does not reveal the token's length.
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return (request, response, next) => {
    const given = /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? "")?.[1];
    if (given !== undefined && timingSafeEqual(digest(given), digest(token()))) return next();
    response.set("WWW-Authenticate", "Bearer");
    const remedy = 'Send the header "Authorization: Bearer <token>"; "java-lsp-mcp token" prints the token.';
    refuse(response, 401, `The token is ${given === undefined ? "missing" : "wrong"}. ${remedy}`);
  };
}
