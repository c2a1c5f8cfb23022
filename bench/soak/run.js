// `npm run soak`: eight clients call every tool while the tree changes and the daemon is abused. Linux only.
import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { startDaemon } from "../../test/support/daemon.js";
import { commitAll, copyOf, git, read, scratch, snapshot, write } from "../../test/support/files.js";
import { javacErrors } from "../../test/support/javac.js";
import { Model } from "../../test/support/model.js";
import { seeded } from "../../test/support/random.js";
import { junitJars } from "../../test/support/shop.js";
import { untilStored } from "../../test/support/stored-bindings.js";
import { median, memoryOfTree, useScratch } from "../measure.js";
import { faults } from "./faults.js";
import { fixedFiles, own, quickQuestions, slowQuestions } from "./questions.js";

// The daemon's disk is a small one in a mount namespace of the soak's own, so that it can really fill up.
if (!process.env.SOAK_INSIDE) {
  const env = { ...process.env, SOAK_INSIDE: "1" };
  process.exit(spawnSync("unshare", ["-rm", ...process.argv], { env, stdio: "inherit" }).status ?? 1);
}
useScratch("java-lsp-mcp-soak");
const home = scratch("home");
execFileSync("mount", ["-t", "tmpfs", "-o", "size=1200m", "tmpfs", home]);

const total = Number(process.env.SOAK_CALLS ?? 50_000);
const hungMs = 240_000;
const random = seeded(Number(process.env.SOAK_SEED ?? 1));
const fixed = { ...fixedFiles, ...(await junitJars()) };
const model = new Model(write(scratch("tree"), fixed), random);
const start = () => startDaemon(model.root, { home, env: { JDTLS_HANG_SECONDS: "8" } });
commitAll(model.root);
let daemon = await start();

/** Every state that the tree has been in. An answer must fit one between its call's start and end. */
const states = [model.state()];
const tally = { calls: 0, wrong: 0, hung: 0, cancelled: 0, edits: 0, tools: {}, failures: {}, faults: {} };
const [samples, copies] = [[], []];
const count = (group, key) => (group[key] = (group[key] ?? 0) + 1);
const isOver = () => tally.calls >= total;
/** Goes up at the start and at the end of each fault, so it is odd during one. */
let disturbance = 0;
let isApplying = false;
/** While it is pending, the clients ask nothing, which lets the daemon store bindings. */
let quiet = Promise.resolve();

async function ask(name, args = {}) {
  tally.calls++;
  count(tally.tools, name);
  const lost = () => ({ status: "error", error: { type: "connection lost" } });
  const late = new AbortController();
  const hung = delay(hungMs, undefined, { signal: late.signal }).then(() => (tally.hung++, lost()), lost);
  return Promise.race([daemon.ask(name, args).catch(lost), hung]).finally(() => late.abort());
}

/** Asks, and judges the answer by `expectedIn` of each state since. Gives it if it is a right one that is no error. */
async function checked({ name, args, read }, expectedIn) {
  const [from, before] = [states.length - 1, disturbance];
  const answer = await ask(name, args);
  const isError = answer.status === "error";
  const got = isError ? answer.error.type : read(answer);
  const expected = states.slice(from).map(expectedIn);
  if (expected.some((each) => isDeepStrictEqual(each, got))) return isError ? undefined : answer;
  // During a fault, saying so is a right answer. Saying that a symbol does not exist is not.
  const isExcused =
    (before % 2 === 1 || before !== disturbance) && !["symbol_not_found", "internal_error"].includes(got);
  if (isError && (isExcused || got === "conflict")) {
    count(tally.failures, got);
    await delay(500);
  } else {
    tally.wrong++;
    console.error("Wrong:", JSON.stringify({ name, args, got, answer, expected }));
  }
}

async function client() {
  while (!isOver()) {
    await quiet;
    const method = random.pick(["aa", "bb", "cc", "dd"]);
    const questionsIn = random.below(200) === 0 ? slowQuestions : (state) => quickQuestions(state, method);
    const all = questionsIn(states.at(-1));
    // A short run then gets to every tool too.
    const question = all.find(({ name }) => !tally.tools[name]) ?? random.pick(all);
    if (random.below(50) > 0)
      await checked(question, (state) => questionsIn(state).find(({ name }) => name === question.name).expected);
    else {
      const body = {
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: question.name, arguments: question.args },
      };
      await daemon
        .post(body, { signal: AbortSignal.timeout(random.below(30)) })
        .then((reply) => reply.text())
        .catch(() => tally.cancelled++);
    }
  }
}

/** Calls that depend on each other: a change and its undoing, a debugger's stop, and a profile. */
async function worker() {
  for (; !isOver(); await delay(8000)) {
    isApplying = true;
    const rename = { file: own, line: 10, character: 16, newName: "hold", apply: true };
    await checked({ name: "java_rename", args: rename, read: () => read(model.root, own) }, () =>
      fixed[own].replaceAll("keep", "hold"),
    );
    while (read(model.root, own) !== fixed[own])
      await checked({ name: "java_undo", read: () => read(model.root, own) }, () => fixed[own]);
    isApplying = false;
    const ifCompiles = (value) => (state) =>
      slowQuestions(state)[0].expected === "does_not_compile" ? "does_not_compile" : value(state);
    const args = { action: "start", symbol: "Main", breakpoints: [{ at: "src/fixed/Main.java:6" }] };
    const stop = await checked(
      { name: "java_debug", args, read: (data) => JSON.stringify(data).match(/"count":"(\d)"/)?.[1] },
      ifCompiles(({ declared }) => `${declared.size}`),
    );
    if (stop) await ask("java_debug", { action: "stop", runId: stop.runId });
    const run = await checked(
      { name: "java_run", args: { symbol: "Main", profile: "cpu" }, read: (data) => data.exitCode },
      ifCompiles(() => 0),
    );
    if (run)
      await checked(
        { name: "java_profile", args: { runId: run.runId }, read: (data) => data.profile.samples },
        () => run.profile.samples,
      );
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

/** Tests run only on a tree that compiles. */
function mend() {
  model.declared = new Set(["aa", "bb", "cc", "dd"]);
  model.writeApi();
}

async function editor() {
  for (; !isOver(); await delay(50 + random.below(1000))) {
    // A change of several files has states in between, so it is made while the daemon cannot look.
    daemon.child.kill("SIGSTOP");
    if (++tally.edits % 25 === 0 && !isApplying) switchBranch();
    else if (tally.edits % 5 === 0) mend();
    else model.mutate();
    states.push(model.state());
    daemon.child.kill("SIGCONT");
    if (tally.edits % 37 === 0) copies.push([copyOf(model.root), model.state()]);
  }
}

async function untilAnswering() {
  // A hover needs jdtls, which several faults are aimed at.
  for (const name of ["java_hover", "java_type_hierarchy", "java_diagnostics"])
    while ((await ask(name, name === "java_diagnostics" ? {} : { symbol: "Api" })).status === "error") await delay(500);
  for (; ; await delay(200)) {
    const status = await daemon.json("java_status");
    if (status.state === "ready") return status;
  }
}

/** Holds the clients back until `work` has ended, which by default is when all bindings are stored. */
function pause(work) {
  const ending = work ?? untilStored(daemon);
  quiet = ending.catch(() => undefined);
  return ending;
}

async function saboteur() {
  const plan = [...Object.keys(faults), ...Object.keys(faults)];
  const restart = async (signal) => {
    await daemon.stop(signal);
    daemon = await start();
  };
  for (const [index, name] of plan.entries()) {
    while (tally.calls < (total * (index + 1)) / (plan.length + 1)) await delay(50);
    const status = await untilAnswering();
    samples.push({ memory: await memoryOfTree(status.pid), files: readdirSync(`/proc/${status.pid}/fd`).length });
    console.error(`${tally.calls} calls: ${name}`, samples.at(-1));
    disturbance++;
    await faults[name](status, { home, random, pause, restart, ask });
    await delay(1000);
    await untilAnswering();
    disturbance++;
    count(tally.faults, name);
  }
}

/** The files are the model's and the fixed ones, byte for byte. */
function isTreeWhole() {
  const twin = new Model(scratch("twin"), random);
  write(twin.root, { src: null });
  twin.restore(model.state());
  twin.writeApi();
  for (const [path, calls] of model.callers) twin.writeCaller(path, calls);
  const filesOf = (root) =>
    Object.entries(snapshot(root)).filter(([path, entry]) => !/^(\.git|tick)/.test(path) && !entry.endsWith(" "));
  return isDeepStrictEqual(filesOf(model.root), filesOf(write(twin.root, fixed)));
}

function isModelRight([root, state]) {
  const { expected } = Model.questionsAbout(state, "aa").find(({ name }) => name === "java_diagnostics");
  return isDeepStrictEqual(javacErrors(root, ["-cp", "lib/junit-4.13.2.jar"]).sort(), expected);
}

function processesLeft() {
  const commandLine = (pid) => spawnSync("cat", [`/proc/${pid}/cmdline`], { encoding: "utf8" }).stdout;
  return readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && commandLine(pid).includes(home));
}

await untilAnswering();
await Promise.all([editor(), saboteur(), worker(), ...Array.from({ length: 8 }, client)]);
await untilAnswering();
const uncalled = (await daemon.rpc("tools/list")).tools.map(({ name }) => name).filter((name) => !tally.tools[name]);
await daemon.stop();
await delay(2000);
const half = samples.length / 2;
const growth = (key) =>
  median(samples.slice(half).map((each) => each[key])) / median(samples.slice(0, half).map((each) => each[key]));
const checks = {
  noWrongAnswer: tally.wrong === 0,
  noHungCall: tally.hung === 0,
  everyToolCalled: uncalled.length === 0,
  javacAgreesWithModel: copies.every(isModelRight),
  treeWhole: isTreeWhole(),
  noProcessLeft: processesLeft().length === 0,
  level: growth("memory") < 1.25 && growth("files") < 1.5,
};
console.log({
  ...tally,
  uncalled,
  statesCompiled: copies.length,
  memory: samples.map(({ memory }) => memory).join(" "),
  checks,
});
execFileSync("umount", ["--lazy", home]);
const passed = Object.values(checks).every(Boolean);
console.log(passed ? "The soak passed." : "The soak FAILED.");
process.exit(passed ? 0 : 1);
