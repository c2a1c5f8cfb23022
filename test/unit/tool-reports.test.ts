import { expect, test } from "vitest";
import { testsInReport } from "../../dist/run/by-build/maven-tests.js";
import { parseStackTrace } from "../../dist/run/by-build/stack-trace.js";
import { methodAndLabel } from "../../dist/run/by-build/tool-reports.js";
import { surefireLaunch } from "../../dist/run/plans/surefire.js";

test("a printed stack trace gives its causes, frames and suppressed exceptions", () => {
  const trace = [
    "java.lang.IllegalStateException: two",
    "lines",
    "\tat m@1.0/a.B.run(B.java:4)",
    "\tat java.base/java.lang.Thread.sleep(Native Method)",
    "\tSuppressed: java.io.IOException: closing",
    "\t\tat app//a.B.close(B.java:9)",
    "Caused by: a.B$Gone",
    "\t... 2 more",
    "Caused by: java.lang.Error: last",
  ];
  const frame = (method, line) => ({ type: "a.B", method, file: "B.java", line });
  expect(parseStackTrace(trace.join("\r\n"))).toEqual([
    {
      type: "java.lang.IllegalStateException",
      message: "two\nlines",
      frames: [frame("run", 4), { type: "java.lang.Thread", method: "sleep", file: "Native Method", line: -1 }],
      suppressed: [[{ type: "java.io.IOException", message: "closing", frames: [frame("close", 9)] }]],
    },
    { type: "a.B$Gone", frames: [] },
    { type: "java.lang.Error", message: "last", frames: [] },
  ]);
});

test.each([
  ["sums", "sums()", undefined],
  ["sums(int, String[])[2]", "sums(int, String[])", "[2]"],
  ["sums[1](a)", "sums()", "[1](a)"],
  ["A price is shown", undefined, "A price is shown"],
])("the reported name %s", (name, method, label) => expect(methodAndLabel(name)).toEqual({ method, label }));

test("a report's tests belong to the project's class, also under a title or without a package", () => {
  const report = `<testsuite name="RunTest">
<testcase classname="Prices" name="One" time="1,000.5"><error type="E" message="m"/><system-out>&#27;a</system-out></testcase>
<testcase classname="RunTest" name="rule"><skipped/></testcase>
<testcase classname="a.Other" name="flaky"><flakyFailure/></testcase></testsuite>`;
  expect(testsInReport(report, "t", new Map([["a.RunTest", {}]]))).toMatchObject([
    {
      owner: "a.RunTest",
      type: "a.RunTest",
      label: "Prices > One",
      outcome: "failed",
      trace: "E: m",
      output: "a",
      ms: 1_000_500,
    },
    { owner: "a.RunTest", type: "a.RunTest", method: "rule()", outcome: "skipped" },
    { owner: "a.RunTest", type: "a.Other", method: "flaky()", outcome: "passed" },
  ]);
});

test.each([
  [{}, {}, []],
  [{ forkCount: "2C", trimStackTrace: "false" }, { parallel: "none" }, []],
  [{ forkCount: "0" }, {}, ["Surefire's forkCount"]],
  [{ aParameterOfTomorrow: "x" }, {}, ["Surefire's aParameterOfTomorrow"]],
  [
    {},
    { listener: "a.Listener", rerunFailingTestsCount: "2" },
    ["Surefire's listener", "Surefire's rerunFailingTestsCount"],
  ],
  [{}, { providerConfiguration: "a.OwnProvider" }, ["Surefire's OwnProvider"]],
  [{}, { "tc.1": "a.Helper" }, ["Surefire's includes and excludes, as they apply to a.Helper"]],
])("Surefire with %j and %j differs from a direct run in %j", (given, settings, differences) => {
  const booter = { providerConfiguration: "x.JUnitPlatformProvider", "tc.0": "a.BTest", ...settings };
  const fork = { javaHome: "/jdk", jvmArgs: [], classPath: "", workingDir: "/p", env: {}, files: [booter, {}] };
  const step = {
    name: "s:test@id",
    isLater: false,
    given,
    classFolder: "/p/t",
    includes: ["**/*Test.class"],
    forks: [fork],
  };
  const launch = surefireLaunch(step, { folder: "/p", artifactId: "p" }, {}, () => ["a.BTest", "a.Helper"]);
  expect(launch.differences).toEqual(differences);
});
