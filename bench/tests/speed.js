// Times the way from an edit to a test's result, for java_test and for the build.
// Each of a few breaking edits is made and taken back, and a class that it breaks runs after both.
import { setTimeout as sleep } from "node:timers/promises";
import { git } from "../../test/support/files.js";
import { median, timed } from "../measure.js";
import { breakingEdits, findBreakingEdits } from "./breaking-edits.js";
import { singleClassBuild } from "./build-tool.js";
import { applyEdit } from "./mutations.js";
import { runTests, withDaemon } from "./product.js";

const rounds = Number(process.env.BENCH_ROUNDS ?? 2);

function testOf(root, { failing: [name] }) {
  const [path] = git(root, "ls-files", `*/${name.replaceAll(".", "/")}.java`).split("\n");
  return { name, path };
}

/** Gives both sides their first compile. Gradle's daemon is warm after a few more. Returns which way our run went. */
async function warmUp(checkout, daemon, build, edit) {
  const { name, path } = testOf(daemon.root, edit);
  const { ranBy } = await runTests(daemon, { tests: [name] });
  await build.test(name, path);
  if (checkout.tool === "gradle") {
    const revert = applyEdit(build.root, edit);
    await build.test(name, path);
    revert();
    await build.test(name, path);
  }
  return ranBy;
}

async function sample(daemon, build, edit, shouldFail) {
  const { name, path } = testOf(daemon.root, edit);
  const ours = await timed(() => daemon.text("java_test", { tests: [name] }));
  // The daemon starts its next JVM meanwhile, which should not count against the build.
  await sleep(6000);
  const theirs = await build.test(name, path);
  const expected = shouldFail ? /^[1-9]\d* failed/m : /^[1-9]\d* passed/m;
  if (!expected.test(ours.value) || (theirs.code !== 0) !== shouldFail)
    throw new Error(
      `${name} should ${shouldFail ? "fail with" : "pass without"} ${edit.title}:\n${ours.value}\n${theirs.output}`,
    );
  console.error(`  ${name}: ${Math.round(ours.ms)} ms against ${theirs.ms} ms`);
  return { ms: [ours.ms, theirs.ms], bytes: [Buffer.byteLength(ours.value), Buffer.byteLength(theirs.output)] };
}

async function measure(checkout, daemon, build, edits) {
  const ranBy = await warmUp(checkout, daemon, build, edits[0]);
  const [failures, passes] = [[], []];
  for (const edit of edits) {
    const reverts = [daemon.root, build.root].map((root) => applyEdit(root, edit));
    failures.push(await sample(daemon, build, edit, true));
    for (const revert of reverts) revert();
    passes.push(await sample(daemon, build, edit, false));
  }
  const times = [...failures, ...passes].map(({ ms }) => ms);
  const seconds = (side) => `${(median(times.map((ms) => ms[side])) / 1000).toFixed(2)} s`;
  const size = (side) => `${Math.round(median(failures.map(({ bytes }) => bytes[side])))} B`;
  return {
    "Ran by": ranBy,
    "Edit to result": seconds(0),
    "By the build": seconds(1),
    "Times sooner": median(times.map(([ours, theirs]) => theirs / ours)).toFixed(1),
    "A failure's answer": size(0),
    "The build's output": size(1),
  };
}

export async function speed(corpus, checkout) {
  const few = { ...checkout, edits: rounds };
  await findBreakingEdits(corpus, few);
  const build = singleClassBuild(checkout);
  try {
    return {
      cells: await withDaemon(checkout, (daemon) => measure(checkout, daemon, build, breakingEdits(corpus, few))),
    };
  } finally {
    await build.stop();
  }
}
