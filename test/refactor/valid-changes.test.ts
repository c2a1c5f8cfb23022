import { expect, test } from "vitest";
import { read } from "../support/files.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, text, apply, refusal } = sharedProject();

test("hazards are shown beside compile errors", async () => {
  given({ "a.A": "class A { static int n; static boolean on = ++n > 0; }", "a.B": "class B { boolean b = A.on; }" });
  const changes = [{ tool: "java_safe_delete", arguments: { symbol: "A#on" } }];
  const { newErrors, hazards } = await json("batch", { changes });
  expect([newErrors.length, hazards.join()]).toEqual([1, expect.stringContaining("side effects")]);
  expect(await refusal("batch", { changes })).toMatch(/^would_break_build.*\nHazard: .*side effects/s);
});

test("a rewrite keeps the type arguments that its new call takes", async () => {
  const rewritten = async (code, pattern, replacement) => {
    const helper = "static List<String> none() { return null; } static <K, V> List<String> pair() { return null; }";
    given({ "a.A": `import java.util.*;\nclass A { ${helper}\nvoid f() { var x = ${code}; x.get(0).trim(); } }` });
    await apply("rewrite", { pattern, replacement });
    return /var x = (.*?);/.exec(source("a.A"))[1];
  };
  const empty = ["Collections.<String>emptyList()", "Collections.emptyList()"];
  expect(await rewritten(...empty, "List.of()")).toBe("List.<String>of()");
  expect(await rewritten(...empty, "new ArrayList<>()")).toBe("new ArrayList<String>()");
  expect(await rewritten(...empty, "java.util.stream.Stream.empty().toList()")).toBe("Stream.<String>empty().toList()");
  expect(await rewritten(...empty, "A.none()")).toBe("A.none()");
  expect(await rewritten(...empty, "A.pair()")).toBe("A.pair()");
  expect(await rewritten("new Vector<String>()", "new Vector()", "new ArrayList<>()")).toBe("new ArrayList<String>()");
});

test("a static import that an inherited method would hide stays qualified", async () => {
  given({
    "a.A": "class A { String f(int[] x) { return String.valueOf(x); } }",
    "a.I": "interface I { default String f(int[] x) { return String.valueOf(x); } }",
  });
  const rule = { pattern: "String.valueOf($x)", replacement: "toString($x)", imports: ["java.util.Arrays.toString"] };
  await apply("rewrite", rule);
  for (const name of ["a.A", "a.I"]) expect(source(name)).toMatch(/import java.util.Arrays;.*Arrays.toString\(x\)/s);
  given({ "a.A": "class A extends java.util.ArrayList<String> { Object f(int[] x) { return String.valueOf(x); } }" });
  await apply("rewrite", { ...rule, replacement: "stream($x)", imports: ["java.util.Arrays.stream"] });
  expect(source("a.A")).toContain("Arrays.stream(x)");
});

test("a new file gets the licence of its neighbours, and no method of Object", async () => {
  const licence = "// SPDX-License-Identifier: MIT\n\n";
  const methods = 'public int size() { return 1; }\npublic String toString() { return ""; }\nvoid f(int x, int y) {}';
  given({
    [pathOf("a.A")]: `${licence}package a;\n/** An A. */\npublic class A {\n${methods}\nstatic class In {}\n}\n`,
  });
  await apply("code_action", { symbol: "a.A", action: "extract_interface", newName: "Sized" });
  await apply("code_action", { symbol: "A#f", action: "introduce_parameter_object", newName: "Point" });
  await apply("move", { symbol: "A.In", to: "b" });
  for (const name of ["a.Sized", "a.Point", "b.In"]) {
    expect(read(root, pathOf(name))).toMatch(new RegExp(`^${licence}package`));
    expect(read(root, pathOf(name))).not.toMatch(/[ \t]$|toString/m);
  }
});

test("inlining names the public API that it removes, or keeps the declaration", async () => {
  const api = "public class A { public static final int MAX = 3; public static int twice(int n) { return n * 2; } }\n";
  given({ "a.A": api, "a.B": "class B { int f(int x) { return A.twice(x) + A.MAX; } }\n" });
  expect(await text("code_action", { symbol: "A#twice", action: "inline" })).toContain(
    "This removes public API, which code outside the project may use: a.A#twice(int).",
  );
  for (const symbol of ["A#twice", "A#MAX"])
    expect((await apply("code_action", { symbol, action: "inline", keepDeclaration: true })).warnings).toBeUndefined();
  expect([source("a.A"), source("a.B")]).toEqual([api, "class B { int f(int x) { return x * 2 + 3; } }\n"]);
});

test("an implementation is found where only a subclass makes it one", async () => {
  given({
    "a.A": `interface Maker<T> { void take(T one, java.util.List<T> more); }
class Store<K, V> {
  public void take(V one, java.util.List<V> more) {}
  public void take(int one, int more) {}
}
class Names<X> extends Store<X, String> implements Maker<String> {}`,
  });
  const { items } = await json("implementation", { symbol: "Maker#take" });
  expect(items.map(({ symbol }) => symbol)).toEqual(["a.Store#take(V, java.util.List)"]);
});

test("a change without tests goes ahead under test=true, and says that nothing was tested", async () => {
  given({ "a.A": "class A { int size; }" });
  const { tests, warningCodes } = await apply("rename", { symbol: "A#size", newName: "length", test: true });
  expect([tests.passed, warningCodes]).toEqual([0, ["nothing_tested"]]);
});

test("a clean-up takes a folder", async () => {
  const code = (name, indent) => `class ${name} implements Runnable {\n${indent}public void run() {}\n}\n`;
  given({ "a.A": code("A", "  "), "a.deep.B": code("B", "\t"), "b.C": code("C", "  ") });
  const { files } = await apply("code_action", { file: "src/a", action: "add_override" });
  expect(files).toEqual([pathOf("a.A"), pathOf("a.deep.B")]);
  expect(source("a.deep.B")).toContain("\t@Override\n\tpublic void run()");
  expect(await refusal("code_action", { file: "src/a", action: "inline" })).toContain("only a clean-up takes a folder");
});

test("the declaration of a local record is no use of it", async () => {
  given({ "a.A": "class A { Object f() {\nrecord Pair(int x) {}\nreturn new Pair(1); } }" });
  const { items } = await json("references", { file: pathOf("a.A"), line: 3, name: "Pair" });
  expect(items.map(({ range }) => range.start.line)).toEqual([4]);
});
