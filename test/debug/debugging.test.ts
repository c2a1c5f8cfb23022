import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { commandLineOf } from "../../src/base/processes.js";
import { startDaemon } from "../support/daemon.js";
import { edit, read, snapshot, write } from "../support/files.js";
import { jdk } from "../support/javac.js";
import { onWindows } from "../support/platform.js";
import { isRunning } from "../support/processes.js";
import { lineOf, shop } from "../support/shop.js";
import { startServer } from "./support.js";

let daemon, root, before;
beforeAll(async () => {
  root = await shop();
  before = snapshot(root);
  daemon = await startDaemon(root);
});
afterAll(() => daemon.stop());

const cart = (text) => lineOf(root, "Cart", text);
const run = (name, options) => daemon.json("java_test", { tests: [`CartTest#${name}`], ...options });
const debug = (action, args = {}) => daemon.json("java_debug", { action, ...args });
const tea = 'Item[name="tea", cents=30]';

/** The daemon's children whose command line holds the word. */
function childrenWith(word) {
  const pids = execFileSync("ps", ["-o", "pid=", "--ppid", `${daemon.child.pid}`], { encoding: "utf8" }).match(/\d+/g);
  return pids.map(Number).filter((pid) => commandLineOf(pid)?.includes(word));
}

describe("watch", () => {
  test("records expressions in every kind of place, and the test goes on", async () => {
    const cases = [
      [cart("for (int i"), "i + sum", ["0", "31", "72"]],
      [cart("sum += cents"), "items.stream().filter(x -> x.cents() > i * 35).count() // i changes", ["2", "1"]],
      [cart("sum += cents"), "cents(1) / i", ['threw ArithmeticException("/ by zero")', "40"]],
      ["Cart#add", "name", ['"tea"', '"jam"']],
      ["Cart#Cart", "this", ['Cart{items=[], shelves={"a"=[1, 2]}, discount=1, self=<cycle>}']],
      [cart(".map(item"), "item.name().repeat(width)", ['"tea"', '"jam"']],
      [cart(".toList"), "items.get(0)", [tea]],
      [cart("case SMALL"), "size", ["SMALL"]],
      [cart("made + 1"), "made", ["0"]],
      [cart("negative"), "cents", []],
      [cart("return sum"), "total()", ["65"]],
    ];
    const watch = cases.map(([at, expression]) => ({ at, expressions: [expression] }));
    const { passed, hits } = await run("sums", { watch });
    expect(passed).toBe(1);
    const valuesOf = (expression) => hits.flatMap(({ values }) => values[expression] ?? []);
    expect(cases.map(([, expression]) => valuesOf(expression))).toEqual(cases.map(([, , values]) => values));
    expect(hits[0]).toMatchObject({ at: cases[0][0], thread: "main", test: "shop.CartTest#sums()" });
  });

  test("has a condition and a limit, bounds values, and counts what it leaves out", async () => {
    const at = lineOf(root, "Main", "sum += times");
    const watch = [
      { at, expressions: ["times"], when: "times % 1000 == 0", limit: 2 },
      { at, expressions: ['"a\\n".repeat(999)', "new int[999]"], when: "6 / (times - 1) == 6" },
    ];
    const text = await daemon.text("java_run", { args: ["count", "1000000"], watch });
    expect(text).toContain(
      `500000500000\nWatch ${at}: 1000 hits in 1000000 visits; the first 2\n  times\n thread "main":\n  1000000\n  999000\n`,
    );
    expect(text).toContain(
      '1 hit in 1000000 visits (the condition threw in 1, first ArithmeticException("/ by zero"))',
    );
    expect(text).toMatch(/^ {2}"(a\\n){150}"… \(1998 chars\) \| \[(0, ){101}… 898 more\]$/m);
  });

  test("keeps the lines of traces, and leaves no probe for the next run", async () => {
    const watched = await run("fails", { watch: { at: cart("negative"), expressions: ["cents\n+ 0"] } });
    const plain = await run("fails");
    expect(watched.hits.map(({ values }) => Object.values(values))).toEqual([["-1"]]);
    expect([watched.failures, plain.hits]).toEqual([plain.failures, undefined]);
  });

  test.each([
    ["Cart.java:30", "summ", /symbol: variable summ.*\nIn scope: i, sum; fields made, items, shelves, discount, self$/],
    ["Cart.java:30", "i); made = (1", /is not one expression/],
    ["Cart.java:30", 'i + "', /is not one expression/],
    ["Cart.java:11", "1", /is blank or a comment/],
    ["Cart.java:3", "1", /has no code that runs/],
    ["Cart.java:900", "1", /the file has \d+ lines/],
    ["java.util.ArrayList#size", "1", /is no line, method or class's field in the project's sources/],
    ["Cart#discount", "sum", /symbol: variable sum.*\nIn scope: no local variable; fields made, items, shelves/],
  ])("at %s refuses %s before anything runs", async (at, expression, message) => {
    const error = await daemon.failure("java_test", { all: true, watch: [{ at, expressions: [expression] }] });
    expect(error).toMatchObject({ type: "invalid_arguments", message: expect.stringMatching(message) });
  });

  test("works in a file with CRLF and wide characters, and its hits explain a hang", async () => {
    const [path, at] = ["src/shop/Main.java", lineOf(root, "Main", "while (true)")];
    const text = read(root, path);
    write(root, { [path]: text.replaceAll("\n", "\r\n").replace("import", "/* é😀 */ import") });
    const watch = [{ at, expressions: ["rounds"], limit: 2 }];
    const error = await daemon.failure("java_run", { args: ["serve"], watch, timeoutSeconds: 8 });
    write(root, { [path]: text });
    expect(error).toMatchObject({ type: "timeout", hits: [{ values: { rounds: "0" } }, { values: { rounds: "1" } }] });
  });
});

test("onThrow gives the variables at a failure's first cause, and at an exception that is swallowed", async () => {
  const { failures, throws } = await daemon.json("java_test", { all: true, onThrow: ["NumberFormatException"] });
  // The finally block has not yet set the discount to 0.
  expect(failures[0].frames[0]).toMatchObject({
    line: 23,
    arguments: { name: '"egg"', cents: "-1" },
    fields: { discount: "5" },
  });
  expect(throws).toMatchObject([
    {
      exception: 'NumberFormatException("For input string: \\"1O\\"")',
      test: "shop.CartTest#swallows()",
      frames: [{ line: 51, arguments: { cents: '"1O"' } }, { path: "test/shop/CartTest.java" }],
    },
  ]);
  expect((await daemon.failure("java_test", { all: true, onThrow: "Cart" })).message).toContain("is no exception");
});

describe("java_debug", () => {
  afterEach(() => daemon.ask("java_debug", { action: "stop" }));
  const placeAfter = async (action, args) => {
    const { reason, path, line } = (await debug(action, args)).stopped;
    return `${reason} ${path}:${line}`;
  };

  test("stops, evaluates, sets and steps, whatever is edited meanwhile", async () => {
    const { stopped } = await debug("start", { tests: ["CartTest#sums"], breakpoints: [cart("sum += cents")] });
    expect(stopped).toMatchObject({
      code: "sum += cents(i);",
      locals: { sum: "0", i: "0" },
      frames: [{ number: 1 }, { line: 18 }],
    });
    edit(root, "src/shop/Cart.java", "import", "\n\nimport");
    const valueOf = async (expression, args) =>
      debug("evaluate", { expression, ...args }).then(({ value, threw }) => value ?? threw);
    expect(await valueOf("java.util.stream.IntStream.range(0, 2).map(this::cents).filter(x -> x > i).sum()")).toBe(
      "70",
    );
    edit(root, "src/shop/Cart.java", "\n\nimport", "import");
    expect(await valueOf("cents(7)")).toMatch(/^IndexOutOfBoundsException/);
    expect(await valueOf("cart.self == cart", { frame: 2 })).toBe("true");
    const endless = { action: "evaluate", expression: "Main.spin(Integer.MAX_VALUE)" };
    expect((await daemon.failure("java_debug", endless)).message).toBe("It was ended after 5 s.");
    await debug("set", { name: "sum", expression: "100" });
    await debug("set", { name: "discount", expression: "discount + sum" });
    expect(await placeAfter("step_into")).toBe(`step ${cart("return items.get")}`);
    expect(await placeAfter("step_out")).toBe(`step ${cart("sum += cents")}`);
    expect((await debug("step_over")).stopped.locals).toEqual({ sum: "130", i: "0" });
    await debug("clear");
    await debug("break", { breakpoints: [{ at: cart(".map(item"), when: "item.cents() == 40" }] });
    expect((await debug("continue")).stopped.arguments.item).toBe('Item[name="jam", cents=40]');
    // This leads through the stream's code.
    expect(await placeAfter("step_over")).toBe(`step ${cart("return items.stream")}`);
    expect(await debug("continue")).toMatchObject({ state: "passed", passed: 1 });
  });

  test("has breakpoints on fields, exceptions and methods, with conditions", async () => {
    const breakpoints = [
      { at: "Cart#discount", when: "items.size() > 0" },
      "RuntimeException",
      { at: "Cart#add", when: "cents < 0" },
    ];
    expect(await placeAfter("start", { tests: ["CartTest#fails"], breakpoints })).toBe(
      `breakpoint ${cart("if (cents")}`,
    );
    expect((await debug("continue")).stopped).toMatchObject({
      line: 23,
      exception: 'IllegalArgumentException("negative: -1")',
    });
    expect((await debug("continue")).stopped.exception).toBe('IllegalStateException("egg")');
    expect((await debug("continue")).stopped).toMatchObject({ reason: "field", value: "5", newValue: "0" });
    expect(await debug("continue")).toMatchObject({ state: "failed", failed: 1 });
    const wrong = { action: "start", args: ["serve"], breakpoints: [cart("List<String> names")] };
    expect((await daemon.failure("java_debug", wrong)).message).toMatch(
      /no code to stop at. The nearest lines that have are 36 and 40/,
    );
  });

  test.skipIf(onWindows("the test reads sockets from /proc"))(
    "names a deadlock unasked, listens on no port, and survives the end of either JVM",
    async () => {
      for (const victim of ["javalspmcp.Debugger", "javalspmcp.Runner"]) {
        const others = childrenWith("javalspmcp.");
        const { stopped, threads } = await debug("start", { args: ["deadlock"] });
        expect(stopped).toMatchObject({ reason: "deadlock", locals: { queue: '["Ann"]' } });
        expect(threads).toMatchObject([
          { name: "main", owner: "porter", lock: expect.stringContaining("ReentrantLock") },
          { name: "porter", owner: "main", lock: expect.stringContaining("Object") },
        ]);
        const own = childrenWith("javalspmcp.").filter((pid) => !others.includes(pid));
        expect(own.flatMap(listeningSockets)).toEqual([]);
        process.kill(
          own.find((pid) => commandLineOf(pid).includes(victim)),
          "SIGKILL",
        );
        await expect.poll(() => own.filter(isRunning), { timeout: 60_000 }).toEqual([]);
        expect((await daemon.failure("java_debug", { action: "status" })).type).toBe("run_failed");
      }
    },
  );
});

function listeningSockets(pid) {
  const open = execFileSync("ls", ["-l", `/proc/${pid}/fd`], { encoding: "utf8" });
  const rows = ["tcp", "tcp6"].flatMap((table) => readFileSync(`/proc/net/${table}`, "utf8").trim().split("\n"));
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((cells) => cells[3] === "0A" && open.includes(`[${cells[9]}]`));
}

describe("profile", () => {
  test.each([
    ["cpu", "spin(int)", /Math.sqrt/],
    ["alloc", "allocate()", /new long/],
    ["lock", "contend()", /synchronized/],
  ])("%s ranks %s first", async (kind, method, code) => {
    const { profile } = await daemon.json("java_run", { args: ["work", kind], profile: kind });
    expect(profile).toMatchObject({ tooFew: false, methods: { 0: { symbol: `shop.Main#${method}` } } });
    expect(profile.lines[0].code).toMatch(code);
  });

  test("wall counts sleep, a comparison names what changed, and the flame graph is a resource", async () => {
    const earlier = await daemon.json("java_run", { args: ["work", "cpu"], profile: "wall" });
    const { runId } = await daemon.json("java_run", { args: ["work", "lock"], profile: "wall" });
    const { profile } = await daemon.json("java_profile", { runId, compare: earlier.runId });
    const change = (name) => profile.comparison.methods.find(({ symbol }) => symbol === `shop.Main#${name}`);
    expect([change("spin(int)").after, change("nap(int)").before]).toEqual([0, 0]);
    expect(change("nap(int)").after).toBeGreaterThanOrEqual(1000);
    const { contents } = await daemon.rpc("resources/read", { uri: profile.resource });
    expect(contents).toEqual([
      { uri: profile.resource, mimeType: "text/html", text: readFileSync(profile.flameGraph, "utf8") },
    ]);
  });

  test("too few samples are not ranked", async () => {
    expect((await run("sums", { profile: "lock" })).profile).toMatchObject({ tooFew: true, methods: [], lines: [] });
  });

  test("a process that is no JVM gets no signal, and a file that is no recording is named", async () => {
    expect((await daemon.failure("java_profile", { pid: daemon.child.pid })).message).toContain(
      "is no JVM of this user",
    );
    expect((await daemon.failure("java_profile", { file: "lib/hamcrest.jar" })).message).toContain(
      "no whole flight recording",
    );
    expect((await daemon.failure("java_profile", { file: "../a.jfr" })).type).toBe("path_outside_workspace");
  });
});

test("a JVM of the user's is profiled without its environment, debugged, and left running", async () => {
  const { child, port } = await startServer(root, [
    "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0",
  ]);
  const jcmd = (...words) =>
    execFileSync(join(jdk.home, "bin", "jcmd"), [`${child.pid}`, ...words], { encoding: "utf8" });
  try {
    const profiled = daemon.json("java_profile", { pid: child.pid, seconds: 5 });
    await expect.poll(() => jcmd("JFR.check"), { timeout: 60_000 }).toContain("running");
    jcmd("JFR.dump", `filename=${join(root, "own.jfr")}`);
    expect((await profiled).profile.methods[0].symbol).toBe("shop.Main#spin(int)");
    const summary = execFileSync(join(jdk.home, "bin", "jfr"), ["summary", join(root, "own.jfr")], {
      encoding: "utf8",
    });
    expect(summary).toMatch(/InitialEnvironmentVariable +0 /);
    expect(summary).toMatch(/InitialSystemProperty +0 /);
    expect((await daemon.json("java_profile", { file: "own.jfr" })).profile.samples).toBeGreaterThan(0);
    write(root, { "own.jfr": null });

    const { stopped } = await debug("attach", { port, breakpoints: ["Cart#total"] });
    expect(stopped).toMatchObject({ line: 28, fields: { shelves: '{"a"=[1, 2]}' } });
    // The program ends only if it runs on after we have left.
    await debug("set", { name: "Main.rounds", expression: "-9" });
    expect(await daemon.text("java_debug", { action: "stop" })).toBe("Detached. The JVM runs on.");
    expect(child.exitCode ?? (await once(child, "exit"))[0]).toBe(41);
  } finally {
    child.kill("SIGKILL");
  }
  const refused = await daemon.failure("java_debug", { action: "attach", port });
  expect(refused.message).toMatch(/^No JVM takes a debugger on port \d+ \(Connection refused/);
});

test.skipIf(onWindows("the test lists processes with ps"))(
  "the tree is as it was, and a daemon that is killed at a stop leaves no process",
  async () => {
    expect(snapshot(root)).toEqual(before);
    await debug("start", { args: ["serve"], breakpoints: ["Cart#total"] });
    const own = childrenWith("javalspmcp.");
    expect(own.length).toBeGreaterThanOrEqual(2);
    await daemon.stop("SIGKILL");
    await expect.poll(() => own.filter(isRunning), { timeout: 60_000 }).toEqual([]);
  },
);
