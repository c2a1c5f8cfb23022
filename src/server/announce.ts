import { dirname } from "node:path";
import type { Config } from "../base/config.js";
import { analysisDigests, discoveryFile, type Discovery } from "../base/discovery.js";
import { writeWhole } from "../base/files.js";
import { privateFolder } from "../base/folders.js";
import { productVersion } from "../base/package.js";
import { hostInUrl } from "./guards.js";

/** Where a client on this machine reaches a daemon that listens on `host`. */
export function endpointUrl(host: string, port: number): string {
  return `http://${host === "0.0.0.0" || host === "::" ? "127.0.0.1" : hostInUrl(host)}:${port}/mcp`;
}

/** Gives the function that writes this daemon's discovery file with a new state. */
export function announcer(
  { root, folders, settings }: Config,
  { url, background }: Pick<Discovery, "url" | "background">,
): (state: string) => void {
  const file = discoveryFile(folders, root);
  const lasting = {
    url,
    pid: process.pid,
    startedAt: new Date().toISOString(),
    version: productVersion,
    background,
    readOnly: settings.JAVA_LSP_MCP_READ_ONLY,
    settings: analysisDigests(settings),
  };
  privateFolder(dirname(file));
  return (state) => {
    const discovery: Discovery = { root, state, ...lasting };
    writeWhole(file, JSON.stringify(discovery, null, 2), { mode: 0o600, fsync: false });
  };
}
