// `npm run refactorings -- [<Maven project>...]`: seeded refactorings of generated programs, or of those projects.
//
// REFACTORINGS is the number of changes to apply, REFACTORING_SEED the first seed, and REFACTORING_MINUTES a time limit.
// REFACTORING_PROGRAM names the dist/main.js of another build to try. REFACTORING_LOG is a file for every result.
import { spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { startDaemon } from "../test/support/daemon.js";
import { copyOf, project, snapshot } from "../test/support/files.js";
import { tryPrograms } from "../test/support/programs.js";
import { seeded } from "../test/support/random.js";
import { randomChange } from "./random-change.js";
import { useScratch } from "./measure.js";

const { env } = process;
const wanted = Number(env.REFACTORINGS ?? 500);
const firstSeed = Number(env.REFACTORING_SEED ?? 0);
const milliseconds = Number(env.REFACTORING_MINUTES ?? Infinity) * 60_000;
const options = { program: env.REFACTORING_PROGRAM };
const [programsPerRun, changesPerProgram] = [3, 42];
/** The history holds 100 entries, and each undo adds one. */
const changesPerTestRun = 48;

function note(label, { seed, tool, args, reason = "" }) {
  console.log(`${label} ${seed}: ${tool} ${JSON.stringify(args)} ${reason.replace(/\s+/g, " ").slice(0, 500)}`);
}

function log(result) {
  if (env.REFACTORING_LOG) appendFileSync(env.REFACTORING_LOG, `${JSON.stringify(result)}\n`);
}

function report(name, { applied, held, heldValid, declined, silent, badUndos }) {
  const share = ((100 * (applied - silent)) / (applied - silent + heldValid)).toFixed(1);
  const tried = `${applied} applied, ${held} held for a hazard (${heldValid} count as valid), ${declined} declined`;
  console.log(`${name}: ${tried}; ${silent} silent changes, ${badUndos} inexact undos, ${share}% of the valid applied`);
  if (silent + badUndos > 0) process.exitCode = 1;
}

const newTally = () => ({ applied: 0, held: 0, heldValid: 0, declined: 0, silent: 0, badUndos: 0 });

async function generatedPrograms() {
  const daemon = await startDaemon(project({ "src/made/Main.java": "package made;\nclass Main {}\n" }), options);
  const [tally, tried, end] = [newTally(), new Map(), Date.now() + milliseconds];
  try {
    for (let from = firstSeed; tally.applied < wanted && Date.now() < end; from += programsPerRun) {
      const seeds = Array.from({ length: programsPerRun }, (_, index) => from + index);
      for (const result of await tryPrograms(daemon, seeds, changesPerProgram, tried)) {
        const { outcome, printsSame, isUndone, promises } = result;
        log(result);
        tally.badUndos += Number(!isUndone);
        if (!promises) continue;
        const [isSilent, isValid] = [outcome === "applied" && !printsSame, outcome === "held" && printsSame];
        if (isSilent || isValid) note(isSilent ? "SILENT" : "held", result);
        tally[outcome]++;
        tally.silent += Number(isSilent);
        tally.heldValid += Number(isValid);
      }
      report("generated programs", tally);
    }
  } finally {
    await daemon.stop();
  }
  console.log(`Kinds of change: ${[...tried].map(([kind, count]) => `${kind} ${count}`).join(", ")}`);
}

/** In a copy, so that the build's output is no part of what an undo must restore. */
function testFailure(root) {
  const skipped = ["checkstyle", "rat", "enforcer", "jacoco", "spotless.check", "animal.sniffer"];
  const args = ["-B", "-q", "test", ...skipped.map((plugin) => `-D${plugin}.skip`)];
  const { status, stdout } = spawnSync("mvn", args, { cwd: copyOf(root), encoding: "utf8", maxBuffer: 2 ** 28 });
  return status === 0 ? undefined : (stdout.match(/^.*ERROR.*$/gm) ?? []).slice(0, 15).join("\n");
}

/** A project's tests cannot show that a held change was wrong, so every one counts as valid. */
async function realProject(folder, count, end) {
  const root = copyOf(folder);
  const broken = testFailure(root);
  if (broken !== undefined) throw new Error(`The tests of ${folder} fail before any change:\n${broken}`);
  const daemon = await startDaemon(root, options);
  const [tally, tried] = [newTally(), new Map()];
  try {
    for (let seed = firstSeed; tally.applied < count && Date.now() < end;) {
      const done = [];
      while (done.length < changesPerTestRun && tally.applied < count && Date.now() < end) {
        const random = seeded(Math.imul(++seed, 2654435761) >>> 0);
        const [tool, args] = await randomChange(daemon, random, seed, tried);
        const before = JSON.stringify(snapshot(root));
        const { changeId, error, diff } = await daemon.ask(tool, { ...args, apply: true });
        const outcome = changeId ? "applied" : error.hazards && !error.newErrors ? "held" : "declined";
        const result = { folder, seed, tool, args, outcome, diff, reason: error?.message };
        tally[outcome]++;
        if (changeId) done.push({ ...result, changeId, before });
        if (outcome === "held") note(outcome, result);
        log(outcome === "held" ? { ...result, diff: (await daemon.json(tool, args)).diff } : result);
      }
      const failure = testFailure(root);
      if (failure !== undefined) {
        tally.silent++;
        for (const change of done) note("SILENT among", change);
        console.log(failure);
      }
      for (const { changeId, before } of done.reverse()) {
        await daemon.json("java_undo", { changeId });
        tally.badUndos += Number(JSON.stringify(snapshot(root)) !== before);
      }
      report(folder, { ...tally, heldValid: tally.held });
    }
  } finally {
    await daemon.stop();
  }
}

useScratch("java-lsp-mcp-refactorings");
const folders = process.argv.slice(2);
if (folders.length === 0) await generatedPrograms();
for (const folder of folders)
  await realProject(folder, wanted / folders.length, Date.now() + milliseconds / folders.length);
