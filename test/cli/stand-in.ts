import { closeSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadConfig } from "../../dist/base/config.js";
import { daemonLock } from "../../dist/base/discovery.js";
import { openLocked } from "../../dist/base/file-lock.js";
import { privateFolder } from "../../dist/base/folders.js";
import { tryLock } from "../../dist/base/lock.js";
import { createLogger } from "../../dist/base/log.js";
import { announcer } from "../../dist/server/announce.js";
import { createApp } from "../../dist/server/app.js";
import { toolResult } from "../../dist/server/results.js";
import { project, scratch } from "../support/files.js";
import { user } from "./support.js";

const tools = [
  { name: "java_status", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "java_test", inputSchema: { type: "object" }, annotations: { readOnlyHint: false } },
];

/**
 * A daemon in this process, with the real endpoint and discovery file but no workspace. `answer` gets each call and
 * returns its `data` and `text`. With `isAfar`, it seems to run in another container.
 */
export async function standIn(answer, { isAfar = false } = {}) {
  const [root, someone, calls] = [project({ "pom.xml": "", "src/A.java": "" }), user(scratch("home")), []];
  const config = loadConfig({ flags: { JAVA_LSP_WORKSPACE_ROOT: root }, env: someone.environment() });
  const call = async (name, args, { json }, { env, signal }) => {
    calls.push({ name, args, env });
    const { data = {}, text = "" } = await answer({ name, args, json, signal });
    return toolResult({ data: () => data, text: () => text }, json, "error" in data);
  };
  const http = createServer(createApp({ tools: () => tools, call }, config, createLogger("silent")));
  await new Promise((resolve) => http.listen(0, "127.0.0.1", resolve));
  const lock = daemonLock(config.folders, root);
  privateFolder(lock);
  const claim = isAfar ? openLocked(join(lock, `${process.pid}-1-afar`), "exclusive") : undefined;
  const { release } = isAfar ? { release: () => closeSync(claim) } : await tryLock(lock);
  const url = `http://127.0.0.1:${http.address().port}/mcp`;
  announcer(config, { url, background: false })("ready");
  onTestFinished(() => {
    release();
    http.close().closeAllConnections();
  });
  const run = (args, options = {}) => someone.run(args, { cwd: root, ...options });
  return { root, url, config, calls, run, home: someone.home };
}
