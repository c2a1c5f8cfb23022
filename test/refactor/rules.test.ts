import { describe, expect, test } from "vitest";
import { evenIfUnrendered } from "../../src/tools/refactor/written.js";
import { read, snapshot } from "../support/files.js";
import { onWindows } from "../support/platform.js";
import { pathOf, sharedProject } from "./support.js";

const { root, given, source, json, text, apply, refusal } = sharedProject({
  env: { NODE_OPTIONS: `--import=${new URL("edit-meanwhile.mjs", import.meta.url)}` },
});

const lines = (...all) => `${all.join("\n")}\n`;
const method = (...body) =>
  lines(
    "class Use {",
    "  void f(String s, int a, int b, boolean p) {",
    ...body.map((line) => `    ${line}`),
    "  }",
    "}",
  );

const libraries = {
  "old.Old": lines(
    "public class Old {",
    "  public static void same(Object a, Object b) {}",
    "  public static int twice(int n) { return n; }",
    "  public static void log(String format, Object... args) {}",
    "}",
  ),
  "lib.New": lines(
    "public class New {",
    "  public static New that(Object a) { return null; }",
    "  public void is(Object b) {}",
    "  public static void info(Object... args) {}",
    "}",
  ),
};

describe("java_rewrite", () => {
  test("a migration moves imports and comments along, keeps CRLF, and can be undone", async () => {
    const file = (...parts) => `\uFEFFpackage a;\n\n${parts.join("")}`.replaceAll("\n", "\r\n");
    const head = (...imports) => lines(imports[0], "", "import java.util.Map;", ...imports.slice(1), "");
    const before = [
      "same(/* wanted */ 1, s.length()); // tail",
      "same(s.trim(), // why",
      "    s.strip());",
      "Old.same(a, b);",
    ];
    given({
      ...libraries,
      [pathOf("a.Use")]: file(head("import static old.Old.same;", "import old.Old;"), method(...before)),
    });
    const original = snapshot(root);
    const rule = { pattern: "Old.same($a, $b)", replacement: "that($b).is($a)", imports: ["lib.New.that"] };
    const { warnings, changeId } = await apply("rewrite", rule);
    const after = [
      "that(s.length()).is(/* wanted */ 1); // tail",
      "// why",
      "that(s.strip()).is(s.trim());",
      "that(b).is(a);",
    ];
    expect(read(root, pathOf("a.Use"))).toBe(file(head("import static lib.New.that;"), method(...after)));
    expect(warnings.join()).toMatch(
      /1 match \(src\/a\/Use.java:11\).* changes its order.*may change behaviour on purpose/,
    );
    await json("undo", { changeId });
    expect(snapshot(root)).toEqual(original);
  });

  test("parentheses come and go by precedence, in nested matches and in chains of operators", async () => {
    const code = (...body) => `import static old.Old.*;\n${method(...body, "log(s);")}`;
    given({
      ...libraries,
      "a.Use": code(
        "a = twice(a + b) * 3 - twice(twice(-a));",
        "p = !(s.length() == 0) && s != null && !s.isEmpty() && p;",
      ),
    });
    await apply("rewrite", { pattern: "twice($x)", replacement: "1-$x" });
    await apply("rewrite", { pattern: "$s != null && !$s.isEmpty()", replacement: "$s == null || $s.isBlank()" });
    await apply("rewrite", { pattern: "$s.length() == 0", where: { $s: "String" }, replacement: "$s.isEmpty()" });
    expect(source("a.Use")).toBe(
      code("a = (1-(a + b)) * 3 - (1-(1- -a));", "p = !s.isEmpty() && (s == null || s.isBlank()) && p;"),
    );
  });

  test("statements get braces where they need them, an empty list takes its comma, and nothing deletes", async () => {
    const body = [
      'if (p) log("x"); else log("y", a, b);',
      'switch (a) { case 1 -> log("z"); default -> {} }',
      'log("w");',
    ];
    given({ ...libraries, "a.Use": `import static old.Old.*;\n\n${method(...body)}` });
    const pattern = "log($f, $args...);";
    const { changeId } = await apply("rewrite", { pattern, replacement: "if (a > 0) lib.New.info($f, $args...);" });
    expect(source("a.Use")).toBe(
      `\nimport lib.New;\n\n${method(
        "if (p) {",
        '  if (a > 0) New.info("x");',
        '} else if (a > 0) New.info("y", a, b);',
        "switch (a) { case 1 -> {",
        '  if (a > 0) New.info("z");',
        "} default -> {} }",
        'if (a > 0) New.info("w");',
      )}`,
    );
    await json("undo", { changeId });
    await apply("rewrite", { pattern, replacement: "" });
    expect(source("a.Use").trimStart()).toBe(method("if (p) {} else {}", "switch (a) { case 1 -> {} default -> {} }"));
  });

  test("a simple name is imported if it is clear, and a qualified one stays where its simple name is taken", async () => {
    const user = (name, more) =>
      `import java.util.Arrays;\nclass ${name} { Object o = Arrays.asList(1, new int[0].length); ${more} }\n`;
    given({ "a.Free": user("Free", ""), "a.Taken": user("Taken", "class List {}") });
    const pattern = "Arrays.asList($xs...)";
    expect(await refusal("rewrite", { pattern, replacement: "List.of($xs...)" })).toMatch(
      /^ambiguous_symbol: List could be java.awt.List, java.util.List\./,
    );
    await apply("rewrite", { pattern, replacement: "java.util.List.of($xs...)" });
    await apply("rewrite", { pattern: "$a.length", replacement: "Objects.hash($a)", path: pathOf("a.Free") });
    expect(source("a.Free")).toBe(
      "import java.util.List;\nimport java.util.Objects;\nclass Free { Object o = List.of(1, Objects.hash(new int[0]));  }\n",
    );
    expect(source("a.Taken")).toBe(
      "class Taken { Object o = java.util.List.of(1, new int[0].length); class List {} }\n",
    );
  });

  test("bad rules name their fault, and what breaks the build or hides a name is not written", async () => {
    given({ "a.Use": "class Use { String e; Object o = e.trim(); }\n" });
    const fault = (replacement, more = {}) => refusal("rewrite", { pattern: "$s.trim()", replacement, ...more });
    expect(await fault("$t.strip()")).toBe("invalid_arguments: replacement: $t is not a hole of the pattern.");
    expect(await fault("f($s...)")).toContain("$s is one expression in the pattern");
    expect(await fault("$s.strip();")).toContain("it must be an expression");
    expect(await fault("f($s +)")).toContain("The replacement does not parse at character 6");
    expect(await fault("$s", { imports: ["java.util.List"] })).toContain("java.util.List is not used");
    expect(await fault("$s", { where: { $s: "Thread" } })).toBe("refused: No code matches $s.trim().");
    expect(await fault("$s.shrink()")).toMatch(/^would_break_build/);
    expect(await fault('java.util.Optional.of("").map(e -> $s)')).toMatch(/^refused.*e may hide another in 1 match/s);
  });

  test("a large preview leads with the edits by file and the hazards, and pages its diff", async () => {
    const body = Array.from({ length: 150 }, (_, index) => `  Object field${index} = e.trim();`);
    given({
      "a.Many": lines("class Many {", "  String e;", ...body, "}"),
      "b.One": 'class One { Object o = "".trim(); }\n',
    });
    const rule = { pattern: "$s.trim()", replacement: 'java.util.Optional.of("").map(e -> $s)' };
    const page = (await text("rewrite", rule)).replace(/^Warning: .*\n/gm, "").split("\n");
    expect(page.slice(1, 5)).toEqual([
      "Edits by file:",
      expect.stringMatching(/^src\/a\/: Many.java \d{3}$/),
      expect.stringMatching(/^src\/b\/: One.java \d$/),
      expect.stringMatching(/^Hazard: /),
    ]);
    expect(page[5]).toBe("--- a/src/a/Many.java");
    expect(page.at(-1)).toMatch(/^\d+ more lines of diff: offset=\d+$/);
  });
});

describe("restructuring", () => {
  const act = (symbol, action, more = {}) => apply("code_action", { symbol, action, ...more });
  const refused = (symbol, action, more = {}) => refusal("code_action", { symbol, action, ...more });

  test("a member goes up with what it needs and its comments, replaces only exact copies, and comes down again", async () => {
    const size = ["  // Counts.", "  int size() {", "    return this.names.size();", "  }"];
    const names = "  List<String> names = new ArrayList<>();";
    const imports = ["", "import java.util.ArrayList;", "import java.util.List;", ""];
    given({
      "a.Base": lines("", "class Base {", "}"),
      "a.A": lines(...imports, "class A extends Base {", names, "", ...size, "", "  int one() { return 1; }", "}"),
      "a.B": lines("class B extends Base {", "  int one() { return 1; }", "}"),
      "a.C": lines("class C extends Base {", "  int one() { return 2; }", "}"),
    });
    await act("A#size", "pull_up");
    expect(source("a.Base").replace(/\n\n+/g, "\n")).toBe(
      lines(...imports.slice(0, 3), "class Base {", names, ...size, "}"),
    );
    expect(source("a.A")).not.toMatch(/import|names|Counts/);
    expect(await refused("A#one", "pull_up")).toContain("a.C#one() would newly override");
    await act("A#one", "pull_up", { force: true });
    expect(["A", "B", "C"].map((name) => source(`a.${name}`).includes("one()"))).toEqual([false, false, true]);
    await act("Base", "push_down", { members: ["size", "names"] });
    expect(source("a.Base")).not.toMatch(/import|names/);
    for (const name of ["A", "B", "C"]) expect(source(`a.${name}`)).toContain(lines(...size));
  });

  test("a move in the hierarchy says whose behaviour it changes", async () => {
    given({
      "a.Top": 'class Top { static int n; public String toString() { return "top"; } }\n',
      "a.Named": "interface Named {}\n",
      "a.A":
        "class A extends Top implements Named { Object self() { return this; } long at = System.nanoTime(); public int hashCode() { return 1; } }\n",
      "a.B": "class B extends Top {}\n",
    });
    expect(await refused("A#hashCode", "pull_up")).toContain(
      "Objects of a.B, a.Top will run a.A#hashCode() in place of the one of java.lang.Object.",
    );
    expect(await refused("A#at", "pull_up")).toContain("The first value of a.A#at will be worked out earlier");
    expect(await refused("Top#toString", "push_down")).toContain(
      "Objects of a.Top will run the one of java.lang.Object",
    );
    expect(await refused("Top#n", "push_down")).toContain("Use java_move");
    expect(await refused("A#at", "pull_up", { to: "B" })).toMatch(
      /^invalid_arguments: to: B .* Choose from: a\.(Top|Named), a\.(Top|Named)\.$/,
    );
    expect(await refused("A#self", "pull_up")).toBe("refused: self uses this as a value, which JDT cannot pull up.");
    await act("A#hashCode", "pull_up", { to: "Named" });
    expect(source("a.Named")).toContain("int hashCode();");
  });

  test("a field is encapsulated in the style of its file, unless a use would then do more", async () => {
    const file = (...members) => lines("public class A", "{", ...members, "}").replaceAll("\n", "\r\n");
    const loud = ["\tpublic int getLoud()", "\t{", "\t\treturn loud++;", "\t}"];
    given({
      [pathOf("a.A")]: `package a;\r\n${file("\tpublic int n;", "\tpublic int loud;", "", ...loud)}`,
      "a.B": "class B { A a() { return null; } void f(A a) { a.n += a.loud; a().loud++; } }\n",
    });
    await act("A#n", "encapsulate_field");
    const getter = ["\tpublic int getN()", "\t{", "\t\treturn n;", "\t}"];
    const setter = ["\tpublic void setN(int n)", "\t{", "\t\tthis.n = n;", "\t}"];
    expect(source("a.A")).toBe(
      file("\tprivate int n;", "\tpublic int loud;", "", ...loud, "", ...getter, "", ...setter),
    );
    expect(source("a.B")).toContain("a.setN(a.getN() + a.loud);");
    expect(await refused("A#loud", "encapsulate_field")).toContain("`a.getLoud()` at src/a/B.java:2 would newly run");
  });

  test("encapsulating minds a receiver that would be worked out twice, and not a setter that no use needs", async () => {
    given({
      "a.A": "class A { int n; int size; A setSize(int size) { this.size = size; return this; } }\n",
      "a.B": "class B { int made; A a() { made++; return new A(); } int f(A a) { a().n++; return a.size; } }\n",
    });
    expect(await refused("A#n", "encapsulate_field")).toContain("`a()` at src/a/B.java:2 would run more often");
    await act("A#size", "encapsulate_field");
    expect(source("a.B")).toContain("return a.getSize();");
  });

  test("a method moves to a parameter that cannot be null, and parameters become an object", async () => {
    given({
      "a.A": lines(
        "class A {",
        "  int n;",
        "  String show(B b, int x) { return b.name + n + x; }",
        '  String maybe(B b) { return b == null ? "" : b.name; }',
        "  int area(String unit, int w, int h) { return w * h; }",
        '  Object use(B b) { return show(b, area("m", 1, 2)); }',
        "}",
      ),
      "a.B": lines("class B {", "  String name;", "}"),
    });
    expect(await refused("A#maybe", "move_method")).toContain("maybe may work today when b is null");
    await act("A#show", "move_method", { to: "b" });
    await act("A#area", "introduce_parameter_object", { newName: "Size", members: ["w", "h"] });
    expect(source("a.B")).toContain("String show(A a, int x) { return name + a.n + x; }");
    expect(source("a.A")).toContain("int area(String unit, Size size) { return size.getW() * size.getH(); }");
    expect(source("a.A")).toContain('return b.show(this, area("m", new Size(1, 2)));');
    expect(source("a.Size")).toContain(lines("  public int getW() {", "    return w;", "  }"));
  });

  test("a class becomes a record that keeps a constructor which does more, and says what it gains", async () => {
    const constructor = ["  Box(List<T> items) {", "    this.items = List.copyOf(items);", "  }"];
    given({
      "a.Point": lines(
        "final class Point {",
        "  private final int x, y;",
        "",
        "  Point(int y, int x) {",
        "    this.x = x;",
        "    this.y = y;",
        "  }",
        "",
        "  int getX() { return x; }",
        "",
        "  int sum() { return getX() + y; }",
        "}",
      ),
      "a.Box": lines(
        "import java.util.List;",
        "class Box<T> implements Cloneable {",
        "  final List<T> items;",
        "",
        ...constructor,
        "}",
      ),
      "a.Counter": "class Counter { int n; Counter(int n) { this.n = n; } void up() { n++; } }\n",
      "a.Use": "class Use { Object o = new Point(1, 2).getX() + new Box<>(null).items.size(); }\n",
    });
    expect(await refused("a.Counter", "convert_to_record")).toContain("n is written at src/a/Counter.java:2");
    expect(await refused("a.Point", "convert_to_record")).toContain(
      "a.Point will get a record's equals(Object), hashCode(), toString()",
    );
    for (const type of ["a.Point", "a.Box"]) await act(type, "convert_to_record", { force: true });
    expect(source("a.Point")).toBe(lines("record Point(int y, int x) {", "  int sum() { return x() + y; }", "}"));
    expect(source("a.Box")).toBe(
      lines("import java.util.List;", "record Box<T>(List<T> items) implements Cloneable {", ...constructor, "}"),
    );
    expect(source("a.Use")).toContain("new Point(1, 2).x() + new Box<>(null).items().size()");
  });
});

test("organizing imports keeps a static member with the class that it is inherited by", async () => {
  given({
    "lib.Hidden": "class Hidden { public static int h() { return 1; } public static final int H = 1; }\n",
    "lib.Open": "public class Open extends Hidden {}\n",
    "a.A": "import static lib.Open.*;\nimport java.util.Set;\nclass A { int n = h() + H; }\n",
  });
  await apply("organize_imports", { file: pathOf("a.A") });
  expect(source("a.A")).toBe("import static lib.Open.H;\nimport static lib.Open.h;\nclass A { int n = h() + H; }\n");
});

test("a property's rename lists the query methods that are derived from it", async () => {
  given({
    "a.Person": "class Person { String name; }\n",
    "a.Owner": "class Owner extends Person {}\n",
    "a.Pet": "class Pet { Owner owner; String name; }\n",
    "a.Repository": "interface Repository<T> {}\ninterface Store<T> extends Repository<T> {}\n",
    "a.Owners": "interface Owners extends Store<Owner> {\nvoid findByNameLike();\nvoid findByNames();\n}\n",
    "a.Pets": "interface Pets extends Repository<Pet> {\nvoid findByName();\nvoid countByIdAndOwner_Name();\n}\n",
  });
  const { mentions } = await json("rename", { symbol: "Person#name", newName: "title" });
  expect(mentions.map(({ code }) => code).sort()).toEqual(["void countByIdAndOwner_Name();", "void findByNameLike();"]);
});

describe("no lost work", () => {
  const files = { "a.B": "class B { void f() {} }\n", "a.C": "class C { void g(B b) { b.f(); } }\n" };
  const rename = (newName) => json("rename", { symbol: "B#f", newName, apply: true });

  const lacksLastMoment = onWindows("a file cannot be kept open while it is replaced, to see an edit in that instant");
  test.each(["beforeItsTurn", ...(lacksLastMoment ? [] : ["atTheLastMoment"])])(
    "an edit %s stands, and the change is taken back",
    async (name) => {
      given(files);
      await expect(rename(name)).rejects.toThrow("conflict: src/a/C.java changed while the change was being written");
      expect([source("a.B"), source("a.C")]).toEqual([files["a.B"], `${files["a.C"]}// mine\n`]);
      expect(Object.keys(snapshot(root)).join()).not.toContain(".tmp");
    },
  );

  test("a new use that was not compiled with the change stops it, and other new code does not", async () => {
    given(files);
    await expect(rename("whileCompiling")).rejects.toThrow("conflict: src/a/D.java changed while");
    expect(source("a.B")).toBe(files["a.B"]);
    expect((await rename("besideIt")).files).toHaveLength(3);
    expect(source("a.E")).toBe("class E {}\n");
  });

  test("the id of a written change comes back although its answer cannot be made", () => {
    const fail = () => {
      throw new RangeError("Invalid string length");
    };
    const answer = evenIfUnrendered(
      { title: "Rename", changeId: "c1-ab", files: ["A.java"] },
      { data: fail, text: fail },
    );
    expect(answer.data()).toMatchObject({ applied: true, changeId: "c1-ab", files: ["A.java"] });
    expect(answer.text()).toMatch(/Invalid string length.*applied as changeId c1-ab/s);
  });
});
