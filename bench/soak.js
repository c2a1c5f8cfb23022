// `npm run soak`: eight clients make mixed calls while the tree changes and jdtls is abused. Linux only.
import { readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { commandLineOf, memoryOf } from "../dist/base/processes.js";
import { startDaemon } from "../test/support/daemon.js";
import { commitAll, git, scratch, write } from "../test/support/files.js";
import { Model } from "../test/support/model.js";
import { seeded } from "../test/support/random.js";
import { median, useScratch } from "./measure.js";

const total = Number(process.env.SOAK_CALLS ?? 5000);
const hungMs = 240_000;

useScratch("java-lsp-mcp-soak");
const random = seeded(Number(process.env.SOAK_SEED ?? 1));
const model = new Model(scratch("tree"), random);
// The heap is small enough for one large file to exhaust it, and large enough to index a JDK.
const daemon = await startDaemon(commitAll(model.root), {
  home: scratch("home"),
  env: { JDTLS_JVM_ARGS: "-Xmx900m", JDTLS_HANG_SECONDS: "8" },
});
const cache = join(daemon.home, "cache");

/** Every state that the tree has been in. An answer must fit one between its call's start and end. */
const states = [model.state()];
const tally = { calls: 0, wrong: 0, hung: 0, edits: 0, failures: {}, faults: {} };
const samples = [];
const jvms = new Set();
let [isDisturbed, isChanging] = [false, false];

async function client() {
  while (tally.calls < total) {
    tally.calls++;
    const [from, wasDisturbed] = [states.length - 1, isDisturbed];
    const method = random.pick(["aa", "bb", "cc", "dd"]);
    const { name, args, read } = random.pick(Model.questionsAbout(states[from], method));
    const answer = await Promise.race([daemon.ask(name, args), delay(hungMs, "hung", { ref: false })]);
    if (answer === "hung") tally.hung++;
    else {
      const got = answer.status === "error" ? answer.error.type : read(answer);
      const expected = states
        .slice(from)
        .map((state) => Model.questionsAbout(state, method).find((each) => each.name === name).expected);
      if (expected.some((each) => isDeepStrictEqual(each, got))) continue;
      // While jdtls is down, saying so is a right answer. Saying that a symbol does not exist is not.
      if (answer.status === "error" && got !== "symbol_not_found" && (wasDisturbed || isDisturbed)) {
        tally.failures[got] = (tally.failures[got] ?? 0) + 1;
        await delay(500);
      } else {
        tally.wrong++;
        console.error("Wrong:", JSON.stringify({ name, args, got, error: answer.error, expected }));
      }
    }
  }
}

/** A change of several files has states in between, so it is made while the daemon cannot look. */
function atomically(change) {
  process.kill(daemon.child.pid, "SIGSTOP");
  try {
    change();
    states.push(model.state());
  } finally {
    process.kill(daemon.child.pid, "SIGCONT");
  }
}

const branches = new Map();
function switchBranch() {
  write(model.root, { "tick.txt": String(tally.edits) });
  const current = git(commitAll(model.root), "branch", "--show-current").trim();
  const other = current === "main" ? "other" : "main";
  branches.set(current, model.state());
  git(model.root, "switch", "-q", ...(branches.has(other) ? [] : ["-c"]), other);
  model.restore(branches.get(other) ?? model.state());
}

async function editor() {
  for (; tally.calls < total; await delay(20 + random.below(200))) {
    if (!isChanging) atomically(++tally.edits % 25 === 0 ? switchBranch : () => model.mutate());
  }
}

async function untilAnswering() {
  while ((await daemon.ask("java_hover", { symbol: "Api#aa" })).status === "error") await delay(500);
  const { jdtlsPid } = await daemon.json("java_status");
  jvms.add(jdtlsPid);
  return jdtlsPid;
}

const faults = {
  killed: (pid) => process.kill(pid, "SIGKILL"),
  frozen: (pid) => process.kill(pid, "SIGSTOP"),
  async starved(pid) {
    // It declares no `run` and has no errors, so no expected answer changes.
    const hogs = Array.from({ length: 4 }, (_, n) => [
      `src/hog/Hog${n}.java`,
      `package hog; class Hog${n} { ${"{int[] a={0,0,0,0,0,0,0,0,0,0,0,0};}".repeat(200_000)} }`,
    ]);
    isChanging = true;
    write(model.root, Object.fromEntries(hogs));
    for (let waited = 0; commandLineOf(pid) && waited < 120_000; waited += 100) await delay(100);
    write(model.root, { "src/hog": null });
    isChanging = false;
  },
  // Moved first, since jdtls would write into a folder that is being emptied.
  "cache deleted": () => {
    renameSync(join(cache, "roots"), join(cache, "deleted"));
    rmSync(join(cache, "deleted"), { recursive: true, maxRetries: 10 });
  },
  "index damaged": () => {
    const indexes = readdirSync(join(cache, "index"), { recursive: true }).filter((name) => name.endsWith(".index"));
    for (const name of indexes) writeFileSync(join(cache, "index", name), Buffer.alloc(1 << 20, 7), { flag: "r+" });
  },
};

async function saboteur() {
  const plan = [...Object.keys(faults), "killed", "frozen"];
  for (const [index, name] of plan.entries()) {
    while (tally.calls < (total * (index + 1)) / (plan.length + 1)) await delay(50);
    const pid = await untilAnswering();
    samples.push({
      daemon: memoryOf(daemon.child.pid),
      jvm: memoryOf(pid),
      files: readdirSync(`/proc/${daemon.child.pid}/fd`).length,
    });
    console.error(`${tally.calls} calls: ${name}`, samples.at(-1));
    isDisturbed = true;
    await faults[name](pid);
    await untilAnswering();
    isDisturbed = false;
    tally.faults[name] = (tally.faults[name] ?? 0) + 1;
  }
}

await untilAnswering();
await Promise.all([editor(), saboteur(), ...Array.from({ length: 8 }, client)]);
await untilAnswering();
const { restarts } = await daemon.json("java_status");
await daemon.stop();
for (const [, pid] of daemon.output.stderr.matchAll(/"pid":(\d+).*starting jdtls/g)) jvms.add(Number(pid));
const orphans = [...jvms].filter((pid) => commandLineOf(pid)?.includes(daemon.home));
const growth = (key) =>
  median(samples.slice(-3).map((each) => each[key])) / median(samples.slice(0, 3).map((each) => each[key]));
const outOfMemory = daemon.output.stderr.match(/ran out of memory/g)?.length ?? 0;
console.log({ ...tally, restarts, outOfMemory, orphans: orphans.length, samples });
const isFlat = growth("daemon") < 1.5 && growth("files") < 1.5;
const passed = tally.wrong + tally.hung + orphans.length === 0 && isFlat;
console.log(passed ? "The soak passed." : "The soak FAILED.");
process.exit(passed ? 0 : 1);
