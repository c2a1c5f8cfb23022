import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { commitAll, edit, read, write } from "../support/files.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, text, apply, refusal } = sharedProject();
const file = pathOf("a.A");
const named = (...names) => names.map((name) => ({ name }));

describe("java_change_signature", () => {
  test("adds, removes, reorders, renames and retypes, in overrides and callers", async () => {
    given({
      "a.A": "class A { int f(int x, String s, int unused) { return x; } }",
      "a.B": 'class B extends A { int f(int x, String s, int unused) { return -x; } long n = f(1, "s", hashCode()); }',
    });
    const parameters = [
      { name: "label", oldName: "s", type: "CharSequence" },
      { name: "x" },
      { name: "id", type: "java.util.UUID", defaultValue: "null" },
    ];
    await apply("change_signature", {
      symbol: "B#f",
      parameters,
      returnType: "long",
      visibility: "protected",
    });
    for (const name of ["a.A", "a.B"])
      expect(source(name)).toContain("protected long f(CharSequence label, int x, UUID id)");
    expect(source("a.B")).toContain('f("s", 1, null)');
  });

  test("changes a constructor", async () => {
    given({ "a.A": "class A { public A() {} A a = new A(); }" });
    const parameters = [{ name: "n", type: "int", defaultValue: "7" }];
    await apply("change_signature", { symbol: "A#A()", parameters, visibility: "package" });
    expect(source("a.A")).toBe("class A { A(int n) {} A a = new A(7); }");
  });

  test.for([
    ["class A { int n; int f(int n) { return n; } }", [], "which means the local n today"],
    ["class A { int n; int f(int x) { return x + n; } }", [{ name: "n", oldName: "x" }], "the local n would capture"],
    [
      "class A { static int f(int x, int y) { return x; } java.util.function.IntBinaryOperator o = A::f; }",
      named("y", "x"),
      "method reference at src/a/A.java:2",
    ],
    [
      "interface A { int f(int x, int y);\nA a = Math::floorDiv;\nA b = (x, y) -> x; }",
      named("y", "x"),
      "method reference at src/a/A.java:3 would",
    ],
    ["class A { void f(int x) {} }\nclass B extends A { void f() {} }", [], "a.B#f()"],
  ])("refuses what compiles and changes meaning: %s", async ([code, parameters, reason]) => {
    given({ "a.A": code });
    expect(await refusal("change_signature", { symbol: "A#f", parameters })).toContain(reason);
  });

  test("says what is wrong with the arguments", async () => {
    given({ "a.A": "class A { int n; int f(int x) { return x; } }" });
    const refusalOf = (args) => refusal("change_signature", { symbol: "A#f", ...args });
    expect(await refusalOf({})).toContain("Give parameters, returnType or visibility");
    expect(await refusalOf({ parameters: named("y") })).toContain("y is new, so it needs a type");
    expect(await refusalOf({ parameters: named("x", "x") })).toContain("x is given twice");
    expect(await refusalOf({ parameters: named("x") })).toMatch(/^refused: .*(already|unchanged)/);
    expect(await refusalOf({ parameters: [] })).toMatch(/^would_break_build/);
    expect(await refusalOf({ returnType: "no type" })).toMatch(/^refused: .*no type/);
    expect(await refusalOf({ symbol: "A#n", visibility: "public" })).toContain("not a method or constructor");
  });
});

describe("java_safe_delete", () => {
  test("takes the Javadoc and the orphaned imports along, and no others", async () => {
    const imports = "import java.io.File;\nimport java.net.URI;\nimport java.time.*;\nimport java.util.List;\n\n";
    given({
      "a.A": `${imports}class A {\n  List<String> kept;\n\n  /** Doc. */\n  static File f(List<Instant> l) {\n    return f(l);\n  }\n}\n`,
      "a.B": "import static a.A.f;\nclass B {}\n",
    });
    await apply("safe_delete", { symbol: "A#f" });
    expect(source("a.A")).toBe("import java.net.URI;\nimport java.util.List;\n\nclass A {\n  List<String> kept;\n}\n");
    expect(source("a.B")).toBe("class B {}\n");
  });

  test("deletes a type's file, one of several fields, and enum constants", async () => {
    given({
      "a.A": "class A { int x = 1, y, z = 3; enum E { P, Q(), R } }",
      "c.C": "public class C { C self; }",
      "b.B": "import c.*;\nclass B {}",
    });
    for (const symbol of ["A#x", "A#z", "E#P", "E#R", "c.C"]) await apply("safe_delete", { symbol });
    expect([source("a.A"), source("b.B")]).toEqual(["class A { int y; enum E { Q() } }", "class B {}"]);
    expect(existsSync(join(root, "src/c"))).toBe(false);
  });

  test("lists the uses that block it, also one that would go to an overload", async () => {
    given({ "a.A": "class A { void f(int x) {} void f(long x) {}\nvoid g() { f(1); } }" });
    expect(await refusal("safe_delete", { symbol: "A#f(int)" })).toBe(
      "would_break_build: a.A#f(int) still has 1 use in 1 file, so it was not deleted.\nsrc/a/A.java\n  3:12 g: void g() { f(1); } }",
    );
    await apply("safe_delete", { symbol: "A#f(int)", force: true });
    expect(source("a.A")).not.toContain("int x");
  });

  test("refuses an override, and what broken code may call", async () => {
    given({
      "a.A": 'class A { public String toString() { return ""; } void f() {} }',
      "a.B": "class B { void g(Missing m) { m.f(); } }",
    });
    expect(await refusal("safe_delete", { symbol: "A#toString" })).toContain(
      "Calls would run java.lang.Object#toString()",
    );
    expect(await refusal("safe_delete", { symbol: "A#f" })).toContain("code that does not compile");
  });
});

describe("java_organize_imports", () => {
  test("adds and drops imports, hands back an ambiguous name and takes the choice", async () => {
    given({ "a.A": "import java.io.File;\nclass A { List<UUID> ids; }\n" });
    const { ambiguous } = await apply("organize_imports", { file });
    expect(ambiguous).toEqual([
      { path: file, name: "List", candidates: expect.arrayContaining(["java.awt.List", "java.util.List"]) },
    ]);
    expect(source("a.A")).toBe("import java.util.UUID;\nclass A { List<UUID> ids; }\n");
    expect(await refusal("organize_imports", { file })).toMatch(/^ambiguous_symbol: [^]*java.util.List/);
    await apply("organize_imports", { file, choose: ["java.util.List"] });
    expect(source("a.A")).toMatch(/^import java.util.List;\nimport java.util.UUID;\n/);
    expect(await refusal("organize_imports", { file })).toContain("in order already");
  });

  test("keeps the import of a missing dependency, and leaves a file with syntax errors alone", async () => {
    given({
      "a.A": "import gone.Lib;\nimport java.io.File;\nclass A { Lib lib; }",
      "a.B": "import java.io.File;\nclass B { void f( { File f; }",
    });
    const { files, warnings } = await apply("organize_imports", { file: "src" });
    expect([files, source("a.A")]).toEqual([[file], "import gone.Lib;\nclass A { Lib lib; }"]);
    expect(warnings).toContain("Left out for their syntax errors: src/a/B.java.");
  });

  test("works on what differs from git's HEAD by default", async () => {
    given({ "a.A": "import java.io.File;\nclass A {}", "a.B": "import java.io.File;\nclass B {}" });
    commitAll(root);
    expect(await refusal("organize_imports", {})).toContain("No Java source differs");
    edit(root, file, "{}", "{ }");
    for (const tool of ["organize_imports", "format"]) expect((await json(tool)).files).toEqual([file]);
  });
});

describe("java_format", () => {
  const messy = (step) => `\nclass A {\n${step}// a   comment\n${step}int f(){return 1+2;}\n}\n`;
  const tidy = (step) =>
    `\nclass A {\n${step}// a   comment\n${step}int f() {\n${step}${step}return 1 + 2;\n${step}}\n}\n`;

  test.for(["\t", "  ", "    "])("keeps the file's own indentation %j", async (step) => {
    given({ "a.A": messy(step) });
    await apply("format", { file });
    expect(source("a.A")).toBe(tidy(step));
    expect(await refusal("format", { file })).toContain("already formatted");
  });

  test("follows an exported profile, and Eclipse's project settings before that", async () => {
    const setting = (id, value) => `<setting id="org.eclipse.jdt.core.formatter.${id}" value="${value}"/>`;
    const settings =
      setting("tabulation.char", "space") +
      setting("tabulation.size", 3) +
      setting("brace_position_for_type_declaration", "next_line");
    given({
      "a.A": "class A {\n\tint n;\n}\n",
      "config/style.xml": `<profiles><profile kind="CodeFormatterProfile">${settings}</profile></profiles>`,
    });
    await apply("format", { file });
    expect(source("a.A")).toBe("\nclass A\n{\n   int n;\n}\n");
    write(root, { ".settings/org.eclipse.jdt.core.prefs": "org.eclipse.jdt.core.formatter.tabulation.char=tab\r\n" });
    await apply("format", { file });
    expect(source("a.A")).toBe("\nclass A {\n\tint n;\n}\n");
  });
});

describe("java_code_action", () => {
  const body =
    "class A {\n\tint field;\n\tint f(int n) {\n\t\tint t = n * 2 + 7;\n\t\tfield += t;\n\t\treturn n * 2;\n\t}\n}\n";

  test("lists quick fixes by titles that outlast other calls", async () => {
    given({ "a.A": "class A {\n  void f() {\n    Thread.sleep(1);\n    int unused = 1;\n  }\n}\n" });
    const listed = await text("code_action", { file });
    expect(listed).toContain("Fixes for 4:5 Unhandled exception type InterruptedException\n  Add throws declaration");
    expect(listed).not.toContain("Ignore compiler");
    for (let call = 0; call < 10; call++) await json("code_action", { file, line: 5 });
    await apply("code_action", { file, line: 4, action: "Add throws declaration" });
    expect(source("a.A")).toContain("void f() throws InterruptedException {");
    expect(await refusal("code_action", { file, line: 4, action: "Fly" })).toMatch(/^invalid_arguments: .*Choose from/);
  });

  test("a quick fix can create a file", async () => {
    given({ "a.A": "class A { Widget w; }" });
    await apply("code_action", { file, action: "Create class" });
    expect(source("a.Widget")).toContain("class Widget");
  });

  test.for([
    [
      "extract_method",
      { line: 5, endLine: 6 },
      "\t\tnamed(n);\n\t\treturn n * 2;\n\t}\n\tprivate void named(int n) {\n\t\tint t",
    ],
    [
      "extract_variable",
      { line: 5, code: "n*2" },
      "\t\tint named = n * 2;\n\t\tint t = named + 7;\n\t\tfield += t;\n\t\treturn n * 2;",
    ],
    ["extract_variable_all", { line: 5, character: 11, endCharacter: 16 }, "return named;"],
    ["extract_constant", { symbol: "A#f", code: "7" }, "\tprivate static final int named = 7;"],
    ["extract_field", { code: "n * 2 + 7" }, "\t\tnamed = n * 2 + 7;"],
    ["extract_field", { line: 5, character: 7 }, "\t\tnamed = n * 2 + 7;\n\t\tfield += named;"],
  ])("%s takes the caller's name, in a CRLF file with tabs", async ([action, where, expected]) => {
    given({ [file]: `package a;\n${body}`.replaceAll("\n", "\r\n") });
    await apply("code_action", { file, ...where, action, newName: "named" });
    expect(read(root, file)).not.toMatch(/[^\r]\n/);
    expect(source("a.A").replace(/(\r\n)+/g, "\n")).toContain(expected);
  });

  test("an extraction that cannot be done, or whose name captures another, is refused", async () => {
    given({ "a.A": body });
    const extract = (args) =>
      refusal("code_action", { file, line: 5, action: "extract_variable", newName: "v", ...args });
    expect(await extract({ code: "7", newName: "field" })).toContain("would capture");
    expect(await extract({ code: "7", newName: undefined })).toContain("newName: required");
    expect(await extract({ code: "8" })).toContain("That code is not in src/a/A.java:5");
    expect(await extract({ code: "n * 2", action: "extract_constant" })).toMatch(/^refused: .*needs no variable/);
  });

  test("a local does not become a field that a recursive call or a later one would overwrite", async () => {
    given({
      "a.A": `class A {
  int sum(int n) { int own = n * 2; return n == 0 ? 0 : sum(n - 1) + own; }
  Runnable later(int n) { int kept = n * 2; return () -> System.out.println(kept); }
}
`,
    });
    const convert = (line, character) =>
      refusal("code_action", { file, line, character, action: "extract_field", newName: "v" });
    expect(await convert(3, 24)).toMatch(/^refused: .*\+ own;` at src\/a\/A.java:3 may get other values/s);
    expect(await convert(4, 31)).toMatch(/^refused: .*Hazard: .*A.java:4/s);
  });

  test("a method that JDT cannot inline is refused with JDT's reason", async () => {
    given({ "a.A": "class A { static int f(int p) { return p < 1 ? 0 : f(p - 1); } int g() { return f(2); } }" });
    expect(await refusal("code_action", { symbol: "A#f", action: "inline" })).toMatch(/^refused: .*recursive call/);
  });

  test("extracts an interface", async () => {
    given({ "a.A": "public class A {\n  public int f() { return 1; }\n  public void g() {}\n}\n" });
    await apply("code_action", { symbol: "a.A", action: "extract_interface", newName: "F", members: ["f"] });
    expect(source("a.A")).toContain("class A implements F");
    expect(source("a.F").replace(/\s+/g, " ")).toBe(" public interface F { int f(); } ");
  });

  test("inlines a variable, a constant and a method", async () => {
    given({
      "a.A":
        "class A {\n  static final int K = 3;\n  int twice(int n) { return n * 2; }\n  int f(int x) {\n    int t = twice(x);\n    return t + K;\n  }\n}\n",
    });
    await apply("code_action", { file, line: 6, name: "t", action: "inline" });
    for (const symbol of ["A#K", "A#twice"]) await apply("code_action", { symbol, action: "inline" });
    expect(source("a.A")).toBe("class A {\n  int f(int x) {\n    return x * 2 + 3;\n  }\n}\n");
  });

  test.for([
    ["generate_getters", undefined, "  public String getName() {\n    return name;"],
    ["generate_setters", ["age"], "void setAge(int age)"],
    ["generate_accessors", ["name"], "void setName(String name)"],
    ["generate_constructor", undefined, "A(String name, int age)"],
    ["generate_to_string", ["age"], '"A [age=" + age + "]"'],
    ["generate_equals_hash_code", undefined, "Objects.hash(name, age)"],
    ["override_methods", undefined, "public void run()"],
    ["generate_delegates", ["name.charAt(int)"], "return name.charAt("],
  ])("%s", async ([action, members, expected]) => {
    given({ "a.A": "abstract class A implements Runnable {\n  String name;\n  int age;\n}\n" });
    await apply("code_action", { symbol: "a.A", action, members });
    expect(source("a.A")).toContain(expected);
  });

  test.for([
    ["add_override", "public int hashCode() { return 1; }", "@Override"],
    ["add_deprecated", "/** @deprecated */\n  void f() {}", "@Deprecated"],
    ["add_final", "void f(int n) {}", "final int n"],
    [
      "use_lambdas",
      "Runnable r = new Runnable() { public void run() { System.out.println(1); } };",
      "() -> System.out.println(1)",
    ],
    [
      "use_instanceof_patterns",
      "void f(Object o) { if (o instanceof String) { String s = (String) o; s.length(); } }",
      "instanceof String s",
    ],
    [
      "use_switch_expressions",
      "int f(int n) { int r; switch (n) { case 1: r = 2; break; default: r = 3; break; } return r; }",
      "case 1 ->",
    ],
    ["use_text_blocks", 'String s = "a\\n" + "b\\n" + "c\\n";', '"""'],
    [
      "use_try_with_resources",
      'void f() throws Exception { java.io.Reader r = new java.io.FileReader(""); try { r.read(); } finally { r.close(); } }',
      "try (r) { r.read(); }",
    ],
    ["qualify_members", "int n; int f() { return n; }", "this.n"],
    ["qualify_static_members", "static int n; int f() { return n; }", "A.n"],
    ["remove_redundant_code", "A() { super(); }", "A() { }"],
  ])("%s", async ([action, member, expected]) => {
    given({ "a.A": `class A {\n  ${member}\n}\n` });
    await apply("code_action", { file, action });
    expect(source("a.A")).toContain(expected);
  });
});
