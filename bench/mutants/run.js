// `npm run bench:mutants -- <folder of checkouts> [name ...]`. docs/performance.md describes the method.
// BENCH_PARTS names what to do, with commas:
// - `survivors` (the default) compares ours with PIT's. It fails on a difference that explained.json does not explain.
// - `speed` times both on the commit whose change is nearest to 20 lines, of those in which tests reach five mutants.
// - `pit` only runs PIT's side of `survivors`, which is stored in the folder of checkouts.
// BENCH_COMMITS limits `survivors` to some of the commits.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { pitVersion } from "../../dist/run/mutation/maker.js";
import { median, timed, useScratch } from "../measure.js";
import { runTests, withDaemon } from "../tests/product.js";
import { freshCopy } from "../verdicts/checkouts.js";
import { store } from "../verdicts/store.js";
import { compare } from "./compare.js";
import { runPit } from "./pit.js";
import { changesOf, checkOut, projectsIn } from "./projects.js";

const commitsEach = 10;
const timedLines = 20;
const pauseMs = 3000;
const explained = JSON.parse(readFileSync(join(import.meta.dirname, "explained.json"), "utf8"));
const [corpus, ...names] = process.argv.slice(2);

/** The latest changes on whose lines PIT has a mutant, each with PIT's mutants. */
async function changesWithMutants(project) {
  const [stored, root, found] = [store(corpus, "mutants", pitVersion), freshCopy(project), []];
  for (const change of changesOf(project)) {
    const key = `${project.name}-${change.commit}`;
    if (!stored.get(key)) stored.set(key, await runPit(project, root, change, false));
    const { mutants = [], error } = stored.get(key);
    if (error) console.error(`${key} is left out, since PIT fails on it: ${error}`);
    if (mutants.some(({ path, line }) => change.lines[path].includes(line))) found.push({ ...change, mutants });
    if (found.length === commitsEach) break;
  }
  return found;
}

async function mutate(daemon, { commit }) {
  checkOut(daemon.root, commit);
  const run = await runTests(daemon, { mutate: true, base: `${commit}^`, timeoutSeconds: 3600 });
  if (!run.mutants) throw new Error(`${commit}: ${run.error?.message ?? run.warnings}`);
  return run.mutants;
}

async function survivors(project) {
  const only = process.env.BENCH_COMMITS?.split(",");
  const changes = (await changesWithMutants(project)).filter(({ commit }) => only?.includes(commit) ?? true);
  const row = { Commits: changes.length, "With a difference": 0 };
  await withDaemon(project, async (daemon) => {
    for (const change of changes) {
      const { counts, differences } = compare(change, await mutate(daemon, change), change.mutants);
      for (const [name, count] of Object.entries(counts)) row[name] = (row[name] ?? 0) + count;
      row["With a difference"] += Number(differences.length > 0);
      console.log(`${project.name} ${change.commit} ${JSON.stringify(counts)}`);
      for (const difference of differences) {
        const reason = explained[`${project.name} ${change.commit}`]?.[difference];
        console.log(`  ${difference}\n    ${reason ?? "NOT EXPLAINED"}`);
        if (!reason) process.exitCode = 1;
      }
    }
  });
  return row;
}

/** Each of our rounds goes back to the commit's parent, so its time includes compiling the change. */
async function speed(project) {
  const distance = ({ size }) => Math.abs(size - timedLines);
  // A mutant that no test reaches costs nothing, so a change with few others would flatter us.
  const isTested = ({ lines, mutants }) =>
    mutants.filter(({ path, line, status }) => lines[path].includes(line) && status !== "NO_COVERAGE").length >= 5;
  const [change] = (await changesWithMutants(project)).filter(isTested).sort((a, b) => distance(a) - distance(b));
  const rounds = await withDaemon({ ...project, commit: `${change.commit}^` }, async (daemon) => {
    const all = [];
    for (let round = 0; round < 4; round++) {
      checkOut(daemon.root, `${change.commit}^`);
      await runTests(daemon, { all: true });
      // An agent takes longer than this to write 20 lines. Meanwhile the next test JVM starts.
      await delay(pauseMs);
      all.push(await timed(() => mutate(daemon, change)));
    }
    return all;
  });
  const pit = await runPit(project, freshCopy(project), change, true);
  if (pit.error) throw new Error(pit.error);
  const [first, ...later] = rounds.map(({ ms }) => ms);
  const seconds = (ms) => `${(ms / 1000).toFixed(1)} s`;
  const { killed, notReached, survived } = rounds[0].value;
  return {
    Commit: change.commit,
    Lines: change.size,
    Mutants: killed + notReached + survived.length,
    "First use": seconds(first),
    Later: seconds(median(later)),
    "PIT's mutants": pit.mutants.length,
    PIT: seconds(pit.ms),
    Ratio: (pit.ms / median(later)).toFixed(1),
  };
}

const parts = { survivors, speed, pit: async (project) => ({ Commits: (await changesWithMutants(project)).length }) };
const wanted = (process.env.BENCH_PARTS ?? "survivors").split(",");
if (!corpus || wanted.some((name) => !Object.hasOwn(parts, name)))
  throw new Error(`Name a folder of checkouts. BENCH_PARTS takes ${Object.keys(parts).join(", ")}.`);

useScratch("java-lsp-mcp-mutants");
for (const part of wanted) {
  const rows = [];
  for (const project of projectsIn(corpus, names))
    rows.push({ Project: project.name, ...(await parts[part](project)) });
  const head = Object.keys(rows[0]);
  const lines = [head, head.map(() => "---"), ...rows.map((row) => head.map((name) => row[name]))];
  console.log(["", ...lines.map((cells) => `| ${cells.join(" | ")} |`)].join("\n"));
}
