// Code that is run should see its caller's environment, not that of whoever started the daemon. So a client puts its own
// into the `_meta` of a tool call, and the daemon hands it to that one call. It is never logged or stored.
import { spawnSync } from "node:child_process";
import { isObject } from "./json.js";

/** The key in a request's `_meta`. */
export const environmentKey = "java-lsp-mcp/env";

/**
 * The variables of `env` that tie git to one repository. Git sets them for its hooks, and a process that kept them would
 * read the hook's index or repository in place of its own.
 */
export function gitLocalVariables(env: NodeJS.ProcessEnv): string[] {
  const names = Object.keys(env).filter((name) => name.startsWith("GIT_"));
  if (names.length === 0) return [];
  const options = { env: without(process.env, names), encoding: "utf8", windowsHide: true } as const;
  const local = spawnSync("git", ["rev-parse", "--local-env-vars"], options).stdout?.split(/\r?\n/) ?? [];
  return names.filter((name) => local.includes(name));
}

/** The part of `env` that tests and programs may see: all but our token and git's per-repository variables. */
export function environmentForRuns(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Windows ignores the case of names.
  const tokens = Object.keys(env).filter((name) => name.toUpperCase() === "JAVA_LSP_MCP_TOKEN");
  return without(env, [...tokens, ...gitLocalVariables(env)]);
}

/** Whether the value is a valid environment for a process. */
export function isEnvironment(value: unknown): value is NodeJS.ProcessEnv {
  const isVariable = ([name, text]: [string, unknown]): boolean =>
    /^[^\0][^=\0]*$/.test(name) && typeof text === "string" && !text.includes("\0");
  return isObject(value) && Object.entries(value).every(isVariable);
}

function without(env: NodeJS.ProcessEnv, names: string[]): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}
