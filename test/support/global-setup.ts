import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startDaemon } from "./daemon.js";
import { fixture, scratch } from "./files.js";
import { sharedHome } from "./wine-cache.js";

export default async function setUp() {
  const folder = scratch("java-lsp-mcp-test");
  process.env.TEST_SCRATCH = folder;
  if (process.env.TEST_UNDER_WINE && !existsSync(join(sharedHome, "cache", "index"))) await fillSharedHome();
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}

async function fillSharedHome() {
  mkdirSync(sharedHome, { recursive: true });
  const daemon = await startDaemon(fixture("junit"), { home: sharedHome });
  await daemon.json("java_test", { all: true });
  await daemon.json("java_hover", { symbol: "java.lang.String" });
  await daemon.stop();
}
