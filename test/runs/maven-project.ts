import { jupiter, sources } from "./support.js";

export const dependency = (coordinates, scope = "test") => {
  const [group, artifact, version] = coordinates.split(":");
  return `<dependency><groupId>${group}</groupId><artifactId>${artifact}</artifactId><version>${version}</version><scope>${scope}</scope></dependency>`;
};

export const module = (name, dependencies, surefire = "", build = "") => `<project><modelVersion>4.0.0</modelVersion>
<parent><groupId>t</groupId><artifactId>top</artifactId><version>7</version></parent><artifactId>${name}</artifactId>
<dependencies>${dependencies.join("")}</dependencies>
<build>${build}<plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.2</version>
<configuration>${surefire}</configuration></plugin></plugins></build></project>`;

const core = dependency("t:core:7", "compile");

/** A module for each framework. `core` has JUnit 5 and most of Surefire's settings. */
export const mavenProject = {
  "pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>top</artifactId><version>7</version>
<packaging>pom</packaging><modules><module>core</module><module>four</module><module>ng</module><module>six</module></modules>
<properties><maven.compiler.release>17</maven.compiler.release><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
<late>later</late></properties>
<build><plugins><plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
<plugin><artifactId>maven-failsafe-plugin</artifactId><version>3.5.2</version>
<configuration><systemPropertyVariables><phase>verify</phase></systemPropertyVariables></configuration>
<executions><execution><goals><goal>integration-test</goal></goals></execution></executions></plugin></plugins></build></project>`,
  "core/pom.xml": module(
    "core",
    [
      dependency("org.junit.jupiter:junit-jupiter-api:5.11.4"),
      dependency("org.junit.jupiter:junit-jupiter-params:5.11.4"),
    ],
    `<argLine>-Xmx64m "-Dspaced=a b" -Dlate=@{late}</argLine><excludedGroups>slow</excludedGroups>
<systemPropertyVariables><built>\${project.build.directory}</built><user.language>de</user.language></systemPropertyVariables>
<environmentVariables><GREETING>hello</GREETING></environmentVariables>
<excludes><exclude>**/Left*</exclude><exclude>**/*$*</exclude></excludes>`,
    "<resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource></resources>",
  ),
  "four/pom.xml": module(
    "four",
    [core, dependency("junit:junit:4.13.2")],
    "<excludedGroups>Slow AND !f.Smoke</excludedGroups>",
  ),
  "ng/pom.xml": module("ng", [core, dependency("org.testng:testng:7.10.2")], "<excludedGroups>slow</excludedGroups>"),
  "six/pom.xml": module(
    "six",
    [core, dependency("org.junit.jupiter:junit-jupiter:6.0.1")],
    "<reuseForks>false</reuseForks>",
  ),
  "core/src/main/resources/app.properties": "${project.version} ${project.basedir}",
  "core/src/main/resources/java.txt": "${java.specification.name}",
  "core/src/test/resources/dot.png": Buffer.from([0x89, 0x50, 0xff, 0]),
  ".gitignore": "big",
  "big/rows.txt": "rows",
  "core/.data/n.txt": "1",
  ...sources({
    "core/main/c.Sums": `public class Sums {
  public static int add(int a, int b) {
    return a + b;
  }
  public static int divide(int a, int b) { return a / b; }
}`,
    "core/main/c.Echo": `public class Echo {
  public static void main(String[] args) throws Exception {
    System.out.println(String.join("|", args) + new String(System.in.readAllBytes()));
    java.nio.file.Files.writeString(java.nio.file.Path.of("left.txt"), "x");
    if (args.length == 0) Sums.divide(1, 0);
    System.exit(args.length - 1);
  }
}`,
    "core/test/c.SumsTest": `${jupiter}class SumsTest {
  @Test void adds() { assertEquals(3, Sums.add(1, 2)); }
  @Test void divides() { System.out.println("dividing"); Sums.divide(1, 0); }
  @Test @Disabled void off() {}
  @Test void assumes() { Assumptions.assumeTrue(false); }
  @Test @Tag("slow") void slow() { fail(); }
  @org.junit.jupiter.params.ParameterizedTest @org.junit.jupiter.params.provider.ValueSource(ints = {1, 2})
  void doubles(int n) { assertEquals(2, Sums.add(n, n)); }
  @TestFactory java.util.List<DynamicTest> made() { return java.util.List.of(DynamicTest.dynamicTest("one", () -> {})); }
  @Nested class Inner { @Test void deep() {} }
}`,
    "core/test/c.SettingsTest": `${jupiter}import java.nio.file.*;
class SettingsTest {
  @Test void options() { assertEquals("a b later", System.getProperty("spaced") + " " + System.getProperty("late")); }
  @Test void lateProperties() { assertEquals("de 1.5", System.getProperty("user.language") + String.format(" %.1f", 1.5)); }
  @Test void wholeModel() throws Exception { assertEquals(System.getProperty("java.specification.name"), Files.readString(Path.of("target/classes/java.txt"))); }
  @Test void environment() { assertEquals("hello", System.getenv("GREETING")); }
  @Test void assertions() { assertThrows(AssertionError.class, () -> { assert false; }); }
  @Test void folder() { assertEquals(Path.of("target").toAbsolutePath(), Path.of(System.getProperty("built"))); }
  @Test void filtered() throws Exception { assertEquals("7 " + Path.of("").toAbsolutePath(), Files.readString(Path.of("target/classes/app.properties")).replace(java.io.File.separator.repeat(2), java.io.File.separator)); }
  @Test void binary() throws Exception { assertEquals(4, getClass().getResourceAsStream("/dot.png").readAllBytes().length); }
  @Test void writes() throws Exception {
    assertEquals("1", Files.readString(Path.of(".data/n.txt")));
    Files.writeString(Path.of(".data/n.txt"), "2");
    Files.createFile(Path.of("new.txt"));
  }
}`,
    "core/test/c.SetupTest": `${jupiter}class SetupTest { @BeforeAll static void no() { throw new IllegalStateException("no"); } @Test void a() {} }`,
    "core/test/c.Server": `import org.junit.jupiter.api.extension.*;
class Server implements BeforeAllCallback, ExtensionContext.Store.CloseableResource {
  static boolean started, isUp;
  public void beforeAll(ExtensionContext context) {
    if (!started) context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put("server", this);
    if (!started) started = isUp = true;
  }
  public void close() { isUp = false; }
}`,
    "core/test/c.StoreContract": `${jupiter}@org.junit.jupiter.api.extension.ExtendWith(Server.class) abstract class StoreContract {
  @Test void isUp() { assertTrue(Server.isUp); }
  @Nested class WhenEmpty { @Test void holdsNothing() {} }
}`,
    "core/test/c.DiskStoreTest": "class DiskStoreTest extends StoreContract {}",
    "core/test/c.MemoryStoreTest": "class MemoryStoreTest extends StoreContract {}",
    "core/test/c.LeftTest": `${jupiter}class LeftTest { @Test void a() {} }`,
    "core/test/c.SumsIT": `${jupiter}class SumsIT { @Test void a() { assertEquals("verify", System.getProperty("phase")); Sums.add(1, 1); } }`,
    "core/test/c.Trouble": `${jupiter}import java.nio.file.*;
class Trouble {
  @Test void exits() { System.exit(0); }
  @Test void halts() { Runtime.getRuntime().halt(0); }
  @Test void crashes() throws Exception {
    var field = sun.misc.Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    ((sun.misc.Unsafe) field.get(null)).putAddress(0, 0);
  }
  @Test void hoards() { var all = new java.util.ArrayList<long[]>(); while (true) all.add(new long[1 << 17]); }
  @Test void chatters() { while (true) System.out.println("again"); }
  @Test void waits() throws Exception {
    Path folder = Path.of(System.getProperty("meet"));
    long child = new ProcessBuilder(${JSON.stringify(process.execPath)}, "-e", "setTimeout(() => {}, 6e5)").start().pid();
    Files.move(Files.writeString(folder.resolve("draft"), ProcessHandle.current().pid() + " " + child), folder.resolve("pids"));
    while (!Files.exists(folder.resolve("go"))) Thread.sleep(10);
    assertEquals(3, Sums.add(1, 2));
  }
  @Test void locks() throws Exception {
    var both = new java.util.concurrent.Phaser(2);
    Thread other = new Thread(() -> { synchronized ("b") { both.arriveAndAwaitAdvance(); synchronized ("a") {} } }, "other");
    other.start();
    synchronized ("a") { both.arriveAndAwaitAdvance(); synchronized ("b") {} }
  }
  @Test void sees() throws Exception {
    Process git = new ProcessBuilder("git", "tag", "made").start().waitFor() == 0 ? new ProcessBuilder("git", "rev-parse", "made").start() : null;
    fail(System.getenv("DB_URL") + " " + Files.readString(Path.of("../big/rows.txt")) + " " + new String(git.getInputStream().readAllBytes()).trim());
  }
  @Test void isSlowWithProbes() {
    boolean hasProbes = java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments().toString().contains("-javaagent");
    if (hasProbes) assertTimeout(java.time.Duration.ZERO, () -> Thread.sleep(2));
  }
  @Test void overwrites() throws Exception { Files.writeString(Path.of("../big/rows.txt"), "lost"); }
}`,
    "four/test/f.Smoke": "public interface Smoke {}",
    "four/test/f.Slow": "public interface Slow {}",
    "four/test/f.FourTest": `import org.junit.*; public class FourTest {
  @Test public void adds() { Assert.assertEquals(3, c.Sums.add(1, 2)); }
  @Test public void words() { Assert.assertEquals("x".repeat(50) + "a", "x".repeat(50) + "b"); }
  @Test @Ignore public void off() {}
  @Test @org.junit.experimental.categories.Category(Slow.class) public void slow() { Assert.fail(); }
  @Test @org.junit.experimental.categories.Category({Slow.class, Smoke.class}) public void smoke() {}
}`,
    "four/test/f.RowsTest": `import org.junit.runners.Parameterized; @org.junit.runner.RunWith(Parameterized.class) public class RowsTest {
  @Parameterized.Parameters public static Object[] rows() { return new Object[] {1, 2}; }
  @Parameterized.Parameter public int n;
  @org.junit.Test public void holds() {}
}`,
    "four/test/f.ThreeTest": "public class ThreeTest extends junit.framework.TestCase { public void testOld() {} }",
    "ng/test/n.NgTest": `import org.testng.annotations.*; public class NgTest {
  @DataProvider Object[][] rows() { return new Object[][] {{1}, {2}}; }
  @Test(dataProvider = "rows") public void doubles(int n) { org.testng.Assert.assertEquals(c.Sums.add(n, n), 2); }
  @Test public void first() {}
  @Test(dependsOnMethods = "first") public void second() {}
  @Test(groups = "slow") public void slow() { org.testng.Assert.fail(); }
}`,
    "six/test/s.OneTest": `${jupiter}class OneTest { @Test void alone() { assertNull(System.setProperty("seen", "")); } }`,
    "six/test/s.TwoTest": "class TwoTest extends OneTest {}",
  }),
};
