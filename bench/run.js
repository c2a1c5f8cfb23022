// `npm run bench [-- part ...]`. docs/performance.md describes the method.
import { cpus, totalmem } from "node:os";
import { jdk } from "../test/support/javac.js";
import { agentJobs, hooks } from "./agent.js";
import { application } from "./application.js";
import { edits, overhead, questions } from "./calls.js";
import { debugging } from "./debugging.js";
import { load, unused } from "./load.js";
import { Results, useScratch } from "./measure.js";
import { peerPackage } from "./peer.js";
import { scale, tenMillion } from "./scale.js";
import { otherStarts, starts } from "./starts.js";
import { upgrades } from "./upgrades/speed.js";
import { worktrees } from "./worktrees.js";

const parts = {
  starts,
  otherStarts,
  scale,
  tenMillion,
  worktrees,
  load,
  unused,
  edits,
  questions,
  application,
  overhead,
  debugging,
  hooks,
  agentJobs,
  upgrades,
};
const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(parts);
const rounds = Number(process.env.BENCH_ROUNDS ?? 3);
const unknown = wanted.find((name) => !Object.hasOwn(parts, name));
if (unknown) throw new Error(`There is no part ${unknown}. The parts are ${Object.keys(parts).join(", ")}.`);

useScratch("java-lsp-mcp-bench");
const results = new Results();
for (const name of wanted) {
  console.error(`Measuring ${name}`);
  await parts[name](results, rounds);
}
const machine = `${cpus().length} cores (${cpus()[0].model}), ${Math.round(totalmem() / 2 ** 30)} GB`;
console.log(`${machine}, Node ${process.versions.node}, JDK ${jdk.major}. The peer is ${peerPackage}.`);
console.log(`Medians of ${rounds} rounds or more. A ratio is theirs over ours.\n\n${results.table()}`);
