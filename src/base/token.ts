import { randomBytes } from "node:crypto";
import { existsSync, linkSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { UserConfig } from "./config.js";
import { codeOf, Failure } from "./errors.js";
import { remove, rename } from "./files.js";
import { privateFolder, type Folders } from "./folders.js";
import { secret } from "./setting-kinds.js";

export function tokenFile(folders: Folders): string {
  return join(folders.config, "token");
}

function newToken(): string {
  return randomBytes(32).toString("base64url");
}

/** The configured token, else the stored one, which is made on first use. */
export function currentToken({ settings, folders }: UserConfig): string {
  if (settings.JAVA_LSP_MCP_TOKEN) return settings.JAVA_LSP_MCP_TOKEN;
  const file = tokenFile(folders);
  // Linking a finished file into place makes daemons that start together agree on one token.
  if (!existsSync(file)) store(folders, linkSync);
  const token = secret.read(readFileSync(file, "utf8"));
  if (token) return token;
  const remedy = 'Run "java-lsp-mcp token --rotate" to get a new one.';
  throw new Failure("invalid_config", `The token in ${file} must be ${secret.expected}. ${remedy}`);
}

/** Running daemons take the new token at once, since they read the file for each request. */
export function rotateToken({ settings, folders }: UserConfig): void {
  if (settings.JAVA_LSP_MCP_TOKEN) {
    throw new Failure("invalid_config", "The token comes from the setting JAVA_LSP_MCP_TOKEN. Change it there.");
  }
  store(folders, rename);
}

function store(folders: Folders, place: (draft: string, file: string) => void): void {
  const draft = join(privateFolder(folders.config), `token.${process.pid}`);
  writeFileSync(draft, newToken(), { mode: 0o600 });
  try {
    place(draft, tokenFile(folders));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    remove(draft);
  }
}
