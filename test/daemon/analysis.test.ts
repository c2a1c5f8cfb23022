import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { places, startDaemon, symbols } from "../support/daemon.js";
import { edit, project, read, scratch, write } from "../support/files.js";
import { jdkTool } from "../support/javac.js";
import { parsesAsMermaid } from "../support/mermaid.js";

const files = {
  "src/main/java/a/Flow.java": `package a;
import java.util.List;
public class Flow {
    public interface Step { void take(); }
    public static class Walk implements Step {
        public void take() { leaf(); }
    }
    static void leaf() {}
    public void twice() {
        leaf();
        leaf();
    }
    public void viaLambda(List<String> all) { all.forEach(each -> leaf()); }
    public Runnable viaReference() { return Flow::leaf; }
    public void viaInterface(Step step) { step.take(); }
    public void ping(int n) { pong(n); leaf(); }
    public void pong(int n) { ping(n); }
}
`,
  "src/main/java/a/Nameless.java": `package a;
public class Nameless {
    static class Root { void inherited() {} }
    static class Base extends Root { Base() {} void own() {} }
    Object ofClass = new Base() { void own() {} };
    Object ofInterface = new Runnable() { public void run() {} };
    Object ofLibraryClass = new Exception("x") {};
    enum Mode { ON { } }
}
`,
  "src/main/java/a/Run$.java":
    "package a;\npublic class Run$ extends Flow.Walk implements Cloneable { public <T> void end(T[] graph) { take(); } }\n",
  "src/main/java/a/Legacy.java":
    'package a;\npublic class Legacy {\n    public int old = "wrong";\n    public int other = true;\n}\n',
  "src/main/java/a/Client.java":
    'package a;\npublic class Client {\n    public String go() { return new vendor.Greeter().greet("x"); }\n}\n',
  "src/main/java/dead/Dead.java": `package dead;
import java.io.*;
class Dead implements Serializable, Comparable<Dead> {
    private static final long serialVersionUID = 1;
    private static final int LIMIT = 3, SPARE = 4;
    private int written;
    private int idle;
    @interface Inject {}
    @Inject Object wired;
    private void never() {}
    private int spin(int n) { return n > 0 ? spin(n - 1) : 0; }
    void pick(int a) {}
    void pick(String a) {}
    void forTests() {}
    void inXml() {}
    void reflected() {}
    private void readObject(ObjectInputStream in) {}
    public int compareTo(Dead other) { return 0; }
    public String toString() { return "reflected"; }
    static class Orphan { Orphan self; void inside() {} }
    public static void main(String[] args) { Dead it = new Dead(); it.written = LIMIT; it.pick(1); }
}
`,
  "src/main/java/dead/Open.java": "package dead;\npublic class Open { public void api() {} }\n",
  "src/main/resources/beans.xml": '<bean init-method="inXml"/>',
  "src/test/java/dead/DeadTest.java":
    "package dead;\nclass DeadTest { @interface Test {} @Test void works() { new Dead().forTests(); } }\n",
};

/** A jar without sources. */
function addJar(root) {
  const folder = write(scratch("jar"), {
    "Greeter.java":
      'package vendor; public class Greeter { public String greet(String who) { return "hello " + who; } public static class Inner { public int depth() { return 2; } } }',
  });
  mkdirSync(join(root, "lib"));
  execFileSync(jdkTool("javac"), ["--release", "11", "-d", "out", "Greeter.java"], { cwd: folder });
  execFileSync(jdkTool("jar"), ["cf", join(root, "lib/greeter-1.2.jar"), "-C", "out", "."], { cwd: folder });
  return root;
}

let daemon;
beforeAll(async () => (daemon = await startDaemon(addJar(project(files)))));
afterAll(() => daemon.stop());

describe("source", () => {
  test("of a member is numbered, and comes in pages", async () => {
    expect(await daemon.text("java_source", { symbol: "Flow#twice", limit: 3 }))
      .toBe(`a.Flow#twice(): src/main/java/a/Flow.java:9-12
9     public void twice() {
10         leaf();
11         leaf();
1 more: offset=3`);
  });

  test("of a jar's class is decompiled, and names the jar", async () => {
    const text = await daemon.text("java_source", { symbol: "Greeter#greet" });
    expect(text).toMatch(/^vendor.Greeter#greet\(String\): greeter-1.2.jar, decompiled, lines [^]*"hello " \+/);
    expect(await daemon.text("java_source", { symbol: "vendor.Greeter.Inner#depth" })).toMatch(
      /^vendor.Greeter.Inner#depth\(\)[^]*return 2;/,
    );
    const byPosition = await daemon.json("java_definition", {
      file: "src/main/java/a/Client.java",
      line: 3,
      name: "greet",
    });
    expect(byPosition.items).toMatchObject([{ symbol: "vendor.Greeter#greet(String)", inWorkspace: false }]);
    expect(places(await daemon.json("java_references", { symbol: "Greeter#greet" }))).toEqual([
      "src/main/java/a/Client.java:3",
    ]);
  });

  test("of the JDK names its version, and a long type is cut to a page", async () => {
    const text = await daemon.text("java_source", { symbol: "java.util.ArrayList" });
    expect(text).toMatch(/^java.util.ArrayList: java.base of JDK \d+, [^]*\n\d+ more: offset=\d+$/);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8192);
  });

  test.each([
    "hover",
    "definition",
    "document_symbols",
    "type_hierarchy",
    "call_hierarchy",
    "implementation",
    "source",
    "references",
  ])("java_%s takes a library's symbol and prints no jdt: URI", async (name) => {
    for (const symbol of ["vendor.Greeter#greet", "java.util.StringJoiner#length"]) {
      expect(JSON.stringify(await daemon.json(`java_${name}`, { symbol }))).not.toMatch(/jdt:/);
    }
  });
});

describe("hierarchies", () => {
  test("callers come once each, through lambdas, method references and interfaces, with cycles and cuts marked", async () => {
    expect(await daemon.text("java_call_hierarchy", { symbol: "Flow#leaf", depth: 3 }))
      .toBe(`a.Flow#leaf(): 5 callers (8 with indirect ones)
  Flow.Walk#take() src/main/java/a/Flow.java:6
    Flow#viaInterface(Step) :15 (possible, via Step)
    Run$#end(T[]) src/main/java/a/Run$.java:2
  Flow#twice() Flow.java:10, 11
  Flow#viaLambda(List) :13
  Flow#viaReference() :14
  Flow#ping(int) :16
    Flow#pong(int) :17
      Flow#ping(int) :16 (cycle)`);
    const { items } = await daemon.json("java_call_hierarchy", { symbol: "Flow#pong", depth: 1 });
    expect(items).toMatchObject([
      { symbol: "a.Flow#ping(int)", mark: "cut", calls: [{ range: { start: { line: 16 } } }] },
    ]);
  });

  test.each([
    ["Flow#viaInterface", ["a.Flow.Step#take()", "a.Flow.Walk#take()", "a.Flow#leaf()"]],
    ["Flow#viaLambda", ["a.Flow#leaf()", "java.lang.Iterable#forEach(Consumer)"]],
    ["Flow#viaReference", ["a.Flow#leaf()"]],
    ["Client#go", ["vendor.Greeter#Greeter()", "vendor.Greeter#greet(String)"]],
  ])("the callees of %s", async (symbol, expected) => {
    expect(symbols(await daemon.json("java_call_hierarchy", { symbol, direction: "callees", depth: 3 }))).toEqual(
      expected,
    );
  });

  test("types go both ways", async () => {
    expect(await daemon.text("java_type_hierarchy", { symbol: "Flow.Walk" })).toBe(`a.Flow.Walk: 1 supertype, 1 subtype
supertypes
  Flow.Step src/main/java/a/Flow.java:4
subtypes
  Run$ src/main/java/a/Run$.java:2`);
    expect(symbols(await daemon.json("java_type_hierarchy", { symbol: "Step", depth: 1 }))).toEqual(["a.Flow.Walk"]);
    expect((await daemon.failure("java_type_hierarchy", { symbol: "java.lang.Object" })).type).toBe("limit_exceeded");
  });

  test.each([
    ["Nameless$1", ["a.Nameless.Base", "a.Nameless.Root"]],
    ["Nameless$2", ["java.lang.Runnable"]],
    ["Nameless$3", ["java.lang.Exception", "java.lang.Throwable"]],
    ["Nameless.Mode$1", ["a.Nameless.Mode", "java.lang.Enum"]],
  ])("the anonymous class %s has the supertype that it is written with, and no subtype", async (symbol, expected) => {
    expect(symbols(await daemon.json("java_type_hierarchy", { symbol, depth: 2 }))).toEqual(expected);
  });

  test("an anonymous class is among its supertype's subtypes once", async () => {
    const answer = await daemon.json("java_type_hierarchy", { symbol: "Nameless.Root", direction: "subtypes" });
    expect(symbols(answer)).toEqual(["a.Nameless.Base", "a.Nameless$1"]);
  });

  test("diagrams parse", async () => {
    for (const [name, symbol] of [
      ["java_call_hierarchy", "Flow#leaf"],
      ["java_type_hierarchy", "Run$"],
    ]) {
      const { diagram } = await daemon.json(name, { symbol, diagram: true });
      expect(diagram).toContain("-->");
      expect(await parsesAsMermaid(diagram)).toBe(true);
      expect(await daemon.text(name, { symbol, diagram: true })).toContain(diagram);
    }
  });
});

test("unused code is listed with its verdict, and overrides, entry points and serialization hooks are not", async () => {
  const { items, nextCursor } = await daemon.json("java_unused", { path: "src/main/java/dead" });
  expect(items.map(({ symbol, verdict, reason }) => `${verdict} ${symbol}: ${reason}`)).toEqual([
    "certain dead.Dead#SPARE: no use",
    "certain dead.Dead#never(): no use",
    "certain dead.Dead#spin(int): no use",
    "certain dead.Dead#pick(String): no use",
    "certain dead.Dead.Orphan: no use",
    "tests_only dead.Dead#forTests(): no use in main code",
    'cannot_tell dead.Dead#idle: serialized objects hold it as "idle"',
    "cannot_tell dead.Dead#wired: framework annotation @Inject",
    "cannot_tell dead.Dead#inXml(): named in the resource src/main/resources/beans.xml",
    "cannot_tell dead.Dead#reflected(): named in a string in src/main/java/dead/Dead.java",
    "cannot_tell dead.Open: public API",
    "cannot_tell dead.Open#api(): public API",
  ]);
  expect(nextCursor).toBeNull();
  expect((await daemon.json("java_unused", { path: "src/test" })).items).toEqual([]);
  const rest = await daemon.json("java_unused", { path: "src/main/java/dead", cursor: "src/main/java/dead/Open.java" });
  expect(symbols(rest)).toEqual(["dead.Open", "dead.Open#api()"]);
});

describe("after a breaking edit", () => {
  const flow = "src/main/java/a/Flow.java";

  test("an old error that moved is not new, and a fixed one is counted", async () => {
    expect((await daemon.json("java_diagnostics")).totalItems).toBe(2);
    edit(
      daemon.root,
      "src/main/java/a/Legacy.java",
      "    public int old",
      "\n\n    public int fresh = 1.5;\n    public int old",
    );
    edit(daemon.root, "src/main/java/a/Legacy.java", "true", "1");
    expect(await daemon.text("java_diagnostics", { onlyNew: true }))
      .toBe(`1 new error in 1 file; since the first build, 1 fixed and 1 still there
src/main/java/a/Legacy.java
  5:24 incompatible types: possible lossy conversion from double to int`);
  });

  test("calls that no longer resolve are listed apart from the exact uses", async () => {
    edit(daemon.root, flow, "static void leaf()", "static void leaf(int depth)");
    edit(daemon.root, flow, "        leaf();", "        leaf(1);");
    edit(daemon.root, flow, "        leaf();", "        leaf(missing);");
    const found = await daemon.json("java_references", { symbol: "Flow#leaf" });
    expect(places(found)).toEqual([`${flow}:10`]);
    expect(found.unresolved.map(({ range }) => range.start.line)).toEqual([6, 11, 13, 14, 16]);
    expect(await daemon.text("java_references", { symbol: "Flow#leaf" })).toContain(
      `Unresolved in ${flow}\n  6:30 Walk.take:`,
    );
    expect((await daemon.json("java_call_hierarchy", { symbol: "Flow#leaf" })).warnings).toEqual([
      expect.stringContaining("5 calls"),
    ]);
    write(daemon.root, { [flow]: files[flow] });
  });

  test("so are those of a constructor", async () => {
    edit(daemon.root, flow, "implements Step {", "implements Step { Walk(int pace) {}");
    const { items, unresolved } = await daemon.json("java_references", { symbol: "Walk#Walk" });
    expect([...items, ...unresolved].map(({ path }) => path)).toEqual(["src/main/java/a/Run$.java"]);
    write(daemon.root, { [flow]: files[flow] });
  });

  test("500 errors with one cause fit a page", async () => {
    const callers = Array.from({ length: 250 }, (_, n) => [
      `src/main/java/many/module${n % 5}/Caller${n}.java`,
      `package many.module${n % 5};\nclass Caller${n} { void run(a.Flow flow) {\nflow.gone();\nflow.gone(${n});\n}}\n`,
    ]);
    write(daemon.root, Object.fromEntries(callers));
    const text = await daemon.text("java_diagnostics", { file: "src/main/java/many" });
    expect(text).toMatch(
      /^src\/main\/java\/many: 500 errors in 250 files\n500 times: cannot find symbol; symbol: method gone\(…\)\n/,
    );
    expect(text.match(/Caller\d+\.java:3,4/g)).toHaveLength(250);
    expect(Buffer.byteLength(text)).toBeLessThanOrEqual(8192);
  });
});

test("a 100 KB line and a method with 3,000 uses give bounded pages", async () => {
  const path = "src/main/java/big/Big.java";
  const methods = Array.from(
    { length: 30 },
    (_, n) => `void m${n}() { ${"hot(); /* padding, padding, padding */ ".repeat(100)}}`,
  );
  write(daemon.root, { [path]: `package big; class Big { void hot() {} ${methods.join(" ")} }` });
  expect(read(daemon.root, path).length).toBeGreaterThan(100_000);
  expect((await daemon.json("java_references", { symbol: "Big#hot" })).totalItems).toBe(3000);
  for (const name of ["java_references", "java_call_hierarchy", "java_source", "java_document_symbols"]) {
    expect(Buffer.byteLength(await daemon.text(name, { symbol: "Big#hot" }))).toBeLessThanOrEqual(8192);
    expect(Buffer.byteLength(await daemon.text(name, { symbol: "Big#hot", limit: 1000 }))).toBeLessThanOrEqual(40_000);
  }
  expect(await daemon.text("java_references", { symbol: "Big#hot", limit: 1000 })).toMatch(/\n\d+ more: offset=\d+$/);
});
