import { describe, expect, test } from "vitest";
import { looseDocument } from "../../src/java/refactor/engine/edits.js";
import { headerOf, trailingSpaces } from "../../src/java/refactor/engine/tidy.js";
import { mapperHazards, statementsIn } from "../../src/java/refactor/review/mappers.js";
import { outerNameHazards } from "../../src/java/refactor/review/outer-names.js";
import { resourceHazards } from "../../src/java/refactor/review/resources.js";
import { sidesOf } from "../../src/java/refactor/review/sides.js";

const imports = [
  "jakarta.persistence",
  "com.fasterxml.jackson.annotation",
  "org.springframework.web.bind.annotation",
  "org.springframework.context.annotation",
  "org.springframework.stereotype",
  "lombok",
].map((name) => `import ${name}.*;`);

/** The sides of a change that replaces `from` by `to` in A.java, beside other files that stay. */
function sidesFor(code, from, to, others = {}, newPath = "src/a/A.java") {
  const oldText = `package a; ${imports.join(" ")}\n${code}`;
  const step = { from: "src/a/A.java", to: newPath, oldText, text: oldText.replaceAll(from, to) };
  const texts = new Map(Object.entries({ ...others, [step.to]: step.text }));
  const sources = [...texts.keys()].filter((path) => path.endsWith(".java"));
  const view = {
    sources,
    files: new Map([...texts.keys()].map((path) => [path, {}])),
    project: { moduleOf: () => ({ kind: "maven" }), sourceRoots: ["src"] },
    text: (path) => texts.get(path),
    document: (path) => looseDocument(path, texts.get(path)),
    perFile: (path, derive) => derive(texts.get(path)),
    remember: (_, compute) => compute(),
    sourcesWhere: (index, _, passes) => sources.filter((path) => passes(index.derive(texts.get(path)), path)),
  };
  return sidesOf(view, [step]);
}

function hazardsOf(...change) {
  const sides = sidesFor(...change);
  return [...outerNameHazards(sides), ...resourceHazards(sides, () => [])].join("\n");
}

const name = /(?<!["#.])\bname\b(?! = ")|(?<=get|set)Name\b/g;
const title = (found) => (found === "name" ? "title" : "Title");
const bean = "private String name; public String getName() { return name; }";

describe("renaming `name`", () => {
  test.for([
    [
      "@Entity class A { String name; }",
      'column "name". That would no longer hold. To keep the name, use @Column(name = "name")',
    ],
    [
      "@MappedSuperclass class A { @Id int getId() {} String getName() {} }",
      'a.A#getName(): JPA stores it in the column "name"',
    ],
    ["@Entity class A { @ManyToOne B name; }", "derives its join column"],
    [
      '@Entity class A { @ManyToOne @JoinColumn(name = "x") B name; } class B { @OneToMany(mappedBy = "name") Set<A> all; }',
      'looked up as "name" at src/a/A.java:2',
    ],
    [
      '@Entity class A { @Column(name = "x") String name; } interface R { @Query("from A a where a.name = 1") A f(); }',
      "a query in A.java",
    ],
    [
      '@Entity class A { @Column(name = "x") String name; } interface R extends Repository<A> { A findByName(); }',
      "Spring Data derives a query",
    ],
    [`@JsonInclude class A { ${bean} }`, 'a.A#name: it is written to JSON as "name". That'],
    [
      "@Data class A { private int name; } record Page(List<A> all) {} @RestController class C { @GetMapping Page f() {} }",
      "written to JSON",
    ],
    ["record A(int name) {} class U { String f(A one) { return mapper.writeValueAsString(one); } }", "written to JSON"],
    ["enum A { name } class B { @JsonProperty A kind; }", 'written to JSON as "name"'],
    [
      "import com.google.gson.Gson; class A { private int name; Object f() { return gson.fromJson(s, A.class); } }",
      "@SerializedName",
    ],
    ["import jakarta.xml.bind.annotation.*; @XmlRootElement class A { public int name; }", "written to XML"],
    ["class A { @GetMapping void f(int a, @PathVariable String name) {} }", '@PathVariable("name")'],
    ['@ConfigurationProperties("app") record B(A inner) {} record A(int name) {}', 'configuration key "name"'],
    ["class A { @Bean X name() {} @Bean X other() {} }", 'the bean "name"'],
    ["class A { static final long serialVersionUID = 1; int name; }", "serialized objects hold it"],
    [
      `@JsonNaming(Snake.class) class A { ${bean} }`,
      'under a name that is derived from "name". That would no longer hold.',
    ],
    [
      `import jakarta.xml.bind.annotation.*; @XmlRootElement class A { ${bean} }`,
      "a.A#getName(): it is written to XML",
    ],
    ["@Data class A { int name; } @Controller class C { @PostMapping void f(@Valid A a) {} }", "request parameter"],
    ["class A { native void name(); }", "a native library"],
    ['class A { void name() {} } class B { Object m = A.class.getDeclaredMethod("name"); }', "looked up"],
    ['class A { @MethodSource({"x", "name"}) void t() {} static Object name() {} }', "looked up"],
    ["class A { @MethodSource void name(int x) {} static Object fixed() {} }", "takes its arguments"],
    ['enum A { name; Object o = A.valueOf("name"); }', "looked up"],
  ])("is a hazard in %s", ([code, reason]) => {
    expect(hazardsOf(code, name, title)).toContain(reason);
  });

  test.for([
    `class A { ${bean} }`,
    '@Entity class A { @Column(name = "x") String name; }',
    "@Entity class A { @Transient String name; } class B { transient int name; }",
    "@Entity class A { static int name; }",
    `class A { @JsonProperty("label") ${bean} }`,
    `class A { @JsonIgnore ${bean} }`,
    "@JsonInclude class A { private int name; }",
    `class A { ${bean} } @Controller class C { @GetMapping String f(A form) {} }`,
    'class A { @GetMapping void f(@RequestParam("q") String name) {} }',
    "class A { @Bean X name() {} }",
    'class A { void name() {} } class B { Object m = B.class.getDeclaredMethod("name"), f = A.class.getField("name"); }',
    'class A { @MethodSource("x") void name(int x) {} }',
  ])("is free in %s", (code) => {
    expect(hazardsOf(code, name, title)).toBe("");
  });
});

test.for([
  ["class A { Object readResolve() {} }", "readResolve", "other", "serialization looks for readResolve"],
  ["class A { Object other() {} }", "other", "writeReplace", "would get a new meaning"],
  ["class A { private void writeObject(ObjectOutputStream o) {} }", "private", "public", "writeObject"],
  ["class A { void writeObject(Object o) {} }", "writeObject", "write", ""],
  ["class A { public static void main(String... args) {} }", "main", "start", "the JVM calls it as main"],
  ["class A { public static void main(String[] args) {} }", "class A", "class B", ""],
  ["@JsonInclude class A { public int total() {} }", "total", "getTotal", 'written to JSON as "total"'],
  [
    "@JsonInclude class A { public int n; }",
    "public int n;",
    "int n; public int getN() {} public void setN(int x) {}",
    "",
  ],
  ["class Pet {} @Controller class C { @GetMapping void f(Pet p) {} }", "Pet", "Cat", 'from Spring MVC as "pet"'],
  ["@Entity class A {}", "class A", "class B", '@Entity(name = "A")'],
  ['@Entity @Table(name = "t") class A {}', "class A", "class B", ""],
  ["@MappedSuperclass class B {} @Entity class A extends B { int n; }", /\{\}(.*) int n;/g, "{ int n; }$1", ""],
  ["class B {} @Entity class A extends B { int n; }", /\{\}(.*) int n;/g, "{ int n; }$1", 'column "n"'],
  ["class ATest { @Test void f() {} }", "ATest", "AChecks", "Surefire"],
  ["class ATest { @Test void f() {} }", "ATest", "BTests", ""],
  ["class A extends TestCase { public void testIt() {} }", "public void testIt() {}", "", ""],
  ['class A {} class B { Object c = Class.forName("a.A"); }', "class A", "class C", 'looked up as "a.A"'],
  ['class A {} class B { Object c = Class.forName("a.A"); }', /\bA\b/g, "C", ""],
  ['@Service class Mail {} class B { @Qualifier("mail") Object o; }', "Mail", "Post", '@Service("mail")'],
  ["@Service class Mail {}", "Mail", "Post", ""],
  ["interface R extends Repository<A> { A findByName(); }", "findByName", "findByTitle", "derives its query"],
  ["interface R extends Repository<A> { A findByName(); }", "findByName", "getByName", ""],
])("%s, with %s as %s", ([code, from, to, reason]) => {
  const hazards = hazardsOf(code, from, to);
  if (reason) expect(hazards).toContain(reason);
  else expect(hazards).toBe("");
});

test("a class that moves to another package", () => {
  const moved = (code, others = {}) => hazardsOf(code, "package a", "package b", others, "src/b/A.java");
  expect(moved('class A { Object u = getClass().getResource("x.txt"); }')).toBe(
    "getResource at src/a/A.java:2 would no longer find a/x.txt.",
  );
  expect(moved('class A { Object u = A.class.getResource("/x.txt"), v = loader.getResource("a/x.txt"); }')).toBe("");
  const computed = "class A { Object u = A.class.getResourceAsStream(file); }";
  expect([moved(computed), moved(computed, { "src/a/x.txt": "" })]).toEqual([
    "",
    expect.stringContaining("files in a/"),
  ]);
  const base = { "src/a/B.java": 'package a; public abstract class B { Object u = getClass().getResource("x"); }' };
  expect(moved("class A extends a.B {}", base)).toContain("src/a/B.java:1");
  expect(
    moved("@Service class A {}", { "src/a/App.java": "package a; @SpringBootApplication class App {}" }),
  ).toContain("scanning");
  expect(moved("class A { static void main() {} }", { "pom.xml": "<mainClass>a.A</mainClass>" })).toContain(
    "pom.xml starts it",
  );
  const loader = {
    "src/a/U.java": "class U { Object l = ServiceLoader.load(S.class); }",
    "META-INF/services/a.S": "a.A\n",
  };
  expect(moved("class A implements S {}", loader)).toContain("ServiceLoader finds it");
});

test("a generated mapper may follow a rename, but not lose or gain a statement", () => {
  const mapper = (...lines) => statementsIn(`class MImpl implements M { V of(C c) {\n${lines.join("\n")}\n} }`);
  const old = mapper("v.id = c.id;", "v.setTel( c.getTel() );");
  const renamed = mapper("v.setPhone( c.getPhone() );", "v.id = c.id;");
  const hazards = (before, after, code = "class C { int phone; }") =>
    mapperHazards(before, after, ["tel", "phone"], sidesFor(code, "", "").after).join();
  expect(hazards(old, renamed)).toBe("");
  expect(hazards(old, renamed, "class C { int tel, phone; }")).toContain("would newly run `v.setPhone(");
  expect(hazards(old, mapper("v.id = c.id;"))).toContain("M#of would no longer run `v.setTel(");
  expect(hazards(mapper("v.id = c.id;"), old)).toContain("would newly run");
});

test("only new lines lose their trailing spaces", () => {
  const trimmed = (old, text) => trailingSpaces(old, text).map(({ start, end }) => [start, end]);
  expect(trimmed("a \r\nb\r\n", "a \r\n  \r\nb\r\n")).toEqual([[4, 6]]);
  expect(trimmed("a \nb\n", "c \nb\n")).toEqual([]);
});

test("a header is what stands above the package, or above the first type's Javadoc", () => {
  expect(headerOf("/** Ours. */\n\npackage a;")).toBe("/** Ours. */\n\n");
  expect(headerOf("// Ours.\n/** An A. */\nclass A {}")).toBe("// Ours.\n");
  expect(headerOf("/** An A. */\nclass A {}")).toBeUndefined();
});
