// `node bench/upgrades/run.js BUMP CHECKOUTS RESULTS [build|preview] [project ...]` compares java_upgrade with the real
// build. docs/performance.md describes the method. Each result is stored in RESULTS at once, so a run can be resumed.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { newHome, startDaemon } from "../../test/support/daemon.js";
import { useScratch } from "../measure.js";
import { checkOut, realBuild } from "./real-build.js";
import { breakingUpdates, mergedUpdates } from "./updates.js";

const [bump, checkouts, results] = process.argv.slice(2, 5).map((path) => resolve(path));
const [phase, ...only] = process.argv.slice(5);
if (!results) throw new Error("Give the folder of BUMP, the folder of the checkouts, and a folder for the results.");
const harmlessPerProject = 4;

const fileOf = ({ project, commit }, kind) => join(results, `${project}-${commit.slice(0, 7)}.${kind}.json`);
const stored = (update, kind) =>
  existsSync(fileOf(update, kind)) ? JSON.parse(readFileSync(fileOf(update, kind), "utf8")) : undefined;
const store = (update, kind, value) => writeFileSync(fileOf(update, kind), JSON.stringify(value, null, 1));

/** An update counts if the build passes before it and fails after it, or passes after one that was merged. */
async function build(root, update) {
  const { commit, runsTests, isBreaking } = update;
  const before = isBreaking ? await realBuild(root, `${commit}^`, runsTests) : undefined;
  const after = before?.passes === false ? undefined : await realBuild(root, commit, runsTests);
  const counts = isBreaking ? after?.blamed.length + after?.failed.length > 0 : after.passes;
  return { ...update, before, after, counts };
}

/** What the preview lacks of the real build's verdict, or adds to that of a harmless update. */
function differences({ isBreaking, after }, answer) {
  if (answer.error) return [answer.error.message];
  // For a class that it cannot read, javac blames the first import that it meets, so such a jar's uses count as named.
  const unreadable = answer.breaks.flatMap(({ change, uses }) => (change === "java_level" ? uses : []));
  const errors = [...answer.newErrors, ...unreadable].map(({ path, range }) => `${path}:${range.start.line}`);
  const failures = (answer.tests?.failures ?? []).map(({ symbol }) => symbol.replace(/[([].*/s, ""));
  if (isBreaking)
    return [
      ...after.blamed.filter((place) => !errors.includes(place)),
      ...after.failed.filter((test) => !failures.includes(test)),
    ];
  const breaks = answer.breaks.filter(({ change }) => change !== "deprecated").map(({ symbol }) => symbol);
  return [...errors, ...failures, ...breaks, ...(answer.hazards ?? [])];
}

useScratch("java-lsp-mcp-upgrades");
mkdirSync(results, { recursive: true });
const breaking = breakingUpdates(bump, checkouts);
const [all, home] = [[], newHome()];
for (const project of new Set(breaking.map((each) => each.project))) {
  const own = breaking.filter((each) => each.project === project);
  const updates = [...own, ...mergedUpdates(checkouts, own[0], harmlessPerProject)];
  all.push(...updates);
  if (only.length > 0 && !only.includes(project)) continue;
  const root = join(checkouts, project);
  for (const update of phase === "preview" ? [] : updates)
    if (!stored(update, "build")) store(update, "build", await build(root, update));
  let daemon;
  for (const update of phase === "build" ? [] : updates) {
    if (!stored(update, "build")?.counts || stored(update, "preview")) continue;
    const { commit, library, to, runsTests, isBreaking } = update;
    checkOut(root, `${commit}^`);
    // Stored bindings and the libraries' sources bear on nothing that is compared.
    const env = { JAVA_LSP_MCP_STORE_BINDINGS: "false", JAVA_LSP_MCP_FETCH_SOURCES: "false" };
    daemon ??= await startDaemon(root, { home, env });
    store(update, "preview", await daemon.ask("java_upgrade", { library, to, test: isBreaking === true && runsTests }));
  }
  await daemon?.stop();
}

const rows = all.flatMap((update) => {
  const [real, answer] = [stored(update, "build"), stored(update, "preview")];
  return real?.counts && answer ? { ...real, differences: differences(real, answer) } : [];
});
for (const { project, commit, library, to, differences: found } of rows)
  if (found.length > 0) console.log(`${project} ${commit.slice(0, 7)} ${library} ${to}: ${found.join("; ")}`);
const kindOf = ({ isBreaking, after }) => (!isBreaking ? "harmless" : after.blamed.length > 0 ? "compile" : "tests");
for (const kind of ["compile", "tests", "harmless"]) {
  const some = rows.filter((row) => kindOf(row) === kind);
  const agreeing = some.filter((row) => row.differences.length === 0).length;
  const facts = some.reduce((sum, { after }) => sum + after.blamed.length + after.failed.length, 0);
  const projects = new Set(some.map(({ project }) => project)).size;
  console.log(`${kind}: ${agreeing} of ${some.length} agree, in ${projects} projects, with ${facts} lines or tests`);
}
console.log(`${all.filter((update) => stored(update, "build")?.counts === false).length} updates do not count here.`);
