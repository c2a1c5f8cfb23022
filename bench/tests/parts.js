// The three measurements. Each takes a daemon on a copy of the checkout, and gives cells of its row in a table.
import { setTimeout as sleep } from "node:timers/promises";
import { groupBy } from "../../dist/base/collections.js";
import { git, write } from "../../test/support/files.js";
import { seeded } from "../../test/support/random.js";
import { median, timed } from "../measure.js";
import { mutations } from "./mutations.js";

const rounds = Number(process.env.BENCH_ROUNDS ?? 3);
const whole = { all: true, each: true };

/** The data of a run or of its failure, however long it takes. */
async function finished(daemon, args) {
  let run = await daemon.ask("java_test", args);
  while (run.state === "running" || run.error?.type === "initializing")
    run = await daemon.ask("java_test", run.runId ? { runId: run.runId, each: true } : args);
  return run;
}

const outermost = (className) => className.replace(/\$.*/, "");

/** The tools name invocations and dynamic tests differently, so those are counted by class. */
export async function outcomes({ baseline, build }) {
  const ours = baseline.results.map((each) => ({ ...each, name: each.symbol.replace(/^[^#]*#?/, "") }));
  const theirs = await build.all();
  const methodOf = ({ className, name }) => `${outermost(className)}#${/^[\w$]*/.exec(name)[0]}`;
  const [ourMethods, theirMethods] = [ours, theirs].map((tests) => new Set(tests.map(methodOf)));
  const keyOf = (test) =>
    `${ourMethods.has(methodOf(test)) && theirMethods.has(methodOf(test)) ? methodOf(test) : outermost(test.className)} ${test.outcome}`;
  const [mine, other] = [groupBy(ours, keyOf), groupBy(theirs, keyOf)];
  let equal = 0;
  for (const key of new Set([...mine.keys(), ...other.keys()])) {
    const [a, b] = [mine.get(key)?.length ?? 0, other.get(key)?.length ?? 0];
    equal += Math.min(a, b);
    if (a !== b) console.error(`  ${key}: ours ${a}, the build's ${b}`);
  }
  return { "Tests, ours": ours.length, "The build's": theirs.length, "Same outcome": equal };
}

/** Makes seeded edits in turn, and yields those that compile and break a test, with the classes that then fail. */
async function* breakingEdits({ daemon, baseline }, seed, choose) {
  const failing = ({ results }) => results.filter(({ outcome }) => outcome === "failed");
  const known = new Set(failing(baseline).map(({ symbol }) => symbol));
  const timeoutSeconds = Math.ceil(baseline.seconds * 3 + 10);
  for (const edit of mutations(daemon.root, seeded(seed))) {
    write(daemon.root, { [edit.path]: edit.after });
    try {
      if ((await daemon.json("java_diagnostics")).totalItems > 0) continue;
      const selection = await daemon.json("java_affected_tests", { limit: 1000 });
      // With options of its own, a run leaves the records as they are.
      const options = { ...whole, timeoutSeconds, jvmArgs: ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] };
      const run = await finished(daemon, { ...options, ...choose?.(selection) });
      if (run.status === "error") console.error(`  passed over, ${run.error.message.split("\n")[0]}: ${edit.title}`);
      const broken = run.results ? failing(run).filter(({ symbol }) => !known.has(symbol)) : [];
      if (broken.length > 0)
        yield { edit, selection, classes: [...new Set(broken.map(({ className }) => outermost(className)))] };
    } finally {
      write(daemon.root, { [edit.path]: edit.before });
    }
  }
}

export async function selection(trial) {
  const { daemon, checkout } = trial;
  const shares = [];
  let missed = 0;
  for await (const { edit, selection, classes } of breakingEdits(trial, 1)) {
    const chosen = new Set(selection.items.map(({ symbol }) => symbol));
    // A suite or a factory reports tests under classes that are not run by themselves.
    const left = classes.filter((name) => !chosen.has(name) && trial.classes.has(name));
    const again = left.length > 0 && (await finished(daemon, { ...whole, jvmArgs: ["-Dagain"] }));
    const confirmed = left.filter((name) =>
      again.results?.some((each) => each.outcome === "failed" && outermost(each.className) === name),
    );
    if (confirmed.length > 0) missed++;
    shares.push(selection.totalItems / selection.totalTests);
    const lack = left.length > 0 ? `, ${confirmed.length > 0 ? "MISSED" : "flaky"} ${left}` : "";
    console.error(
      `  ${shares.length}. ${selection.totalItems} of ${selection.totalTests} chosen, ${classes.length} fail${lack}: ${edit.title}`,
    );
    if (shares.length >= checkout.edits) break;
  }
  trial.shares.push(...shares);
  return {
    "Edits that broke a test": shares.length,
    "With a test left out": missed,
    "Median selection": `${Math.round(median(shares) * 100)}%`,
  };
}

/** Each of a few edits is made and taken back, with a run of a class that it breaks after both. */
export async function speed(trial) {
  const { daemon, build } = trial;
  const picks = [];
  const affected = ({ items }) => ({
    all: undefined,
    tests: items.length > 0 ? items.map(({ symbol }) => symbol) : undefined,
  });
  for await (const { edit, selection, classes } of breakingEdits(trial, 2, affected)) {
    const test = selection.items.find(({ symbol }) => classes.includes(symbol));
    if (test && picks.push({ edit, test }) === rounds) break;
  }
  const [ours, theirs, ratios, sizes] = [[], [], [], []];
  for (const { edit, test } of picks) {
    const ask = () => daemon.text("java_test", { tests: [test.symbol] });
    await ask();
    // Gradle's daemon is warm after a few compiles.
    for (const text of ours.length === 0 && trial.checkout.tool === "gradle"
      ? [edit.before, edit.after, edit.before]
      : []) {
      write(build.root, { [edit.path]: text });
      await build.one(test.symbol, test.path);
    }
    for (const text of [edit.after, edit.before]) {
      for (const root of [daemon.root, build.root]) write(root, { [edit.path]: text });
      const mine = await timed(ask);
      // The daemon starts its next JVM meanwhile, which should not count against the build.
      await sleep(6000);
      const other = await build.one(test.symbol, test.path);
      const breaks = text === edit.after;
      if (breaks && (!/^\d+ failed/.test(mine.value) || other.code === 0))
        throw new Error(`No failure after ${edit.title}`);
      if (breaks) sizes.push([Buffer.byteLength(mine.value), Buffer.byteLength(other.output)]);
      ours.push(mine.ms);
      theirs.push(other.ms);
      ratios.push(other.ms / mine.ms);
      console.error(
        `  ${test.symbol}: ${Math.round(mine.ms)} ms against ${other.ms} ms${breaks ? `, bytes ${sizes.at(-1)}` : ""}`,
      );
    }
  }
  const seconds = (values) => `${(median(values) / 1000).toFixed(2)} s`;
  return {
    ...{ "Edit to result": seconds(ours), "By the build": seconds(theirs), "Times sooner": median(ratios).toFixed(1) },
    "A failure's answer": `${median(sizes.map(([mine]) => mine))} B`,
    "The build's output": `${median(sizes.map(([, other]) => other))} B`,
  };
}

/** Runs all tests once, which leaves the records. */
export async function prepare(daemon) {
  const baseline = await finished(daemon, whole);
  if (baseline.error) throw new Error(baseline.error.message);
  const sources = git(daemon.root, "ls-files", "*.java").split("\n");
  const isOwn = (name) => sources.some((path) => path.endsWith(`/${name.replaceAll(".", "/")}.java`));
  return { baseline, classes: new Set(baseline.results.map(({ className }) => outermost(className)).filter(isOwn)) };
}
