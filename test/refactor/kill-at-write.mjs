// Loaded into a daemon, which then dies just before it puts its third Java file in place.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";

const { renameSync } = fs;
let written = 0;
fs.renameSync = (from, to) => {
  if (String(from).endsWith(".java-lsp-mcp.tmp") && ++written === 3) process.kill(process.pid, "SIGKILL");
  renameSync(from, to);
};
syncBuiltinESMExports();
