import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { javaOf } from "../../dist/base/jdks.js";
import { places, startDaemon, symbols } from "../support/daemon.js";
import { project, write } from "../support/files.js";
import { jdk } from "../support/javac.js";

let daemon, last;
beforeAll(async () => {
  daemon = await startDaemon(project({ "src/Keep.java": "class Keep {}" }), {
    env: { JAVA_EXECUTABLE: javaOf(jdk.home) },
  });
});
afterAll(() => daemon.stop());

/** Makes `source` the file A.java, beside other files, and returns the target that `$0` marks. */
function given(source, others = {}) {
  const files = { "src/A.java": source.replace("$0", ""), ...others };
  write(daemon.root, Object.fromEntries(Object.keys(last ?? {}).map((path) => [path, null])));
  write(daemon.root, (last = files));
  const lines = source.split("$0")[0].split("\n");
  return source.includes("$0") ? { file: "src/A.java", line: lines.length, character: lines.at(-1).length + 1 } : {};
}

/** The answer must list exactly the lines that end in `//!`. */
async function finds(tool, source, args = {}) {
  const marked = source.split("\n").flatMap((line, index) => (line.endsWith("//!") ? `src/A.java:${index + 1}` : []));
  expect([...new Set(places(await daemon.json(tool, { ...given(source), ...args })))]).toEqual(marked);
}

describe("implementations", () => {
  test.each([
    [
      "functions",
      `interface Test { boolean $0holds(int n); }
      interface Sub extends Test {}
      class A {
        Test byName = A::even; //!
        Sub byLambda = n -> n > 0; //!
        java.util.function.IntPredicate other = n -> true;
        static boolean even(int n) { return true; } }`,
    ],
    [
      "classes inside code",
      `abstract class Step { abstract void $0take(); }
      class A {
        java.util.concurrent.Callable<Step> lazy = () -> new Step() {
          void take() {} //!
        };
        { class Inner extends Step {
          void take() {} //!
        } }
        void take() {} }`,
    ],
    [
      "a method that a superclass supplies",
      `interface Sized<T> { T $0size(); }
      class Plain {
        public Integer size() { return 0; } //!
      }
      class A extends Plain implements Sized<Integer> {}`,
    ],
    [
      "subtypes through others",
      `interface $0Top {}
      interface Middle extends Top {} //!
      enum A implements Middle { //!
        ONE {} //!
      }`,
    ],
  ])("include %s", (_, source) => finds("java_implementation", source));
});

describe("uses", () => {
  const fields = (read, write) => `class A { int $0count;
    int get() { return count; } ${read}
    void set() { (this.count) = 1; } ${write}
    void up(A other) { other.count++; } //!
    void shadow(int count) { count = 2; } }`;
  const types = (kind) =>
    Object.entries({
      extends: "class B extends T {}",
      new: "Object made = new T();",
      cast: "Object cast = (T) null;",
      instanceof: "boolean is = made instanceof T named;",
      type: "java.util.List<T> list;",
    })
      .reduce((text, [each, line]) => `${text}\n${line}${each === kind ? " //!" : ""}`, "class $0T {}\nclass A {")
      .concat("\n}");

  test.each([
    [
      "a library annotation's member",
      `class A {\n@Deprecated(forRemoval = true) int a; //!\n@Deprecated int b; }`,
      { symbol: "java.lang.Deprecated#forRemoval" },
    ],
    ["an annotation's implied value", `@interface N { int $0value(); }\n@N(1) class A {} //!`, {}],
    [
      "a library's constructor",
      `class A extends Error {\nA() { super("a"); } //!\nA(int n) { super(); }\nObject o = new Error("b") {}; //!\n}`,
      { symbol: "java.lang.Error#Error(String)" },
    ],
    [
      "a reference with type arguments",
      `class A {\njava.util.function.Supplier<Object> s = java.util.Optional::<String>empty; //!\n}`,
      { symbol: "java.util.Optional#empty" },
    ],
    [
      "a constructor that others call unnamed",
      `class B { $0B() {} B(int n) {} }\nclass A extends B { //!\n}\nclass C extends B {\nC() {} //!\nC(int n) { super(n); } }`,
      {},
    ],
    ["the reads of a field", fields("//!", ""), { access: "read" }],
    ["the writes of a field", fields("", "//!"), { access: "write" }],
    ...["extends", "new", "cast", "instanceof", "type"].map((kind) => [`a type as ${kind}`, types(kind), { kind }]),
    [
      "overrides",
      `class B { void $0m() {} }\nclass A extends B {\nvoid m() { //!\nsuper.m(); } }`,
      { kind: "override" },
    ],
    [
      "one receiver",
      `class B { void $0m() {} }\nclass C extends B {\n{ m(); } //!\n}\nclass A { void f(B b, C c) {\nb.m();\nc.m(); //!\n} }`,
      { receiver: "C" },
    ],
    [
      "only exact calls",
      `class B { void m() {} }\nclass A extends B { void $0m() {} void f(B b) {\nb.m();\nm(); //!\n} }`,
      { exact: true },
    ],
  ])("of %s", (_, source, args) => finds("java_references", source, args));

  test.skipIf(jdk.major < 25)("of a constructor after other statements", () =>
    finds("java_references", `class A { $0A(long n) {}\nA() { long n = 1;\nthis(n); //!\n} }`),
  );

  test("leave imports out of the text, and say when a member is inherited", async () => {
    given("import b.B;\nclass A extends B { { m(); } }", {
      "src/b/B.java": "package b;\npublic class B { public void m() {} }",
    });
    expect(await daemon.text("java_references", { symbol: "b.B" }))
      .toBe(`b.B: 2 uses in 1 file, 1 of them imports (kind=import lists these)
src/A.java
  2:17 A: class A extends B { { m(); } }
Covers the workspace's Java code; not reflection, strings.`);
    expect((await daemon.json("java_references", { symbol: "b.B" })).items.map(({ kind }) => kind)).toEqual([
      "import",
      "extends",
    ]);
    expect((await daemon.json("java_references", { symbol: "A#m" })).warnings).toEqual([
      expect.stringContaining("receiver=A"),
    ]);
  });

  test("of a getter do not come with calls of another method", async () => {
    given("package app;\nclass A { int getCapacity() { return 1; } }", {
      "page.html": "${list.capacity(3)}\n${a.capacity}",
    });
    const symbol = "app.A#getCapacity";
    expect(places({ items: (await daemon.json("java_references", { symbol })).mentions })).toEqual(["page.html:2"]);
    expect(places(await daemon.json("java_references", { symbol, mentions: true }))).toEqual([
      "src/A.java:2",
      "page.html:2",
    ]);
  });

  test("are all that a project without a framework has", async () => {
    given("class A {}");
    expect(await daemon.text("java_endpoints")).toBe(
      "No endpoints: the project uses neither Spring, JAX-RS nor servlets.",
    );
    expect(await daemon.text("java_beans")).toBe("No beans: the project declares none for Spring or CDI.");
    expect(await daemon.text("java_references", { property: "a.b" })).toMatch(/^a\.b: neither set nor read.*$/);
  });

  test("come with mentions outside Java", async () => {
    given(
      "package app;\nclass A { String lastName; }\ninterface Repository<T> {}\ninterface All extends Repository<A> {\nA findByLastName(String name);\nA findByLastNames(); }",
      {
        "mapper.xml": '<resultMap type="app.A">\n<result property="lastName"/></resultMap>',
        "other.xml": '<result property="lastName"/>',
        "page.html": "<p>lastName</p>\n<p>${a.lastName}</p>",
      },
    );
    const { items, mentions } = await daemon.json("java_references", { symbol: "app.A#lastName" });
    expect([items, places({ items: mentions })]).toEqual([[], ["mapper.xml:2", "page.html:2", "src/A.java:5"]]);
  });
});

describe("targets", () => {
  const source = `@Deprecated(since = "2") class A {
    @SuppressWarnings("x") @Deprecated int one() { return 1; }
    int two() { Runnable r = () -> {
      one(); }; return one(); }
    int two(int n) { return n; } }`;

  test("come several at once, or are only counted", async () => {
    given(source);
    const args = { symbols: ["A#one", "A#two()"] };
    expect(await daemon.text("java_references", { ...args, countOnly: true })).toMatch(
      /^A#one\(\): 2 uses in 1 file\nA#two\(\): 0 uses\nCovers/,
    );
    expect(symbols(await daemon.json("java_references", args))).toEqual(["A#one()", "A#one()"]);
    for (const tool of ["java_source", "java_hover"]) {
      expect(symbols({ items: (await daemon.json(tool, args)).results })).toEqual(["A#one()", "A#two()"]);
    }
    expect((await daemon.failure("java_hover", { ...args, symbol: "A" })).type).toBe("invalid_arguments");
  });

  test.each([
    ["\tat A.lambda$two$0(A.java:4)", "A#two()"],
    ["at app//A.two(A.java:5) ~[classes/:?]", "A#two(int)"],
    ["at java.base/java.util.Optional.orElseGet(Optional.java:1)", "java.util.Optional#orElseGet(Supplier)"],
  ])("may be the frame %s", async (frame, symbol) => {
    given(source);
    expect(symbols(await daemon.json("java_definition", { frame }))).toEqual([symbol]);
  });

  test("are found by annotation, which outlines show too", async () => {
    given(source);
    expect(await daemon.text("java_workspace_symbols", { annotation: "Deprecated" })).toBe(`@Deprecated: 2 symbols
src/A.java
  1 @Deprecated(since = "2") class A
  2 @Deprecated method A#one()`);
    expect(await daemon.text("java_document_symbols", { symbol: "A" })).toContain("\n  2 @Deprecated int one()\n");
  });
});

describe("java_search", () => {
  const inMethod = (lines) =>
    `import static java.lang.Math.max;\nclass A { void f(String s, Object o, int n) {\n${lines}\n} }`;

  test.each([
    ['$s.equals("")', { $s: "String" }, 's.equals(""); //!\n(s + n).equals(""); //!\no.equals("");\ns.equals("a");'],
    ["Math.max($a, $a)", {}, "max(n, n); //!\njava.lang.Math.max(n + 1, n + 1); //!\nmax(n, 1);\nInteger.max(n, n);"],
    ["String.format($f, $xs...)", {}, "String.format(s); //!\nString.format(s, o, n); //!\ns.formatted(o);"],
    [
      "throw new java.lang.Error($x);",
      { $x: "CharSequence" },
      "if (n > 0) throw new Error(s); //!\nthrow new Error((Throwable) o);",
    ],
  ])("matches %s on bindings", (pattern, where, lines) => finds("java_search", inMethod(lines), { pattern, where }));

  test("says where a pattern does not parse", async () => {
    expect(await daemon.failure("java_search", { pattern: "$a.size() > > 1" })).toMatchObject({
      type: "invalid_arguments",
      message: expect.stringMatching(/does not parse at character 1[13]/),
    });
    expect((await daemon.failure("java_search", { pattern: "$a.size()", where: { $b: "int" } })).message).toContain(
      "$b",
    );
  });
});

test("java_unused is not certain of a side effect, nor of what a framework calls", async () => {
  given(
    `@interface Route {}
    class A { static int made; A() { made++; }
      private static final A FIRST = new A();
      private final int id = made++;
      private final java.util.List<String> plain = new java.util.ArrayList<>();
      @Route void show() {} }`,
    { "src/test/ATest.java": "class ATest { public static void main(String[] args) { new A().show(); } }" },
  );
  const { items } = await daemon.json("java_unused", { path: "src/A.java" });
  expect(Object.fromEntries(items.map(({ symbol, verdict }) => [symbol, verdict]))).toEqual({
    A: "cannot_tell",
    "A#FIRST": "cannot_tell",
    "A#id": "cannot_tell",
    "A#plain": "certain",
    "A#show()": "cannot_tell",
  });
});
