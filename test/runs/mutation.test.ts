import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { gradle, jdk, lacks, maven } from "../import/tools.js";
import { cleanEnv, main, startDaemon } from "../support/daemon.js";
import { commitAll, edit, git, project, read, scratch, snapshot, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { junitJars } from "../support/shop.js";
import { mutationProject } from "./mutation-project.js";
import { jupiter, sources } from "./support.js";

const price = "core/src/main/java/c/Price.java";

const changes = ({ survived }) => survived.map(({ line, change }) => `${line} ${change}`).sort();

describe.skipIf(lacks("Maven", maven))("whether tests test the code", () => {
  let daemon, root;
  beforeAll(async () => (daemon = await startDaemon((root = commitAll(project(mutationProject))))));
  afterEach(() => [git(root, "checkout", "-q", "."), git(root, "clean", "-fdq")]);
  afterAll(() => daemon.stop());

  const mutants = async (mutate, more = {}) => (await daemon.json("java_test", { mutate, ...more })).mutants;
  const cli = (...args) =>
    spawnSync(process.execPath, [main, "test", ...args], {
      cwd: root,
      encoding: "utf8",
      env: cleanEnv({ JAVA_LSP_MCP_HOME: daemon.home }),
    });

  test("the changed lines give survivors with their tests, and apart from them what no test reaches", async () => {
    edit(root, price, "count) {\n    return count;", "count) {\n    return count < 10 ? count : count - 1;");
    edit(root, price, "    return count;\n  }\n}", "    return -count;\n  }\n}");
    const before = snapshot(root);
    const run = await daemon.json("java_test", { mutate: true });
    const survivor = { path: price, line: 5, code: "return count < 10 ? count : count - 1;" };
    expect(run).toMatchObject({ state: "passed", passed: 3 });
    expect(run.mutants).toMatchObject({
      killed: 2,
      notReached: 2,
      notReachedLines: [{ path: price, lines: [8] }],
      survived: [
        { ...survivor, change: "< became <=", testCount: 2 },
        { ...survivor, change: "- became +", tests: ["c.PriceTest#many()"] },
      ],
    });
    expect(await daemon.text("java_test", { runId: run.runId })).toContain(
      `  - became +\n    ran over it: PriceTest#many\nNo test reaches the mutants in:\n  ${price} 8\n`,
    );
    expect(snapshot(root)).toEqual(before);

    const { status, stdout } = cli("--mutate", "--format", "sarif");
    const rules = JSON.parse(stdout).runs[0].results.map(
      ({ ruleId, locations }) => `${ruleId} ${locations[0].physicalLocation.region.startLine}`,
    );
    expect([status, rules]).toEqual([1, ["mutant-survived 5", "mutant-survived 5", "mutant-not-reached 8"]]);
  });

  test("the command passes when every mutant is killed, and writes survivors for GitHub", () => {
    expect(cli("--mutate-in", "Price#of")).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/^Mutants: 1 killed, 0 survived\./),
    });
    expect(cli("--mutate-in", "Price#of", "--format", "github", "PriceTest#other").stdout).toMatch(
      /^::warning file=core\/src\/main\/java\/c\/Price.java,line=5::No test reaches/,
    );
  });

  test("no mutant is tried if a test fails without one", async () => {
    edit(root, price, "return count;", "return count + 1;");
    const run = await daemon.json("java_test", { mutate: true });
    expect(run).toMatchObject({
      state: "failed",
      warnings: ["No mutant was tried, because the tests fail without one."],
    });
    expect(run.mutants).toBeUndefined();
  });

  test("a mutant that loops, fills the heap, blocks or exits is killed, and the run goes on", async () => {
    const found = await mutants(["digits", "fillMore", "open", "quit"].map((name) => `Endless#${name}`));
    expect(changes(found)).toEqual(["5 / became *", "5 > became <=", "5 > became >="]);
    expect(found).toMatchObject({ killed: 6, notReached: 1 });
  });

  test("no static field, property or file of one mutant reaches the next, and a cached result counts", async () => {
    const found = await mutants(["count", "twice", "mark", "save", "isLarge"].map((name) => `State#${name}`));
    expect(changes(found)).toEqual(["15 > became <=", "15 > became >=", "15 returns true instead"]);
    expect(found).toMatchObject({ killed: 5, notReached: 0 });
  });

  test("mutants share a JVM, skip tests that do not reach them, and stop at the first failure", async () => {
    const folder = scratch("log");
    write(
      root,
      sources({
        "core/test/c.LogTest": `${jupiter}import java.nio.file.*; class LogTest {
  void log(String text) throws Exception {
    String line = ProcessHandle.current().pid() + " " + text + "\\n";
    Files.writeString(Path.of(System.getenv("LOG")), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
  void check() throws Exception { int sum = Shared.sum(2, 3); log("sum=" + sum); assertEquals(5, sum); }
  @Test void a() throws Exception { check(); }
  @Test void b() throws Exception { check(); }
  @Test void c() throws Exception { log("other"); }
}`,
      }),
    );
    expect((await mutants("Shared#sum", { tests: ["LogTest"], env: { LOG: join(folder, "log") } })).killed).toBe(2);
    const lines = read(folder, "log").trim().split("\n").slice(3);
    expect(lines.map((line) => line.split(" ")[1])).toEqual(["sum=-1", "sum=5", "sum=0", "sum=5"]);
    expect(new Set(lines.map((line) => line.split(" ")[0])).size).toBe(1);
  });

  test("a test that fails only for lack of another kills nothing", async () => {
    expect(changes(await mutants("State#half"))).toEqual(["16 / became *", "16 returns 0 instead"]);
  });

  test("a test kills a mutant that runs in a process of its own", async () => {
    expect(await mutants("c.Tool", { tests: ["Child"] })).toMatchObject({ killed: 1, notReached: 0, survived: [] });
  });

  test("JUnit 4 and TestNG kill mutants of another module, and a module without tests is not reached", async () => {
    const found = await mutants(["core/src/main/java/c/Shared.java", "Alone"]);
    expect(found).toMatchObject({
      killed: 6,
      notReachedLines: [{ path: "bare/src/main/java/b/Alone.java", lines: [3] }],
      survived: [{ change: "<= became <", tests: ["f.SharedTest#full()", "n.SharedTest#empty()"] }],
    });
    expect(await mutants("Alone")).toMatchObject({ killed: 0, notReached: 1 });
  });

  test("the time limit ends the run with the results so far", async () => {
    // Each of these mutants blocks, which takes at least four seconds to tell.
    const calls = "gate.countDown();\n".repeat(9);
    edit(root, "core/src/main/java/c/Endless.java", "{ gate.countDown(); }", `{ ${calls} }\nint spare() { return 1; }`);
    edit(root, "core/src/test/java/c/EndlessTest.java", "CountDownLatch(1)", "CountDownLatch(9)");
    const args = { mutate: true, tests: ["EndlessTest#opens"], waitSeconds: 0 };
    const { runId } = await daemon.json("java_test", isLong ? { ...args, timeoutSeconds: 30 } : args);
    if (!isLong) {
      const soFar = async () => (await daemon.json("java_test", { runId, waitSeconds: 0 })).mutants?.notReached;
      await expect.poll(soFar, { timeout: 120_000 }).toBe(1);
    }
    const run = await daemon.json("java_test", { runId, cancel: !isLong });
    expect(run).toMatchObject({ state: isLong ? "incomplete" : "failed", mutants: { notReached: 1, survived: [] } });
    expect(run.mutants.untried).toBeGreaterThan(0);
    expect(run.mutants.killed + run.mutants.untried).toBe(9);
  });

  test.each([
    [{ mutate: "PriceTest" }, "PriceTest is not main code of the project, and only that is mutated."],
    [{ mutate: [] }, "mutate is empty. Name files or symbols, or give true."],
    [{ mutate: true, coverage: true }, "mutate and coverage need a run each. Ask for one of them."],
    [{ mutate: true, via: "build" }, "mutate works only in a direct run, so not with via=build."],
  ])("%j is refused", async (args, message) => {
    expect(await daemon.failure("java_test", args)).toMatchObject({ type: "invalid_arguments", message });
  });

  test("coverage counts continued lines and lines whose call throws, and names constants", async () => {
    edit(root, price, '"ct"', '"cent"');
    write(
      root,
      sources({
        "core/main/c.Check": `class Check {
  static String name(int n) {
    int copy = n;
    if (copy < 0) refuse();
    if (n > 0)
      return String.format(
          "%d",
          n);
    else
      refuse();
    return String.join(
        ",",
        "a");
  }
  static void refuse() { throw new IllegalStateException(); }
}`,
        "core/test/c.CheckTest": `${jupiter}class CheckTest { @Test void names() {
  Check.name(1); assertThrows(Exception.class, () -> Check.name(0)); assertThrows(Exception.class, () -> Check.name(-1)); } }`,
      }),
    );
    expect((await daemon.json("java_test", { tests: ["CheckTest"], coverage: true })).coverage.files).toEqual([
      { path: "core/src/main/java/c/Check.java", lines: 12, missed: [2, 12, 13, 14], partly: [] },
      { path: price, lines: 0, missed: [], partly: [], constants: [3] },
    ]);
  });
});

test.skipIf(lacks("Maven", maven) || lacks("JDK 8", jdk(8)))("a plain folder is mutated on Java 8", async () => {
  const root = project({
    ...(await junitJars()),
    "src/a/Age.java":
      "package a; class Age { static boolean isAdult(int years) { assert years > 0; return years >= 18; } }",
    "test/a/AgeTest.java": `package a; public class AgeTest {
      @org.junit.Test public void tells() { assert Age.isAdult(30) && !Age.isAdult(3); } }`,
  });
  const daemon = await startDaemon(root, { env: { JAVA_EXECUTABLE: join(jdk(8), "bin", "java") } });
  try {
    const { mutants } = await daemon.json("java_test", { mutate: "Age" });
    expect(mutants).toMatchObject({ killed: 2, survived: [{ change: ">= became >" }] });
  } finally {
    await daemon.stop();
  }
});

test.skipIf(!isLong || lacks("Gradle", gradle))("a Java module in a Gradle build is mutated", async () => {
  const root = project({
    "settings.gradle": "rootProject.name = 'age'",
    "build.gradle": `plugins { id 'java' }
repositories { mavenCentral() }
dependencies {
  testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test { useJUnitPlatform() }`,
    "src/main/java/module-info.java": "module age { exports a; }",
    "src/test/java/module-info.java": "open module checks { requires age; requires org.junit.jupiter.api; }",
    ...sources({
      "main/a.Age": "public class Age { public static boolean isAdult(int years) { return years >= 18; } }",
      "test/t.AgeTest": `${jupiter}class AgeTest { @Test void tells() {
  assertTrue(a.Age.class.getModule().isNamed() && a.Age.isAdult(30) && !a.Age.isAdult(3)); } }`,
    }),
  });
  const daemon = await startDaemon(root);
  try {
    const { mutants } = await daemon.json("java_test", { mutate: "Age" });
    expect(mutants).toMatchObject({ killed: 2, survived: [{ change: ">= became >" }] });
    expect((await daemon.json("java_test", { all: true, coverage: "files" })).coverage.files).toMatchObject([
      { partly: [2] },
    ]);
  } finally {
    await daemon.stop();
  }
});
