import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { javaOf } from "../../dist/base/jdks.js";
import { jdk, jdks, lacks } from "../import/tools.js";
import { cleanEnv, main, startDaemon } from "../support/daemon.js";
import { project, scratch, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { noSignals, onWindows } from "../support/platform.js";
import { isRunning } from "../support/processes.js";
import { seeded } from "../support/random.js";
import { errorLines, javacLines } from "./support.js";

/** Each file's sound text, then others. Most of those break a file that does not name what changed. */
const versions = {
  "a/Limits.java": [
    "public class Limits { public static final int LOW = 1; }",
    "public class Limits { public static final int LOW = 2; }",
    "public class Limits { public static int LOW = 1; }",
  ],
  "a/Derived.java": ["public class Derived { public static final int NEXT = Limits.LOW + 1; }"],
  "b/Switch.java": ["class Switch { void on(int n) { switch (n) {\n case a.Derived.NEXT:\n case 3: } } }"],
  "a/Base.java": [
    "public class Base { public void run() {} }",
    "public class Base { public void run() throws Exception {} }",
    "public abstract class Base { public void run() {} public abstract void more(); }",
    "public class Base { public Base(int n) {} public void run() {} }",
    "public class Base extends Gone { public void run() {} }",
    null,
  ],
  "a/Middle.java": ["public class Middle extends Base {}", "public class Middle {}"],
  "a/Maker.java": [
    "public class Maker { public static Middle make() { return null; } }",
    "public class Maker { public static Gone make() { return null; } }",
    'public class Maker { public static Middle make() { return ""; } }',
  ],
  "b/Chain.java": ["class Chain { void go() {\n a.Maker.make().run(); } }"],
  "a/Task.java": [
    "public interface Task { void act(); }",
    "public interface Task { void act(int n); }",
    "public interface Task { void act(); void undo(); }",
  ],
  "a/Pool.java": [
    "public class Pool { public static void add(Task task) {} }",
    "public class Pool { public static void add(Task task) {} public static void add(Runnable task) {} }",
  ],
  "b/Lambda.java": ["class Lambda { {\n a.Pool.add(() -> {}); } }"],
  "a/Door.java": [
    "public class Door implements AutoCloseable { public void close() {} public static class Key {} }",
    "public class Door implements AutoCloseable { public void close() throws Exception {} public static class Key {} }",
    "public class Door implements AutoCloseable { public void close() {} }",
  ],
  "b/Guest.java": ["import a.*;\nclass Guest { void in() {\n try (Door door = null) {} }\n Door.Key key; }"],
  "b/String.java": [null, "class String {}"],
  "b/Text.java": ['class Text {\n String text = ""; }'],
  "c/Only.java": ["public class Only {}", null],
  "b/Star.java": ["\nimport c.*;\nclass Star {}"],
  "b/Twin.java": ["class Twin {}", "class Twin {}\nclass Text {}", "class Twin { int none() {\n} }"],
};
const textOf = (path, text) => text && `package ${path[0]}; ${text}`;
const sound = () =>
  Object.fromEntries(Object.entries(versions).flatMap(([path, [text]]) => (text ? [[path, textOf(path, text)]] : [])));

const homes = [
  ...new Set((isLong ? [8, 17, 25] : [8]).filter((major) => !lacks(`a JDK ${major}`, jdk(major))).map(jdk)),
];

describe.each(homes.map((home) => [jdks.find((each) => each.home === home).major, home]))(
  "on JDK %i",
  (major, home) => {
    test("after each seeded edit, the errors are those of a whole run of javac", async () => {
      const root = project(sound());
      const daemon = await startDaemon(root, { env: { JAVA_EXECUTABLE: javaOf(home) } });
      try {
        expect(await daemon.text("java_diagnostics")).toBe(`0 errors (16 files compiled by javac ${major})`);
        const random = seeded(major);
        const all = Object.entries(versions).flatMap(([path, texts]) => texts.slice(1).map((text) => [path, text]));
        const edits = random.sample(all, major === 17 ? all.length : 8);
        const now = sound();
        const put = (path, text) => {
          if (text || now[path]) write(root, { [path]: (now[path] = textOf(path, text)) });
        };
        for (const [index, [path, text]] of edits.entries()) {
          // Every other edit lands on top of the last, so that errors meet.
          if (index % 2 === 0) for (const [each, [first]] of Object.entries(versions)) put(each, first);
          put(path, text);
          const [ours, whole] = await Promise.all([errorLines(daemon), javacLines(home, root)]);
          expect(ours, `${path}: ${text}`).toEqual(whole);
        }
        for (const [each, [first]] of Object.entries(versions)) put(each, first);
        expect(await errorLines(daemon)).toEqual([]);
      } finally {
        await daemon.stop();
      }
    });
  },
);

describe("a plain folder", () => {
  const broken = { "a/Maker.java": "package a;\npublic class Maker { public static Middle make() { return null } }" };
  let root, daemon;
  const env = { JAVA_LSP_MCP_JAVAC_IDLE_SECONDS: "2", JAVA_LSP_MCP_LOG_LEVEL: "debug" };
  const lastCompiled = () => Number([...daemon.output.stderr.matchAll(/"compiled":(\d+)/g)].at(-1)[1]);
  beforeAll(async () => (daemon = await startDaemon((root = project({ ...sound(), ...broken })), { env })));
  afterAll(() => daemon.stop());

  test("a syntax error hides no error of another file, and says what it may hide", async () => {
    write(root, { "b/Late.java": "package b;\nclass Late { int none() {\n} }" });
    expect(await errorLines(daemon)).toEqual(["Late.java:3", "Maker.java:2"]);
    expect(await daemon.text("java_diagnostics", { file: "b/Chain.java" })).toMatch(
      /^Warning: Syntax errors hide any other errors in a\/Maker.java.*\nb\/Chain.java: 0 errors$/,
    );
    write(root, { ...sound(), "b/Late.java": null });
    expect(await errorLines(daemon)).toEqual([]);
  });

  test("the default JDK judges, on code where Eclipse's compiler differs", async () => {
    const { jdks: installed } = await daemon.json("java_status");
    const [set] = (await daemon.json("java_classpath")).items;
    expect(set.jdk.home).toBe(jdks[0].home);
    expect(installed.map(({ home }) => home)).toContain(set.jdk.home);
    write(root, { "b/Odd.java": "package b;\nclass Odd<N extends Iterable<?>> {\n Odd<Iterable> raw; }" });
    expect(await errorLines(daemon)).toEqual(await javacLines(set.jdk.home, root));
    expect(await errorLines(daemon)).toEqual(["Odd.java:3"]);
    write(root, { "b/Odd.java": null });
  });

  test("a stray copy of a file is an error, and a package named node_modules is searched", async () => {
    const files = { "a/Task copy.java": sound()["a/Task.java"] };
    write(root, { ...files, "b/node_modules/Use.java": "package b.node_modules;\nclass Use { a.Pool pool; }" });
    expect(await errorLines(daemon)).toEqual(["Task copy.java:1", "Task.java:1"]);
    expect(await daemon.text("java_references", { symbol: "a.Pool" })).toContain("b/node_modules/Use.java");
    write(root, { "a/Task copy.java": null, "b/node_modules": null });
    expect(await errorLines(daemon)).toEqual([]);
  });

  test("an edit inside a method compiles one file, and a restart none", async () => {
    write(root, { "a/Base.java": "package a; public class Base { public void run() { run(); } }" });
    expect(await errorLines(daemon)).toEqual([]);
    await expect.poll(lastCompiled).toBe(1);
    await daemon.stop();
    daemon = await startDaemon(root, { env, home: daemon.home });
    expect(await errorLines(daemon)).toEqual([]);
    expect((await daemon.json("java_status")).javacPids).toEqual([]);
  });

  test("javac stops when idle, and one that is killed is started again", async () => {
    const pidAfter = async (text) => {
      write(root, { "b/Text.java": `package b; class Text {\n int n = ${text}; }` });
      expect(await errorLines(daemon)).toEqual(["Text.java:2"]);
      return (await daemon.json("java_status")).javacPids[0];
    };
    const idle = await pidAfter("null");
    await expect.poll(() => isRunning(idle), { timeout: 60_000 }).toBe(false);
    const killed = await pidAfter("true");
    process.kill(killed, "SIGKILL");
    await expect.poll(async () => (await daemon.json("java_status")).javacPids).toEqual([]);
    expect(await pidAfter("1.5")).not.toBe(killed);
  });

  test("check prints at most 100 lines unless told otherwise", () => {
    const fields = Array.from({ length: 130 }, (_, n) => `Gone${n} field${n};`);
    write(root, { "b/Text.java": `package b; class Text {\n${fields.join("\n")} }` });
    const check = (...args) =>
      spawnSync(process.execPath, [main, "check", root, ...args], {
        env: cleanEnv({ JAVA_LSP_MCP_HOME: daemon.home }),
        encoding: "utf8",
      });
    const { status, stdout, stderr } = check();
    expect([status, stdout.trim().split("\n").length]).toEqual([1, 100]);
    expect(stderr).toMatch(/30 more are not shown[^]*130 errors/);
    expect(check("--all").stdout.trim().split("\n")).toHaveLength(130);
  });
});

test("a folder without Java is refused and not copied, until it gets a source", async () => {
  const root = write(scratch(), { "notes/private.txt": "text" });
  const daemon = await startDaemon(root);
  try {
    expect(await daemon.failure("java_diagnostics")).toMatchObject({
      type: "invalid_arguments",
      message: expect.stringContaining("holds no Java"),
    });
    expect(readdirSync(join(daemon.home, "cache/roots"), { recursive: true }).join()).not.toContain("private.txt");
    write(root, { "First.java": "class First { Typo typo; }" });
    expect(await errorLines(daemon)).toEqual(["First.java:1"]);
  } finally {
    await daemon.stop();
  }
});

test.skipIf(onWindows(noSignals))(
  "the verdict does not wait for a jdtls that is slow to start, which then catches up",
  async () => {
    const root = project({ "A.java": "class A { int n; }" });
    const daemon = await startDaemon(root, { env: { JAVA_LSP_MCP_WAIT_SECONDS: "3" } });
    const pidOf = () => Number(/"pid":(\d+),"java"/.exec(daemon.output.stderr)?.[1]);
    try {
      await expect.poll(pidOf, { timeout: 300_000 }).toBeGreaterThan(0);
      process.kill(pidOf(), "SIGSTOP");
      await expect.poll(() => daemon.ask("java_diagnostics"), { timeout: 300_000 }).toMatchObject({ totalItems: 0 });
      write(root, { "B.java": "class B { String s = new A().n; }" });
      expect(await errorLines(daemon)).toEqual(["B.java:1"]);
      const uses = () => daemon.ask("java_references", { symbol: "A#n" });
      expect((await uses()).error.type).toBe("initializing");
      process.kill(pidOf(), "SIGCONT");
      await expect.poll(uses, { timeout: 300_000 }).toMatchObject({ totalItems: 1 });
    } finally {
      await daemon.stop();
    }
  },
);
