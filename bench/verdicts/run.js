// Compares `check` with each project's own build, on a folder of git checkouts: clean, and after seeded edits.
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { repository } from "../../test/support/files.js";
import { useScratch } from "../measure.js";
import { checkouts } from "./checkouts.js";
import { drawEdits, trackedJavaFiles } from "./edits.js";
import { judgedStates } from "./oracle.js";
import { checkedStates } from "./product.js";
import { store } from "./store.js";
import { table } from "./table.js";

const usage = `Usage: npm run corpus -- <folder> [names...] [options]
  --build-only   only fill the cache of the builds' outcomes, in <folder>/.verdicts/builds
  --entry FILE   the program to judge (default: dist/main.js)
  --home DIR     its JAVA_LSP_MCP_HOME (default: <folder>/.verdicts/home)
bench/verdicts/checkouts.js describes the optional <folder>/corpus.json.`;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "build-only": { type: "boolean" }, entry: { type: "string" }, home: { type: "string" } },
});
if (positionals.length === 0) {
  console.error(usage);
  process.exit(2);
}

const given = (path) => path && resolve(process.env.INIT_CWD ?? ".", path);
const folder = given(positionals[0]);
const entry = given(values.entry) ?? join(repository, "dist/main.js");
const home = given(values.home) ?? join(folder, ".verdicts/home");
const results = store(folder, "results");

useScratch("verdicts");
for (const checkout of checkouts(folder, positionals.slice(1))) {
  const { name, root, commit, version, tool, jdk } = checkout;
  try {
    const judged = await judgedStates(checkout, drawEdits(checkout), store(folder, "builds", name));
    console.log(`${name}: ${judged.filter(({ build }) => !build.passed).length} edits break the build`);
    if (values["build-only"]) continue;
    results.set(name, null);
    const states = await checkedStates(checkout, judged, { entry, home });
    results.set(name, { name, commit, version, tool, jdk, files: trackedJavaFiles(root).length, states });
    if (states.some(({ outcome }) => outcome === "disagree")) process.exitCode = 1;
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  }
}

if (!values["build-only"]) {
  const current = checkouts(folder, []).flatMap(({ name, commit }) => {
    const result = results.get(name);
    return result?.commit === commit ? [result] : [];
  });
  console.log(`\n${table(current)}`);
}
