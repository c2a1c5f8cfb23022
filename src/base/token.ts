import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "./config.js";
import { codeOf, Failure } from "./errors.js";
import { privateFolder, type Folders } from "./folders.js";

export function tokenFile(folders: Folders): string {
  return join(folders.config, "token");
}

export function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** The configured token, else the stored one, which is made on first use. */
export function currentToken({ settings, folders }: Config): string {
  if (settings.JAVA_LSP_MCP_TOKEN) return settings.JAVA_LSP_MCP_TOKEN;
  const file = tokenFile(folders);
  if (!existsSync(file)) createOnce(folders);
  const token = readFileSync(file, "utf8").trim();
  if (!token) throw new Failure("invalid_config", `The token file ${file} is empty. Delete it to get a new token.`);
  return token;
}

/** Linking a finished file into place makes daemons that start together agree on one token. */
function createOnce(folders: Folders): void {
  const draft = join(privateFolder(folders.config), `token.${process.pid}`);
  writeFileSync(draft, newToken(), { mode: 0o600 });
  try {
    linkSync(draft, tokenFile(folders));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(draft);
  }
}
