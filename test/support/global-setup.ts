import { rmSync } from "node:fs";
import { scratch } from "./files.js";

export default function setUp() {
  const folder = scratch("java-lsp-mcp-test");
  process.env.TEST_SCRATCH = folder;
  return () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
}
