import { spawnSync } from "node:child_process";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { lacks, maven } from "../import/tools.js";
import { startDaemon, symbols } from "../support/daemon.js";
import { commitAll, copyOf, edit, fixture, git, project, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { isWindows, lacksGitShell, noPosixShell, onWindows } from "../support/platform.js";
import { stateEdits, stateFiles } from "./shared-state.js";
import { jupiter, reportedIn, sources } from "./support.js";

const main = "src/main/java/lib";
const holds = (name, code) => ({
  [`test/lib.${name}`]: `${jupiter}class ${name} { @Test void a() throws Exception { ${code} } }`,
});

/** Ways in which a test depends on what it does not name. */
const files = {
  // Some tests depend on which class fills a cache first.
  ".mvn/maven.config": "-Dsurefire.runOrder=alphabetical",
  "data/n.txt": "1",
  "src/main/resources/words.properties": "a=1",
  ...sources({
    "main/lib.Part": "class Part { static int closed; public void close() { closed += 1; } }",
    "main/lib.Door": "class Door extends Part implements AutoCloseable { }",
    "main/lib.Retry":
      "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) @interface Retry { int times() default 1; }",
    "main/lib.Job": "@Retry class Job { int first; int second; }",
    "main/lib.Maker": "class Maker { static int eager() { return 1; } static int lazy() { return 2; } }",
    "main/lib.Kept": `class Kept { static final int EAGER = Maker.eager(); static Integer lazy;
  static int lazy() { if (lazy == null) lazy = Maker.lazy(); return lazy; } }`,
    "main/lib.Named": "@interface Named { }",
    "main/lib.Sign": `class Sign { static String of(@Named int n) {
  if (n < 0)
    return "minus";
  return "plus";
} }`,
    ...holds("MinusTest", 'assertEquals("minus", Sign.of(-1));'),
    ...holds("PlusTest", 'assertEquals("plus", Sign.of(1));'),
    "main/lib.Plugin": 'public class Plugin { public String toString() { return "plug"; } }',
    ...holds("DoorTest", "try (Door door = new Door()) {} assertEquals(1, Part.closed);"),
    ...holds(
      "JobTest",
      'assertTrue(Job.class.getAnnotations()[0].toString().contains("=1")); assertEquals("first", Job.class.getDeclaredFields()[0].getName());',
    ),
    ...holds(
      "DataTest",
      'assertEquals("1", java.nio.file.Files.readString(java.nio.file.Path.of("data/n.txt"))); assertFalse(new java.io.File("data/off").exists());',
    ),
    ...holds("InnerTest", 'assertEquals("1", java.nio.file.Files.readString(java.nio.file.Path.of("inner/n.txt")));'),
    ...holds(
      "PluginTest",
      'assertEquals("plug", Class.forName("lib.Plu" + "gin".trim()).getConstructor().newInstance().toString());',
    ),
    ...holds("KeptATest", "assertEquals(3, Kept.EAGER + Kept.lazy());"),
    ...holds("KeptBTest", "assertEquals(3, Kept.EAGER + Kept.lazy());"),
    ...holds("WordsATest", 'assertEquals("1", java.util.ResourceBundle.getBundle("words").getString("a"));'),
    ...holds("WordsBTest", 'assertEquals("1", java.util.ResourceBundle.getBundle("words").getString("a"));'),
  }),
};

/** An edit, and the classes that it makes fail. */
const edits = [
  ["an operator", `${main}/Book.java`, "now - year", "now + year", ["BookTest"]],
  ["an inlined constant", `${main}/DailyFee.java`, "CENTS = 20", "CENTS = 25", ["FeeTest", "LoanTest", "RenewalTest"]],
  ["one branch of a method", `${main}/Sign.java`, '"minus"', '"less"', ["MinusTest"]],
  ["an inherited close()", `${main}/Part.java`, "+= 1", "+= 2", ["DoorTest"]],
  ["a new override", `${main}/Door.java`, "{ }", "{ public void close() {} }", ["DoorTest"]],
  ["an annotation's default", `${main}/Retry.java`, "default 1", "default 2", ["JobTest"]],
  ["the order of fields", `${main}/Job.java`, "int first; int second;", "int second; int first;", ["JobTest"]],
  ["what a static initializer calls", `${main}/Maker.java`, "return 1", "return 5", ["KeptATest", "KeptBTest"]],
  ["what fills a cache", `${main}/Maker.java`, "return 2", "return 5", ["KeptATest", "KeptBTest"]],
  ["a class that only reflection finds", `${main}/Plugin.java`, '"plug"', '"socket"', ["PluginTest"]],
  ["a data file", "data/n.txt", "1", "2", ["DataTest"]],
  ["a file that was missing", "data/off", undefined, "", ["DataTest"]],
  ["a file in a submodule", "inner/n.txt", "1", "2", ["InnerTest"]],
  ["a resource that the JDK keeps", "src/main/resources/words.properties", "1", "2", ["WordsATest", "WordsBTest"]],
];

describe.skipIf(lacks("Maven", maven))("affected tests", () => {
  let daemon, root;
  beforeAll(async () => {
    root = commitAll(write(fixture("junit"), files));
    const inner = commitAll(project({ "n.txt": "1" }));
    if (lacksGitShell()) renameSync(inner, join(root, "inner"));
    else git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", inner, "inner");
    git(commitAll(root), "tag", "start");
    daemon = await startDaemon(root);
  });
  afterEach(() => [
    git(root, "reset", "-q", "--hard", "start"),
    git(root, "clean", "-fdq"),
    git(root, "-C", "inner", "checkout", "-q", "."),
  ]);
  afterAll(() => daemon.stop());

  const change = (path, from, to) => (from === undefined ? write(root, { [path]: to }) : edit(root, path, from, to));
  const chosen = async (args = {}) =>
    (await daemon.json("java_affected_tests", args)).items.map(
      ({ symbol, chosenBy }) => `${symbol.slice("lib.".length)} ${chosenBy}`,
    );

  describe("without records", () => {
    test.each(edits)("%s", async (_name, path, from, to, failing) => {
      change(path, from, to);
      const tests = await chosen();
      expect(tests).toEqual(expect.arrayContaining(failing.map((name) => `${name} static`)));
      if (path.endsWith(".java")) expect(tests.length).toBeLessThan(8);
    });

    test("a symbol selects the tests that reach that member, not all that use its type", async () => {
      // PowerShell needs the quotes.
      const option = isWindows && !process.env.SHELL ? "'-Dtest=lib.RenewalTest'" : "-Dtest=lib.RenewalTest";
      expect(await daemon.text("java_affected_tests", { symbol: "Loan#renew" })).toContain(
        `lib.Loan#renew(): 1 of 17 test classes affected\nlib.RenewalTest\nRun: mvn test ${option}\n`,
      );
      expect(await chosen({ symbol: "Shelf#add" })).toEqual(["InheritedShelfTest static", "ShelfTest static"]);
    });

    test.each([
      ["a comment", () => edit(root, `${main}/Loan.java`, "public void", "/* why */ public void"), 0],
      ["a document", () => write(root, { "README.md": "Hello" }), 0],
      ["the output of a build", () => write(root, { ".gitignore": null, "target/classes/a.txt": "" }), 0],
      ["a deleted class", () => write(root, { [`${main}/Loan.java`]: null }), 3],
      ["a changed signature", () => edit(root, `${main}/Loan.java`, "renew()", "renew(int weeks)"), 3],
    ])("%s", async (_name, make, expected) => {
      make();
      const { totalItems, command } = await daemon.json("java_affected_tests");
      expect({ totalItems, hasCommand: command !== null }).toEqual({ totalItems: expected, hasCommand: expected > 0 });
    });

    test.each([
      ["names a package", 'String.valueOf("lib..");'],
      ["asks for the class path", 'System.getProperty("java.class.path");'],
      ["reads a class file", 'getClass().getResource("Sign" + ".class");'],
    ])("a test that %s is taken for a change to any code", async (_name, code) => {
      commitAll(write(root, sources(holds("ScanTest", code))));
      change(`${main}/Book.java`, "now - year", "now + year");
      expect(await chosen()).toContain("ScanTest static");
    });

    test.skipIf(onWindows(noPosixShell))(
      "the command has Maven run just those, and a name that the shell would expand stays text",
      async () => {
        write(
          root,
          sources({ "test/lib.CostTest": `${jupiter}class CostTest { @Nested class HOME { @Test void a() {} } }` }),
        );
        const [{ command }, copy] = [await daemon.json("java_affected_tests"), copyOf(root)];
        expect(command).toContain("$");
        spawnSync("sh", ["-c", `${command} -q`], {
          cwd: copy,
          env: { ...process.env, MAVEN_OPTS: "-XX:TieredStopAtLevel=1" },
        });
        expect(reportedIn(copy)).toEqual(["lib.CostTest#a passed", "lib.PluginTest#a passed"]);
      },
    );
  });

  describe("after a commit", () => {
    const breakBook = () => [change(`${main}/Book.java`, "now - year", "now + year"), commitAll(root)];

    test("a class that never ran is compared with the commit of the first run", async () => {
      expect((await daemon.json("java_test", { tests: ["PlusTest"] })).state).toBe("passed");
      expect(await chosen()).toEqual([]);
      breakBook();
      expect(await chosen()).toContain("BookTest static");
      expect(await chosen()).not.toContain("MinusTest static");
    });

    test("a class that passed without a record is compared with the files of that run", async () => {
      breakBook();
      change(`${main}/Book.java`, "now + year", "-year + now");
      await daemon.json("java_test", { all: true, jvmArgs: ["-Dunrecorded"] });
      commitAll(root);
      expect(await chosen()).toEqual([]);
      change(`${main}/Book.java`, "-year + now", "now + year");
      commitAll(root);
      expect(await chosen()).toContain("BookTest static");
      expect(await chosen()).not.toContain("MinusTest static");
    });

    test("a class with a record runs until it passes, or until the edit is taken back", async () => {
      await daemon.json("java_test", { all: true });
      breakBook();
      const none = "Changes since HEAD affect 0 of 17 test classes.";
      expect(await daemon.json("java_test")).toMatchObject({
        state: "failed",
        selection: `${none} Also run: 1 class with inputs that changed since the last pass.`,
      });
      expect(await daemon.text("java_affected_tests")).toContain("1 class that failed in the last run");
      git(root, "reset", "-q", "--hard", "start");
      expect(await chosen()).toEqual([]);
    });
  });

  describe("with records", () => {
    beforeAll(async () => expect((await daemon.json("java_test", { all: true })).state).toBe("passed"));

    test.each(edits)("%s", async (_name, path, from, to, failing) => {
      change(path, from, to);
      expect(await chosen()).toEqual(failing.map((name) => `${name} record`));
    });

    test("the edits above are what makes those classes fail", async () => {
      for (const [, path, from, to] of edits) change(path, from, to);
      const { failures } = await daemon.json("java_test", { all: true, jvmArgs: ["-Dunrecorded"] });
      const classes = (names) => [...new Set(names)].sort();
      expect(classes(failures.map(({ symbol }) => /\w+(?=#)/.exec(symbol)[0]))).toEqual(
        classes(edits.flatMap((each) => each[4])),
      );
    });

    test("java_test runs them, again the next time, and after a commit against base", async () => {
      change(`${main}/Book.java`, "now - year", "-year + now");
      const selection = "Changes since HEAD affect 1 of 17 test classes (1 by record, 0 by static analysis).";
      expect(await daemon.json("java_test")).toMatchObject({ state: "passed", selection });
      expect(await chosen()).toEqual(["BookTest record"]);
      commitAll(root);
      expect(await daemon.json("java_test")).toMatchObject({ passed: 0, warnings: ["Nothing was tested."] });
      expect(await chosen({ base: "start" })).toEqual(["BookTest record"]);
      expect((await daemon.failure("java_affected_tests", { base: "--output=x" })).message).toMatch(
        /git knows no such commit/,
      );
    });

    test("a symbol selects those that ran it", async () => {
      expect(await chosen({ symbol: "Plugin#toString" })).toEqual(["PluginTest record"]);
    });

    test("java_impact gives a branch's members, API breaks, callers, new errors and tests", async () => {
      write(root, sources({ "main/lib.Old": "class Old { int broken = missing; }" }));
      git(commitAll(root), "tag", "-f", "fork");
      edit(root, `${main}/Loan.java`, "renew()", "renew(int weeks)");
      commitAll(root);
      edit(root, `${main}/Book.java`, "now - year", "-year + now");
      const impact = await daemon.json("java_impact", { base: "fork" });
      expect(impact.items).toMatchObject([
        { symbol: "lib.Loan#renew()", change: "removed", apiBreak: "removed" },
        { symbol: "lib.Book#age(int)", change: "changed", callers: [{ path: "src/test/java/lib/BookTest.java" }] },
        { symbol: "lib.Loan#renew(int)", change: "added" },
      ]);
      expect(impact.newErrors.map(({ path }) => path)).toEqual(["src/test/java/lib/RenewalTest.java"]);
      expect(symbols({ items: impact.tests })).toEqual(expect.arrayContaining(["lib.BookTest", "lib.RenewalTest"]));
      expect((await daemon.json("java_diagnostics")).totalItems).toBe(2);
    });
  });

  describe("with state that classes share", () => {
    const names = async () =>
      (await daemon.json("java_affected_tests")).items.map(({ symbol }) => symbol.slice("state.".length));
    const ignored = { "local.txt": "1", "src/test/resources/local.properties": "1" };

    beforeAll(async () => {
      git(root, "rm", "-rq", "src");
      git(commitAll(write(root, stateFiles)), "tag", "-f", "start");
      expect(await daemon.json("java_test", { all: true })).toMatchObject({ state: "passed", failed: 0 });
    });
    afterEach(() => write(root, ignored));

    test.each(stateEdits)("%s", async (_name, path, from, to, expected) => {
      change(path, from, to);
      // Static analysis decides for the class that starts a process.
      expect((await names()).filter((name) => name !== "ProcessTest")).toEqual(expected);
    });

    test("a class that starts a process is due after a commit that static analysis leads to it", async () => {
      expect(await names()).toEqual([]);
      change(`src/main/java/state/Spawned.java`, "return 1", "return 5");
      commitAll(root);
      expect(await names()).toEqual(["ProcessTest"]);
    });

    test.runIf(isLong)("java_test takes a class when a variable that it read has another value", async () => {
      const { home } = daemon;
      await daemon.stop();
      daemon = await startDaemon(root, { home, env: { RECORDS_MODE: "other" } });
      const { failures, passed } = await daemon.json("java_test");
      expect({ passed, failed: failures.map(({ symbol }) => symbol) }).toEqual({
        passed: 0,
        failed: ["state.VariableTest#a()"],
      });
    });

    test("a class that cannot be instrumented is named in a warning, and no records are promised", async () => {
      // The method is so near the limit of 64 KB that no probe fits.
      const huge = `class Huge { static int a, b; static void run() {\n${"a = b;\n".repeat(10922)}} }`;
      write(
        root,
        sources({
          "main/state.Huge": huge,
          "test/state.HugeTest": `${jupiter}class HugeTest { @Test void a() { Huge.run(); } }`,
        }),
      );
      expect((await daemon.json("java_test", { tests: ["HugeTest"] })).passed).toBe(1);
      const answer = await daemon.json("java_affected_tests");
      expect(answer.warningCodes).toEqual(["records_failed"]);
      expect(answer.warnings[0]).toMatch(/state\.Huge could not be instrumented.*too large/);
      expect(await daemon.text("java_affected_tests")).not.toContain("leaves records");
      expect((await daemon.json("java_test", { tests: ["PoolATest"] })).warningCodes).toEqual(["records_failed"]);
      expect((await daemon.json("java_affected_tests")).warningCodes).toBeUndefined();
    });
  });
});
