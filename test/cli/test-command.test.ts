import { once } from "node:events";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read, scratch } from "../support/files.js";
import { noSignals, onWindows } from "../support/platform.js";
import { standIn } from "./stand-in.js";

const ended = (state, more = {}) => ({ runId: "r1", state, failures: [], results: [], nextOffset: null, ...more });
const warned = (code) => ({ warnings: [`About ${code}.`], warningCodes: [code] });
const failure = { symbol: "A#fails()", type: "AssertionError", message: "no", frames: [], output: "" };
const soFar = {
  failures: [{ ...failure, path: "src/A.java", line: 7 }],
  results: [
    { symbol: "A#passes()", className: "A", outcome: "passed", ms: 1 },
    { symbol: "A#fails()", className: "A", outcome: "failed", ms: 1 },
  ],
};
const placeOf = ({ locations: [{ physicalLocation }] }) =>
  `${physicalLocation.artifactLocation.uri}:${physicalLocation.region.startLine}`;

/** Runs `test` with both reports. */
async function reported(run, options = {}) {
  const folder = scratch("report");
  const { code, stdout } = await run(["test", "--format", "sarif", "--junit", join(folder, "all.xml")], options);
  const [{ results, invocations }] = JSON.parse(stdout).runs;
  const totals = /<testsuites (.*) skipped/.exec(read(folder, "all.xml"))[1];
  return { code, totals, places: results.map(placeOf), isWhole: invocations[0].executionSuccessful };
}

const partial = { code: 2, totals: 'tests="3" failures="1" errors="1"', places: ["src/A.java:7"], isWhole: false };

test.each([
  [0, "passed", "nothing_tested", "records_failed"],
  [2, "passed", "import_failed", undefined],
  [2, "passed", undefined, "differs_from_build"],
  [2, "incomplete", undefined, undefined],
  [1, "failed", "tests_left_out", undefined],
])("it exits with %i if the state is %s, with %s at the start and %s at the end", async (code, state, first, last) => {
  const { run } = await standIn(({ args }) => ({
    data: args.runId ? ended(state, last && warned(last)) : ended("running", first && warned(first)),
  }));
  const result = await run(["test"]);
  expect(result.code).toBe(code);
  expect(result.stderr.match(/(?<=About )\w+/g) ?? []).toEqual([first, last].filter(Boolean));
});

test("--via is passed on, and only the daemon's own warnings are taken from the text", async () => {
  const own = "1 failed\nWarning: printed by a test, with all=true";
  const { run, calls } = await standIn(() => ({
    data: ended("failed", { warnings: ["Two\nlines."], warningCodes: ["records_failed"] }),
    text: `Warning: Two\nlines.\n${own}`,
  }));
  expect((await run(["test", "--via", "build"])).stdout).toBe(`${own}\n`);
  expect(calls[0].args.via).toBe("build");
  expect(await run(["test", "--via", "ant"])).toMatchObject({ code: 2, stderr: expect.stringContaining("direct") });
});

test("a failure stands at its frame, else at its test, else at the build file", async () => {
  const frames = [{ frame: "at B.b(B.java:3)", path: "src/B.java", line: 3 }];
  const failures = [{ ...soFar.failures[0], frames }, soFar.failures[0], failure];
  const { run } = await standIn(() => ({ data: ended("failed", { failures }) }));
  expect((await reported(run)).places).toEqual(["src/B.java:3", "src/A.java:7", "pom.xml:1"]);
  const { stdout } = await run(["test", "--format", "github"]);
  expect(stdout.match(/file=.*?,line=\d+/g)).toEqual([
    "file=src/B.java,line=3",
    "file=src/A.java,line=7",
    "file=pom.xml,line=1",
  ]);
});

test("a run that broke off reports the results so far", async () => {
  const { run } = await standIn(() => ({ data: { error: { type: "timeout", message: "Ended.", ...soFar } } }));
  expect(await reported(run)).toEqual(partial);
});

test.skipIf(onWindows(noSignals)).each(["SIGTERM", "SIGINT"])(
  "%s cancels the run, and the results so far are reported",
  async (name) => {
    let child;
    const { run } = await standIn(async ({ args, signal }) => {
      if (args.cancel) return { data: ended("failed", soFar) };
      if (args.runId) await (child.kill(name), once(signal, "abort"));
      return { data: ended("running") };
    });
    expect(await reported(run, { onSpawn: (spawned) => (child = spawned) })).toEqual(partial);
  },
);

test.skipIf(onWindows(noSignals))("a signal before there is a run cancels the call", async () => {
  let child;
  const { run, calls } = await standIn(({ signal }) => (child.kill("SIGTERM"), once(signal, "abort")));
  const result = await reported(run, { onSpawn: (spawned) => (child = spawned) });
  expect(result).toEqual({ code: 2, totals: 'tests="1" failures="0" errors="1"', places: [], isWhole: false });
  expect(calls).toHaveLength(1);
});

test("call waits while the project loads, whatever the wording", async () => {
  const answers = [{ data: { error: { type: "initializing" } }, text: "Later." }, { text: "Ready." }];
  const { run } = await standIn(() => answers.shift());
  expect(await run(["call", "java_status"])).toMatchObject({ code: 0, stdout: "Ready.\n" });
});
