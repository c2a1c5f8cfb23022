// Loaded into a daemon. It moves a source and a resource to their next version at the worst moments of a run's start.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import process from "node:process";

const root = process.argv[3];
const { copyFileSync, readdirSync } = fs;

/** Acts as long as the file `.edits/<moment>` exists, which counts the edits that are left. */
function editAt(moment) {
  const counter = join(root, ".edits", moment);
  const left = fs.existsSync(counter) ? Number(fs.readFileSync(counter, "utf8")) : 0;
  if (left === 0) return;
  fs.writeFileSync(counter, String(left - 1));
  for (const file of ["Main.java", "version.txt"].map((name) => join(root, "src", "a", name))) {
    const next = fs.readFileSync(file, "utf8").replace(/v(\d+)/, (_, version) => `v${Number(version) + 1}`);
    fs.writeFileSync(file, next);
  }
}

// Only a run lists a dot folder, and it does so after the compile.
fs.readdirSync = (path, options) => {
  if (path === join(root, ".edits")) editAt("listing");
  return readdirSync(path, options);
};
fs.copyFileSync = (from, to, mode) => {
  if (from === join(root, "src", "a", "version.txt")) editAt("copying");
  copyFileSync(from, to, mode);
};
syncBuiltinESMExports();
