import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { memoryOf } from "../dist/base/processes.js";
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
export function memoryOfTree(pid) {
  return processTree(pid).reduce((sum, each) => sum + (memoryOf(each) ?? 0), 0);
}

/** Samples by measure and contestant, printed as medians and ratios. */
export class Results {
  rows = new Map();

  /** `target` is the least that `other / ours` should be. */
  declare(name, { unit, other, target }) {
    this.rows.set(name, { unit, other, target, ours: [], theirs: [] });
    return this.rows.get(name);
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
