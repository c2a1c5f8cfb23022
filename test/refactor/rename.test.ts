import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { edit, read, snapshot } from "../support/files.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, text, apply, refusal } = sharedProject();

const shapes = {
  "a.Shape": "public interface Shape { int area(); }\n",
  "a.Square": "public class Square implements Shape { public Square() {} public int area() { return 4; } }\n",
  "b.Use": "import a.*;\nclass Use { int f(Shape s) { return s.area() + new Square().area(); } }\n",
};

describe("the shared path", () => {
  test("a preview shows the diff, and leaves no trace in the tree or in later answers", async () => {
    given({ "a.A": "class A {\n  int n;\n}\n" });
    const before = snapshot(root);
    const diff = "--- a/src/a/A.java\n+++ b/src/a/A.java\n@@ -2,3 +2,3 @@\n class A {\n-  int n;\n+  int m;\n }";
    const args = { symbol: "A#n", newName: "m" };
    expect(await text("rename", args)).toBe(
      `Rename a.A#n to m: 1 edit in 1 file, 0 new errors. Preview only; apply=true writes it.\n${diff}`,
    );
    const data = { applied: false, files: ["src/a/A.java"], totalEdits: 1, newErrors: [], changeId: null };
    expect(await json("rename", args)).toEqual({ ...data, diff: `${diff}\n` });
    expect(snapshot(root)).toEqual(before);
    expect(await text("definition", { symbol: "A#m" })).toMatch(/^symbol_not_found/);
  });

  test("an applied change answers with a summary, and with its diff on request", async () => {
    given({ "a.A": "class A { int n; }\n" });
    expect(await text("rename", { symbol: "A#n", newName: "m", apply: true })).toMatch(
      /^Rename a\.A#n to m: 1 edit in 1 file, 0 new errors\. Applied as changeId [\w-]+\.\nEdits by file:\nsrc\/a\/: A\.java 1$/,
    );
    expect(await text("rename", { symbol: "A#m", newName: "k", apply: true, diff: true })).toContain(
      "+class A { int k; }",
    );
  });

  test("a long diff comes in pages", async () => {
    given({ "a.A": `class A {\n  int n;\n  void f() {\n${"    n += 1234567890;\n".repeat(300)}  }\n}\n` });
    const first = await text("rename", { symbol: "A#n", newName: "m" });
    expect(first.length).toBeLessThan(8192);
    const offset = Number(/more lines of diff: offset=(\d+)$/.exec(first)[1]);
    const second = await text("rename", { symbol: "A#n", newName: "m", offset });
    expect(`${first}${second}`.match(/^\+ +m \+=/gm)).toHaveLength(300);
  });

  test("a clash is shown by the preview, refused by apply, and written by force", async () => {
    given({ "a.A": "class A { void f() {} void g() {} }" });
    const args = { symbol: "A#f", newName: "g" };
    expect((await json("rename", args)).newErrors[0].message).toBe("method g() is already defined in class a.A");
    expect(await refusal("rename", args)).toMatch(/^would_break_build: .*\nsrc\/a\/A.java\n.*is already defined/);
    expect((await json("diagnostics")).totalItems).toBe(0);
    expect((await json("rename", { ...args, apply: true, force: true })).newErrors).toHaveLength(1);
    expect((await json("diagnostics")).totalItems).toBe(1);
  });

  test("old errors do not block, also where they hold the name or their file moves", async () => {
    given({ "a.A": 'class A { int f() { A a = "x"; return a.missing(); } }' });
    const { warnings } = await apply("rename", { symbol: "a.A", newName: "B" });
    expect(warnings.join()).toContain("2 errors from before will remain in src/a/B.java");
  });

  test("a possible use in code that does not compile is pointed out", async () => {
    given({ "a.A": "class A { void run() {} }", "a.B": "class B { void f(Missing m) {\nm.get().run(); } }" });
    const { warnings } = await apply("rename", { symbol: "A#run", newName: "go" });
    expect(warnings.join()).toContain("a use may be missed: src/a/B.java:3");
  });

  test("a BOM, CRLF, astral characters and the mode are kept, also when the file moves", async () => {
    const content = (name) => `\uFEFFpackage a;\r\n/* 😀 */ class ${name} {\r\n\tString s = "𝒳"; ${name} next;\r\n}`;
    given({ "src/a/A.java": content("A") });
    chmodSync(join(root, "src/a/A.java"), 0o750);
    const { mode } = statSync(join(root, "src/a/A.java"));
    await apply("rename", { symbol: "a.A", newName: "Bé" });
    expect([read(root, "src/a/Bé.java"), statSync(join(root, "src/a/Bé.java")).mode]).toEqual([content("Bé"), mode]);
  });

  test("a Latin-1 file that nothing declares keeps its bytes", async () => {
    const content = (name) => Buffer.from(`package a;\n// café\nclass A { int ${name}; }\n`, "latin1");
    given({ "src/a/A.java": content("n") });
    await apply("rename", { symbol: "A#n", newName: "m" });
    expect(readFileSync(join(root, "src/a/A.java"))).toEqual(content("m"));
  });

  test("undo goes back change by change, can be undone, and spares a later edit", async () => {
    given(shapes);
    const states = [snapshot(root)];
    const first = await apply("rename", { symbol: "Square", newName: "Box" });
    states.push(snapshot(root));
    await apply("move", { symbol: "Box", to: "c.d" });
    expect(await refusal("undo", { changeId: first.changeId })).toMatch(/^conflict: src\/a\/Box.java/);
    await json("undo");
    expect(snapshot(root)).toEqual(states[1]);
    const undone = await json("undo");
    expect(snapshot(root)).toEqual(states[0]);
    expect(await refusal("undo", { changeId: first.changeId })).toContain("already undone");
    await json("undo", { changeId: undone.changeId });
    expect(snapshot(root)).toEqual(states[1]);
    edit(root, pathOf("b.Use"), "class Use", "final class Use");
    expect(await refusal("undo", {})).toMatch(/^conflict: src\/b\/Use.java changed after/);
    expect(await refusal("undo", { changeId: "../x" })).toMatch(/^invalid_arguments: There is no change/);
  });
});

describe("java_rename", () => {
  test("a local, a parameter, a record component, and a field with its accessors", async () => {
    given({
      "a.A":
        "class A { int size; int getSize() { return size; }\nint f(int p, R r) { int v = p; return v + getSize() + r.x(); } }",
      "a.R": "record R(int x) { R { assert x > 0; } }",
    });
    await apply("rename", { file: pathOf("a.A"), line: 3, name: "v", newName: "value" });
    await apply("rename", { file: pathOf("a.A"), line: 3, name: "p", newName: "given" });
    await apply("rename", { symbol: "R#x", newName: "y" });
    await apply("rename", { symbol: "A#size", newName: "count" });
    expect(source("a.A")).toBe(
      "class A { int count; int getCount() { return count; }\nint f(int given, R r) { int value = given; return value + getCount() + r.y(); } }",
    );
    expect(source("a.R")).toBe("record R(int y) { R { assert y > 0; } }");
  });

  test("a record component with its canonical constructor, accessor and Javadoc", async () => {
    const code = (x) =>
      `/** @param ${x} it */\nrecord R(int ${x}) { R(int ${x}) { this.${x} = ${x}; } public int ${x}() { return ${x}; }\njava.util.function.ToIntFunction<R> f() { return R::${x}; } }`;
    given({ "a.R": code("x") });
    await apply("rename", { symbol: "R#x()", newName: "y" });
    expect(source("a.R")).toBe(code("y"));
  });

  test("a method with its overrides, from an override; a type from its constructor", async () => {
    given(shapes);
    await apply("rename", { symbol: "Square#area", newName: "size" });
    const { files } = await apply("rename", { symbol: "Square#Square()", newName: "Box" });
    expect(files).toEqual(["src/a/Box.java", "src/a/Square.java", "src/b/Use.java"]);
    expect(source("a.Shape")).toContain("int size();");
    expect(source("b.Use")).toContain("s.size() + new Box().size()");
  });

  test.for([
    [
      "a local captures a field",
      "class A { int n; int f() { int v = 1; return v + n; } }",
      { line: 2, name: "v" },
      "n",
      "would capture",
    ],
    [
      "a parameter shadows the field",
      "class A { int n; int f(int v) { return v + n; } }",
      { symbol: "A#n" },
      "v",
      "the local v would capture the name at src/a/A.java:2, which means a.A#n today",
    ],
    [
      "a field hides an inherited one",
      "class A { int n; }\nclass B extends A { int m; int f() { return n; } }",
      { symbol: "B#m" },
      "n",
      "would capture the name at src/a/A.java:3",
    ],
    [
      "an overload takes a call",
      "class A { void f(long x) {} void g(int x) {} { f(1); } }",
      { symbol: "A#g" },
      "f",
      "would capture",
    ],
    [
      "a call goes to an overload",
      "class A { void f(long x) {} void g(int x) {} { f(1); } }",
      { symbol: "A#f" },
      "g",
      "a.A#g(int) would capture",
    ],
    [
      "it overrides",
      'class A { public String text() { return ""; } }',
      { symbol: "A#text" },
      "toString",
      "java.lang.Object#toString()",
    ],
    [
      "it is overridden",
      "class A { void f() {} }\nclass B extends A { void g() {} }",
      { symbol: "A#f" },
      "g",
      "a.B#g()",
    ],
    [
      "a type shadows java.lang",
      "class A { Object o = new Error(); }\nclass B {}",
      { symbol: "a.B" },
      "Error",
      "would capture",
    ],
  ])("what compiles and changes meaning is refused: %s", async ([, code, target, newName, reason]) => {
    given({ "a.A": code });
    const message = await refusal("rename", { ...target, file: pathOf("a.A"), newName });
    expect(message).toMatch(/^refused: /);
    expect(message).toContain(reason);
  });

  test("a look-alike in the file of an override is no override", async () => {
    const alikes =
      "class P { public int area() { return 1; } } interface Q { int area(); } class R implements Q { public int area() { return 2; } }";
    given({ ...shapes, "a.Disc": `class Disc implements Shape { public int area() { return 3; } ${alikes} }` });
    await apply("rename", { symbol: "Shape#area", newName: "size" });
    expect(source("a.Disc")).toBe(`class Disc implements Shape { public int size() { return 3; } ${alikes} }`);
  });

  test("a call that goes straight to an override is watched too", async () => {
    given({
      "a.A": "class A { void g(int x) {} }\nclass B extends A { void g(int x) {} void f(long x) {} { f(1); } }",
    });
    expect(await refusal("rename", { symbol: "A#g", newName: "f" })).toContain(
      "would capture the name at src/a/A.java:3",
    );
  });

  test("bad names, library symbols and taken files are refused with the cause", async () => {
    given({ ...shapes, "a.Job": "class Job implements Runnable { public void run() {} }" });
    expect(await refusal("rename", { symbol: "Square", newName: "class" })).toContain("a reserved word");
    expect(await refusal("rename", { symbol: "Square", newName: "a b" })).toContain("not a Java identifier");
    expect(await refusal("rename", { symbol: "Square", newName: "Square" })).toContain("already has that name");
    expect(await refusal("rename", { symbol: "Square", newName: "Job" })).toMatch(/^refused: .*already exists/);
    expect(await refusal("rename", { symbol: "java.util.List", newName: "L" })).toContain("declared in java.base");
    expect(await refusal("rename", { symbol: "Job#run", newName: "go" })).toContain(
      "overrides java.lang.Runnable#run()",
    );
  });

  test("leftover mentions are listed", async () => {
    given({
      ...shapes,
      "a.Load": 'class Load { String name = "a.Shape", other = "Shapes"; }',
      "res/beans.xml": '<beans>\n<bean class="a.Shape"/></beans>',
      "res/app.properties": "type=a.Shape",
      "res/META-INF/services/a.Shape": "a.Square",
    });
    const { mentions } = await apply("rename", { symbol: "a.Shape", newName: "Form" });
    expect(mentions.map(({ path, range }) => `${path}:${range.start.line}`)).toEqual([
      "res/META-INF/services/a.Shape:1",
      "res/app.properties:1",
      "res/beans.xml:2",
      "src/a/Load.java:2",
    ]);
  });

  test("a package, with those below it, its resources and all source roots", async () => {
    given({
      "shop.model.Item": "public class Item { public int size; }",
      "shop.model.deep.Part": "public class Part extends shop.model.Item {}",
      "shop.models.Use":
        "import shop.model.*;\n/** {@link shop.model.deep.Part} */\nclass Use { Item model; Use shop; int n = shop.model.size; }",
      "src/shop/model/package-info.java": "package shop.model;",
      "src/shop/model/icon.png": Buffer.from([0, 255]),
      "test/shop/model/ItemTest.java":
        'package shop.model;\nclass ItemTest { Item item; String s = "/shop/model/icon.png"; }',
    });
    const before = snapshot(root);
    const byPosition = await json("rename", {
      file: pathOf("shop.model.Item"),
      line: 1,
      name: "model",
      newName: "domain",
    });
    const { diff, mentions } = await apply("rename", { symbol: "shop.model", newName: "shop.domain" });
    expect(byPosition.diff).toBe(diff);
    expect(source("shop.models.Use")).toBe(
      "import shop.domain.*;\n/** {@link shop.domain.deep.Part} */\nclass Use { Item model; Use shop; int n = shop.model.size; }",
    );
    expect(source("shop.domain.deep.Part")).toContain("shop.domain.Item");
    expect(readFileSync(join(root, "src/shop/domain/icon.png"))).toEqual(Buffer.from([0, 255]));
    expect(mentions.map(({ path }) => path)).toEqual(["test/shop/domain/ItemTest.java"]);
    expect(existsSync(join(root, "src/shop/model"))).toBe(false);
    await json("undo");
    expect(snapshot(root)).toEqual(before);
    await apply("rename", { symbol: "shop", newName: "com.shop" });
    expect(source("com.shop.models.Use")).toContain("import com.shop.model.*;");
  });

  test("a merge of packages that would capture a name is refused", async () => {
    given({ "a.Error": "class Error {}", "b.B": "class B { Object o = new Error(); }" });
    expect(await refusal("rename", { symbol: "a", newName: "b" })).toContain(
      "Error at src/b/B.java:2 would mean a.Error",
    );
  });
});

describe("java_move", () => {
  test("a type goes to a new package, and a star import of the emptied one goes", async () => {
    given({ "a.A": "public class A {}\n", "b.B": 'import a.*;\nclass B { A a; String s = "a.A"; }\n' });
    const { mentions } = await apply("move", { symbol: "a.A", to: "c.d" });
    expect(read(root, "src/c/d/A.java")).toBe("package c.d;\npublic class A {}\n");
    expect(source("b.B")).toMatch(/^import c.d.A;\s+class B/);
    expect(mentions).toHaveLength(1);
    expect(existsSync(join(root, "src/a"))).toBe(false);
  });

  test("a folder takes a type to another source root", async () => {
    given({ "a.A": "public class A {}\n", "test/t/T.java": "package t;\nclass T { a.A a; }" });
    await apply("move", { symbol: "a.A", to: "test/t/util" });
    expect(read(root, "test/t/util/A.java")).toContain("package t.util;");
  });

  test("a nested type gets a file of its own", async () => {
    given({ "a.A": "public class A {\n  public static class In {}\n}\n", "b.B": "import a.*;\nclass B { A.In in; }" });
    await apply("move", { symbol: "A.In", to: "c" });
    expect(source("c.In").trim()).toBe("public class In {}");
    expect(source("b.B")).toContain("class B { In in; }");
  });

  test("static members go to another type, with their method references", async () => {
    given({
      "a.A":
        "public class A {\n  public static final int ONE = 1;\n  static int f() { return ONE; }\n  java.util.function.IntSupplier s = A::f;\n  int n = f();\n}\n",
      "a.B": "public class B {\n}\n",
    });
    await apply("move", { symbol: "A#f", to: "B" });
    await apply("move", { symbol: "A#ONE", to: "a.B" });
    expect(source("a.A")).toContain("s = B::f;\n  int n = B.f();");
    expect(source("a.B")).toMatch(/static int f\(\)[^]*ONE = 1;/);
  });

  test("a move that ends an override, or that gives a name another meaning, is refused", async () => {
    given({
      "a.A": "public class A { void f() {} }",
      "a.B": "public class B extends A { void f() {} Object o = new Error(); }",
      "c.Error": "class Error {}",
    });
    const message = await refusal("move", { symbol: "a.B", to: "c" });
    expect(message).toContain("a.B#f() would no longer override a.A#f()");
    expect(message).toContain("c.Error would capture the name at src/a/B.java:2, which means java.lang.Error");
  });

  test("what cannot move is refused with the cause", async () => {
    given({
      "a.A": "class A { void f() {} static void g(int x) {} }",
      "a.B": "class B { A a; static void g(long x) {} { g(1); } }",
      "c.A": "class A {}",
    });
    expect(await refusal("move", { symbol: "a.A", to: "b" })).toMatch(/^would_break_build: [^]*is not public in b/);
    expect(await refusal("move", { symbol: "a.A", to: "c" })).toContain("src/c/A.java already exists");
    expect(await refusal("move", { symbol: "a.A", to: "a" })).toContain("already in a");
    expect(await refusal("move", { symbol: "a.A", to: "../out" })).toMatch(/^path_outside_workspace/);
    expect(await refusal("move", { symbol: "a.A", to: "1x" })).toContain("not a package name");
    expect(await refusal("move", { symbol: "a.A#f", to: "a.B" })).toContain("is not static");
    expect(await refusal("move", { symbol: "a.A#g", to: "a.B" })).toContain("would capture");
  });
});
