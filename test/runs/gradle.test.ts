import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { gradle, lacks, runGradle } from "../import/tools.js";
import { startDaemon } from "../support/daemon.js";
import { copyOf, edit, project, write } from "../support/files.js";
import { isLong } from "../support/long.js";
import { jupiter, outcomesOf, reportedIn, sources } from "./support.js";

const files = {
  "settings.gradle": "include 'app', 'lib'",
  "build.gradle":
    "subprojects { apply plugin: 'java-library'; repositories { mavenCentral() }; test.ignoreFailures = true }",
  "lib/build.gradle": "dependencies { testImplementation 'junit:junit:4.13.2' }; test { exclude '**/Left*' }",
  "app/build.gradle": `dependencies {
  runtimeOnly project(':lib')
  testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4'
  testRuntimeOnly 'org.junit.platform:junit-platform-launcher'
}
test {
  useJUnitPlatform { excludeTags 'slow', 'isolated' }
  systemProperty 'spaced', 'a b'
  jvmArgs '-Dgiven=yes'
  environment 'GREETING', 'hello'
  workingDir 'data'
  filter { excludeTestsMatching '*.filtered' }
}
tasks.register('slowTest', Test) {
  testClassesDirs = sourceSets.test.output.classesDirs
  classpath = sourceSets.test.runtimeClasspath
  useJUnitPlatform()
  include '**/*IT.class'
  doFirst { systemProperty 'late', 'yes' }
}
test.exclude '**/*IT.class'
processResources { filesMatching('version.txt') { expand(version: '1.5') } }
test.dependsOn tasks.register('isolatedTest', Test) {
  testClassesDirs = sourceSets.test.output.classesDirs
  classpath = sourceSets.test.runtimeClasspath
  useJUnitPlatform { includeTags 'isolated' }
  include '**/AppTest.class'
}`,
  "app/src/main/resources/version.txt": "${version}",
  "app/data/n.txt": "1",
  "lib/src/main/resources/lib.txt": "lib",
  ...sources({
    "lib/main/l.Lib": "public class Lib {}",
    "lib/test/l.Checks":
      "public class Checks { public static class Within { @org.junit.Test public void a() { assert false; } } }",
    "lib/test/l.LeftTest": "public class LeftTest { @org.junit.Test public void a() {} }",
    "app/main/a.App":
      'public class App { public static void main(String[] args) throws Exception { System.out.print(Class.forName("l.Lib")); } }',
    "app/test/a.AppIT": `${jupiter}class AppIT {
  @Test void a() { assertNull(System.getProperty("given")); }
  @Test void late() { System.out.println("looking"); assertNull(System.getProperty("late")); }
}`,
    "app/test/a.AppTest": `${jupiter}class AppTest {
  @Test void options() { assertEquals("a b yes hello", System.getProperty("spaced") + " " + System.getProperty("given") + " " + System.getenv("GREETING")); }
  @Test void folder() { assertTrue(new java.io.File("n.txt").exists()); }
  @Test void sibling() throws Exception { assertEquals("lib", new String(getClass().getResourceAsStream("/lib.txt").readAllBytes())); }
  @Test void expanded() throws Exception { assertEquals("1.5", new String(getClass().getResourceAsStream("/version.txt").readAllBytes())); }
  @Test @Tag("isolated") void alone() { assertNull(System.getProperty("given")); }
  @Test void filtered() { fail(); }
  @Test @Tag("slow") void slow() { fail(); }
}`,
  }),
};

describe.skipIf(lacks("Gradle", gradle))("runs in a Gradle build", () => {
  let daemon;
  beforeAll(async () => (daemon = await startDaemon(project(files))));
  afterAll(() => daemon.stop());

  test("every outcome is Gradle's", async () => {
    const copy = copyOf(daemon.root);
    const [run] = await Promise.all([daemon.json("java_test", { all: true, each: true }), runGradle(copy, "test")]);
    expect(outcomesOf(run)).toEqual(reportedIn(copy));
    expect(run).toMatchObject({ ranBy: "direct", passed: 5, failed: 1, notHonoured: [] });
  });

  test("a task with a closure is run by Gradle, unless the caller insists", async () => {
    const reason = "because a direct run would lack the doFirst or doLast of :app:slowTest";
    expect(await daemon.json("java_test", { tests: ["AppIT"] })).toMatchObject({
      ranBy: "gradle",
      ranByReason: reason,
      passed: 1,
      failures: [
        {
          symbol: "a.AppIT#late()",
          message: "expected: <null> but was: <yes>",
          output: "looking",
          frames: [{ line: 5 }],
        },
      ],
    });
    expect(await daemon.json("java_test", { tests: ["AppIT"], via: "direct" })).toMatchObject({
      ranBy: "direct",
      passed: 2,
      warningCodes: ["differs_from_build"],
    });
  });

  test("a watch sees the task's settings", async () => {
    const expression = 'System.getProperty("spaced")';
    const watch = { at: "AppTest#options", expressions: [expression] };
    expect(await daemon.json("java_test", { tests: ["AppTest"], watch })).toMatchObject({
      state: "passed",
      hits: [{ values: { [expression]: '"a b"' } }],
    });
  });

  test.runIf(isLong)(
    "another task's class runs when named, with that task's settings, and JaCoCo comes through Gradle",
    async () => {
      expect(await daemon.json("java_test", { tests: ["AppIT"], coverage: true })).toMatchObject({
        state: "passed",
        notHonoured: ["the doFirst or doLast of :app:slowTest"],
        coverage: { isOfChanges: false, files: [{ path: "app/src/main/java/a/App.java", missed: [2] }, { lines: 1 }] },
      });
    },
  );

  test("an edit of a resource reaches the next run", async () => {
    edit(daemon.root, "lib/src/main/resources/lib.txt", "lib", "new");
    expect((await daemon.json("java_test", { tests: ["AppTest#sibling"] })).failures[0].actual).toBe("new");
  });

  test.runIf(isLong)("a task that finds no test among its sources fails, as in Gradle 9", async () => {
    const checks = "lib/src/test/java/l/Checks.java";
    edit(daemon.root, checks, "@org.junit.Test ", "");
    edit(daemon.root, "lib/build.gradle", "; test { exclude '**/Left*' }", "");
    write(daemon.root, { "lib/src/test/java/l/LeftTest.java": null });
    expect(await daemon.failure("java_test", { all: true })).toMatchObject({
      cause: "build",
      message: expect.stringMatching(/^Gradle failed in :lib:test: .*did not discover any tests/),
    });
  });

  test("a program has its runtime class path", async () => {
    expect((await daemon.json("java_run")).output).toBe("class l.Lib");
  });

  test("outside git, the default choice of tests says what to do", async () => {
    expect((await daemon.failure("java_test")).message).toMatch(
      /^Cannot tell what differs from HEAD: .*Name what you mean/,
    );
  });
});
