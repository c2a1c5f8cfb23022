import { jupiter, sources } from "./support.js";

const makers = [
  "array",
  "constructor",
  "singleton",
  "setter",
  "inherited",
  "constant",
  "alias",
  "local",
  "property",
  "store",
  "kept",
];

/** Two classes that run one after the other. Only the first runs `Source.<name>()`, and the second finds its result. */
function pair(name, code, annotation = "") {
  const test = (letter) => [
    `test/state.${name}${letter}Test`,
    `${jupiter}${annotation} class ${name}${letter}Test { @Test void a() throws Exception { ${code} } }`,
  ];
  return Object.fromEntries([test("A"), test("B")]);
}

const once = (name, code) => ({
  [`test/state.${name}Test`]: `${jupiter}class ${name}Test { @Test void a() throws Exception { ${code} } }`,
});

const extension = (name, body) =>
  `import org.junit.jupiter.api.extension.*; class ${name} implements BeforeAllCallback {
  public void beforeAll(ExtensionContext context) { ${body} } }`;

/** Ways in which a test gets an input from an earlier class, or from somewhere that git does not show. */
export const stateFiles = {
  ".gitignore": "target\nlocal.*\n",
  "local.txt": "1",
  "src/test/resources/local.properties": "1",
  ...sources({
    "main/state.Source": `class Source {\n${makers.map((name) => `static int ${name}() { return 1; }`).join("\n")}\n}`,
    "main/state.Table":
      "class Table { static final int[] T = new int[2]; static int get() { if (T[1] == 0) T[1] = Source.array(); return T[1]; } }",
    ...pair("Array", "assertEquals(1, Table.get());"),
    "main/state.Made": "class Made { static int n; Made() { if (n == 0) n = Source.constructor(); } }",
    ...pair("Constructor", "new Made(); assertEquals(1, Made.n);"),
    "main/state.Single": `class Single { static final Single ONE = new Single();
  final java.util.Map<String, Integer> cache = new java.util.HashMap<>();
  int get() { return cache.computeIfAbsent("k", key -> Source.singleton()); } }`,
    ...pair("Singleton", "assertEquals(1, Single.ONE.get());"),
    "main/state.Box":
      "class Box { static Integer n; static Integer get() { return n; } static void set(int m) { n = m; } }",
    ...pair("Setter", "if (Box.get() == null) Box.set(Source.setter()); assertEquals(1, Box.get());"),
    "main/state.Base": "class Base { static int n; }",
    "main/state.Derived": "class Derived extends Base { static void fill() { if (n == 0) n = Source.inherited(); } }",
    ...pair("Inherited", "if (Base.n == 0) Derived.fill(); assertEquals(1, Base.n);"),
    "main/state.Kind": "enum Kind { ONE; int n; int get() { if (n == 0) n = Source.constant(); return n; } }",
    ...pair("Constant", 'assertEquals(1, Kind.valueOf("ONE").get());'),
    "main/state.Twice":
      "class Twice { static final java.util.List<Integer> IN = new java.util.ArrayList<>(), OUT = java.util.Collections.unmodifiableList(IN); }",
    ...once("AliasA", "Twice.IN.add(Source.alias()); "),
    ...once("AliasB", "assertFalse(Twice.OUT.contains(5));"),
    "main/state.Local":
      "class Local { static final ThreadLocal<Integer> N = ThreadLocal.withInitial(() -> Source.local()); }",
    ...pair("Local", "assertEquals(1, Local.N.get());"),
    ...pair(
      "Property",
      'if (System.getProperty("n") == null) System.setProperty("n", "" + Source.property()); assertEquals(1, Integer.getInteger("n"));',
    ),
    "test/state.Stores": extension(
      "Stores",
      `var store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
  org.junit.jupiter.api.Assertions.assertEquals(1, store.getOrComputeIfAbsent("n", key -> Source.store(), Integer.class));`,
    ),
    ...pair("Store", "", "@org.junit.jupiter.api.extension.ExtendWith(Stores.class)"),
    "main/state.Keeper":
      'class Keeper extends java.util.logging.Formatter { int n = Source.kept(); public String format(java.util.logging.LogRecord r) { return "" + n; } }',
    ...pair(
      "Kept",
      `var handler = java.util.logging.Logger.getLogger("").getHandlers()[0];
  if (!(handler.getFormatter() instanceof Keeper)) handler.setFormatter(new Keeper());
  assertEquals("1", handler.getFormatter().format(null));`,
    ),
    "main/state.Late":
      "class Late { static int n; static int first() { return 1; } static int second() { return 1; } }",
    "test/state.LateATest": `${jupiter}@TestMethodOrder(MethodOrderer.MethodName.class) class LateATest {
  @Test void a() { Late.first(); } @Test void b() { Late.n = Late.second(); } @Test void c() { Late.first(); } }`,
    ...once("LateB", "assertTrue(Late.n < 2);"),
    "main/state.Pool": `class Pool { static final java.util.Map<String, Integer> FIXED = new java.util.HashMap<>(java.util.Map.of("a", 1));
  static final java.util.logging.Logger LOG = java.util.logging.Logger.getLogger("pool");
  static final ThreadLocal<char[]> BUFFER = ThreadLocal.withInitial(() -> new char[1]);
  static int use(char c) { BUFFER.get()[0] = c; LOG.fine("used"); return FIXED.keySet().size(); } }`,
    "main/state.Aside": "class Aside { static int one() { return 1; } }",
    ...once("PoolA", "assertEquals(1, Pool.use('a'));"),
    ...once("PoolB", "assertEquals(Aside.one(), Pool.use('b'));"),
    ...once("PoolC", "assertEquals(1, Pool.use('c'));"),
    "main/state.read.Unloaded": 'class Unloaded { String text() { return "clean"; } }',
    ...once(
      "Bytes",
      `var folder = java.nio.file.Path.of(Source.class.getResource("read").toURI());
  for (var file : folder.toFile().listFiles())
    assertFalse(new String(java.nio.file.Files.readAllBytes(file.toPath())).contains("dirty"));`,
    ),
    "main/state.Rewritten":
      'public class Rewritten { public String toString() { return "before"; } static int unused() { return 1; } }',
    "main/state.Copied":
      'public class Copied { public String toString() { return "copy"; } static int unused() { return 1; } }',
    "test/state.Loader": `class Loader extends ClassLoader { Loader() { super(null); }
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (var in = Loader.class.getResourceAsStream("/" + name.replace('.', '/') + ".class")) {
      byte[] bytes = new String(in.readAllBytes(), "ISO-8859-1").replace("before", "behind").getBytes("ISO-8859-1");
      return defineClass(name, bytes, 0, bytes.length);
    } catch (java.io.IOException error) { throw new ClassNotFoundException(name); } }
  static String text(String name) throws Exception { return new Loader().loadClass(name).getConstructor().newInstance().toString(); } }`,
    ...once("Rewritten", 'assertEquals("behind", Loader.text("state.Rewritten"));'),
    ...once("Copied", 'assertEquals("copy", Loader.text("state.Copied"));'),
    ...once("Optional", 'assertThrows(ClassNotFoundException.class, () -> Class.forName("state.Later"));'),
    ...once("IgnoredFile", 'assertEquals("1", java.nio.file.Files.readString(java.nio.file.Path.of("local.txt")));'),
    ...once("IgnoredResource", "assertEquals('1', getClass().getResourceAsStream(\"/local.properties\").read());"),
    ...once("Variable", 'assertNull(System.getenv("RECORDS_MODE"));'),
    ...once(
      "Process",
      'new ProcessBuilder(System.getProperty("java.home") + "/bin/java", "-version").start().waitFor(); assertEquals(1, new Spawned().one());',
    ),
    "main/state.Spawned": "class Spawned { int one() { return 1; } }",
  }),
};

const main = "src/main/java/state";
const capital = (name) => name[0].toUpperCase() + name.slice(1);

/** An edit, and the classes that records choose for it. */
export const stateEdits = [
  ...makers.map((name) => [
    `what an earlier class left: ${name}`,
    `${main}/Source.java`,
    `${name}() { return 1`,
    `${name}() { return 5`,
    [`${capital(name)}ATest`, `${capital(name)}BTest`],
  ]),
  [
    "the test that changed a field",
    `${main}/Late.java`,
    "second() { return 1",
    "second() { return 5",
    ["LateATest", "LateBTest"],
  ],
  ["the other tests of its class", `${main}/Late.java`, "first() { return 1", "first() { return 5", ["LateATest"]],
  ["code beside constants, a logger and a buffer", `${main}/Aside.java`, "return 1", "return 5", ["PoolBTest"]],
  ["a class file that is read as data", `${main}/read/Unloaded.java`, "clean", "dirty", ["BytesTest"]],
  [
    "a new class in a listed folder",
    `${main}/read/New.java`,
    undefined,
    "package state.read; class New {}",
    ["BytesTest"],
  ],
  ["a class that was looked for", `${main}/Later.java`, undefined, "package state; class Later {}", ["OptionalTest"]],
  ["any code of a class that a loader rewrote", `${main}/Rewritten.java`, "return 1", "return 5", ["RewrittenTest"]],
  ["code that ran in a class that a loader read", `${main}/Copied.java`, '"copy"', '"other"', ["CopiedTest"]],
  ["code that did not run in that class", `${main}/Copied.java`, "return 1", "return 5", []],
  ["a data file that git ignores", "local.txt", "1", "2", ["IgnoredFileTest"]],
  ["a resource that git ignores", "src/test/resources/local.properties", "1", "2", ["IgnoredResourceTest"]],
];
