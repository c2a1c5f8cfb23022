import { describe, expect, test } from "vitest";
import { snapshot } from "../support/files.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, apply, refusal } = sharedProject();
const file = pathOf("a.A");

const helpers =
  "static int n; static int next() { return ++n; } static void show(Object o) { System.out.println(o); } " +
  "int size; int size() { return size; }";
/** The members stand on line 3. */
const classWith = (members) => `class A { ${helpers}\n${members}\n}\n`;
const inMethod = (body) => `void f(int x, int y, String s, boolean c) { ${body} }`;
const tight = (text) => text.replace(/\s+/g, " ");

const act = (action, where) => ["code_action", { file, line: 3, action, newName: "v", ...where }];
const extract = (code, kind = "variable") => act(`extract_${kind}`, { code });
const inline = (name) => act("inline", { name });
const inlineAll = (symbol) => ["code_action", { symbol, action: "inline" }];
const reshape = (...names) => ["change_signature", { symbol: "A#g", parameters: names.map((name) => ({ name })) }];
const move = (name) => ["move", { symbol: `A.${name}`.replace(/\.(\w+)$/, "#$1"), to: "a.B" }];

describe("a change that compiles and may do something else waits for force", () => {
  test.for([
    [
      inMethod("show(c || next() > 0);"),
      extract("next()"),
      "`next()` at src/a/A.java:3 would run at another time, or under other conditions.",
    ],
    [
      inMethod("show(c && s.charAt(x) > 0);"),
      extract("s.charAt(x)"),
      "can throw, and would run under other conditions",
    ],
    [
      inMethod(
        "var m = new java.util.LinkedHashMap<String, String>(4, 1, true); String t = m.get(s); show(m); show(t);",
      ),
      inline("t"),
      "would run before `m.get(s)`",
    ],
    [
      "interface I { int K = next(); default void g() {} } static class C implements I {}",
      ["safe_delete", { symbol: "I#g" }],
      "a.A.I would no longer be initialized with the classes that implement it",
    ],
    [
      `static class C { C() { g(); } void g() {} } ${inMethod("new C() { void g() { show(x); } };")}`,
      act("Convert anonymous to nested", { code: "new C()" }),
      "The constructor of a.A.C may call a method of a.A.CExtension before x is set.",
    ],
    [inMethod("int t = n; show(s.chars().map(k -> next()).sum()); show(t);"), inline("t"), "may get other values"],
    [
      'int h() { return n--; } boolean f() { return ("" + next()).equals("" + h()); }',
      act("Invert equals", { name: "equals" }),
      "would run before `next()`",
    ],
    [
      "int g(int x) { if (x < 1) return 1; return g(x - 1) * (x + 1); }",
      extract("x + 1", "field"),
      "may get other values",
    ],
    [inMethod("show(c ? next() : 0);"), extract("next()"), "under other conditions"],
    [inMethod("show(y != 0 && x / y > 1);"), extract("x / y"), "under other conditions"],
    [inMethod('show(x + y + " items");'), extract('y + " items"'), "may get other values"],
    [
      inMethod("show(new StringBuilder().append(x));"),
      extract("new StringBuilder()", "constant"),
      "may get other values",
    ],
    [inMethod("int t = next(); show(t + t);"), inline("t"), "`next()` at src/a/A.java:3 would run more often."],
    [inMethod("int t = n; next(); show(t);"), inline("t"), "`show(t)` at src/a/A.java:3 may get other values"],
    [inMethod("int t = x; x++; show(t);"), inline("t"), "may get other values"],
    [inMethod("int t = size(); size = 4; show(t);"), inline("t"), "may get other values"],
    [inMethod("int t = next(); show(s); show(t);"), inline("t"), "would run before `next()`"],
    [inMethod("int t = next(); Runnable r = () -> show(t); r.run();"), inline("t"), "at another time"],
    [inMethod("int t = n; for (int i = 0; i < t; i++) next();"), inline("t"), "The condition under which `next()`"],
    [inMethod("int[] t = new int[1]; t[0] = 1; show(t[0]);"), inline("t"), "src/a/A.java:3"],
    [inMethod("int t = x / y; if (c) show(t);"), inline("t"), "under other conditions"],
    ["static final int K = next(); int f() { return K + K; }", inlineAll("A#K"), "side effects"],
    [
      "void f() { g(); }\nvoid g() { show(1); } static class C extends A { void g() {} }",
      inline("g"),
      "is overridden by",
    ],
    [
      "void g(int p, int q) { show(p - q); } int k = h(); int h() { while (n < 9) g(next(), next()); return 1; } java.util.function.BiConsumer<Integer, Integer> r = this::g;",
      reshape("q", "p"),
      "The method reference at src/a/A.java:3",
    ],
    [
      "static int g(int p, int q) { return p - q; } int k = g(next(), next());",
      reshape("q", "p"),
      "may get other values",
    ],
    ["static final int K = next();", move("K"), "would be worked out at another time"],
    ["static final int K = n;", move("K"), "would be worked out at another time"],
    ["static synchronized void g() { n++; }", move("g"), "would hold another lock"],
    [
      'static class C { static { show("ready"); } static void g() {} } void f() { C.g(); }',
      move("C.g"),
      "would no longer initialize",
    ],
    ["boolean ready = next() > 0;", ["safe_delete", { symbol: "A#ready" }], "may have side effects"],
    [
      "StringBuilder b; Runnable r = () -> b.reverse();",
      act("Convert to method reference", { code: "->" }),
      "would work out its receiver once",
    ],
    [
      "static class E extends Exception { String message; }",
      ["code_action", { symbol: "A.E", action: "generate_getters" }],
      "a.A.E#getMessage() would newly override java.lang.Throwable#getMessage().",
    ],
  ])("%s", async ([members, [tool, args], hazard]) => {
    given({ "a.A": classWith(members), "a.B": "class B {}\n" });
    const message = await refusal(tool, args);
    expect(message).toMatch(/^refused: .* is not safe/);
    expect(message).toContain(hazard);
  });

  test("the preview names the hazard, and force writes it", async () => {
    given({ "a.A": classWith(inMethod("int t = next(); show(t + t);")) });
    const [tool, args] = inline("t");
    expect((await json(tool, args)).hazards).toEqual(["`next()` at src/a/A.java:3 would run more often."]);
    await apply(tool, { ...args, force: true });
    expect(source("a.A")).toContain("show(next() + next());");
  });
});

describe("a change that keeps behaviour is applied, with a temporary or a cast where it takes one", () => {
  test.for([
    [inMethod("show(size() + s.length());"), extract("s.length()"), "int v = s.length(); show(size() + v);"],
    [inMethod("show(c && size() > x);"), extract("size()"), "int v = size(); show(c && v > x);"],
    [inMethod("show(size()); show(size());"), extract("size()", "variable_all"), "show(v); show(v);"],
    [
      inMethod("show(next() - 2 * next());"),
      extract("2 * next()"),
      "int next = next(); int v = 2 * next(); show(next - v);",
    ],
    [inMethod("show(n + next());"), extract("next()"), "int v = next(); show(n2 + v);"],
    [inMethod("show(x + y + 3);"), extract("y + 3"), "show(x + v);"],
    [inMethod('show(s + y + "!");'), extract('y + "!"'), "show(s + v);"],
    [
      inMethod('show(java.util.regex.Pattern.compile("a").matcher(s).find());'),
      extract('java.util.regex.Pattern.compile("a")', "constant"),
      "show(v.matcher(s).find());",
    ],
    [
      inMethod("int t = 0; for (int i = 0; i < x; i++) { if (i == y) continue; t += next(); } show(t);"),
      extract("for (int i = 0; i < x; i++) { if (i == y) continue; t += next(); }", "method"),
      "t = v(x, y, t); show(t);",
    ],
    [inMethod("int t = size(); show(s); show(t + t);"), inline("t"), "show(s); show(size() + size());"],
    ["synchronized void g() { next(); } void f() { g(); }", inlineAll("A#g"), "synchronized (this) { next(); }"],
    [
      "interface I { void g(int k); } void f(I i, int x) { i.g(x + 1); i.g(x + 1); }",
      extract("x + 1", "variable_all"),
      "i.g(v); i.g(v);",
    ],
    [inMethod("int t = n; show(s.chars().map(k -> k + size).sum()); show(t);"), inline("t"), "sum()); show(n);"],
    [inMethod("long t = x; show(t * y);"), inline("t"), "show((long) x * y);"],
    ["int g(int p) { return p * p; } void f() { show(g(next())); }", inlineAll("A#g"), "int p = next(); show(p * p);"],
    ["void f(A o) { show(o.g()); }\nint g() { return size + 1; }", inline("g"), "show(o.size + 1);"],
    [
      'Object g() { return "s"; } void h(Object o) { show(1); } void h(String o) { show(2); } void f() { h(g()); }',
      inlineAll("A#g"),
      'h((Object) "s");',
    ],
    ["double g() { return 1; } void f() { show(g() / 2); }", inlineAll("A#g"), "show((double) 1 / 2);"],
    [
      "void g(int p, int q) { show(p - q); } void f() { g(next(), n); }",
      reshape("q", "p"),
      "int next = next(); int n2 = n; g(n2, next);",
    ],
    ["void g(int p, int q) { show(p - q); } void f() { g(size(), n); }", reshape("q", "p"), "g(n, size());"],
    ["void g(int p) { show(n); } void f() { g(next()); }", reshape(), "next(); g();"],
    ["static final java.util.List<String> K = new java.util.ArrayList<>();", move("K"), "return size; } }"],
    ["int kept = size();", ["safe_delete", { symbol: "A#kept" }], "return size; } }"],
    [
      "void f() { @Deprecated final class L {} show(1); }",
      ["safe_delete", { file, line: 3, name: "L" }],
      "void f() { show(1); }",
    ],
    [
      "Runnable r = () -> { class L { L() {} L next; } new L(); };",
      ["rename", { file, line: 3, character: 28, newName: "M" }],
      "class M { M() {} M next; } new M();",
    ],
    [
      "record R(int x) { static int made; } int k = R.made;",
      ["rename", { symbol: "R#made", newName: "minted" }],
      "static int minted; } int k = R.minted;",
    ],
    [
      "interface I { void g(); } I i = new I() { public void g() {} }; I j = new I() { public void g() { i.g(); } };",
      ["rename", { symbol: "I#g", newName: "size" }],
      "public void size() { i.size(); }",
    ],
  ])("%s", async ([members, [tool, args], expected]) => {
    given({ "a.A": classWith(members), "a.B": "class B {}\n" });
    await apply(tool, args);
    expect(tight(source("a.A"))).toContain(expected);
  });

  test("an override that calls on passes a new argument on, and other callers pass the default", async () => {
    given({
      "a.A": "class A { void g() {} void f() { g(); } }\nclass B extends A { A in; void g() { in.g(); super.g(); } }",
    });
    await apply("change_signature", { symbol: "A#g", parameters: [{ name: "k", type: "int", defaultValue: "6" }] });
    expect(source("a.A")).toBe(
      "class A { void g(int k) {} void f() { g(6); } }\nclass B extends A { A in; void g(int k) { in.g(k); super.g(k); } }",
    );
  });

  test("a missing semicolon stops a deletion, which would take the neighbour along", async () => {
    given({ "a.A": "class A {\n  int gone = 1\n  int kept = 2;\n}\n" });
    expect(await refusal("safe_delete", { symbol: "A#gone" })).toContain("has syntax errors");
  });
});

describe("clean-ups and small rewrites get the same check", () => {
  test("a clean-up leaves out the field that a framework may set, and says so", async () => {
    given({
      "a.A": "class A {\n  @interface Set {}\n  @Set private int port = 1;\n  private String name = null;\n}\n",
    });
    const { warnings } = await apply("code_action", { file, action: "add_final" });
    expect(tight(source("a.A"))).toContain("@Set private int port = 1; private final String name = null;");
    expect(warnings).toEqual([expect.stringContaining("a.A#port would become final, although a framework may set it")]);
  });

  test.for([
    ["String.format", 'String.format("at %s", d)'],
    ["MessageFormat", 'MessageFormat.format("at {0}", String.valueOf(d))'],
  ])("%s prints a number as the concatenation did", async ([name, expected]) => {
    given({ "a.A": 'class A {\nString f(double d) { return "at " + d; }\n}\n' });
    await apply("code_action", { file, line: 3, code: '"at " + d', action: `Use '${name}'` });
    expect(source("a.A")).toContain(expected);
  });

  test("an inner class that moves out keeps its enclosing instance", async () => {
    given({ "a.A": classWith("class In { int get() { return size + next(); } } int f() { return new In().get(); }") });
    await apply("move", { symbol: "A.In", to: "a" });
    expect(source("a.A")).toContain("new In(this).get()");
  });

  test("a field is renamed at the start of a chain of 1,500 calls", async () => {
    given({ "a.A": `class A { StringBuilder b; Object f() { return b${".append(1)".repeat(1500)}; } }\n` });
    expect((await json("rename", { symbol: "A#b", newName: "text" })).hazards).toBeUndefined();
  });
});

describe("java_batch", () => {
  const call = (tool, args) => ({ tool: `java_${tool}`, arguments: args });

  test("each change sees the one before, and one undo takes all back", async () => {
    given({ "a.A": "class A { int f(int x) { return x * 2; } }\n", "a.B": "class B { int k = new A().f(1); }\n" });
    const before = snapshot(root);
    const changes = [
      call("rename", { symbol: "a.A", newName: "C" }),
      call("rename", { symbol: "C#f", newName: "g" }),
      call("code_action", { symbol: "C#g", code: "x * 2", action: "extract_variable", newName: "twice" }),
      call("change_signature", { symbol: "C#g", parameters: [{ name: "y", oldName: "x" }] }),
    ];
    expect((await json("batch", { changes })).files).toEqual(["src/a/A.java", "src/a/B.java", "src/a/C.java"]);
    expect(snapshot(root)).toEqual(before);
    await apply("batch", { changes });
    expect(tight(source("a.C") + source("a.B"))).toBe(
      "class C { int g(int y) { int twice = y * 2; return twice; } } class B { int k = new C().g(1); } ",
    );
    await json("undo");
    expect(snapshot(root)).toEqual(before);
  });

  test("only the end has to compile: members that use each other go, and classes that need each other move", async () => {
    given({
      "a.A": "class A { B b; void p() { q(); } void q() { p(); } int kept() { return b.n; } }\n",
      "a.B": "class B { int n; A a; C c; }\n",
      "a.C": "class C extends A { int kept() { return 1; } }\n",
    });
    const deletions = ["A#p", "A#q"].map((symbol) => call("safe_delete", { symbol }));
    const moves = ["a.A", "a.B", "a.C"].map((symbol) => call("move", { symbol, to: "b" }));
    expect(await refusal("batch", { changes: deletions.slice(1) })).toMatch(/^would_break_build: /);
    await apply("batch", { changes: [...deletions, ...moves] });
    expect(tight(["b.A", "b.B", "b.C"].map(source).join(""))).toBe(
      " class A { B b; int kept() { return b.n; } } class B { int n; A a; C c; } class C extends A { int kept() { return 1; } } ",
    );
  });

  test("a failure or a hazard names its change, and nothing is written", async () => {
    given({ "a.A": classWith(inMethod("int t = next(); show(t + t);")) });
    const first = call("rename", { symbol: "A#f", newName: "h" });
    const after = (second) => refusal("batch", { changes: [first, second] });
    expect(await after(first)).toMatch(/^symbol_not_found: Change 2, java_rename: /);
    expect(await after(call(...inline("t")))).toContain("Hazard: Change 2: `next()` at src/a/A.java:3 would run more");
    expect(await after(call("rename", {}))).toMatch(/^invalid_arguments: Change 2, .*newName: required/);
    expect(await after(call("undo"))).toContain("a batch takes java_rename, java_move");
    expect(await after(call("format", { apply: true }))).toContain("apply belongs to the batch as a whole");
  });
});
