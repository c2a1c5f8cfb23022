import { execFileSync, spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { memoryOfTrees } from "../dist/base/memory.js";
import { scratch } from "../test/support/files.js";

/** Sends every scratch folder of this run to one place, which is removed at the end. */
export function useScratch(name) {
  const folder = (process.env.TEST_SCRATCH = scratch(name));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
}

export async function timed(work) {
  const began = performance.now();
  const value = await work();
  return { ms: performance.now() - began, value };
}

export function median(values) {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** A live process and all its descendants. */
export function processTree(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"))
    .map((row) => row.map(Number));
  const family = rows.some(([each]) => each === pid) ? [pid] : [];
  for (const parent of family) family.push(...rows.filter(([, ppid]) => ppid === parent).map(([each]) => each));
  return family;
}

/** Resident megabytes of a process with its descendants. */
export async function memoryOfTree(pid) {
  return (await memoryOfTrees([pid]))[0];
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

/** Runs `stop`, waits for the process's whole tree, and kills what stays. */
export async function endTree(pid, stop) {
  const family = processTree(pid);
  await stop();
  const alive = () => family.filter((each) => processTree(each).length > 0);
  for (let waited = 0; alive().length > 0 && waited < 15_000; waited += 100) await delay(100);
  for (const each of alive()) process.kill(each, "SIGKILL");
}

/** What the shell takes for a command, without what Node takes to spawn one. */
export function shellMs(line, cwd, times = 4) {
  const { stderr } = spawnSync("bash", ["-c", `TIMEFORMAT=%3R; time for n in $(seq ${times}); do ${line}; done`], {
    cwd,
  });
  return (Number(stderr) * 1000) / times;
}

/** Samples by measure and contestant, printed as medians and ratios. */
export class Results {
  rows = new Map();

  /** `target` is the least that `other / ours` should be. */
  declare(name, { unit, other, target }) {
    this.rows.set(name, { unit, other, target, ours: [], theirs: [] });
    return this.rows.get(name);
  }

  /** Adds one sample, and declares its row if that is new. */
  add(name, about, ours, theirs) {
    const row = this.rows.get(name) ?? this.declare(name, about);
    row.ours.push(ours);
    row.theirs.push(theirs);
    console.error(`${name}: ${Math.round(ours)} against ${Math.round(theirs)} ${about.unit}`);
  }

  table() {
    const number = (value) =>
      value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(value >= 10 ? 3 : 2);
    const lines = [...this.rows].map(([name, { unit, other, target, ours, theirs }]) => {
      const ratio = median(theirs) / median(ours);
      const verdict = target === undefined ? "" : `${target} ${ratio >= target ? "met" : "MISSED"}`;
      return [
        name,
        `${number(median(ours))} ${unit}`,
        other,
        `${number(median(theirs))} ${unit}`,
        ratio.toFixed(2),
        verdict,
      ];
    });
    const head = ["Measure", "Ours", "Against", "Theirs", "Ratio", "Target"];
    return [head, head.map(() => "---"), ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  }
}
