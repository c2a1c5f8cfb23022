import { execFileSync } from "node:child_process";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { commandLineOf } from "../../src/base/processes.js";
import { startDaemon } from "../support/daemon.js";
import { project, scratch, write } from "../support/files.js";
import { jdkTool } from "../support/javac.js";
import { isLong } from "../support/long.js";
import { noPosixShell, onWindows } from "../support/platform.js";
import { touchy, touchyProgram } from "./touchy-programs.js";

const seeds = isLong ? [1, 2, 3, 4, 5, 6, 7, 8] : [1];

const sources = {
  Shown: `import java.util.*;
public class Shown extends Touchy {
    public static void main(String[] args) throws Exception {
        System.out.println(CALLS.length());
    }
}`,
  Lines: `import java.util.stream.*;
public class Lines {
    static class Base { Base(long n) { System.out.print("long "); } Base(Integer n) { System.out.print("boxed "); } }
    static class Next extends Base {
        int made = 1;
        Next(int n) {
            super(n++);
        }
    }
    public static void main(String[] args) {
        int floor = args.length + 1;
        long found = Stream.of(1, 2, 3, 4).filter(n ->
            n > floor
                && n % 2 == 0
                || n == 3).map(n -> "#"
            + n).count();
        for (int i = 0; i < 3; i++) {
            found += i == 1
                ? i * 10
                : i * 100;
        }
        new Next(5);
        System.out.print(floor > 1
            ? 'a'
            : 66);
        System.out.println(found);
    }
}`,
  Account: `public class Account {
    enum Mode { ON; static String last; }
    static class Savings extends Account { void reset() { balance = 0; } }
    static class Hiding extends Account { long balance = 99; }
    long balance = 1;
    void set(long value) { balance = value; }
    public static void main(String[] args) throws Exception {
        Savings account = new Savings();
        account.set(-5);
        account.balance += 7;
        account.reset();
        Account.class.getDeclaredField("balance").setLong(account, 42);
        new Hiding().balance++;
        Mode.last = "x";
        System.out.println(account.balance);
    }
}`,
  Talker: `import java.nio.file.*;
public class Talker {
    public static void main(String[] args) throws Exception {
        for (String word : new String[] { "first", "second" }) {
            System.out.println(word);
            while (!Files.exists(Paths.get(args[0], word))) Thread.sleep(10);
        }
        System.out.println("third");
    }
}`,
  Server: `public class Server {
    public static void main(String[] args) throws Exception {
        String server = "echo $$; exec sleep 600 >&- 2>&-";
        Process starter = new ProcessBuilder("sh", "-c", "env -i setsid sh -c '" + server + "' &").start();
        System.out.println(new java.util.Scanner(starter.getInputStream()).nextLine());
        starter.waitFor();
        if (args.length > 0) Thread.sleep(600_000);
    }
}`,
  Wide: `class Wide {
    static void f(int... all) {}
    void g() { f(${Array.from({ length: 120 }, (_, index) => index % 2)}); }
}`,
};

let daemon, root;
beforeAll(async () => {
  const all = { ...sources, Touchy: touchy };
  for (const seed of seeds) all[`Seed${seed}`] = touchyProgram(`Seed${seed}`, seed).source;
  root = project(Object.fromEntries(Object.entries(all).map(([name, text]) => [`src/${name}.java`, text])));
  daemon = await startDaemon(root);
});
afterAll(() => daemon.stop());

const at = (name, text) => `${name}.java:${sources[name].split(text)[0].split("\n").length}`;
const debug = (action, args = {}) => daemon.json("java_debug", { action, ...args });
const valuesOf = ({ hits }, expression) => hits.flatMap(({ values }) => values[expression] ?? []);

describe("looking does not change the program", () => {
  test.each(seeds)(
    "a stop or a watch on each line, or onThrow, leaves the output of seed %i as it is",
    async (seed) => {
      const symbol = `Seed${seed}`;
      const { lines } = touchyProgram(symbol, seed);
      const { output } = await daemon.json("java_run", { symbol });
      expect(output).toMatch(/compareTo .* true \n$/);

      let answer = await debug("start", { symbol, breakpoints: lines.map(({ at }) => at) });
      const stops = new Set();
      for (; answer.stopped; answer = await debug("continue")) {
        stops.add(answer.stopped.at);
        expect(JSON.stringify([answer.stopped.locals, answer.warnings])).not.toMatch(/threw|could not be read/);
      }
      expect([stops.size, answer.output]).toEqual([lines.length, output]);

      const watch = lines.map(({ at, variable }) => ({ at, expressions: [variable] }));
      const watched = await daemon.json("java_run", { symbol, watch, onThrow: ["Touchy.Fault"] });
      expect([watched.watches.filter(({ reached }) => reached).length, watched.throws.length]).toEqual([
        lines.length,
        1,
      ]);
      expect(watched.output).toBe(output);
    },
  );

  test("the JDK's collections are shown by content, and all else by its fields", async () => {
    const shown = {
      "new Pages()": "Pages{read=0}",
      "Collections.unmodifiableList(new Pages())": "UnmodifiableList{list=Pages{read=0}}",
      "new Counted()": 'Counted{super=["kept"]}',
      "new Recent()": 'Recent{super={"a"=1, "b"=2}}',
      "new Fault()": 'Fault("given", code=7)',
      "Collections.singletonMap(new Key(1), new int[] { 2 })": "{Key{n=1}=[2]}",
      'new TreeSet<>(Arrays.asList("a", "b", "c")).headSet("c")': '["a", "b"]',
      'locked(Collections.synchronizedList(Arrays.asList("a")))': '["a"]',
      'locked(new StringBuffer("a"))': '"a"',
      "java.util.concurrent.CompletableFuture.completedFuture(new Key(2))": "CompletableFuture{result=Key{n=2}}",
      "java.time.LocalDate.of(2020, 1, 2)": "2020-01-02",
      'new java.nio.file.NoSuchFileException("f")': 'NoSuchFileException("f")',
    };
    const watch = { at: at("Shown", "println"), expressions: Object.keys(shown) };
    const { hits, output } = await daemon.json("java_run", { symbol: "Shown", watch });
    expect([hits[0].values, output]).toEqual([shown, "0\n"]);
  });
});

describe("a line within a statement", () => {
  test("is watched when its own part runs, with the lambda's parameter, and before super(…)", async () => {
    const cases = [
      ["&& n % 2", "n + floor", ["3", "4", "5"], undefined],
      ["|| n == 3", "-n", ["-1", "-3"], undefined],
      ["+ n)", "n * 2", ["4", "6", "8"], "in the lambda, at line 15"],
      ["? i * 10", "i + found", ["4"], undefined],
      [": i * 100", "i", ["0", "2"], undefined],
      [": 66", "floor", ["1"], undefined],
      ["super(n++)", "n", ["5"], undefined],
      ["super(n++)", "made + n", ["7"], "after the call of super(…)"],
    ];
    const watch = cases.map(([text, expression]) => ({ at: at("Lines", text), expressions: [expression] }));
    const run = await daemon.json("java_run", { symbol: "Lines", watch });
    expect(run.output).toBe("long B213\n");
    expect(cases.map(([, expression], index) => [valuesOf(run, expression), run.watches[index].where])).toEqual(
      cases.map(([, , values, where]) => [values, where]),
    );
  });

  test("takes a condition, at the start or later, and expressions", async () => {
    const breakpoints = [
      { at: at("Lines", "&& n % 2"), when: "n == 3" },
      { at: at("Lines", "? i * 10"), when: "i > 0" },
    ];
    const { stopped } = await debug("start", { symbol: "Lines", breakpoints });
    expect(stopped).toMatchObject({ line: 14, frame: expect.stringContaining("lambda$"), arguments: { n: "3" } });
    expect((await debug("evaluate", { expression: "n * 10 + floor" })).value).toBe("31");
    const later = [
      { at: at("Lines", "&& n % 2"), when: "n == 4" },
      { at: at("Lines", ": i * 100"), when: "i > 0" },
    ];
    await debug("break", { breakpoints: later });
    expect((await debug("continue")).stopped).toMatchObject({ line: 14, arguments: { n: "4" } });
    expect((await debug("continue")).stopped).toMatchObject({ line: 19, locals: { i: "1" } });
    expect((await debug("continue")).stopped).toMatchObject({ line: 20, locals: { i: "2" } });
    expect((await debug("continue")).output).toBe("long B213\n");
  });
});

test("a watch on a field lists each write, also through a subclass or by reflection", async () => {
  const watch = [
    { at: "Account#balance" },
    { at: "Account#balance", when: "balance < 0", expressions: ["getClass()"] },
    { at: "Account.Mode#last" },
  ];
  expect((await daemon.text("java_run", { symbol: "Account", watch })).split("\n").slice(1, -1)).toEqual([
    "42",
    "Watch Account#balance: 6 writes",
    "  balance",
    ' thread "main":',
    "  1  at Account.java:5 long balance = 1; from Account.java:3 from Account.java:8",
    "  -5  at Account.java:6 void set(long value) { balance = value; } from Account.java:9",
    "  2  at Account.java:10 account.balance += 7;",
    "  0  at Account.java:3 static class Savings extends Account { void reset() { balance = 0; } } from Account.java:11",
    '  42  at Account.java:12 Account.class.getDeclaredField("balance").setLong(account, 42);',
    "  1  at Account.java:5 from Account.java:4 from Account.java:13",
    "Watch Account#balance: 1 write of 6",
    "  balance | getClass()",
    ' thread "main":',
    "  -5 | class Account$Savings  at Account.java:6 void set(long value) { balance = value; } from Account.java:9",
    "Watch Account.Mode#last: 1 write",
    "  last",
    ' thread "main":',
    '  "x"  at Account.java:14 Mode.last = "x";',
  ]);
});

/** Asks for a running program until it has printed something. */
async function nextOutput(runId) {
  let answer;
  const ask = async () => (answer = await daemon.json("java_run", { runId, waitSeconds: 0 })).output;
  await expect.poll(ask, { timeout: 120_000 }).not.toBe("");
  return answer;
}

test("each poll of a program gets only the new output", async () => {
  const gates = scratch("gates");
  const { runId } = await daemon.json("java_run", { symbol: "Talker", args: [gates], waitSeconds: 0 });
  const first = await nextOutput(runId);
  // The JVM's remark on JAVA_TOOL_OPTIONS is not shown, but it counts.
  expect(first).toMatchObject({ output: "first\n", ...(!process.env.JAVA_TOOL_OPTIONS && { outputFrom: 0 }) });
  expect(await daemon.text("java_run", { runId, waitSeconds: 0 })).toMatch(/ s\)\nNo new output.\nAsk again/);
  write(gates, { first: "" });
  expect(await nextOutput(runId)).toMatchObject({ output: "second\n", outputFrom: first.outputFrom + 6 });
  write(gates, { second: "" });
  expect(await daemon.text("java_run", { runId })).toMatch(/ s\)\nNew output:\nthird$/);
  expect(await daemon.text("java_run", { runId })).toMatch(/ s\)\nfirst\nsecond\nthird$/);
});

describe("nothing hangs or stays behind", () => {
  test.each([
    [8, 0n, "gives its size as 0 bytes"],
    [8, 2n ** 40n, "with 200 left in the file"],
    [24, 0n, "has a table outside itself"],
    [64, 1n << 56n, "was not finished by its JVM"],
  ])("a recording with the header's byte %i set to %s is refused", async (offset, value, cause) => {
    const bytes = Buffer.alloc(200);
    bytes.write("FLR\0\0\x02\0\x01");
    for (const [at, each] of [
      [8, 200n],
      [16, 100n],
      [24, 150n],
      [offset, value],
    ])
      bytes.writeBigInt64BE(each, at);
    write(root, { "damaged.jfr": bytes });
    const error = await daemon.failure("java_profile", { file: "damaged.jfr" });
    expect(error).toMatchObject({ type: "invalid_arguments", message: expect.stringContaining(cause) });
  });

  const holes = (names) => [...names].map((name) => `$${name}...`).join(", ");

  test("a search with many list holes answers, and one that cannot ends with its call", async () => {
    const search = (pattern) => daemon.json("java_search", { pattern });
    expect((await search(`f(${holes("abcdefghijkl")}, 2)`)).items).toEqual([]);
    expect((await search(`f(${holes("abcdefghijkl")}, 0, 1)`)).items).toHaveLength(1);

    const { jdtlsPid: pid } = await daemon.json("java_status");
    const isSearching = () => threadsOf(pid).includes("javalspmcp.Search.");
    const caller = new AbortController();
    const params = { name: "java_search", arguments: { pattern: `f(${holes("abcdefghijklabcdefghijkl")}, 2)` } };
    const endless = daemon.post({ jsonrpc: "2.0", id: 1, method: "tools/call", params }, { signal: caller.signal });
    await expect.poll(isSearching, { timeout: 120_000 }).toBe(true);
    caller.abort();
    await endless.catch(() => undefined);
    await expect.poll(isSearching, { timeout: 60_000 }).toBe(false);
    expect((await daemon.json("java_status")).jdtlsPid).toBe(pid);
  });

  test.skipIf(onWindows(noPosixShell))(
    "a server that a program puts in the background ends with the run, or with a killed daemon",
    async () => {
      const hasEnded = ({ output }) =>
        expect.poll(() => commandLineOf(Number(/^\d+/.exec(output)[0])), { timeout: 60_000 }).toBe(undefined);
      await hasEnded(await daemon.json("java_run", { symbol: "Server" }));
      const { runId } = await daemon.json("java_run", { symbol: "Server", args: ["stay"], waitSeconds: 0 });
      const running = await nextOutput(runId);
      expect(commandLineOf(Number(running.output))).toContain("sleep 600");
      await daemon.stop("SIGKILL");
      await hasEnded(running);
    },
  );
});

function threadsOf(pid) {
  return execFileSync(jdkTool("jcmd"), [String(pid), "Thread.print"], { encoding: "utf8" });
}
