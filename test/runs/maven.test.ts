import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { lacks, maven, mvn } from "../import/tools.js";
import { cleanEnv, main, startDaemon, symbols } from "../support/daemon.js";
import { commitAll, copyOf, edit, git, project, read, scratch, snapshot, write } from "../support/files.js";
import { lacksTreeKill, onWindows } from "../support/platform.js";
import { isRunning } from "../support/processes.js";
import { mavenProject } from "./maven-project.js";
import { outcomesOf, reportedIn } from "./support.js";

const sums = "core/src/main/java/c/Sums.java";
const soon = { timeout: 120_000, interval: 20 };

describe.skipIf(lacks("Maven", maven))("runs in a Maven build", () => {
  let daemon, root;
  beforeAll(async () => (daemon = await startDaemon((root = commitAll(project(mavenProject))))));
  afterEach(() => [git(root, "checkout", "-q", "."), git(root, "clean", "-fdq")]);
  afterAll(() => daemon.stop());

  const ran = async (...tests) => outcomesOf(await daemon.json("java_test", { tests, each: true }));
  const cli = (...args) =>
    spawnSync(process.execPath, [main, "test", ...args], {
      cwd: root,
      encoding: "utf8",
      env: cleanEnv({ JAVA_LSP_MCP_HOME: daemon.home }),
    });

  /** Starts a test that has a child process and waits for `go`. */
  async function waiting(via = "auto") {
    const folder = scratch("meet");
    const args = { tests: ["Trouble#waits"], jvmArgs: [`-Dmeet=${folder}`], waitSeconds: 0, via };
    const { runId, state } = await daemon.json("java_test", args);
    expect(state).toBe("running");
    await expect.poll(() => existsSync(join(folder, "pids")), soon).toBe(true);
    const pids = read(folder, "pids").split(" ").map(Number);
    expect(pids.filter(isRunning)).toHaveLength(2);
    return {
      runId,
      go: () => write(folder, { go: "" }),
      gone: () => expect.poll(() => pids.filter(isRunning), soon).toEqual([]),
    };
  }

  test("every outcome is Maven's, in JUnit 3, 4, 5 and 6 and TestNG, and the tree stays as it was", async () => {
    const [before, copy] = [snapshot(root), copyOf(root)];
    const [run] = await Promise.all([
      daemon.json("java_test", { all: true, each: true }),
      mvn(copy, "test", "-Dmaven.test.failure.ignore"),
    ]);
    expect(outcomesOf(run)).toEqual(reportedIn(copy));
    expect(run).toMatchObject({
      state: "failed",
      ranBy: "direct",
      passed: 27,
      failed: 5,
      skipped: 3,
      notHonoured: [],
    });
    expect(run.failures.find(({ symbol }) => symbol === "f.FourTest#words()")).toMatchObject({
      expected: `${"x".repeat(50)}a`,
      actual: `${"x".repeat(50)}b`,
    });
    expect(snapshot(root)).toEqual(before);
  });

  test("failed runs the last failures alone", async () => {
    const run = await daemon.json("java_test", { failed: true, each: true });
    expect([...new Set(outcomesOf(run).map((line) => line.split(" ")[0]))]).toEqual([
      ...["c.SetupTest#", "c.SumsTest#divides", "c.SumsTest#doubles", "f.FourTest#words", "n.NgTest#doubles"],
    ]);
  });

  test("Maven itself gives the same failures in the same form, for the same names", async () => {
    const tests = [
      "SumsTest#di*",
      "SumsTest.Inner",
      "SetupTest",
      "SumsIT",
      "StoreContract.WhenEmpty",
      "FourTest#words",
      "NgTest#first",
    ];
    const [direct, built] = await Promise.all(
      ["direct", "build"].map((via) => daemon.json("java_test", { tests, via, each: true })),
    );
    const brief = ({ failures }) =>
      failures.map(({ symbol, type, path, line, frames }) => ({ symbol, type, path, line, frames }));
    expect(built).toMatchObject({ ranBy: "maven", ranByReason: "as asked", passed: direct.passed, failed: 3 });
    expect(brief(built)).toEqual(brief(direct));
    expect(built.failures[1]).toMatchObject({ message: "ArithmeticException: / by zero", output: "dividing", line: 5 });
  });

  test("a test is named by the abstract class or the nested class that declares it", async () => {
    const owners = async (name) =>
      (await daemon.json("java_test", { tests: [name], each: true })).results.map(({ symbol }) => symbol);
    expect(await owners("StoreContract#isUp")).toEqual(["c.DiskStoreTest#isUp()", "c.MemoryStoreTest#isUp()"]);
    const [printed] = await owners("DiskStoreTest.WhenEmpty");
    expect(await owners(printed)).toEqual([printed, printed]);
  });

  test.each(["direct", "build"])(
    "a run (%s) has the caller's environment, ignored files and git, and changes none of them",
    async (via) => {
      const before = snapshot(root);
      await ran("Trouble#overwrites");
      const { stdout } = spawnSync(process.execPath, [main, "test", "Trouble#sees", "--via", via], {
        cwd: root,
        encoding: "utf8",
        env: cleanEnv({ JAVA_LSP_MCP_HOME: daemon.home, DB_URL: "scratch" }),
      });
      expect(stdout).toContain(`scratch rows ${git(root, "rev-parse", "HEAD").trim()}`);
      expect([git(root, "tag"), snapshot(root)]).toEqual(["", before]);
    },
  );

  test("a test that exceeds its own time limit under our probes runs again without them", async () => {
    expect(await ran("Trouble#isSlowWithProbes")).toEqual(["c.Trouble#isSlowWithProbes passed"]);
  });

  test("env adds to the daemon's environment", async () => {
    const { failures } = await daemon.json("java_test", { tests: ["Trouble#sees"], env: { DB_URL: "a b" } });
    expect(failures[0].message).toMatch(/^a b rows /);
  });

  test.each(["direct", "build"])("a deadlock (%s) is reported when it forms", async (via) => {
    const { type, cause, message } = await daemon.failure("java_test", { tests: ["Trouble#locks"], via });
    expect([type, cause]).toEqual(["timeout", "deadlock"]);
    expect(message).toMatch(
      /Thread "main" is in a deadlock.*held by "other"\n.*Trouble\.java:\d+ synchronized \("a"\)/,
    );
  });

  test("what a test wrote is gone by the next run", async () => {
    expect(await ran("SettingsTest#writes")).toEqual(["c.SettingsTest#writes passed"]);
  });

  test("a failure shows its message, the project's frames with their code, and its own output", async () => {
    expect(
      (await daemon.text("java_test", { tests: ["SumsTest#di*", "SumsTest.doubles(int)"] })).replace(/ \(.* s\)/, ""),
    ).toBe(
      `2 failed, 1 passed in 1 class
c.SumsTest#divides()
  ArithmeticException: / by zero
  ${sums}:6 public static int divide(int a, int b) { return a / b; }
  core/src/test/java/c/SumsTest.java:5 @Test void divides() { System.out.println("dividing"); Sums.divide(1, 0); }
  output:
    dividing
SumsTest#doubles(int) [2] 2
  expected: <2> but was: <4>
  SumsTest.java:10 void doubles(int n) { assertEquals(2, Sums.add(n, n)); }`,
    );
  });

  test("a name runs a nested class, an excluded one, a package, or an integration test with Failsafe's settings", async () => {
    expect(await ran("SumsTest.Inner", "core/src/test/java/c/LeftTest.java", "SumsIT", "NgTest#second")).toEqual([
      ...[
        "c.LeftTest#a passed",
        "c.SumsIT#a passed",
        "c.SumsTest#deep passed",
        "n.NgTest#first passed",
        "n.NgTest#second passed",
      ],
    ]);
    expect(await ran("f")).toHaveLength(7);
  });

  test("integration tests are named apart from the affected ones", async () => {
    edit(root, sums, "a + b", "b + a");
    const affected = await daemon.json("java_affected_tests");
    // SetupTest does not use the change, but it failed when it last ran.
    expect(symbols(affected)).toEqual(["c.SetupTest", "c.SumsTest", "f.FourTest", "n.NgTest"]);
    expect(affected.integrationTests).toEqual(["c.SumsIT"]);
    expect(affected.command).not.toContain("SumsIT");
  });

  test.each([
    [["SumsTset"], "no_tests", /Did you mean SumsTest/],
    [["SumsTest#adds", "SumsTest#nothing"], "no_tests", /No test ran for SumsTest#nothing\./],
    [["SumsTest#slow"], "no_tests", /tags/],
    [["Trouble#exits"], "run_failed", /^System\.exit\(0\) was called in c\.Trouble#exits\(\)\.\n.*Trouble\.java:5/],
    [["Trouble#halts"], "run_failed", /in c\.Trouble#halts\(\) \(exit code 0\): it was halted/],
    [
      ["Trouble#crashes"],
      "run_failed",
      /^The JVM crashed in c\.Trouble#crashes\(\): (SIGSEGV|SIGBUS|EXCEPTION_ACCESS_VIOLATION)/,
    ],
    [["Trouble#hoards"], "run_failed", /^Out of memory in c\.Trouble#hoards\(\)/],
  ])("%s is no pass", async (tests, type, message) => {
    expect(await daemon.failure("java_test", { tests })).toMatchObject({
      type,
      message: expect.stringMatching(message),
    });
  });

  test("an option that the JVM rejects is named", async () => {
    const { message } = await daemon.failure("java_test", { tests: ["LeftTest"], jvmArgs: ["-Xnonsense"] });
    expect(message).toMatch(/^The JVM did not start.*-Xnonsense/);
  });

  test("a hang ends with the thread's place and the last of its endless output", async () => {
    // This leaves a JVM ready, so the time is the test's own.
    await ran("LeftTest");
    const { type, message } = await daemon.failure("java_test", { tests: ["Trouble#chatters"], timeoutSeconds: 6 });
    expect(type).toBe("timeout");
    expect(message).toMatch(/in c\.Trouble#chatters\(\)\.\nThread "main"[^]*Trouble\.java:13 [^]*again/);
    expect(message.length).toBeLessThan(2000);
  });

  test("code that does not compile gives its errors, but only to the modules that need it", async () => {
    edit(root, "four/src/test/java/f/FourTest.java", "add(1, 2)", "add(1)");
    const { type, errors } = await daemon.failure("java_test", { tests: ["ThreeTest"] });
    expect([type, errors.map(({ path }) => path)]).toEqual([
      "does_not_compile",
      ["four/src/test/java/f/FourTest.java"],
    ]);
    expect((await daemon.failure("java_test")).type).toBe("does_not_compile");
    expect(await ran("LeftTest")).toEqual(["c.LeftTest#a passed"]);
  });

  test("an edit during a run reaches other calls and not that run, and its child ends with it", async () => {
    const { runId, go, gone } = await waiting();
    edit(root, sums, "a + b", "a - b");
    expect(await ran("SumsTest#adds")).toEqual(["c.SumsTest#adds failed"]);
    go();
    expect(await daemon.json("java_test", { runId })).toMatchObject({ state: "passed", passed: 1 });
    await gone();
  });

  test.skipIf(lacksTreeKill()).each(["direct", "build"])("cancel ends the run (%s) and its child", async (via) => {
    const { runId, gone } = await waiting(via);
    expect(await daemon.json("java_test", { runId, cancel: true })).toMatchObject({ state: "failed", cancelled: true });
    await gone();
    expect((await daemon.failure("java_test", { runId })).type).toBe("cancelled");
  });

  test("coverage gives the changed lines that no test reached, or each file's", async () => {
    const args = { tests: ["SumsTest#adds"], coverage: true };
    expect((await daemon.json("java_test", args)).coverage.files).toContainEqual({
      path: sums,
      lines: 3,
      missed: [2, 6],
      partly: [],
    });
    edit(root, sums, "    return a + b;", "    if (a < 0)\n      return 0;\n    return a + b;");
    expect(await daemon.text("java_test", args)).toContain(
      `Coverage: 1 of 2 changed lines reached\n  ${sums} not reached: 5; only in part: 4`,
    );
  });

  test("java_run passes arguments and input as text, and gives the exit code or the exception", async () => {
    const run = await daemon.json("java_run", { symbol: "Echo", args: ["a b", "$HOME", ""], stdin: "in" });
    expect(run).toMatchObject({ state: "failed", exitCode: 2, output: "a b|$HOME|in\n" });
    expect((await daemon.json("java_run", { args: ["x"] })).state).toBe("passed");
    const { exitCode, exception } = await daemon.json("java_run", { symbol: "c.Echo#main" });
    expect([exitCode, exception.frames[0]]).toMatchObject([1, { path: sums, line: 6 }]);
    expect((await daemon.failure("java_run", { symbol: "Sums" })).message).toBe(
      "Sums is no class with a main method. These have one: c.Echo.",
    );
    expect(git(root, "status", "--porcelain")).toBe("");
  });

  test("the command exits with 0, 1 or 2, and writes JUnit XML", async () => {
    const folder = scratch("report");
    expect(cli("LeftTest")).toMatchObject({ status: 0, stdout: expect.stringMatching(/^1 passed in 1 class/) });
    expect(cli("SumsTest", "--junit", join(folder, "TEST-all.xml")).status).toBe(1);
    expect(reportedIn(folder)).toEqual(await ran("SumsTest"));
    expect(cli("SumsTest", "--format", "github")).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^(::error (file=\S+\.java,line=\d+,)?title=.*SumsTest.*::.+\n)+$/),
    });
    expect(cli("Nowhere")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("No test class or package matches Nowhere"),
    });
  });

  test.skipIf(onWindows("a killed daemon's JVMs end with it at once, and leave their children"))(
    "a run and its child end when the daemon is killed",
    async () => {
      const runs = [await waiting("direct"), await waiting("build")];
      await daemon.stop("SIGKILL");
      for (const { gone } of runs) await gone();
    },
  );
});
