// Loaded into a daemon. It edits the project at the worst moments of a change that brings in one of these words.
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import process from "node:process";

const root = process.argv[3];
const { renameSync, writeFileSync } = fs;
const isTemporary = (path) => String(path).endsWith(".java-lsp-mcp.tmp");
const edit = (name, text) => writeFileSync(`${root}/src/a/${name}.java`, text, { flag: "a" });

fs.writeFileSync = (path, content, options) => {
  writeFileSync(path, content, options);
  if (isTemporary(path) && String(content).includes("b.beforeItsTurn")) edit("C", "// mine\n");
  if (String(content).includes("void whileCompiling") && !fs.existsSync(`${root}/src/a/D.java`))
    edit("D", "package a;\nclass D { { new B().f(); } }\n");
  if (String(content).includes("void besideIt") && !fs.existsSync(`${root}/src/a/E.java`))
    edit("E", "package a;\nclass E {}\n");
};
fs.renameSync = (from, to) => {
  if (isTemporary(from) && fs.readFileSync(from, "utf8").includes("b.atTheLastMoment")) edit("C", "// mine\n");
  renameSync(from, to);
};
syncBuiltinESMExports();
