import { dependency, module } from "./maven-project.js";
import { jupiter, sources } from "./support.js";

const core = dependency("t:core:7", "compile");

/** Each main class has one kind of trouble for mutation testing. `core` has JUnit 5, and `bare` no tests. */
export const mutationProject = {
  "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>top</artifactId><version>7</version>
<packaging>pom</packaging><modules><module>core</module><module>four</module><module>ng</module><module>bare</module></modules>
<properties><maven.compiler.release>17</maven.compiler.release><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin></plugins></build></project>`,
  "core/pom.xml": module("core", [dependency("org.junit.jupiter:junit-jupiter:5.11.4")], "<argLine>-Xmx64m</argLine>"),
  "four/pom.xml": module("four", [core, dependency("junit:junit:4.13.2")]),
  "ng/pom.xml": module("ng", [core, dependency("org.testng:testng:7.10.2")]),
  "bare/pom.xml": module("bare", []),
  ...sources({
    "core/main/c.Price": `public class Price {
  static final String UNIT = "ct";
  public static int of(int count) {
    return count;
  }
  static int unused(int count) {
    return count;
  }
}`,
    "core/test/c.PriceTest": `${jupiter}class PriceTest {
  @Test void few() { assertEquals(2, Price.of(2)); }
  @Test void many() { assertTrue(Price.of(50) > 0); }
  @Test void other() {}
}`,
    "core/main/c.Endless": `class Endless {
  static int digits(long n) {
    int count = 0;
    while (n > 1 || count == 0) { n = n / 10; count = next(count); }
    return count;
  }
  private static int next(int count) { return count | 1; }
  static void add(java.util.List<byte[]> all) { all.add(new byte[1 << 20]); }
  static void fillMore(java.util.List<byte[]> all) {
    do add(all); while (all.isEmpty());
  }
  static void open(java.util.concurrent.CountDownLatch gate) { gate.countDown(); }
  static void quit(boolean really) { if (really) System.exit(0); }
}`,
    "core/test/c.EndlessTest": `${jupiter}class EndlessTest {
  @Test void digits() { assertEquals(1, Endless.digits(500)); }
  @Test void fills() { Endless.fillMore(new java.util.ArrayList<>()); }
  @Test void opens() throws Exception { var gate = new java.util.concurrent.CountDownLatch(1); Endless.open(gate); gate.await(); }
  @Test void stays() { Endless.quit(false); }
}`,
    "core/main/c.State": `class State {
  static int calls;
  static Integer cached;
  static void count() { calls = calls + 1; }
  static int limit() {
    if (cached == null) cached = twice(4);
    return cached;
  }
  static int twice(int n) { return n * 2; }
  static void mark() { set("marked"); }
  static void set(String name) { System.setProperty(name, "yes"); }
  static void save() throws Exception { write("saved.txt"); }
  static void write(String name) throws Exception { new java.io.File(name).createNewFile(); }
  static boolean isLarge(int n) { return n > 100; }
  static int half(int n) { return n / 2; }
}`,
    "core/test/c.StateTest": `${jupiter}class StateTest {
  @Test void counts() { State.count(); assertEquals(1, State.calls); State.isLarge(1); }
  @Test void marks() { State.mark(); assertEquals("yes", System.getProperty("marked")); }
  @Test void saves() throws Exception { State.save(); assertTrue(new java.io.File("saved.txt").exists()); }
}`,
    // Whichever test runs first fills the cache, and only the second checks it.
    "core/test/c.CacheTest": `${jupiter}class CacheTest {
  static int turn;
  void use() { int limit = State.limit(); if (turn++ > 0) assertEquals(8, limit); }
  @Test void one() { use(); }
  @Test void two() { use(); }
}`,
    // Only the second test reaches the code, and it fails without the first.
    "core/test/c.TurnTest": `${jupiter}class TurnTest {
  @Test void a() { System.getProperties().put(new Object(), "first"); }
  @Test void b() { assertTrue(System.getProperties().containsValue("first")); State.half(4); }
}`,
    "core/main/c.Tool": `public class Tool {
  public static void main(String[] args) { System.exit(3); }
}`,
    "core/test/c.Child": `${jupiter}class Child {
  @Test void exits() throws Exception {
    String java = System.getProperty("java.home") + "/bin/java";
    assertEquals(3, new ProcessBuilder(java, "-cp", "target/classes", "c.Tool").start().waitFor());
  }
}`,
    "core/main/c.Shared": `public class Shared {
  public static int sum(int a, int b) { return a + b; }
  public static int difference(int a, int b) { return a - b; }
  public static boolean isEmpty(int size) { return size <= 0; }
}`,
    "four/test/f.SharedTest": `public class SharedTest {
  @org.junit.Test public void sums() { org.junit.Assert.assertEquals(5, c.Shared.sum(2, 3)); }
  @org.junit.Test public void full() { org.junit.Assert.assertFalse(c.Shared.isEmpty(4)); }
}`,
    "ng/test/n.SharedTest": `public class SharedTest {
  int found;
  @org.testng.annotations.Test public void subtracts() { found = c.Shared.difference(5, 3); }
  @org.testng.annotations.Test(dependsOnMethods = "subtracts") public void checks() { org.testng.Assert.assertEquals(found, 2); }
  @org.testng.annotations.Test public void empty() { org.testng.Assert.assertTrue(c.Shared.isEmpty(-1)); }
}`,
    "bare/main/b.Alone": `class Alone {
  int one() { return 1; }
}`,
  }),
};
