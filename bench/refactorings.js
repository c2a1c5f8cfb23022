// `npm run refactorings -- [<Maven project>...]`: seeded refactorings of generated programs, or of those projects.
import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { startDaemon } from "../test/support/daemon.js";
import { copyOf, project, snapshot } from "../test/support/files.js";
import { tryPrograms } from "../test/support/programs.js";
import { seeded } from "../test/support/random.js";
import { randomChange } from "./random-change.js";
import { useScratch } from "./measure.js";

const wanted = Number(process.env.REFACTORINGS ?? 500);
const seed = Number(process.env.REFACTORING_SEED ?? 0);
const batchSize = 42;

function note(kind, { round, tool, args, error }) {
  const reason = error?.message.split("\n").slice(0, 3).join(" ").slice(0, 700) ?? "";
  console.log(`${kind} ${round}: ${tool} ${JSON.stringify(args)} ${reason}`);
}

function report(name, { applied, held, heldValid, declined, silent, badUndos }) {
  const share = ((100 * applied) / (applied + heldValid)).toFixed(1);
  const tried = `${applied} applied, ${held} held for a hazard (${heldValid} count as valid), ${declined} declined`;
  console.log(`${name}: ${tried}; ${silent} silent changes, ${badUndos} inexact undos, ${share}% of the valid applied`);
  if (silent + badUndos > 0) process.exitCode = 1;
}

const newTally = () => ({ applied: 0, held: 0, heldValid: 0, declined: 0, silent: 0, badUndos: 0 });

async function generatedPrograms() {
  const daemon = await startDaemon(project({ "src/Main.java": "class Main {}\n" }));
  const tally = newTally();
  try {
    for (let from = seed; tally.applied < wanted; from += 60) {
      for (const result of await tryPrograms(
        daemon,
        Array.from({ length: 60 }, (_, index) => from + index),
      )) {
        const { outcome, printsSame, isUndone } = result;
        const isOdd = outcome === "applied" ? !printsSame : printsSame;
        if (isOdd) note(outcome === "applied" ? "SILENT" : outcome, result);
        tally[outcome]++;
        tally.silent += Number(outcome === "applied" && isOdd);
        tally.heldValid += Number(outcome === "held" && isOdd);
        tally.badUndos += Number(!isUndone);
      }
    }
  } finally {
    await daemon.stop();
  }
  report("generated programs", tally);
}

/** In a copy, so that the build's output is no part of what an undo must restore. */
function testFailure(root) {
  const skipped = ["checkstyle", "rat", "enforcer", "jacoco", "spotless.check", "animal.sniffer"];
  const args = ["-B", "-q", "test", ...skipped.map((plugin) => `-D${plugin}.skip`)];
  const { status, stdout } = spawnSync("mvn", args, { cwd: copyOf(root), encoding: "utf8", maxBuffer: 2 ** 28 });
  return status === 0 ? undefined : (stdout.match(/^.*ERROR.*$/gm) ?? []).slice(0, 15).join("\n");
}

/** A project's tests cannot show that a held change was wrong, so every one counts as valid. */
async function realProject(folder, count) {
  const root = copyOf(folder);
  const broken = testFailure(root);
  if (broken !== undefined) throw new Error(`The tests of ${folder} fail before any change:\n${broken}`);
  const daemon = await startDaemon(root);
  const tally = newTally();
  try {
    for (let round = seed; tally.applied < count;) {
      const done = [];
      while (done.length < batchSize) {
        const [tool, args] = randomChange(root, seeded(Math.imul(++round, 2654435761) >>> 0), round);
        const before = JSON.stringify(snapshot(root));
        const { changeId, error } = await daemon.ask(tool, { ...args, apply: true });
        const outcome = changeId ? "applied" : error.hazards ? "held" : "declined";
        tally[outcome]++;
        if (changeId) done.push({ changeId, before, round, tool, args });
        else note(outcome, { round, tool, args, error });
        if (outcome === "held") console.log((await daemon.json(tool, args)).diff.slice(0, 1500));
      }
      const failure = testFailure(root);
      if (failure !== undefined) {
        tally.silent++;
        for (const change of done) note("SILENT among", change);
        console.log(failure);
        if (process.env.REFACTORING_KEEP) cpSync(root, `${process.env.REFACTORING_KEEP}/${round}`, { recursive: true });
      }
      for (const { changeId, before } of done.reverse()) {
        await daemon.json("java_undo", { changeId });
        tally.badUndos += Number(JSON.stringify(snapshot(root)) !== before);
      }
    }
  } finally {
    await daemon.stop();
  }
  report(folder, { ...tally, heldValid: tally.held });
}

useScratch("java-lsp-mcp-refactorings");
const folders = process.argv.slice(2);
if (folders.length === 0) await generatedPrograms();
for (const folder of folders) await realProject(folder, wanted / folders.length);
